#include "sources/banks/waters.h"

#include "runtime/geo/edge_tree.h"
#include "runtime/geo/polyline.h"
#include "sources/banks/bodies.h"
#include "sources/banks/kinds.h"
#include "sources/shapes/faces.h"

/* A straight line in degrees bends in the frame. Pieces this long stay within 0.5 m of it to 80
 * degrees of latitude, and within 0.1 m to 50. */
static const double SHORE_PIECE_M = 2000;

/* How far a true river may lie from its line: this, and so many of the line's stairs. */
static const double STRAY_M = 50, STRAY_STAIRS = 2;

/* Still water that is smaller across than these needs no axis: with a line near it, and with none.
 */
static const double POND_M = 150, LONE_POND_M = 500;

/* Nor does it if it is rounder than this, as perimeter squared over area, and has no line near. */
static const double POND_SLENDERNESS = 19;

/* An edge this near to the end of the data is no bank, unless it runs on for so many widths of the
 * water behind it: a file's extent touches its outermost banks too. */
static const double CUT_M = 3, LONGEST_CUT_WIDTHS = 8;

/* A circle round a point of an estuary is sea for less than this share of the way. */
static const double ESTUARY_WETNESS = 0.35;

enum {
    CIRCLE_POINTS = 24
};

typedef struct {
    tw_job *job, *scratch;
    const tw_water_sources *sources;
    tw_workshop shop;
    tw_bodies bodies;
    tw_drawn_segments drawn;
    tw_box_tree drawn_tree; /* with their strays as margins */
    tw_rings shores;        /* in the frame, tagged with marks */
    tw_indices outline_of;  /* by ring of those */
    tw_box sea_box;         /* in the frame: it holds every source of sea */
    tw_waters *waters;
} maker;

static tw_vec project(const maker *m, tw_vec degrees)
{
    return tw_network_round(tw_frame_project(m->sources->frame, degrees));
}

static bool is_surveyed(const maker *m)
{
    return m->sources->surveyed->source != NULL;
}

/* Where a body's rings end. Water is on the left, so its islands run clockwise. */
static size_t end_of_body(const tw_rings *rings, size_t first)
{
    size_t end = first + 1;
    while (end < rings->rings.count && tw_ring_area_m2(rings, rings->rings.items[end]) < 0)
        end++;
    return end;
}

static bool is_enclosed_by_land(const tw_ring_index *sea, tw_vec at, double radius_m)
{
    tw_vec radius = tw_div((tw_vec){radius_m, radius_m}, tw_metres_per_degree(at.y));
    int wet = 0;
    for (int i = 0; i < CIRCLE_POINTS; i++) {
        double angle = 2 * M_PI * i / CIRCLE_POINTS;
        tw_vec p = tw_add(at, tw_mul(radius, (tw_vec){cos(angle), sin(angle)}));
        wet += tw_ring_index_find(sea, p) != NULL;
    }
    return wet < ESTUARY_WETNESS * CIRCLE_POINTS;
}

/* A quick test that spares most coasts their axis. */
static bool may_have_estuary(const maker *m)
{
    const tw_ring_index *sea = &m->waters->sea_index;
    for (size_t i = 0; i < m->sources->lines.count && sea->rings->rings.count > 0; i++) {
        const tw_drawn_line *line = &m->sources->lines.items[i];
        double radius_m = tw_max(TW_LEAST_ESTUARY_M, 8 * line->width_m);
        for (uint32_t k = 0; k < line->count && line->width_m >= TW_LEAST_ESTUARY_RIVER_M; k++)
            if (((line->is_mouth && k + 1 == line->count) ||
                 tw_ring_index_find(sea, line->points[k])) &&
                is_enclosed_by_land(sea, line->points[k], radius_m))
                return true;
    }
    return false;
}

static bool add_segment(maker *m, tw_drawn_segment s)
{
    tw_box_node leaf = {tw_segment_box(s.from, s.to), s.stray_m, (uint32_t)m->drawn.count, 1};
    return TW_PUSH(m->scratch, &m->drawn, s) && TW_PUSH(m->scratch, &m->drawn_tree, leaf);
}

