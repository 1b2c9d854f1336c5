#include "sources/shapes/shapes.h"

#include <stdio.h>

enum {
    LONG_RING_POINTS = 1000
};

#define NO_RING UINT32_MAX

static void note_complaint(const char *message, void *context)
{
    tw_workshop *shop = context;
    snprintf(shop->complaint, sizeof shop->complaint, "%s", message);
}

void tw_workshop_begin(tw_job *job, tw_box window, tw_workshop *shop)
{
    *shop = (tw_workshop){.job = job, .geos = GEOS_init_r(), .window = window};
    GEOSContext_setErrorMessageHandler_r(shop->geos, note_complaint, shop);
}

bool tw_workshop_end(tw_workshop *shop, bool ok)
{
    for (size_t i = 0; i < shop->prepared.count; i++)
        GEOSPreparedGeom_destroy_r(shop->geos, shop->prepared.items[i]);
    for (size_t i = 0; i < shop->made.count; i++)
        GEOSGeom_destroy_r(shop->geos, shop->made.items[i]);
    GEOS_finish_r(shop->geos);
    return (ok && shop->job->error.status == TW_OK) ||
           tw_fail(shop->job, TW_ERROR_FORMAT,
                   "%s: its polygons can't be merged (%s). Repair them with "
                   "ogr2ogr -makevalid.",
                   shop->source, shop->complaint);
}

tw_geometry tw_geometry_keep(tw_workshop *shop, GEOSGeometry *made)
{
    if (!made || TW_PUSH(shop->job, &shop->made, made))
        return made;
    GEOSGeom_destroy_r(shop->geos, made);
    return NULL;
}

tw_prepared tw_prepare(tw_workshop *shop, tw_geometry shape)
{
    if (!shape || !TW_RESERVE(shop->job, &shop->prepared, 1))
        return NULL;
    tw_prepared probe = GEOSPrepare_r(shop->geos, shape);
    if (probe)
        shop->prepared.items[shop->prepared.count++] = probe;
    return probe;
}

bool tw_prepared_holds(const tw_workshop *shop, tw_prepared probe, tw_vec point)
{
    GEOSGeometry *made = GEOSGeom_createPointFromXY_r(shop->geos, point.x, point.y);
    bool holds = probe && made && GEOSPreparedIntersects_r(shop->geos, probe, made) == 1;
    GEOSGeom_destroy_r(shop->geos, made);
    return holds;
}

tw_geometry tw_geometry_both(tw_workshop *shop, tw_geometry a, tw_geometry b)
{
    tw_pieces parts = {0}; /* and not the lines where they only touch */
    return a && b &&
                   tw_pieces_add(shop, tw_geometry_keep(shop, GEOSIntersection_r(shop->geos, a, b)),
                                 0, &parts)
               ? tw_pieces_gather(shop, parts.items, parts.count)
               : NULL;
}

tw_geometry tw_geometry_without(tw_workshop *shop, tw_geometry a, tw_geometry b)
{
    return a && b ? tw_geometry_keep(shop, GEOSDifference_r(shop->geos, a, b)) : NULL;
}

static GEOSCoordSequence *sequence_of(const tw_workshop *shop, const tw_vec *points, size_t count)
{
    return GEOSCoordSeq_copyFromBuffer_r(shop->geos, &points->x, (unsigned)count, 0, 0);
}

tw_geometry tw_geometry_round(tw_workshop *shop, const tw_vec *points, size_t count)
{
    GEOSCoordSequence *sequence = sequence_of(shop, points, count);
    tw_geometry line =
        sequence ? tw_geometry_keep(shop, GEOSGeom_createLineString_r(shop->geos, sequence)) : NULL;
    return line ? tw_geometry_keep(shop, GEOSConvexHull_r(shop->geos, line)) : NULL;
}

tw_geometry tw_geometry_of_box(tw_workshop *shop, tw_box box)
{
    return tw_geometry_keep(
        shop, GEOSGeom_createRectangle_r(shop->geos, box.min.x, box.min.y, box.max.x, box.max.y));
}

