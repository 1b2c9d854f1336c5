#include "runtime/geo/chain.h"

static size_t uppermost(const tw_ends *pieces, size_t count)
{
    size_t best = 0;
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        double gap = INFINITY;
        for (size_t from = 0; from < count; from++)
            gap = from == i ? gap : tw_min(gap, tw_distance(pieces[from].end, pieces[i].start));
        best = gap > farthest ? i : best;
        farthest = tw_max(farthest, gap);
    }
    return best;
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