/* A large river's line may stop short of its estuary, to which its mouth will be carried. */
static bool add_landing(maker *m, tw_drawn_segment last)
{
    tw_nearest_edge nearest = {.rank = INFINITY};
    for (size_t r = 0; r < m->shores.rings.count; r++) {
        tw_ring ring = m->shores.rings.items[r];
        for (uint32_t i = 0; ring.tag & TW_MARKS_OF_SEA && i + 1 < ring.count; i++)
            tw_try_edge(&nearest, m->shores.points.items, ring.first + i, last.to);
    }
    last.from = last.to = tw_sub(last.to, nearest.away);
    return isinf(nearest.rank) || nearest.is_inside ||
           tw_length(nearest.away) > m->sources->max_extension_m || add_segment(m, last);
}

static bool project_lines(maker *m)
{
    for (size_t i = 0; i < m->sources->lines.count; i++) {
        const tw_drawn_line *line = &m->sources->lines.items[i];
        tw_drawn_segment s = {.to = project(m, line->points[0]),
                              .width_m = (float)line->width_m,
                              .stray_m = (float)(STRAY_M + STRAY_STAIRS * line->stair_m)};
        for (uint32_t k = 1; k < line->count; k++) {
            s.from = s.to;
            s.to = project(m, line->points[k]);
            if (!add_segment(m, s))
                return false;
        }
        if (line->is_mouth && line->width_m >= TW_LEAST_ESTUARY_RIVER_M && !add_landing(m, s))
            return false;
    }
    return tw_box_tree_build(m->scratch, &m->drawn_tree);
}

static bool project_outline(maker *m, uint32_t outline)
{
    tw_ring ring = m->bodies.outlines.rings.items[outline];
    const tw_vec *degrees = &m->bodies.outlines.points.items[ring.first];
    tw_line *points = &m->shores.points;
    size_t first = points->count;
    /* No edge is this many degrees long and needs cutting, and measuring each would cost more. */
    const double short_deg = SHORE_PIECE_M / 112e3;
    for (uint32_t i = 1; i < ring.count; i++) {
        int pieces = tw_distance(degrees[i - 1], degrees[i]) < short_deg
                         ? 1
                         : (int)ceil(tw_earth_distance(degrees[i - 1], degrees[i]) / SHORE_PIECE_M);
        for (int k = 0; k < pieces; k++) {
            tw_vec at = project(m, tw_lerp(degrees[i - 1], degrees[i], (double)k / pieces));
            bool repeats = points->count > first && tw_equal(at, points->items[points->count - 1]);
            if (!repeats && !TW_PUSH(m->job, points, at))
                return false;
        }
    }
    size_t before = m->shores.rings.count;
    return tw_rings_close(m->job, &m->shores, ring.tag) &&
           (m->shores.rings.count == before || TW_PUSH(m->scratch, &m->outline_of, outline));
}

static tw_box box_of_ring(const tw_rings *rings, size_t ring)
{
    tw_ring r = rings->rings.items[ring];
    return tw_box_of(&rings->points.items[r.first], r.count);
}

static bool has_line_near(const maker *m, tw_box box, double widest_m)
{
    tw_box_search search;
    tw_box_search_begin(&search, &m->drawn_tree, box, 0);
    for (uint32_t i; tw_box_search_next(&search, &i);)
        if (m->drawn.items[i].width_m <= widest_m)
            return true;
    return false;
}

/* Whether any of a body may be river, or have one run through it. */
static bool needs_axis(const maker *m, size_t first, size_t end, bool may_be_estuary)
{
    const tw_rings *shores = &m->shores;
    const tw_ring *rings = shores->rings.items;
    uint32_t marks = rings[first].tag;
    if (marks & TW_MARK_RIVER)
        return true;
    if (marks & TW_MARKS_OF_SEA && (may_be_estuary || is_surveyed(m)))
        return true;
    tw_box box = box_of_ring(shores, first);
    double extent_m = tw_distance(box.min, box.max);
    if (marks == TW_MARK_COAST || extent_m < POND_M)
        return false;
    if (has_line_near(m, box, extent_m))
        return true;
    double perimeter_m = 0;
    for (uint32_t i = rings[first].first + 1; i < rings[first].first + rings[first].count; i++)
        perimeter_m += tw_distance(shores->points.items[i - 1], shores->points.items[i]);
    return marks & TW_MARK_UNTAGGED && extent_m >= LONE_POND_M &&
           perimeter_m * perimeter_m >
               POND_SLENDERNESS * tw_rings_area_m2(shores, &rings[first], end - first);
}

static bool is_past_the_data(const maker *m, tw_vec from, tw_vec to, bool of_survey)
{
    tw_vec outward = tw_scale(tw_left(tw_unit(tw_sub(to, from))), -CUT_M);
    tw_vec at = tw_frame_unproject(m->sources->frame, tw_add(tw_lerp(from, to, 0.5), outward));
    return !tw_box_holds(m->sources->window, at) ||
           (of_survey && m->bodies.covered && !tw_prepared_holds(&m->shop, m->bodies.covered, at));
}