tw_box tw_geometry_box(const tw_workshop *shop, tw_geometry shape)
{
    tw_box box;
    return GEOSGeom_getXMin_r(shop->geos, shape, &box.min.x) &&
                   GEOSGeom_getYMin_r(shop->geos, shape, &box.min.y) &&
                   GEOSGeom_getXMax_r(shop->geos, shape, &box.max.x) &&
                   GEOSGeom_getYMax_r(shop->geos, shape, &box.max.y)
               ? box
               : TW_EMPTY_BOX;
}

/* NOLINTNEXTLINE(misc-no-recursion): GEOS nests its results two deep at most */
bool tw_pieces_add(tw_workshop *shop, tw_geometry shape, uint32_t marks, tw_pieces *pieces)
{
    if (!shape)
        return false;
    int type = GEOSGeomTypeId_r(shop->geos, shape);
    if (type == GEOS_POLYGON)
        return GEOSisEmpty_r(shop->geos, shape) ||
               TW_PUSH(shop->job, pieces, (tw_piece){shape, marks});
    bool has_parts = type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION;
    for (int i = 0; has_parts && i < GEOSGetNumGeometries_r(shop->geos, shape); i++)
        if (!tw_pieces_add(shop, GEOSGetGeometryN_r(shop->geos, shape, i), marks, pieces))
            return false;
    return true;
}

tw_geometry tw_pieces_gather(tw_workshop *shop, const tw_piece *pieces, size_t count)
{
    if (count == 1)
        return pieces->polygon;
    GEOSGeometry **parts = TW_NEW(shop->job, GEOSGeometry *, count);
    if (!parts)
        return NULL;
    unsigned cloned = 0;
    while (cloned < count && (parts[cloned] = GEOSGeom_clone_r(shop->geos, pieces[cloned].polygon)))
        cloned++;
    tw_geometry all = tw_geometry_keep(
        shop, GEOSGeom_createCollection_r(shop->geos, GEOS_MULTIPOLYGON, parts, cloned));
    tw_release(shop->job, (void *)parts);
    return cloned == count ? all : NULL;
}

static tw_geometry repair(tw_workshop *shop, tw_geometry shape, bool *repaired)
{
    if (!shape || GEOSisValid_r(shop->geos, shape) == 1)
        return shape;
    *repaired = true;
    GEOSMakeValidParams *params = GEOSMakeValidParams_create_r(shop->geos);
    GEOSMakeValidParams_setMethod_r(shop->geos, params, GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(shop->geos, params, 0);
    GEOSGeometry *valid = GEOSMakeValidWithParams_r(shop->geos, shape, params);
    GEOSMakeValidParams_destroy_r(shop->geos, params);
    return tw_geometry_keep(shop, valid);
}

static tw_geometry clip(tw_workshop *shop, tw_geometry shape)
{
    tw_box w = shop->window;
    return shape ? tw_geometry_keep(shop, GEOSClipByRect_r(shop->geos, shape, w.min.x, w.min.y,
                                                           w.max.x, w.max.y))
                 : NULL;
}

static tw_geometry clip_and_repair(tw_workshop *shop, tw_geometry whole, bool *repaired)
{
    if (!whole || tw_box_holds_box(shop->window, tw_geometry_box(shop, whole)))
        return repair(shop, whole, repaired);
    /* GEOS may fail to clip an invalid ring, such as one with a spike across the window's edge. But
     * validating a continent costs as much as the rest of a bake, so a long one is tried as it is.
     */
    bool is_long = GEOSGetNumCoordinates_r(shop->geos, whole) > LONG_RING_POINTS;
    tw_geometry part = is_long ? clip(shop, whole) : NULL;
    return repair(shop, part ? part : clip(shop, repair(shop, whole, repaired)), &(bool){false});
}

/* One ring of a polygon, and its place among the others. */
typedef struct {
    tw_rings alone; /* a view of it */
    tw_ring ring;
    tw_ring_index index; /* built once another ring may be inside it */
    tw_box box;
    uint32_t parent, first_child, next_sibling;
} nested_ring;

/* Most of three points, since a hole may touch its shell. */
static bool is_inside(const nested_ring *inner, const nested_ring *outer)
{
    int votes = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const tw_vec *edge = &inner->alone.points.items[(inner->ring.count - 1) / 3 * (size_t)k];
        votes += tw_ring_index_find(&outer->index, tw_lerp(edge[0], edge[1], 0.5)) != NULL;
    }
    return votes >= 2;
}

