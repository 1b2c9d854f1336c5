#include "geo/chain.h"

static size_t uppermost(const tw_ends *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t from = 0;
        while (from < count && (from == i || !tw_equal(pieces[from].end, pieces[i].start)))
            from++;
        if (from == count)
            return i;
    }
    return 0;
}

void tw_chain_order(const tw_ends *pieces, size_t count, size_t *order)
{
    size_t first = uppermost(pieces, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (first + i) % count;
    for (size_t i = 1; i < count; i++) {
        tw_vec end = pieces[order[i - 1]].end;
        for (size_t k = i + 1; k < count; k++) {
            if (tw_distance(end, pieces[order[k]].start) <
                tw_distance(end, pieces[order[i]].start)) {
                size_t nearer = order[k];
                order[k] = order[i];
                order[i] = nearer;
            }
        }
    }
}