/* Finds the faces of a ring where the data ends, and those that end a channel bluntly. */
static bool mark_ends(const maker *m, tw_ring ring, tw_faces *faces, uint8_t *marks)
{
    tw_waters *w = m->waters;
    if (!tw_faces_find(m->scratch, &w->shores.points.items[ring.first], ring.count, (tw_vec){1, 1},
                       faces))
        return false;
    for (const tw_face *face = faces->items; face < faces->items + faces->count; face++) {
        uint32_t middle =
            w->axis.node_of[ring.first + (face->first + face->edge_count / 2) % (ring.count - 1)];
        if (middle == TW_NO_NODE)
            continue;
        double width_m = 2.0 * w->axis.nodes.items[middle].radius_m;
        if (face->is_blunt_end && face->length_m > width_m / 2 && !(marks[middle] & TW_MARK_RIVER))
            marks[middle] |= TW_MARK_BLUNT_END;
        if (face->length_m > LONGEST_CUT_WIDTHS * width_m || face->length_m < width_m / 4 ||
            !is_past_the_data(m, face->from, face->to, marks[middle] != TW_MARK_COAST))
            continue;
        for (uint32_t i = 0; i < face->edge_count; i++) {
            uint32_t edge = ring.first + (face->first + i) % (ring.count - 1);
            w->is_cut[edge] = true;
            if (w->axis.node_of[edge] != TW_NO_NODE)
                w->axis.nodes.items[w->axis.node_of[edge]].is_open = true;
        }
    }
    return true;
}

static tw_box box_of_seas(const maker *m)
{
    const int steps = 16;
    tw_box degrees = TW_EMPTY_BOX;
    for (size_t i = 0; i < m->bodies.given.count; i++)
        if (m->bodies.given.items[i].marks & TW_MARKS_OF_SEA)
            degrees =
                tw_box_join(degrees, tw_geometry_box(&m->shop, m->bodies.given.items[i].polygon));
    tw_box box = TW_EMPTY_BOX;
    for (int i = 0; i <= steps && !tw_box_is_empty(degrees); i++) {
        tw_vec at = tw_lerp(degrees.min, degrees.max, (double)i / steps);
        for (int k = 0; k < 2; k++) {
            box = tw_box_add(box, project(m, (tw_vec){at.x, k ? degrees.max.y : degrees.min.y}));
            box = tw_box_add(box, project(m, (tw_vec){k ? degrees.max.x : degrees.min.x, at.y}));
        }
    }
    return tw_box_is_empty(box) ? box
                                : tw_box_grow(box, tw_distance(box.min, box.max) / steps / steps);
}

/* Most bodies come of one source, and most nodes of the rest are far from the coast. */
static uint8_t marks_of_node(const maker *m, const tw_piece_index *given, const tw_axis_node *node)
{
    uint32_t marks = m->waters->shores.rings.items[node->body].tag;
    if ((marks & (marks - 1)) == 0)
        return (uint8_t)marks;
    uint32_t inland = marks & ~(uint32_t)TW_MARKS_OF_SEA;
    if (inland && (inland & (inland - 1)) == 0 && !tw_box_holds(m->sea_box, node->at))
        return (uint8_t)inland;
    tw_vec at = tw_frame_unproject(m->sources->frame, node->at);
    uint32_t of_sea = tw_marks_at(given, at, marks & TW_MARKS_OF_SEA);
    if (of_sea || (inland & (inland - 1)) != 0)
        inland = tw_marks_at(given, at, inland);
    return (uint8_t)(of_sea | inland ? of_sea | inland : marks & ~(uint32_t)TW_MARKS_OF_SEA);
}

