#include "sources/scene.h"

#include "io/file/credit.h"

size_t tw_reaches_in_area(const tw_network *network)
{
    size_t count = 0;
    for (size_t i = 0; i < network->reaches.count; i++)
        count += network->reaches.items[i].in_area;
    return count;
}

bool tw_scene_credit(tw_job *job, const tw_inputs *inputs, const char *what, const char *path,
                     tw_scene *scene)
{
    tw_strings lines = {0};
    bool ok = tw_credits_add(job, scene->credits ? scene->credits : "", &lines) &&
              tw_credit_input(job, inputs, what, path, NULL, &lines);
    scene->credits = ok ? tw_credits_text(job, &lines) : NULL;
    return scene->credits != NULL;
}
