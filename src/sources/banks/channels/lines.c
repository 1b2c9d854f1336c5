/* Where a coarse river and an exact line are the same river, the line says where it is and the
 * coarse one what it is. The exact lines are made into an axis, and matched like any other. */
#include "runtime/base/search.h"
#include "sources/banks/channels/stems.h"

/* A canal or a stream is no river that is this many times as wide. */
static const double MOST_MINOR_RATIO = 4;

typedef struct {
    tw_stems *stems;
    tw_axis axis;
    uint32_t *first_node; /* by stem: that of its first vertex, or TW_NO_NODE if it has none */
    uint32_t *owner;
} merger;

/* The vertex at which a reach begins, on a stem whose line is still as it was drawn. */
static uint32_t node_of_junction(const merger *g, const tw_meeting *meeting)
{
    if (meeting->stem == TW_NO_STEM || meeting->reach == TW_NO_REACH ||
        g->first_node[meeting->stem] == TW_NO_NODE)
        return TW_NO_NODE;
    const tw_stem_points *line = &g->stems->all.items[meeting->stem].line;
    size_t i;
    TW_SEARCH(i, line->count - 1, line->items[i].along_m < g->stems->head_along_m[meeting->reach]);
    return g->first_node[meeting->stem] + (uint32_t)i;
}

static void link_both_ways(tw_buckets *links, uint32_t a, uint32_t b)
{
    if (b == TW_NO_NODE)
        return;
    tw_buckets_add(links, a, b);
    tw_buckets_add(links, b, a);
}

/* Chooses the lines that might be a rough stem's. False if there are none. */
static bool number_nodes(merger *g)
{
    const tw_channel_stem *all = g->stems->all.items;
    double least_m = INFINITY;
    for (size_t s = 0; s < g->stems->all.count; s++)
        if (tw_stem_is_rough(&all[s]))
            least_m = tw_min(least_m, all[s].line.items[0].width_m);
    uint32_t count = 0;
    for (size_t s = 0; s < g->stems->all.count; s++) {
        bool may_match =
            !tw_stem_is_rough(&all[s]) && least_m < INFINITY &&
            (!all[s].is_minor || MOST_MINOR_RATIO * tw_stem_tail(&all[s])->width_m > least_m);
        g->first_node[s] = may_match ? count : TW_NO_NODE;
        count += may_match ? (uint32_t)all[s].line.count : 0;
    }
    return count > 0;
}

static bool build_axis(merger *g)
{
    tw_job *job = g->stems->job;
    const tw_channel_stem *all = g->stems->all.items;
    tw_axis *axis = &g->axis;
    for (size_t s = 0; s < g->stems->all.count; s++) {
        if (g->first_node[s] == TW_NO_NODE)
            continue;
        for (const tw_stem_point *v = all[s].line.items; v <= tw_stem_tail(&all[s]); v++) {
            tw_axis_node node = {v->at, v->width_m / 2, INFINITY, .kind = TW_RIVER};
            if (!tw_leaves_add(job, &axis->tree, (uint32_t)axis->nodes.count,
                               (tw_box){v->at, v->at}, node.radius_m) ||
                !TW_PUSH(job, &axis->nodes, node))
                return false;
        }
    }
    axis->links.count = axis->nodes.count;
    while (tw_buckets_next_pass(job, &axis->links)) {
        for (size_t s = 0; s < g->stems->all.count; s++) {
            uint32_t first = g->first_node[s];
            if (first == TW_NO_NODE)
                continue;
            uint32_t last = first + (uint32_t)all[s].line.count - 1;
            for (uint32_t node = first; node < last; node++)
                link_both_ways(&axis->links, node, node + 1);
            link_both_ways(&axis->links, first, node_of_junction(g, &all[s].head));
            link_both_ways(&axis->links, last, node_of_junction(g, &all[s].tail));
        }
    }
    return axis->links.members && tw_box_tree_build(job, &axis->tree);
}

/* An end that met a line where that is now a coarse river's: a tributary joins that river, and an
 * arm begins beside it with no link, which could close a circle. */
static void redirect(const merger *g, uint32_t index)
{
    tw_channel_stem *stem = &g->stems->all.items[index];
    uint32_t head = node_of_junction(g, &stem->head);
    uint32_t tail = node_of_junction(g, &stem->tail);
    if (head != TW_NO_NODE && g->owner[head] != TW_NO_STEM)
        stem->head.stem = TW_NO_STEM;
    if (tail == TW_NO_NODE || g->owner[tail] == TW_NO_STEM)
        return;
    stem->tail.stem = TW_NO_STEM;
    stem->end = TW_END_SINK;
    if (tw_stem_may_join(g->stems, index, g->owner[tail]))
        tw_stem_join(g->stems, index, g->owner[tail]);
}