static bool find_axis(maker *m, const bool *wanted)
{
    tw_waters *w = m->waters;
    tw_job meshing = tw_job_child(m->job);
    tw_water_mesh mesh;
    bool ok = tw_water_mesh_build(&meshing, &m->shores, wanted, &mesh) &&
              tw_axis_build(m->job, &mesh, &w->axis);
    w->shores = (tw_rings){0};
    for (size_t r = 0; ok && r < mesh.shores.rings.count; r++) {
        tw_ring ring = mesh.shores.rings.items[r];
        ok = tw_rings_add(m->job, &w->shores, &mesh.shores.points.items[ring.first], ring.count,
                          ring.tag);
    }
    if (!tw_job_end_child(&meshing, m->job) || !ok)
        return false;
    for (size_t i = 0; i < w->shores.points.count; i++)
        w->shores.points.items[i] = tw_network_round(w->shores.points.items[i]);

    tw_piece_index given;
    uint8_t *marks = TW_NEW(m->scratch, uint8_t, w->axis.nodes.count);
    w->is_cut = TW_NEW(m->job, bool, w->shores.points.count);
    if (!marks || !w->is_cut || !tw_piece_index_build(&m->shop, &m->bodies.given, &given))
        return false;
    m->sea_box = box_of_seas(m);
    for (size_t n = 0; n < w->axis.nodes.count; n++)
        marks[n] = marks_of_node(m, &given, &w->axis.nodes.items[n]);
    tw_faces faces = {0};
    for (size_t r = 0; r < w->shores.rings.count; r++)
        if (wanted[r] && !mark_ends(m, w->shores.rings.items[r], &faces, marks))
            return false;
    if (!tw_axis_tell_kinds(m->job, marks, &m->drawn, &w->axis))
        return false;
    for (size_t n = 0; n < w->axis.nodes.count; n++)
        w->has_river |= w->axis.nodes.items[n].kind == TW_RIVER;
    return true;
}

static tw_kind still_kind(uint32_t marks)
{
    return marks & TW_MARKS_OF_SEA ? TW_SEA : TW_LAKE;
}

/* All the water that a corner faces is nearest to its two edges. So an edge is a river's only if
 * neither of its ends faces still water, or a wedge of river would fan out from each mouth. */
static tw_kind kind_of_edge(const tw_axis *axis, uint32_t edge, uint32_t marks)
{
    uint32_t faced[] = {axis->node_of[edge], axis->widest_of[edge], axis->widest_of[edge + 1]};
    tw_kind kind = TW_LAND;
    for (size_t i = 0; i < TW_COUNT(faced); i++)
        if (faced[i] != TW_NO_NODE && axis->nodes.items[faced[i]].kind > kind)
            kind = (tw_kind)axis->nodes.items[faced[i]].kind;
    return kind == TW_LAND ? still_kind(marks) : kind;
}

/* Gives each edge its kind, and each body's rings the kind that leads among its edges. */
static bool name_shores(maker *m)
{
    tw_waters *w = m->waters;
    tw_ring *rings = w->shores.rings.items;
    w->kinds = TW_NEW(m->job, uint8_t, w->shores.points.count);
    if (!w->kinds)
        return false;
    for (size_t first = 0, end; first < w->shores.rings.count; first = end) {
        end = end_of_body(&w->shores, first);
        bool has[TW_SEA + 1] = {[TW_SEA] = rings[first].tag & TW_MARKS_OF_SEA};
        for (const tw_ring *ring = &rings[first]; ring < &rings[end]; ring++) {
            uint32_t last = ring->first + ring->count - 1;
            for (uint32_t i = ring->first; i < last; i++) {
                w->kinds[i] = (uint8_t)(w->axis.node_of ? kind_of_edge(&w->axis, i, ring->tag)
                                                        : still_kind(ring->tag));
                has[w->kinds[i]] = true;
            }
            w->kinds[last] = w->kinds[ring->first];
        }
        tw_kind leading = has[TW_RIVER] ? TW_RIVER : TW_LAKE;
        for (size_t r = first; r < end; r++) {
            rings[r].tag = has[TW_SEA] ? TW_SEA : leading;
            w->outlines.rings.items[m->outline_of.items[r]].tag = rings[r].tag;
        }
    }
    return true;
}

/* The outlines' points are the bodies' own. */
static bool list_outlines(maker *m)
{
    tw_waters *w = m->waters;
    const tw_rings *all = &m->bodies.outlines;
    w->outlines.points = all->points;
    for (size_t r = 0; r < all->rings.count; r++) {
        tw_ring ring = all->rings.items[r];
        ring.tag = still_kind(ring.tag);
        if (!TW_PUSH(m->job, &w->outlines.rings, ring) ||
            (ring.tag == TW_SEA &&
             !tw_rings_add(m->job, &w->sea, &all->points.items[ring.first], ring.count, TW_SEA)))
            return false;
    }
    return tw_ring_index_build(m->job, &w->sea, &w->sea_index);
}

