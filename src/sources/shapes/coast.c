#include "sources/shapes/coast.h"

#include "runtime/geo/frame.h"
#include "sources/shapes/faces.h"

/* A coarse coast isn't wrong about a sea that is wider than this on average. */
static const double CERTAIN_SEA_WIDTH_M = 1500;

/* A survey that overlaps a narrower sea than this may show only a river's mouth. */
static const double SHOWN_SEA_WIDTH_M = 500;

/* The straight side of a projected survey bows in degrees by less than this share of its size. */
static const double BOW = 0.004;

/* Shares of a piece's outline that lie against surveyed water: it is beside it, or an island. */
static const double BESIDE = 0.2, SURROUNDED = 0.9;

/* The farthest that an inlet is dug: outright, and in widths of a river's end. */
static const double LONGEST_INLET_M = 4000, LONGEST_INLET_WIDTHS = 5;

/* An inlet is made of strips this wide, which run this far into the water at each end. */
static const double STRIP_M = 200, INTO_SURVEY_M = 2, INTO_SEA_M = 30;

/* A face this near to the survey's outline is its edge. */
static const double ON_OUTLINE_M = 5;

/* Perimeter squared over area, for a channel eight times as long as it is wide. */
static const double CHANNEL_SLENDERNESS = 40;

static bool meets(const tw_workshop *shop, tw_prepared probe, tw_geometry shape)
{
    return GEOSPreparedIntersects_r(shop->geos, probe, shape) == 1;
}

/* The nearest point in degrees, which on the ground is near enough; infinite if there is none. */
static tw_vec nearest(const tw_workshop *shop, tw_prepared probe, tw_vec at)
{
    GEOSContextHandle_t geos = shop->geos;
    GEOSGeometry *point = GEOSGeom_createPointFromXY_r(geos, at.x, at.y);
    GEOSCoordSequence *pair = point ? GEOSPreparedNearestPoints_r(geos, probe, point) : NULL;
    tw_vec found = {INFINITY, INFINITY};
    if (pair) {
        GEOSCoordSeq_getXY_r(geos, pair, 0, &found.x, &found.y);
        GEOSCoordSeq_destroy_r(geos, pair);
    }
    GEOSGeom_destroy_r(geos, point);
    return found;
}

static double area_of(const tw_workshop *shop, tw_geometry shape)
{
    double area = 0;
    return shape && GEOSArea_r(shop->geos, shape, &area) ? area : 0;
}

static double perimeter_of(const tw_workshop *shop, tw_geometry shape)
{
    double length = 0;
    return shape && GEOSLength_r(shop->geos, shape, &length) ? length : 0;
}

static tw_vec scale_of(const tw_workshop *shop, tw_geometry shape)
{
    return tw_metres_per_degree(tw_box_middle(tw_geometry_box(shop, shape)).y);
}

static double mean_width_m(const tw_workshop *shop, tw_geometry shape)
{
    double area = area_of(shop, shape);
    if (area == 0)
        return 0;
    tw_vec scale = scale_of(shop, shape);
    return 2 * area / perimeter_of(shop, shape) * sqrt(scale.x * scale.y);
}

/* How much of a polygon's outline has the probe's shape just outside it. */
static bool share_against(tw_workshop *shop, tw_prepared other, tw_geometry polygon, double *share)
{
    const double nudge_deg = 1e-7;
    tw_rings outline = {0};
    if (!tw_piece_outlines(shop, polygon, 0, &outline))
        return false;
    double against = 0;
    double total = 0;
    for (uint32_t i = 1; outline.rings.count && i < outline.rings.items[0].count; i++) {
        const tw_vec *edge = &outline.points.items[i - 1];
        tw_vec span = tw_sub(edge[1], edge[0]);
        tw_vec outward = tw_scale(tw_left(tw_unit(span)), -nudge_deg);
        total += tw_length(span);
        if (tw_prepared_holds(shop, other, tw_add(tw_lerp(edge[0], edge[1], 0.5), outward)))
            against += tw_length(span);
    }
    *share = total > 0 ? against / total : 0;
    tw_release(shop->job, outline.points.items);
    return true;
}

/* The pieces that meet a shape, or else only its box. */
static tw_geometry gather_near(tw_workshop *shop, const tw_pieces *pieces, tw_geometry shape,
                               bool exactly)
{
    tw_prepared probe = tw_prepare(shop, shape);
    tw_pieces near = {0};
    bool ok = probe != NULL;
    tw_box box = ok ? tw_geometry_box(shop, shape) : TW_EMPTY_BOX;
    for (size_t i = 0; ok && i < pieces->count; i++) {
        tw_geometry polygon = pieces->items[i].polygon;
        if (tw_boxes_meet(box, tw_geometry_box(shop, polygon)) &&
            (!exactly || meets(shop, probe, polygon)))
            ok = TW_PUSH(shop->job, &near, pieces->items[i]);
    }
    return ok ? tw_pieces_gather(shop, near.items, near.count) : NULL;
}

