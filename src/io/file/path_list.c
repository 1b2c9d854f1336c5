#include "io/file/path_list.h"

bool tw_path_list_append(tw_job *job, tw_path_list paths, tw_strings *list)
{
    for (size_t i = 0; i < tw_path_list_count(paths); i++) {
        if (!tw_path_list_at(paths, i))
            return tw_fail(job, TW_ERROR_ARGUMENT, "file %zu of %zu has no path.", i + 1,
                           tw_path_list_count(paths));
        if (!TW_PUSH(job, list, tw_path_list_at(paths, i)))
            return false;
    }
    return true;
}

const char *tw_path_list_name(tw_job *job, tw_path_list paths)
{
    return paths.more_count ? tw_format(job, "%s (with %zu more)", paths.first, paths.more_count)
                            : paths.first;
}
