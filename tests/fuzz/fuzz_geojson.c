/* A byte for the role, then GeoJSON or, for towns, CSV. */
#include "fuzz.h"

bool fuzz_target(tw_job *job, tw_bytes input)
{
    tw_bytes role = fuzz_next_part(&input);
    tw_memory_file file = {"fuzz:a.txt", input.data, input.size};
    return fuzz_bake_as(job, role.size ? role.data[0] : 0, &file, 1);
}