/* Whether a's box holds b's. Of two that are the same, the first holds the second. */
static bool encloses(const nested_ring *a, const nested_ring *b)
{
    return tw_box_holds_box(a->box, b->box) && (a < b || !tw_box_holds_box(b->box, a->box));
}

/* Finds the smallest ring round each. */
static bool nest(tw_job *scratch, nested_ring *rings, uint32_t count)
{
    tw_box_tree tree = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!TW_PUSH(scratch, &tree, (tw_box_node){rings[i].box, 0, i, 1}))
            return false;
    if (!tw_box_tree_build(scratch, &tree))
        return false;
    for (uint32_t i = count; i-- > 0;) {
        nested_ring *inner = &rings[i];
        tw_box_search search;
        tw_box_search_begin(&search, &tree, (tw_box){inner->box.min, inner->box.min}, 0);
        for (uint32_t k; tw_box_search_next(&search, &k);) {
            nested_ring *outer = &rings[k];
            if (!encloses(outer, inner) ||
                (inner->parent != NO_RING && !encloses(&rings[inner->parent], outer)))
                continue;
            if (!outer->index.rings && !tw_ring_index_build(scratch, &outer->alone, &outer->index))
                return false;
            if (is_inside(inner, outer))
                inner->parent = k;
        }
        if (inner->parent != NO_RING) {
            inner->next_sibling = rings[inner->parent].first_child;
            rings[inner->parent].first_child = i;
        }
    }
    return true;
}

static GEOSGeometry *make_ring(const tw_workshop *shop, const nested_ring *ring)
{
    GEOSCoordSequence *sequence = sequence_of(shop, ring->alone.points.items, ring->ring.count);
    return sequence ? GEOSGeom_createLinearRing_r(shop->geos, sequence) : NULL;
}

/* `holes` has room for them all. */
static tw_geometry make_polygon(tw_workshop *shop, const nested_ring *rings, uint32_t shell,
                                GEOSGeometry **holes)
{
    GEOSGeometry *outline = make_ring(shop, &rings[shell]);
    if (!outline)
        return NULL;
    unsigned count = 0;
    uint32_t hole = rings[shell].first_child;
    for (; hole != NO_RING && (holes[count] = make_ring(shop, &rings[hole])); count++)
        hole = rings[hole].next_sibling;
    tw_geometry made =
        tw_geometry_keep(shop, GEOSGeom_createPolygon_r(shop->geos, outline, holes, count));
    return hole == NO_RING ? made : NULL;
}

static bool read_polygon(tw_workshop *shop, tw_vec *points, const tw_ring *given, uint32_t count,
                         uint32_t marks, tw_pieces *pieces)
{
    tw_job scratch = tw_job_child(shop->job);
    nested_ring *rings = TW_NEW(&scratch, nested_ring, count);
    GEOSGeometry **holes = TW_NEW(&scratch, GEOSGeometry *, count);
    bool ok = rings && holes;
    for (uint32_t i = 0; ok && i < count; i++) {
        tw_line line = {points + given[i].first, given[i].count, given[i].count};
        rings[i] = (nested_ring){.alone = {line, {&rings[i].ring, 1, 1}},
                                 .ring = {0, given[i].count, 0},
                                 .box = tw_box_of(line.items, line.count),
                                 .parent = NO_RING,
                                 .first_child = NO_RING,
                                 .next_sibling = NO_RING};
    }
    ok = ok && (count == 1 || nest(&scratch, rings, count));
    bool repaired = false;
    for (uint32_t i = 0; ok && i < count; i++) {
        bool is_hole = false;
        for (uint32_t k = rings[i].parent; k != NO_RING; k = rings[k].parent)
            is_hole = !is_hole;
        ok = is_hole ||
             tw_pieces_add(shop,
                           clip_and_repair(shop, make_polygon(shop, rings, i, holes), &repaired),
                           marks, pieces);
    }
    shop->repaired_count += repaired;
    return tw_job_end_child(&scratch, shop->job) && ok;
}