/* The part of a zone that is surely surveyed: among its water. The rest may be a mask's blank
 * border, or the corner of a box round a survey that lies askew. */
static tw_geometry heart_of(tw_workshop *shop, const tw_pieces *water, tw_geometry zone)
{
    tw_geometry all = gather_near(shop, water, zone, false);
    tw_geometry hull = all ? tw_geometry_keep(shop, GEOSConvexHull_r(shop->geos, all)) : NULL;
    if (!hull || GEOSisEmpty_r(shop->geos, hull))
        return all;
    tw_box box = tw_geometry_box(shop, zone);
    double inset = BOW * tw_distance(box.min, box.max);
    return tw_geometry_both(shop, zone,
                            tw_geometry_keep(shop, GEOSBuffer_r(shop->geos, hull, -inset, 1)));
}

/* What the coast floods in one zone, and the survey doesn't, is dry if the survey shows the sea
 * there. If it shows only rivers, the coast is believed but for scraps along their banks. */
static bool draw_back_from(tw_workshop *shop, const tw_pieces *water, tw_geometry zone,
                           bool has_all_sea, tw_geometry *sea)
{
    tw_geometry flooded = tw_geometry_both(shop, *sea, zone);
    if (!flooded || GEOSisEmpty_r(shop->geos, flooded))
        return flooded != NULL;
    tw_geometry shown = gather_near(shop, water, flooded, true);
    tw_geometry doubtful = tw_geometry_without(shop, flooded, shown);
    tw_geometry heart = heart_of(shop, water, zone);
    tw_geometry flooded_heart = tw_geometry_both(shop, flooded, heart);
    bool shows_sea =
        area_of(shop, tw_geometry_both(shop, doubtful, heart)) < area_of(shop, flooded_heart) / 2 &&
        (has_all_sea || mean_width_m(shop, flooded_heart) > SHOWN_SEA_WIDTH_M);
    if (shows_sea) {
        doubtful = tw_geometry_without(shop, doubtful, heart);
        *sea = tw_geometry_without(shop, *sea, heart);
    }
    tw_pieces pieces = {0};
    tw_prepared surveyed = tw_prepare(shop, shown);
    tw_prepared outline =
        tw_prepare(shop, tw_geometry_keep(shop, GEOSBoundary_r(shop->geos, zone)));
    bool ok = tw_pieces_add(shop, doubtful, 0, &pieces) && surveyed && outline;
    size_t dry_count = 0;
    for (size_t i = 0; ok && i < pieces.count; i++) {
        tw_geometry piece = pieces.items[i].polygon;
        double share = 0;
        ok = share_against(shop, surveyed, piece, &share);
        bool is_scrap = mean_width_m(shop, piece) < CERTAIN_SEA_WIDTH_M &&
                        (has_all_sea || (share >= BESIDE && !meets(shop, outline, piece)));
        if (shows_sea ? share < BESIDE : is_scrap || share >= SURROUNDED)
            pieces.items[dry_count++] = pieces.items[i];
    }
    /* Grown a little, since their edges are the sea's own but for rounding. */
    const double hair_deg = 1e-8;
    tw_geometry dry = ok ? tw_pieces_gather(shop, pieces.items, dry_count) : NULL;
    if (dry && dry_count > 0)
        *sea = tw_geometry_without(
            shop, *sea,
            tw_geometry_keep(shop, GEOSBufferWithStyle_r(shop->geos, dry, hair_deg, 1,
                                                         GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, 2)));
    return dry && *sea;
}

bool tw_coast_draw_back(tw_workshop *shop, const tw_coast_survey *survey, tw_pieces *sea)
{
    if (sea->count == 0)
        return true;
    uint32_t marks = sea->items[0].marks;
    tw_geometry all = tw_pieces_gather(shop, sea->items, sea->count);
    for (size_t i = 0; i < survey->sea_covered->count; i++)
        if (!draw_back_from(shop, survey->water, survey->sea_covered->items[i].polygon, true, &all))
            return false;
    tw_pieces rest = {0};
    if (!tw_pieces_add(
            shop,
            tw_geometry_without(
                shop, tw_pieces_gather(shop, survey->covered->items, survey->covered->count),
                tw_pieces_gather(shop, survey->sea_covered->items, survey->sea_covered->count)),
            0, &rest))
        return false;
    for (size_t i = 0; i < rest.count; i++)
        if (!draw_back_from(shop, survey->water, rest.items[i].polygon, false, &all))
            return false;
    sea->count = 0;
    return tw_pieces_add(shop, all, marks, sea);
}

typedef struct {
    tw_workshop *shop;
    const tw_coast_survey *survey;
    tw_prepared sea, covered;
    uint32_t marks;
    tw_pieces *inlets;
} digger;