/* With no river among them, the shores are only the sea's and those of the lakes near the area. */
static void keep_still_waters(maker *m)
{
    tw_waters *w = m->waters;
    w->axis = (tw_axis){0};
    w->shores = m->shores;
    w->shores.rings.count = w->shores.points.count = 0;
    for (size_t r = 0; r < m->shores.rings.count; r++) {
        tw_ring ring = m->shores.rings.items[r];
        ring.tag = still_kind(ring.tag);
        if (ring.tag == TW_SEA ||
            tw_boxes_meet(m->sources->near, box_of_ring(&w->outlines, m->outline_of.items[r])))
            tw_rings_keep(&w->shores, ring);
    }
}

static bool make(maker *m)
{
    tw_waters *w = m->waters;
    if (!tw_bodies_merge(&m->shop, m->sources, &m->bodies) || !list_outlines(m))
        return false;
    for (uint32_t r = 0; r < m->bodies.outlines.rings.count; r++)
        if (!project_outline(m, r))
            return false;
    bool may_be_estuary = may_have_estuary(m);
    bool *wanted = TW_NEW(m->scratch, bool, m->shores.rings.count);
    bool any_wanted = is_surveyed(m);
    if (!wanted ||
        ((may_be_estuary || is_surveyed(m) || m->sources->lakes->rings.count) && !project_lines(m)))
        return false;
    for (size_t first = 0, end; first < m->shores.rings.count; first = end) {
        end = end_of_body(&m->shores, first);
        bool is_wanted = needs_axis(m, first, end, may_be_estuary);
        any_wanted |= is_wanted;
        for (size_t r = first; r < end; r++)
            wanted[r] = is_wanted;
    }
    if (any_wanted && !find_axis(m, wanted))
        return false;
    w->has_banks = w->has_river || m->sources->has_lines_to_merge ||
                   (is_surveyed(m) && m->sources->surveyed->polygon_count > 0);
    if (w->has_banks)
        return name_shores(m) && tw_edge_tree_build(m->job, &w->shores, &w->edges);
    keep_still_waters(m);
    return true;
}

bool tw_waters_make(tw_job *job, const tw_water_sources *sources, tw_waters *waters)
{
    *waters = (tw_waters){0};
    tw_job scratch = tw_job_child(job);
    maker m = {job, &scratch, sources, .waters = waters};
    tw_workshop_begin(job, sources->window, &m.shop);
    bool ok = make(&m);
    ok = tw_job_end_child(&scratch, job) && ok;
    return tw_workshop_end(&m.shop, ok);
}

bool tw_waters_give_banks(tw_job *job, const tw_waters *waters, tw_network *network)
{
    size_t count = waters->has_banks ? waters->shores.points.count : 0;
    if (!TW_RESERVE(job, &network->banks, count))
        return false;
    for (size_t i = 0; i < count; i++)
        network->banks.items[network->banks.count++] =
            (tw_bank){.blend = waters->kinds[i] == TW_SEA,
                      .kind = waters->kinds[i],
                      .segment = TW_NO_SEGMENT};
    return true;
}

void tw_network_drop_far_shores(tw_network *network, tw_box near)
{
    if (network->banks.count == 0)
        return;
    for (uint32_t r = 0; r < network->reaches.count; r++)
        near = tw_box_add(near, tw_reach_tail(network, r)->at);
    tw_rings all = network->shores;
    network->shores.rings.count = network->shores.points.count = network->banks.count = 0;
    for (size_t r = 0; r < all.rings.count; r++) {
        tw_ring ring = all.rings.items[r];
        if (ring.tag != TW_SEA && !tw_boxes_meet(near, box_of_ring(&all, r)))
            continue;
        tw_rings_keep(&network->shores, ring);
        for (uint32_t i = 0; i < ring.count; i++)
            network->banks.items[network->banks.count++] = network->banks.items[ring.first + i];
    }
}

double tw_waters_distance(const tw_waters *waters, tw_vec p, uint32_t *edge)
{
    tw_nearest_edge nearest = tw_edge_tree_nearest(&waters->edges, &waters->shores, p, INFINITY);
    if (isinf(nearest.rank))
        return INFINITY;
    if (edge)
        *edge = nearest.edge;
    return nearest.is_inside ? -tw_length(nearest.away) : tw_length(nearest.away);
}

tw_kind tw_waters_kind_at(const tw_waters *waters, tw_vec p)
{
    uint32_t edge = 0;
    return tw_waters_distance(waters, p, &edge) < 0 ? (tw_kind)waters->kinds[edge] : TW_LAND;
}
