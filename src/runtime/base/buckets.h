/* Numbers filed in buckets by a counting sort: the heart of every spatial index here.
 *
 *     tw_buckets buckets = {.count = ...};
 *     while (tw_buckets_next_pass(job, &buckets))
 *         for (each member, the same in both passes)
 *             tw_buckets_add(&buckets, bucket, member);
 *     return buckets.members != NULL;
 */
#pragma once

#include "runtime/base/job.h"

/* Bucket b holds members[starts[b]] up to members[starts[b + 1]], the last that was added first. */
typedef struct {
    size_t count;
    uint64_t total; /* of members, once the first pass has counted them */
    uint32_t *starts, *members;
} tw_buckets;

/* Readies the pass that counts, and then the one that fills. False after that, and on failure. */
bool tw_buckets_next_pass(tw_job *job, tw_buckets *buckets);

/* A member may go in any number of buckets. */
static inline void tw_buckets_add(tw_buckets *buckets, size_t bucket, uint32_t member)
{
    assert(bucket < buckets->count);
    if (buckets->members) {
        buckets->members[--buckets->starts[bucket]] = member;
    } else {
        buckets->starts[bucket]++;
        buckets->total++;
    }
}
