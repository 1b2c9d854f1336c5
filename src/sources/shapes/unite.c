/* A union costs GEOS microseconds for each point, and most polygons touch no other. So those that
 * do are found first, and only they are handed to it. */
#include "runtime/base/sets.h"
#include "runtime/geo/frame.h"
#include "runtime/geo/polyline.h"
#include "sources/shapes/shapes.h"

/* A narrower gap between two polygons is a seam that rounding has opened. A dyke is wider. */
static const double CRACK_M = 0.5;

/* How far the patch over a crack reaches into the polygon on each side. */
static const double PATCH_OVERLAP_M = 0.01;

enum {
    LEAF_EDGES = 8
};

typedef struct {
    tw_workshop *shop;
    tw_job *scratch;
    tw_pieces *pieces;
    tw_rings outlines; /* tagged with their pieces */
    uint32_t *sets;    /* of pieces that touch */
    tw_pieces patches; /* each marked with a piece that it joins */
} uniter;

/* Joins the pieces of two edges that come within a crack of each other, and patches the gap if they
 * run side by side. */
static bool compare_edges(uniter *u, const tw_vec *a, uint32_t a_piece, const tw_vec *b,
                          uint32_t b_piece)
{
    /* In metres, with a along the x axis from the origin, so that its outside is below. */
    tw_vec scale = tw_metres_per_degree(a[0].y);
    tw_vec span = tw_mul(tw_sub(a[1], a[0]), scale);
    tw_vec along = tw_unit(span);
    tw_vec back = {along.x, -along.y};
    tw_vec origin = {0, 0};
    tw_vec end = {tw_length(span), 0};
    tw_vec p = tw_turn(tw_mul(tw_sub(b[0], a[0]), scale), back);
    tw_vec q = tw_turn(tw_mul(tw_sub(b[1], a[0]), scale), back);
    if (end.x == 0)
        return true;
    double crossing = tw_segment_x_at(p, q, 0);
    double gap_m =
        tw_min(tw_min(tw_segment_distance(origin, end, p), tw_segment_distance(origin, end, q)),
               tw_min(tw_segment_distance(p, q, origin), tw_segment_distance(p, q, end)));
    if (gap_m > CRACK_M && !(crossing >= 0 && crossing <= end.x))
        return true;
    tw_sets_join(u->sets, a_piece, b_piece);

    double from = tw_max(q.x, 0);
    double to = tw_min(p.x, end.x);
    if (to - from < PATCH_OVERLAP_M || (tw_equal(a[0], b[1]) && tw_equal(a[1], b[0])))
        return true;
    double y_from = tw_mix(q.y, p.y, (from - q.x) / (p.x - q.x));
    double y_to = tw_mix(q.y, p.y, (to - q.x) / (p.x - q.x));
    double lowest = tw_min(y_from, y_to);
    if (lowest < -CRACK_M || lowest > PATCH_OVERLAP_M || (y_from == 0 && y_to == 0) ||
        tw_max(y_from, y_to) > CRACK_M)
        return true;
    tw_vec corners[] = {{from, PATCH_OVERLAP_M},
                        {to, PATCH_OVERLAP_M},
                        {to, tw_min(y_to, 0) - PATCH_OVERLAP_M},
                        {from, tw_min(y_from, 0) - PATCH_OVERLAP_M}};
    for (size_t i = 0; i < TW_COUNT(corners); i++)
        corners[i] = tw_add(a[0], tw_div(tw_turn(corners[i], along), scale));
    return tw_pieces_add(u->shop, tw_geometry_round(u->shop, corners, TW_COUNT(corners)), a_piece,
                         &u->patches);
}

/* A few edges of one ring. */
typedef struct {
    const tw_vec *points;
    uint32_t edge_count, piece;
    tw_box box;
} stretch;

static bool compare_stretches(uniter *u, const stretch *a, const stretch *b, double crack_deg)
{
    for (const tw_vec *p = a->points; p < a->points + a->edge_count; p++) {
        tw_box near = tw_box_grow(tw_segment_box(p[0], p[1]), crack_deg);
        for (const tw_vec *q = b->points; q < b->points + b->edge_count; q++)
            if (tw_boxes_meet(near, tw_segment_box(q[0], q[1])) &&
                !compare_edges(u, p, a->piece, q, b->piece))
                return false;
    }
    return true;
}

