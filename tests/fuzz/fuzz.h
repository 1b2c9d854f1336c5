/* What the fuzz targets share. Each fuzz_NAME.c defines fuzz_target; see docs/testing.md. */
#pragma once

#include "io/file/input.h"

/* True if the input was accepted; otherwise the job holds the error. */
bool fuzz_target(tw_job *job, tw_bytes input);

/* Runs the target, and aborts if it refuses the input without saying why. */
bool fuzz_run(tw_bytes input, tw_error *error);

/* Aborts unless the condition holds. */
void fuzz_require(bool condition, const char *claim);

/* Takes what comes before the next "<=>", which is how one input holds several files. */
tw_bytes fuzz_next_part(tw_bytes *rest);

/* Bakes 20 km round 47 N, 75 E, with the first file as what `role` picks: rivers, land, sea, lakes,
 * towns or roads. Requires that whatever is baked can be opened. */
bool fuzz_bake_as(tw_job *job, uint8_t role, const tw_memory_file *files, size_t count);

/* Requires that whatever is baked can be opened. */
bool fuzz_bake(tw_job *job, const tw_bake_options *options);
