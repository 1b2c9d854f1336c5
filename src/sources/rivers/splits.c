/* What splits ask of the kept rivers: that no arm leads round in a circle, and that the arms share
 * the water. A junction is named by its largest arm, which is the `next` of all that flow into it.
 */
#include "sources/rivers/rivers.h"

/* Discharges this alike are the same, and so small a share of one is none. */
static const double ROUNDING = 0.02;

/* Beside the largest arm's 1, the weight of one that the data gives neither water nor a width. It
 * makes that arm a third as wide. */
static const double LESSER_WEIGHT = 1.0 / 9;

typedef struct {
    uint32_t branch;  /* the next arm of the same junction */
    uint32_t pending; /* for a junction on the search's path, the arm to follow next */
    uint8_t state;
    bool is_fed;
    double given_m3s, shared_m3s; /* what flows into the junction, before sharing and after */
} node;

enum {
    UNSEEN,
    ON_PATH,
    DONE
};

/* A depth-first search, which lists each junction after all those below it. An arm that leads back
 * to a junction on its path ends as a sink. */
static bool search_from(tw_job *job, tw_rivers *rivers, node *nodes, uint32_t root,
                        tw_indices *path, tw_indices *upstream, size_t *cycles)
{
    nodes[root].state = ON_PATH;
    bool ok = TW_PUSH(job, path, root);
    while (ok && path->count > 0) {
        uint32_t junction = path->items[path->count - 1];
        uint32_t arm = nodes[junction].pending;
        if (arm == TW_NO_RIVER) {
            nodes[junction].state = DONE;
            path->count--;
            ok = TW_PUSH(job, upstream, junction);
            continue;
        }
        nodes[junction].pending = nodes[arm].branch;
        tw_river *river = &rivers->kept.items[arm];
        if (river->next != TW_NO_RIVER && nodes[river->next].state == ON_PATH) {
            river->next = TW_NO_RIVER;
            river->end = TW_END_SINK;
            ++*cycles;
        } else if (river->next != TW_NO_RIVER && nodes[river->next].state == UNSEEN) {
            nodes[river->next].state = ON_PATH;
            ok = TW_PUSH(job, path, river->next);
        }
    }
    return ok;
}

static bool is_about(double a, double b)
{
    return fabs(a - b) <= ROUNDING * tw_max(a, b);
}

/* What the data says of a junction's arms. */
typedef struct {
    double sum_m3s, most_m3s;
    bool all_measured, any_blank;
} arms;

static arms arms_of(const tw_river *kept, const node *nodes, uint32_t junction)
{
    arms all = {.all_measured = true};
    for (uint32_t arm = junction; arm != TW_NO_RIVER; arm = nodes[arm].branch) {
        all.sum_m3s += kept[arm].discharge_m3s;
        all.most_m3s = tw_max(all.most_m3s, kept[arm].discharge_m3s);
        all.all_measured &= kept[arm].is_measured;
        all.any_blank |= kept[arm].discharge_m3s == 0;
    }
    return all;
}

/* An arm's claim on the water that is shared out. None, if it keeps the discharge that it has. */
static double weight_of(const tw_river *arm, const arms *all, bool is_undivided)
{
    if (!is_undivided && arm->discharge_m3s > 0)
        return 0;
    if (all->all_measured)
        return arm->width_m * arm->width_m;
    return !is_undivided || arm->discharge_m3s >= all->most_m3s / 2 ? 1 : LESSER_WEIGHT;
}

/* Sets the discharge of a junction's arms. Datasets divide a split's water, or give it all to one
 * arm, or all to each, or leave some blank; only the first are taken at their word. */
static void share_junction(tw_river *kept, const node *nodes, uint32_t junction)
{
    double given_m3s = nodes[junction].given_m3s;
    double shared_m3s = nodes[junction].shared_m3s;
    arms all = arms_of(kept, nodes, junction);
    /* What arrives and what is gained here; but no more than the data and the sharing gave it. */
    double whole_m3s = tw_min(shared_m3s + tw_max(all.most_m3s - given_m3s, 0),
                              all.most_m3s + tw_max(shared_m3s - given_m3s, 0));
    if (nodes[junction].branch == TW_NO_RIVER) {
        if (!is_about(shared_m3s, given_m3s) && !is_about(shared_m3s, all.most_m3s))
            kept[junction].discharge_m3s = whole_m3s;
        return;
    }
    if (shared_m3s == 0)
        return;

    double rest_m3s = all.sum_m3s - all.most_m3s;
    bool is_undivided = all.most_m3s >= (1 - ROUNDING) * given_m3s &&
                        (all.any_blank || given_m3s == 0 || rest_m3s < ROUNDING * shared_m3s ||
                         rest_m3s >= 0.9 * all.most_m3s);
    double scale = 1;
    if (!is_undivided && !is_about(shared_m3s, given_m3s))
        scale = shared_m3s / (all.any_blank ? given_m3s : all.sum_m3s);
    double spare_m3s =
        is_undivided ? whole_m3s : tw_max(shared_m3s - scale * all.sum_m3s, ROUNDING * shared_m3s);
    double total = 0;
    for (uint32_t arm = junction; arm != TW_NO_RIVER; arm = nodes[arm].branch)
        total += weight_of(&kept[arm], &all, is_undivided);
    for (uint32_t arm = junction; arm != TW_NO_RIVER; arm = nodes[arm].branch) {
        double weight = weight_of(&kept[arm], &all, is_undivided);
        kept[arm].discharge_m3s =
            weight > 0 ? spare_m3s * weight / total : scale * kept[arm].discharge_m3s;
    }
}

bool tw_rivers_share_splits(tw_job *job, tw_rivers *rivers, tw_irregularities *found)
{
    tw_river *kept = rivers->kept.items;
    uint32_t count = (uint32_t)rivers->kept.count;
    node *nodes = TW_NEW(job, node, count);
    if (!nodes)
        return false;
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = (node){.branch = TW_NO_RIVER, .pending = i};
    for (uint32_t i = count; i-- > 0;) {
        if (tw_river_is_arm(&kept[i])) {
            nodes[i].branch = nodes[kept[i].twin].branch;
            nodes[kept[i].twin].branch = i;
        }
        if (kept[i].next != TW_NO_RIVER && kept[i].next != kept[i].twin) {
            nodes[kept[i].next].is_fed = true;
            nodes[kept[i].next].given_m3s += kept[i].discharge_m3s;
        }
    }

    /* From the springs first, so that a circle is cut where it comes back. */
    tw_indices path = {0};
    tw_indices upstream = {0};
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < count; i++)
            if (kept[i].twin == TW_NO_RIVER && nodes[i].state == UNSEEN &&
                nodes[i].is_fed == pass &&
                !search_from(job, rivers, nodes, i, &path, &upstream, &found->cycles))
                return false;

    for (size_t i = upstream.count; i-- > 0;) {
        uint32_t junction = upstream.items[i];
        share_junction(kept, nodes, junction);
        for (uint32_t arm = junction; arm != TW_NO_RIVER; arm = nodes[arm].branch)
            if (kept[arm].next != TW_NO_RIVER)
                nodes[kept[arm].next].shared_m3s += kept[arm].discharge_m3s;
    }
    tw_release(job, nodes);
    return true;
}