bool tw_pieces_read(tw_workshop *shop, const tw_rings *polygons, uint32_t marks, tw_pieces *pieces)
{
    const tw_ring *rings = polygons->rings.items;
    for (uint32_t first = 0, end = 0; first < polygons->rings.count; first = end) {
        while (end < polygons->rings.count && rings[end].tag == rings[first].tag)
            end++;
        if (!read_polygon(shop, polygons->points.items, &rings[first], end - first, marks, pieces))
            return false;
    }
    return true;
}

static bool add_outline(tw_workshop *shop, tw_geometry ring, bool is_shell, uint32_t tag,
                        tw_rings *outlines)
{
    const GEOSCoordSequence *sequence = GEOSGeom_getCoordSeq_r(shop->geos, ring);
    unsigned count = 0;
    char anticlockwise = 0;
    if (!GEOSCoordSeq_getSize_r(shop->geos, sequence, &count) || count < 4)
        return true;
    if (!TW_RESERVE(shop->job, &outlines->points, count))
        return false;
    tw_vec *points = &outlines->points.items[outlines->points.count];
    GEOSCoordSeq_copyToBuffer_r(shop->geos, sequence, &points->x, 0, 0);
    GEOSCoordSeq_isCCW_r(shop->geos, sequence, &anticlockwise);
    for (unsigned i = 0; anticlockwise != is_shell && i < count / 2; i++) {
        tw_vec early = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = early;
    }
    outlines->points.count += count;
    return tw_rings_close(shop->job, outlines, tag);
}

bool tw_piece_outlines(tw_workshop *shop, tw_geometry polygon, uint32_t tag, tw_rings *outlines)
{
    bool ok = add_outline(shop, GEOSGetExteriorRing_r(shop->geos, polygon), true, tag, outlines);
    for (int i = 0; ok && i < GEOSGetNumInteriorRings_r(shop->geos, polygon); i++)
        ok =
            add_outline(shop, GEOSGetInteriorRingN_r(shop->geos, polygon, i), false, tag, outlines);
    return ok;
}

bool tw_pieces_invert(tw_workshop *shop, uint32_t marks, tw_pieces *pieces)
{
    tw_geometry all = tw_geometry_of_box(shop, shop->window);
    tw_geometry rest =
        tw_geometry_without(shop, all, tw_pieces_gather(shop, pieces->items, pieces->count));
    pieces->count = 0;
    return tw_pieces_add(shop, rest, marks, pieces);
}

bool tw_piece_index_build(tw_workshop *shop, const tw_pieces *pieces, tw_piece_index *index)
{
    *index = (tw_piece_index){shop, pieces->items,
                              .probes = TW_NEW(shop->job, tw_prepared, pieces->count)};
    for (uint32_t i = 0; i < pieces->count; i++)
        if (!TW_PUSH(shop->job, &index->tree,
                     (tw_box_node){tw_geometry_box(shop, pieces->items[i].polygon), 0, i, 1}))
            return false;
    return index->probes && tw_box_tree_build(shop->job, &index->tree);
}

bool tw_piece_holds(const tw_piece_index *index, uint32_t piece, tw_vec point)
{
    if (!index->probes[piece])
        index->probes[piece] = tw_prepare(index->shop, index->pieces[piece].polygon);
    return tw_prepared_holds(index->shop, index->probes[piece], point);
}

uint32_t tw_marks_at(const tw_piece_index *index, tw_vec point, uint32_t wanted)
{
    uint32_t found = 0;
    tw_box_search search;
    tw_box_search_begin(&search, &index->tree, (tw_box){point, point}, 0);
    for (uint32_t i; found != wanted && tw_box_search_next(&search, &i);) {
        uint32_t news = index->pieces[i].marks & wanted & ~found;
        if (news && tw_piece_holds(index, i, point))
            found |= news;
    }
    return found;
}
