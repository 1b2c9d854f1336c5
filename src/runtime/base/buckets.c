#include "runtime/base/buckets.h"

bool tw_buckets_next_pass(tw_job *job, tw_buckets *buckets)
{
    if (buckets->members)
        return false;
    if (!buckets->starts) {
        buckets->starts = TW_NEW(job, uint32_t, buckets->count + 1);
        return buckets->starts != NULL;
    }
    /* Each start is now its bucket's end, and filling brings it down to the beginning. */
    for (size_t i = 0; i < buckets->count; i++)
        buckets->starts[i + 1] += buckets->starts[i];
    size_t room = buckets->total <= UINT32_MAX ? (size_t)buckets->total : SIZE_MAX;
    buckets->members = TW_NEW(job, uint32_t, room);
    return buckets->members != NULL;
}
