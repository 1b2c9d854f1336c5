#pragma once

#include "runtime/base/job.h"

/* An option, by the name of its field. `unit` follows a number, so it begins with a space. */
typedef struct {
    const char *name, *unit;
    double value, least, most;
} tw_allowed_range;

/* Fails with TW_ERROR_ARGUMENT at the first that is out of its range, or isn't a number. */
bool tw_check_ranges(tw_job *job, const tw_allowed_range *ranges, size_t count);
