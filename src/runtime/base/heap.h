/* A priority queue that gives the least key first. Ties go to the lesser item. */
#pragma once

#include "runtime/base/job.h"

/* Zero is an empty one. An entry is its key above its item. */
typedef TW_LIST(uint64_t) tw_heap;

/* False only if memory runs out. */
static inline bool tw_heap_push(tw_job *job, tw_heap *heap, uint32_t key, uint32_t item)
{
    if (!TW_RESERVE(job, heap, 1))
        return false;
    uint64_t entry = (uint64_t)key << 32 | item;
    size_t at = heap->count++;
    for (; at > 0 && heap->items[(at - 1) / 2] > entry; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = entry;
    return true;
}

/* The heap must not be empty. Returns the item. */
static inline uint32_t tw_heap_pop(tw_heap *heap, uint32_t *key)
{
    assert(heap->count > 0);
    uint64_t *items = heap->items;
    uint64_t least = items[0];
    uint64_t last = items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * child + 1) {
        child += items[child + 1] < items[child];
        if (items[child] >= last)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    *key = (uint32_t)(least >> 32);
    return (uint32_t)least;
}

/* A key that sorts as the number does. */
static inline uint32_t tw_key_of_float(float value)
{
    union {
        float value;
        uint32_t bits;
    } both = {value};
    return both.bits >> 31 ? ~both.bits : both.bits | 1U << 31;
}
