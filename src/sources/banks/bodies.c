#include "sources/banks/bodies.h"

#include "sources/kinds/kinds.h"
#include "sources/shapes/coast.h"

/* A thinner island is a seam that was left between polygons. A jetty is wider. */
static const double SLIVER_M = 0.25;

static bool append(tw_job *job, const tw_pieces *more, tw_pieces *pieces)
{
    for (size_t i = 0; i < more->count; i++)
        if (!TW_PUSH(job, pieces, more->items[i]))
            return false;
    return true;
}

static bool read_united(tw_workshop *shop, const tw_rings *polygons, uint32_t marks,
                        tw_pieces *pieces)
{
    return tw_pieces_read(shop, polygons, marks, pieces) && tw_pieces_unite(shop, pieces);
}

static bool read_sea(tw_workshop *shop, const tw_water_sources *sources, tw_pieces *sea)
{
    shop->source = sources->coast_name;
    return !sources->coast ||
           (read_united(shop, sources->coast, TW_MARK_COAST, sea) &&
            (!sources->coast_is_land || tw_pieces_invert(shop, TW_MARK_COAST, sea)));
}

/* Adds the surveyed water to `water`, which holds the sea, and fits that to it. */
static bool add_survey(tw_workshop *shop, tw_surveyed *surveyed, tw_bodies *bodies,
                       tw_pieces *water)
{
    shop->source = surveyed->source;
    shop->repaired_count = 0;
    tw_pieces pieces = {0};
    for (int hint = 0; hint < TW_HINT_COUNT; hint++)
        if (!tw_pieces_read(shop, &surveyed->water[hint], 1U << hint, &pieces))
            return false;
    surveyed->repaired_count += shop->repaired_count;
    tw_pieces covered = {0};
    tw_pieces sea_covered = {0};
    tw_pieces inlets = {0};
    tw_coast_survey survey = {.water = &pieces,
                              .river_marks = TW_MARK_RIVER,
                              .lake_marks = TW_MARK_LAKE,
                              .sea_marks = TW_MARK_SEA,
                              .coast_marks = TW_MARK_COAST,
                              .covered = &covered,
                              .sea_covered = &sea_covered};
    if (!append(shop->job, &pieces, &bodies->given) || !tw_pieces_unite(shop, &pieces) ||
        !read_united(shop, &surveyed->covered, 0, &covered) ||
        !read_united(shop, &surveyed->sea_covered, 0, &sea_covered) ||
        !tw_coast_draw_back(shop, &survey, water) ||
        !tw_coast_find_inlets(shop, &survey, water, &inlets))
        return false;
    bodies->covered = tw_prepare(shop, tw_pieces_gather(shop, covered.items, covered.count));
    return bodies->covered && append(shop->job, &inlets, &bodies->given) &&
           append(shop->job, &inlets, water) && append(shop->job, &pieces, water);
}

static bool is_sliver(const tw_rings *outlines, tw_ring ring)
{
    double area = tw_ring_area_m2(outlines, ring);
    if (area > 0)
        return false;
    const tw_vec *points = &outlines->points.items[ring.first];
    tw_vec scale = tw_metres_per_degree(points->y);
    double perimeter_m = 0;
    for (uint32_t i = 1; i < ring.count; i++)
        perimeter_m += tw_length(tw_mul(tw_sub(points[i], points[i - 1]), scale));
    return -2 * area * scale.x * scale.y < SLIVER_M * perimeter_m;
}

static void drop_slivers(tw_rings *outlines)
{
    tw_rings all = *outlines;
    outlines->rings.count = outlines->points.count = 0;
    for (size_t r = 0; r < all.rings.count; r++) {
        tw_ring ring = all.rings.items[r];
        if (!is_sliver(&all, ring))
            tw_rings_keep(outlines, ring);
    }
}

static bool list_outlines(tw_workshop *shop, tw_bodies *bodies)
{
    bodies->outlines = (tw_rings){0};
    for (size_t i = 0; i < bodies->united.count; i++) {
        tw_piece body = bodies->united.items[i];
        if (!tw_piece_outlines(shop, body.polygon, body.marks, &bodies->outlines))
            return false;
    }
    if (bodies->covered)
        drop_slivers(&bodies->outlines);
    return true;
}

bool tw_bodies_merge(tw_workshop *shop, const tw_water_sources *sources, tw_bodies *bodies)
{
    *bodies = (tw_bodies){0};
    tw_pieces *water = &bodies->united;
    tw_pieces lakes = {0};
    if (!read_sea(shop, sources, water) || !append(shop->job, water, &bodies->given))
        return false;
    shop->source = sources->lakes_name;
    if (!tw_pieces_read(shop, sources->lakes, TW_MARK_FILE_OF_LAKES, &lakes) ||
        (sources->surveyed->source && !add_survey(shop, sources->surveyed, bodies, water)) ||
        !append(shop->job, &lakes, &bodies->given) || !append(shop->job, &lakes, water) ||
        ((lakes.count > 0 || bodies->covered) && !tw_pieces_unite(shop, water)))
        return false;
    return list_outlines(shop, bodies);
}

bool tw_bodies_patch(tw_workshop *shop, const tw_pieces *patches, tw_bodies *bodies)
{
    return append(shop->job, patches, &bodies->given) &&
           append(shop->job, patches, &bodies->united) && tw_pieces_unite(shop, &bodies->united) &&
           list_outlines(shop, bodies);
}