static bool join_by_outlines(uniter *u)
{
    TW_LIST(stretch) all = {0};
    tw_box_tree tree = {0};
    for (size_t r = 0; r < u->outlines.rings.count; r++) {
        tw_ring ring = u->outlines.rings.items[r];
        for (uint32_t i = 0; i + 1 < ring.count; i += LEAF_EDGES) {
            const tw_vec *points = &u->outlines.points.items[ring.first + i];
            uint32_t count = (uint32_t)tw_min(ring.count - 1 - i, LEAF_EDGES);
            tw_box box = tw_box_of(points, count + 1);
            if (!TW_PUSH(u->scratch, &tree, (tw_box_node){box, 0, (uint32_t)all.count, 1}) ||
                !TW_PUSH(u->scratch, &all, (stretch){points, count, ring.tag, box}))
                return false;
        }
    }
    if (!tw_box_tree_build(u->scratch, &tree))
        return false;
    tw_box window = u->shop->window;
    double crack_deg = CRACK_M / tw_metres_per_degree(tw_max(-window.min.y, window.max.y)).x;
    for (size_t i = 0; i < all.count; i++) {
        tw_box_search search;
        tw_box_search_begin(&search, &tree, all.items[i].box, crack_deg);
        for (uint32_t k; tw_box_search_next(&search, &k);)
            if (all.items[k].piece > all.items[i].piece &&
                !compare_stretches(u, &all.items[i], &all.items[k], crack_deg))
                return false;
    }
    return true;
}

/* Pieces whose outlines are apart overlap only if one is wholly inside the other. */
static bool join_by_insides(uniter *u)
{
    tw_piece_index index;
    if (!tw_piece_index_build(u->shop, u->pieces, &index))
        return false;
    for (size_t r = 0; r < u->outlines.rings.count; r++) {
        tw_ring ring = u->outlines.rings.items[r];
        if (r > 0 && u->outlines.rings.items[r - 1].tag == ring.tag)
            continue;
        tw_vec at = u->outlines.points.items[ring.first];
        tw_box_search search;
        tw_box_search_begin(&search, &index.tree, (tw_box){at, at}, 0);
        for (uint32_t k; tw_box_search_next(&search, &k);)
            if (tw_set_of(u->sets, k) != tw_set_of(u->sets, ring.tag) &&
                tw_piece_holds(&index, k, at))
                tw_sets_join(u->sets, k, ring.tag);
    }
    return true;
}

/* GEOS unites in pairs, and would go over a sea once for each doubling of the creeks on it. So
 * the piece with the most points is added last. */
static tw_geometry union_of(tw_workshop *shop, tw_piece *parts, size_t count)
{
    if (count == 1)
        return parts->polygon;
    size_t greatest = 0;
    int most = 0;
    for (size_t i = 0; i < count; i++) {
        int points = GEOSGetNumCoordinates_r(shop->geos, parts[i].polygon);
        greatest = points > most ? i : greatest;
        most = points > most ? points : most;
    }
    tw_geometry last = parts[greatest].polygon;
    parts[greatest] = parts[count - 1];
    tw_geometry rest = tw_pieces_gather(shop, parts, count - 1);
    if (rest && count > 2)
        rest = tw_geometry_keep(shop, GEOSUnaryUnion_r(shop->geos, rest));
    return rest ? tw_geometry_keep(shop, GEOSUnion_r(shop->geos, last, rest)) : NULL;
}

static bool unite_sets(uniter *u)
{
    tw_workshop *shop = u->shop;
    tw_pieces given = *u->pieces;
    tw_buckets sets = {.count = given.count};
    while (tw_buckets_next_pass(u->scratch, &sets))
        for (uint32_t i = (uint32_t)(given.count + u->patches.count); i-- > 0;)
            tw_buckets_add(
                &sets,
                tw_set_of(u->sets, i < given.count ? i : u->patches.items[i - given.count].marks),
                i);
    tw_piece *parts = TW_NEW(u->scratch, tw_piece, given.count + u->patches.count);
    if (!sets.members || !parts)
        return false;
    *u->pieces = (tw_pieces){0};
    for (size_t s = 0; s < sets.count; s++) {
        size_t count = 0;
        uint32_t marks = 0;
        for (uint32_t m = sets.starts[s]; m < sets.starts[s + 1]; m++) {
            uint32_t i = sets.members[m];
            parts[count++] = i < given.count ? given.items[i] : u->patches.items[i - given.count];
            marks |= i < given.count ? given.items[i].marks : 0;
        }
        if (count > 0 && !tw_pieces_add(shop, union_of(shop, parts, count), marks, u->pieces))
            return false;
    }
    return true;
}

bool tw_pieces_unite(tw_workshop *shop, tw_pieces *pieces)
{
    if (pieces->count < 2)
        return true;
    tw_job scratch = tw_job_child(shop->job);
    uniter u = {shop, &scratch, pieces, .sets = tw_sets_new(&scratch, pieces->count)};
    bool ok = u.sets != NULL;
    for (uint32_t i = 0; ok && i < pieces->count; i++)
        ok = tw_piece_outlines(shop, pieces->items[i].polygon, i, &u.outlines);
    ok = ok && join_by_outlines(&u) && join_by_insides(&u) && unite_sets(&u);
    tw_release(shop->job, u.outlines.points.items);
    return tw_job_end_child(&scratch, shop->job) && ok;
}