/* Strips from a face to the nearest sea, wherever that lies ahead and within `most_m`. */
static bool dig_from(const digger *d, const tw_face *face, tw_vec scale, double most_m)
{
    tw_vec outward = tw_scale(tw_left(tw_unit(tw_mul(tw_sub(face->to, face->from), scale))), -1);
    int strips = (int)ceil(face->length_m / STRIP_M);
    tw_vec corners[6];
    bool was_open = false;
    bool was_dry = false;
    for (int i = 0; i <= strips; i++) {
        tw_vec at = tw_lerp(face->from, face->to, (double)i / strips);
        tw_vec shore = nearest(d->shop, d->sea, at);
        tw_vec way = tw_mul(tw_sub(shore, at), scale);
        double gap_m = tw_length(way);
        bool is_open = gap_m <= most_m && tw_dot(way, outward) >= 0;
        tw_vec *side = &corners[i % 2 ? 3 : 0];
        side[0] = at;
        side[1] = tw_add(tw_lerp(at, tw_lerp(face->from, face->to, 0.5), 0.01),
                         tw_div(tw_scale(outward, -INTO_SURVEY_M), scale));
        side[2] = tw_add(shore, tw_div(tw_scale(tw_unit(way), INTO_SEA_M), scale));
        if (is_open && was_open && (was_dry || gap_m > 0) &&
            !tw_pieces_add(d->shop, tw_geometry_round(d->shop, corners, TW_COUNT(corners)),
                           d->marks, d->inlets))
            return false;
        was_open = is_open;
        was_dry = gap_m > 0;
    }
    return true;
}

/* Whether the survey ends just past a face, and the water behind it is too broad for a bank's. */
static bool is_edge_of_survey(const digger *d, tw_prepared body, const tw_face *face, tw_vec scale)
{
    tw_vec inward = tw_div(tw_left(tw_unit(tw_mul(tw_sub(face->to, face->from), scale))), scale);
    tw_vec middle = tw_lerp(face->from, face->to, 0.5);
    double depth_m = tw_min(face->length_m / 8, SHOWN_SEA_WIDTH_M);
    return face->length_m >= STRIP_M &&
           !tw_prepared_holds(d->shop, d->covered,
                              tw_sub(middle, tw_scale(inward, ON_OUTLINE_M))) &&
           tw_prepared_holds(d->shop, body, tw_add(middle, tw_scale(inward, depth_m)));
}

static bool dig_to(const digger *d, tw_piece body)
{
    tw_workshop *shop = d->shop;
    const tw_coast_survey *survey = d->survey;
    double perimeter = perimeter_of(shop, body.polygon);
    tw_vec scale = scale_of(shop, body.polygon);
    if (!(body.marks & ~survey->lake_marks) || perimeter * scale.y < 4 * STRIP_M ||
        GEOSPreparedDistanceWithin_r(shop->geos, d->sea, body.polygon, LONGEST_INLET_M / scale.x) !=
            1)
        return true;
    bool is_channel = body.marks & survey->river_marks ||
                      perimeter * perimeter > CHANNEL_SLENDERNESS * area_of(shop, body.polygon);
    bool may_be_sea = body.marks & survey->sea_marks || meets(shop, d->sea, body.polygon) ||
                      survey->sea_covered->count > 0 || is_channel;
    tw_rings outline = {0};
    tw_faces faces = {0};
    tw_prepared inside = tw_prepare(shop, body.polygon);
    bool ok = tw_piece_outlines(shop, body.polygon, 0, &outline) &&
              tw_faces_find(shop->job, outline.points.items, outline.rings.items[0].count, scale,
                            &faces) &&
              inside;
    for (size_t i = 0; ok && i < faces.count; i++) {
        const tw_face *face = &faces.items[i];
        double most_m = tw_min(LONGEST_INLET_M, LONGEST_INLET_WIDTHS * face->length_m);
        /* A dock's end is blunt too, but it is narrow beside the river. */
        bool is_mouth = is_channel && face->is_blunt_end &&
                        face->length_m > mean_width_m(shop, body.polygon) / 2;
        if (is_mouth || (may_be_sea && is_edge_of_survey(d, inside, face, scale)))
            ok = dig_from(d, face, scale, most_m);
    }
    tw_release(shop->job, outline.points.items);
    return ok;
}

bool tw_coast_find_inlets(tw_workshop *shop, const tw_coast_survey *survey, const tw_pieces *sea,
                          uint32_t marks, tw_pieces *inlets)
{
    if (sea->count == 0)
        return true;
    digger d = {
        shop,
        survey,
        tw_prepare(shop, tw_pieces_gather(shop, sea->items, sea->count)),
        tw_prepare(shop, tw_pieces_gather(shop, survey->covered->items, survey->covered->count)),
        marks,
        inlets};
    bool ok = d.sea && d.covered;
    for (size_t i = 0; ok && i < survey->water->count; i++)
        ok = dig_to(&d, survey->water->items[i]);
    return ok;
}
