/* Libraries that are opened when first needed. Linking SDL2, PROJ and libgeotiff would add more to
 * every start than a bake's whole field takes, and would make a headless server install them.
 *
 *     #define CALLS(X) X(TIFFClose) X(TIFFSetField)
 *     typedef struct { CALLS(TW_CALL_POINTER) } tiff_calls;
 *     tw_library_load(job, "libtiff.so.6", "libtiff6", CALLS(TW_CALL_NAME), &calls);
 */
#pragma once

#include "runtime/base/job.h"

#define TW_CALL_POINTER(name) __typeof__(&(name)) name; /* NOLINT(bugprone-macro-parentheses) */
#define TW_CALL_NAME(name) #name "\0"

/* Fills `calls` with one pointer for each of `names`. `package` is for the message if that fails.
 * The library stays loaded. */
bool tw_library_load(tw_job *job, const char *library, const char *package, const char *names,
                     void *calls);
