#include "sources/scene.h"

#include <string.h>

size_t tw_reaches_in_area(const tw_network *network)
{
    size_t count = 0;
    for (size_t i = 0; i < network->reaches.count; i++)
        count += network->reaches.items[i].in_area;
    return count;
}

const char *tw_credit_by_name(tw_job *job, const char *what, const char *path)
{
    const char *slash = strrchr(path, '/');
    return tw_format(job, "%s: %s", what, slash ? slash + 1 : path);
}
