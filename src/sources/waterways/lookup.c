#include "sources/waterways/lookup.h"

#include "runtime/base/search.h"
#include "runtime/base/sort.h"

static int compare_names(const void *a, const void *b)
{
    return TW_COMPARE(((const tw_named *)a)->id, ((const tw_named *)b)->id);
}

const tw_named *tw_names_sort(tw_names *names)
{
    TW_SORT(names, compare_names);
    for (size_t i = 1; i < names->count; i++)
        if (names->items[i].id == names->items[i - 1].id)
            return &names->items[i];
    return NULL;
}

uint32_t tw_names_find(const tw_names *names, int64_t id)
{
    const tw_named *found = names->count > 0 ? bsearch(&(tw_named){id, 0}, names->items,
                                                       names->count, sizeof *found, compare_names)
                                             : NULL;
    return found ? found->index : TW_NOT_FOUND;
}

bool tw_names_of_reaches(tw_job *job, const tw_network *network, tw_names *names)
{
    *names = (tw_names){0};
    for (uint32_t i = 0; i < network->reaches.count; i++)
        if (!TW_PUSH(job, names, (tw_named){network->reaches.items[i].id, i}))
            return false;
    return true;
}

const tw_placed *tw_heads_sort(tw_job *job, const tw_network *network)
{
    size_t count = network->reaches.count;
    tw_placed *heads = TW_NEW(job, tw_placed, count + 1);
    if (!heads)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        heads[i] = (tw_placed){tw_reach_head(network, i)->at, i};
    heads[count] = (tw_placed){{INFINITY, 0}, TW_NO_REACH};
    qsort(heads, count, sizeof *heads, tw_placed_compare);
    return heads;
}

const tw_placed *tw_heads_from(const tw_placed *heads, size_t count, tw_vec at)
{
    size_t i;
    TW_SEARCH(i, count, tw_placed_compare(&heads[i], &(tw_placed){at, 0}) < 0);
    return &heads[i];
}
