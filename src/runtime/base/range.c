#include "runtime/base/range.h"

bool tw_check_ranges(tw_job *job, const tw_allowed_range *ranges, size_t count)
{
    for (const tw_allowed_range *r = ranges; r < ranges + count; r++)
        if (!(r->value >= r->least && r->value <= r->most))
            return tw_fail(job, TW_ERROR_ARGUMENT, "%s must be from %.10g to %.10g%s, not %.10g.",
                           r->name, r->least, r->most, r->unit, r->value);
    return true;
}