/* Adds the vertices from `first` to `last` of a stem as one of their own. */
static bool add_piece(const merger *g, uint32_t index, size_t first, size_t last, uint32_t *stem_of)
{
    tw_stems *stems = g->stems;
    tw_channel_stem whole = stems->all.items[index];
    tw_channel_stem piece = whole;
    piece.line = (tw_stem_points){0};
    piece.index = (tw_box_tree){0};
    piece.is_changed = true;
    for (size_t i = first; i <= last; i++)
        if (!TW_PUSH(stems->job, &piece.line, whole.line.items[i]))
            return false;
    const uint32_t *reaches = stems->reaches.items;
    for (; piece.count > 1 &&
           stems->head_along_m[reaches[piece.first + 1]] <= whole.line.items[first].along_m;
         piece.count--)
        piece.first++;
    while (piece.count > 1 && stems->head_along_m[reaches[piece.first + piece.count - 1]] >=
                                  whole.line.items[last].along_m)
        piece.count--;
    uint32_t own = (uint32_t)stems->all.count;
    for (uint32_t k = 1; k < piece.count; k++)
        stem_of[reaches[piece.first + k]] = own;
    const uint32_t *owner = &g->owner[g->first_node[index]];
    if (owner[first] != TW_NO_STEM)
        piece.head.stem = TW_NO_STEM;
    if (owner[last] != TW_NO_STEM) {
        piece.tail.stem = TW_NO_STEM;
        piece.end = TW_END_SINK;
    }
    if (!TW_PUSH(stems->job, &stems->all, piece))
        return false;
    if (owner[last] != TW_NO_STEM && tw_stem_may_join(stems, own, owner[last]))
        tw_stem_join(stems, own, owner[last]);
    return true;
}

/* Replaces a stem with the stretches of it that no coarse river covers. */
static bool keep_uncovered(const merger *g, uint32_t index, uint32_t *stem_of, size_t *merged)
{
    tw_stems *stems = g->stems;
    const tw_channel_stem whole = stems->all.items[index];
    const uint32_t *owner = &g->owner[g->first_node[index]];
    size_t count = whole.line.count;
    size_t covered = 0;
    uint32_t reach = TW_NO_REACH;
    for (size_t i = 1; i < count; i++) {
        if (owner[i - 1] == TW_NO_STEM || owner[i] == TW_NO_STEM)
            continue;
        const tw_stem_point *v = &whole.line.items[i];
        uint32_t own = stems->drawn->points.items[v->point].reach;
        covered++;
        if (own != reach && tw_box_holds(stems->input->area, v->at)) {
            reach = own;
            ++*merged;
        }
    }
    for (size_t first = 0, last; covered > 0 && first + 1 < count; first = last) {
        last = first + 1;
        if (owner[first] != TW_NO_STEM && owner[last] != TW_NO_STEM)
            continue;
        while (last + 1 < count && owner[last] == TW_NO_STEM)
            last++;
        if (!add_piece(g, index, first, last, stem_of))
            return false;
    }
    if (covered > 0)
        stems->all.items[index].line.count = 0;
    return true;
}

/* Those that have moved on to a line are matched to the waters afresh. */
static void forget_claims(tw_stems *stems, uint32_t *owner)
{
    const tw_channel_stem *all = stems->all.items;
    for (size_t i = 0; i < stems->claims.count; i++) {
        uint32_t node = stems->claims.items[i];
        if (!all[owner[node]].is_matched)
            owner[node] = TW_NO_STEM;
    }
    for (const tw_channel_stem *stem = all; stem < all + stems->all.count; stem++) {
        if (stem->is_matched || !tw_stem_is_rough(stem))
            continue;
        for (tw_stem_point *v = stem->line.items; v <= tw_stem_tail(stem); v++) {
            v->first_claim = v->end_claim = 0;
            v->across_m = 0;
            v->is_bridge = false;
        }
    }
}

bool tw_stems_merge_lines(tw_stems *stems, uint32_t *owner, size_t *merged)
{
    uint32_t count = (uint32_t)stems->all.count;
    merger g = {stems, .first_node = TW_NEW(stems->job, uint32_t, count)};
    if (!g.first_node || !number_nodes(&g))
        return g.first_node != NULL;
    uint32_t *stem_of = TW_NEW(stems->job, uint32_t, stems->drawn->reaches.count);
    if (!stem_of || !build_axis(&g))
        return false;
    g.owner = tw_owners_new(stems->job, &g.axis);
    const tw_waters *waters = stems->input->waters;
    /* Banks are better evidence than lines, so they first show which lines are the river's. */
    if (!g.owner || !tw_stems_match(stems, waters, &waters->axis, true, owner) ||
        !tw_stems_match(stems, NULL, &g.axis, true, g.owner))
        return false;
    forget_claims(stems, owner);
    for (uint32_t s = 0; s < count; s++)
        redirect(&g, s);
    for (uint32_t s = 0; s < count; s++)
        if (g.first_node[s] != TW_NO_NODE && !keep_uncovered(&g, s, stem_of, merged))
            return false;
    for (tw_channel_stem *stem = stems->all.items; stem < stems->all.items + stems->all.count;
         stem++) {
        tw_meeting *ends[2] = {&stem->head, &stem->tail};
        for (int k = 0; k < 2; k++)
            if (ends[k]->stem != TW_NO_STEM && stems->all.items[ends[k]->stem].line.count == 0)
                ends[k]->stem = stem_of[ends[k]->reach];
    }
    return tw_stems_sort(stems);
}
