/* A byte for the role, then the .shp, .dbf, .shx and .prj. An empty part is a missing file. */
#include "fuzz.h"

bool fuzz_target(tw_job *job, tw_bytes input)
{
    static const char *const paths[] = {"fuzz:a.shp", "fuzz:a.dbf", "fuzz:a.shx", "fuzz:a.prj"};
    tw_bytes role = fuzz_next_part(&input);
    tw_memory_file files[TW_COUNT(paths)];
    size_t count = 0;
    for (size_t i = 0; i < TW_COUNT(paths); i++) {
        tw_bytes part = fuzz_next_part(&input);
        if (i == 0 || part.size > 0)
            files[count++] = (tw_memory_file){paths[i], part.data, part.size};
    }
    return fuzz_bake_as(job, role.size ? role.data[0] : 0, files, count);
}
