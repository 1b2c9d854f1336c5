/* GEOS does the work. Every function here that makes a geometry from others consumes them, and
 * passes a NULL through as failure. */
#include "sources/rivers/merge.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdio.h>

enum {
    LONG_RING_POINTS = 1000,
    MAX_COMPARED_RINGS = 64, /* comparing takes the square of this */
};

typedef struct {
    GEOSContextHandle_t geos;
    const tw_merge *merge;
    char complaint[200];
} merger;

static void note_complaint(const char *message, void *context)
{
    merger *m = context;
    snprintf(m->complaint, sizeof m->complaint, "%s", message);
}

static GEOSGeometry *repair(const merger *m, GEOSGeometry *shape)
{
    if (!shape || GEOSisValid_r(m->geos, shape) == 1)
        return shape;
    GEOSMakeValidParams *params = GEOSMakeValidParams_create_r(m->geos);
    GEOSMakeValidParams_setMethod_r(m->geos, params, GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(m->geos, params, 0);
    GEOSGeometry *valid = GEOSMakeValidWithParams_r(m->geos, shape, params);
    GEOSMakeValidParams_destroy_r(m->geos, params);
    GEOSGeom_destroy_r(m->geos, shape);
    return valid;
}

/* Leaves `shape` to the caller. */
static GEOSGeometry *clip(const merger *m, const GEOSGeometry *shape)
{
    tw_box w = m->merge->window;
    return shape ? GEOSClipByRect_r(m->geos, shape, w.min.x, w.min.y, w.max.x, w.max.y) : NULL;
}

static GEOSGeometry *fill_ring(const merger *m, tw_ring ring)
{
    const double *points = &m->merge->polygons->points.items[ring.first].x;
    GEOSCoordSequence *line = GEOSCoordSeq_copyFromBuffer_r(m->geos, points, ring.count, 0, 0);
    GEOSGeometry *shell = line ? GEOSGeom_createLinearRing_r(m->geos, line) : NULL;
    GEOSGeometry *whole = shell ? GEOSGeom_createPolygon_r(m->geos, shell, NULL, 0) : NULL;
    tw_box w = m->merge->window;
    tw_box box = tw_box_of(&m->merge->polygons->points.items[ring.first], ring.count);
    if (tw_box_holds_box(w, box))
        return repair(m, whole);
    /* GEOS may fail to clip an invalid ring, such as one with a spike across the window's edge. But
     * validating a continent costs as much as the rest of a bake, so a long ring is tried as it is.
     */
    GEOSGeometry *part = ring.count > LONG_RING_POINTS ? clip(m, whole) : NULL;
    if (!part) {
        whole = repair(m, whole);
        part = clip(m, whole);
    }
    GEOSGeom_destroy_r(m->geos, whole);
    return repair(m, part);
}

typedef GEOSGeometry *overlay(GEOSContextHandle_t, const GEOSGeometry *, const GEOSGeometry *);

static GEOSGeometry *combine(const merger *m, overlay *operation, GEOSGeometry *a, GEOSGeometry *b)
{
    GEOSGeometry *result = a && b ? operation(m->geos, a, b) : NULL;
    GEOSGeom_destroy_r(m->geos, a);
    GEOSGeom_destroy_r(m->geos, b);
    return result;
}

/* The place nearest the middle where one polygon's rings end and another's begin; 0 if none. */
static size_t polygon_boundary(const tw_ring *rings, size_t count)
{
    for (size_t step = 0; step < count / 2 + 1; step++) {
        size_t candidates[] = {count / 2 - step, count / 2 + step};
        for (size_t i = 0; i < TW_COUNT(candidates); i++) {
            size_t at = candidates[i];
            if (at > 0 && at < count && rings[at].tag != rings[at - 1].tag)
                return at;
        }
    }
    return 0;
}

/* False if no ring before `split` can be inside or round one after it. */
static bool may_nest(const merger *m, const tw_ring *rings, size_t split, size_t count)
{
    tw_box boxes[MAX_COMPARED_RINGS];
    if (count > MAX_COMPARED_RINGS)
        return true;
    for (size_t i = 0; i < count; i++)
        boxes[i] = tw_box_of(&m->merge->polygons->points.items[rings[i].first], rings[i].count);
    for (size_t i = 0; i < split; i++)
        for (size_t k = split; k < count; k++)
            if (tw_box_holds_box(boxes[i], boxes[k]) || tw_box_holds_box(boxes[k], boxes[i]))
                return true;
    return false;
}

/* Polygons add up, and so do the parts of one that lie side by side. Otherwise each ring toggles
 * what it encloses, however it is wound. */
static GEOSGeometry *fill_rings(const merger *m, const tw_ring *rings, size_t count)
{
    if (count <= 1)
        return count ? fill_ring(m, rings[0]) : GEOSGeom_createEmptyPolygon_r(m->geos);
    size_t boundary = polygon_boundary(rings, count);
    size_t split = boundary ? boundary : count / 2;
    GEOSGeometry *first = fill_rings(m, rings, split);
    bool adds = boundary || !may_nest(m, rings, split, count);
    return combine(m, adds ? GEOSUnion_r : GEOSSymDifference_r, first,
                   fill_rings(m, rings + split, count - split));
}

static bool append_outline(tw_job *job, const merger *m, const GEOSGeometry *ring, bool is_shell,
                           tw_rings *outlines)
{
    const GEOSCoordSequence *line = GEOSGeom_getCoordSeq_r(m->geos, ring);
    unsigned count = 0;
    char anticlockwise = 0;
    if (!GEOSCoordSeq_getSize_r(m->geos, line, &count) || count < 4)
        return true;
    GEOSCoordSeq_isCCW_r(m->geos, line, &anticlockwise);
    for (unsigned i = 0; i < count; i++) {
        tw_vec p;
        GEOSCoordSeq_getXY_r(m->geos, line, anticlockwise == is_shell ? i : count - 1 - i, &p.x,
                             &p.y);
        if (!TW_PUSH(job, &outlines->points, p))
            return false;
    }
    return tw_rings_close(job, outlines, m->merge->tag);
}

static bool append_outlines(tw_job *job, const merger *m, const GEOSGeometry *shape,
                            tw_rings *outlines)
{
    bool ok = true;
    int type = GEOSGeomTypeId_r(m->geos, shape);
    if (type == GEOS_POLYGON) {
        ok = append_outline(job, m, GEOSGetExteriorRing_r(m->geos, shape), true, outlines);
        for (int i = 0; ok && i < GEOSGetNumInteriorRings_r(m->geos, shape); i++)
            ok = append_outline(job, m, GEOSGetInteriorRingN_r(m->geos, shape, i), false, outlines);
    } else if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION) {
        for (int i = 0; ok && i < GEOSGetNumGeometries_r(m->geos, shape); i++)
            ok = append_outlines(job, m, GEOSGetGeometryN_r(m->geos, shape, i), outlines);
    }
    return ok;
}

bool tw_polygons_merge(tw_job *job, const tw_merge *merge, tw_rings *outlines)
{
    const tw_rings *polygons = merge->polygons;
    tw_box window = merge->window;
    merger m = {.geos = GEOS_init_r(), .merge = merge};
    GEOSContext_setErrorMessageHandler_r(m.geos, note_complaint, &m);
    GEOSGeometry *shape = fill_rings(&m, polygons->rings.items, polygons->rings.count);
    if (merge->invert)
        shape = combine(&m, GEOSDifference_r,
                        GEOSGeom_createRectangle_r(m.geos, window.min.x, window.min.y, window.max.x,
                                                   window.max.y),
                        shape);
    bool ok = shape ? append_outlines(job, &m, shape, outlines)
                    : tw_fail(job, TW_ERROR_FORMAT,
                              "%s: its polygons can't be merged (%s). Repair them with "
                              "ogr2ogr -makevalid.",
                              merge->source, m.complaint);
    GEOSGeom_destroy_r(m.geos, shape);
    GEOS_finish_r(m.geos);
    return ok;
}
