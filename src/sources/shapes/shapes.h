/* Polygons in degrees, as GEOS holds them. A workshop owns every shape that is made in it, as a job
 * does memory. Each function passes a NULL shape through as failure, which tw_workshop_end reports.
 */
#pragma once

#include "runtime/geo/box_tree.h"
#include "runtime/geo/rings.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

typedef const GEOSGeometry *tw_geometry;

typedef struct {
    tw_job *job;
    GEOSContextHandle_t geos;
    tw_box window;      /* all that is read is clipped to it */
    const char *source; /* of the polygons in hand, for messages */
    size_t repaired_count;
    TW_LIST(void *) made;           /* each a GEOSGeometry */
    TW_LIST(const void *) prepared; /* each a GEOSPreparedGeometry */
    char complaint[200];
} tw_workshop;

/* One valid polygon. */
typedef struct {
    tw_geometry polygon;
    uint32_t marks; /* bits that are the caller's to define */
} tw_piece;

typedef TW_LIST(tw_piece) tw_pieces;

/* The workshop must stay where it is until it is ended. */
void tw_workshop_begin(tw_job *job, tw_box window, tw_workshop *shop);

/* Frees every shape, and returns `ok`. If that is false, the job is left with an error. */
bool tw_workshop_end(tw_workshop *shop, bool ok);

/* Takes over a shape that GEOS has made. */
tw_geometry tw_geometry_keep(tw_workshop *shop, GEOSGeometry *made);

/* A shape, made ready for many tests. */
typedef const GEOSPreparedGeometry *tw_prepared;
tw_prepared tw_prepare(tw_workshop *shop, tw_geometry shape);

/* Whether it holds a point, or has it on its outline. */
bool tw_prepared_holds(const tw_workshop *shop, tw_prepared probe, tw_vec point);

/* The intersection of two shapes, and their difference. */
tw_geometry tw_geometry_both(tw_workshop *shop, tw_geometry a, tw_geometry b);
tw_geometry tw_geometry_without(tw_workshop *shop, tw_geometry a, tw_geometry b);

/* The convex hull of two points or more. */
tw_geometry tw_geometry_round(tw_workshop *shop, const tw_vec *points, size_t count);

/* A rectangle. */
tw_geometry tw_geometry_of_box(tw_workshop *shop, tw_box box);

/* Empty for a shape that is. */
tw_box tw_geometry_box(const tw_workshop *shop, tw_geometry shape);

/* Appends the polygons of a shape. */
bool tw_pieces_add(tw_workshop *shop, tw_geometry shape, uint32_t marks, tw_pieces *pieces);

/* Appends polygons from a file, clipped and repaired. Rings that share a tag are one polygon, in
 * which a ring inside another is a hole, however it is wound. */
bool tw_pieces_read(tw_workshop *shop, const tw_rings *polygons, uint32_t marks, tw_pieces *pieces);

/* Unites those that touch or overlap, with all their marks, and closes the cracks between them. */
bool tw_pieces_unite(tw_workshop *shop, tw_pieces *pieces);

/* Pieces as one shape, which is valid if they are apart. */
tw_geometry tw_pieces_gather(tw_workshop *shop, const tw_piece *pieces, size_t count);

/* Appends a piece's outline and then its holes, with what is filled on their left. */
bool tw_piece_outlines(tw_workshop *shop, tw_geometry polygon, uint32_t tag, tw_rings *outlines);

/* What united pieces leave of the window. */
bool tw_pieces_invert(tw_workshop *shop, uint32_t marks, tw_pieces *pieces);

/* Finds the pieces that hold a point. */
typedef struct {
    tw_workshop *shop;
    const tw_piece *pieces;
    tw_box_tree tree;    /* of their boxes */
    tw_prepared *probes; /* each made when it is first needed */
} tw_piece_index;

/* The index points into `pieces`, which must outlive it. */
bool tw_piece_index_build(tw_workshop *shop, const tw_pieces *pieces, tw_piece_index *index);

/* Whether one of its pieces holds a point. */
bool tw_piece_holds(const tw_piece_index *index, uint32_t piece, tw_vec point);

/* Those of the `wanted` marks that the pieces at a point have. */
uint32_t tw_marks_at(const tw_piece_index *index, tw_vec point, uint32_t wanted);
