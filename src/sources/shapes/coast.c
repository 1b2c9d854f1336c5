#include "sources/shapes/coast.h"

#include "runtime/geo/edge_tree.h"
#include "runtime/geo/frame.h"
#include "sources/shapes/faces.h"

/* A coarse coast isn't wrong about a sea that is wider than this on average. */
static const double CERTAIN_SEA_WIDTH_M = 1500;

/* Surveyed water that is narrower than this where the coast has sea may be only a river's mouth. */
static const double SHOWN_SEA_WIDTH_M = 700;

/* How far from a surveyed river the coast's sea may be a rough drawing of the same river. */
static const double STRAY_M = 2500;

enum {
    MOST_COARSE_POINTS = 2000, /* near a mouth: a coast with more is a survey itself */
    LEAST_BANK_FACES = 12,     /* water with fewer was only drawn out into the sea, to meet it */
};

/* The straight side of a projected survey bows in degrees by less than this share of its size. */
static const double BOW = 0.004;

/* A millimetre, which is far more than rounding moves an edge. */
static const double HAIR_DEG = 1e-8;

/* Shares of a piece's outline that lie against surveyed water: it is beside it, or an island. */
static const double BESIDE = 0.2, SURROUNDED = 0.9;

/* The farthest that an inlet is dug: outright, and in widths of a river's end. */
static const double LONGEST_INLET_M = 4000, LONGEST_INLET_WIDTHS = 5;

/* An inlet is made of strips this wide, which run this far into the water at each end. */
static const double STRIP_M = 200, INTO_SURVEY_M = 2, INTO_SEA_M = 30;

/* A face this near to the survey's outline is its edge. */
static const double ON_OUTLINE_M = 5;

/* Untagged water is a river's if it reaches this far, and the square of that is so many times its
 * area. */
static const double CHANNEL_M = 3000, CHANNEL_SLENDERNESS = 8;

static bool meets(const tw_workshop *shop, tw_prepared probe, tw_geometry shape)
{
    return GEOSPreparedIntersects_r(shop->geos, probe, shape) == 1;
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

static double area_m2(const tw_workshop *shop, tw_geometry shape)
{
    double area = area_of(shop, shape);
    tw_vec scale = area > 0 ? scale_of(shop, shape) : (tw_vec){0, 0};
    return area * scale.x * scale.y;
}

static double extent_m(const tw_workshop *shop, tw_geometry shape)
{
    tw_box box = tw_geometry_box(shop, shape);
    return tw_earth_distance(box.min, box.max);
}

static bool is_empty(const tw_workshop *shop, tw_geometry shape)
{
    return GEOSisEmpty_r(shop->geos, shape) == 1;
}

/* By a distance in degrees, with round corners. */
static tw_geometry grow(tw_workshop *shop, tw_geometry shape, double by_deg)
{
    return shape ? tw_geometry_keep(shop, GEOSBuffer_r(shop->geos, shape, by_deg, 4)) : NULL;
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
    tw_box box = tw_geometry_box(shop, zone);
    return tw_geometry_both(shop, zone, grow(shop, hull, -BOW * tw_distance(box.min, box.max)));
}

/* Which pieces of a doubtful sea are dry: those that have so much of their outline against surveyed
 * water, and are no wider than the coast may be wrong by. */
typedef struct {
    double least_share, most_share;
} dryness;

static tw_geometry dry_out(tw_workshop *shop, tw_geometry sea, tw_geometry doubtful,
                           tw_geometry surveyed, dryness rule)
{
    tw_pieces pieces = {0};
    tw_prepared probe = tw_prepare(shop, surveyed);
    if (!probe || !tw_pieces_add(shop, doubtful, 0, &pieces))
        return NULL;
    size_t dry_count = 0;
    for (size_t i = 0; i < pieces.count; i++) {
        tw_geometry piece = pieces.items[i].polygon;
        double share = 0;
        if (!share_against(shop, probe, piece, &share))
            return NULL;
        if (share >= rule.least_share && share <= rule.most_share &&
            (share >= SURROUNDED || mean_width_m(shop, piece) < CERTAIN_SEA_WIDTH_M))
            pieces.items[dry_count++] = pieces.items[i];
    }
    /* Grown by a hair, since their edges are the sea's own but for rounding. */
    tw_geometry dry = dry_count ? tw_pieces_gather(shop, pieces.items, dry_count) : NULL;
    if (!dry)
        return dry_count ? NULL : sea;
    return tw_geometry_without(
        shop, sea,
        tw_geometry_keep(shop, GEOSBufferWithStyle_r(shop->geos, dry, HAIR_DEG, 1, GEOSBUF_CAP_FLAT,
                                                     GEOSBUF_JOIN_MITRE, 2)));
}

/* The coarse sea's outlines, for finding its nearest shore. */
typedef struct {
    tw_rings shores;
    tw_box_tree edges;
} shore_index;

static bool index_shores(tw_workshop *shop, const tw_pieces *sea, shore_index *index)
{
    *index = (shore_index){0};
    for (size_t i = 0; i < sea->count; i++)
        if (!tw_piece_outlines(shop, sea->items[i].polygon, 0, &index->shores))
            return false;
    return tw_edge_tree_build(shop->job, &index->shores, &index->edges);
}

/* The land that must lie behind a river's banks where the coast has sea: all between them and its
 * shore, but for a way out where the river is farthest from that. */
static tw_geometry land_behind(tw_workshop *shop, const tw_rings *banks, const shore_index *coast,
                               double width_deg)
{
    tw_line corners = {0};
    tw_vec mouth = banks->points.items[0];
    double most_deg = 0;
    for (size_t i = 0; i < banks->points.count; i++) {
        tw_vec at = banks->points.items[i];
        tw_vec away = tw_edge_tree_nearest(&coast->edges, &coast->shores, at, INFINITY).away;
        if (!TW_PUSH(shop->job, &corners, at) ||
            !TW_PUSH(shop->job, &corners, tw_sub(at, tw_scale(away, 1.01))))
            return NULL;
        if (tw_length(away) > most_deg) {
            most_deg = tw_length(away);
            mouth = at;
        }
    }
    tw_geometry way_out =
        tw_geometry_keep(shop, GEOSGeom_createPointFromXY_r(shop->geos, mouth.x, mouth.y));
    return tw_geometry_without(shop, tw_geometry_round(shop, corners.items, corners.count),
                               grow(shop, way_out, width_deg));
}

/* Takes land from the sea, and with it any scrap that it cuts off. */
static tw_geometry add_land(tw_workshop *shop, tw_geometry sea, tw_geometry land, tw_box around)
{
    tw_pieces pieces = {0};
    tw_prepared probe = tw_prepare(shop, grow(shop, land, HAIR_DEG));
    if (!probe || !tw_pieces_add(shop, tw_geometry_without(shop, sea, land), 0, &pieces))
        return NULL;
    size_t kept = 0;
    for (size_t i = 0; i < pieces.count; i++) {
        tw_geometry piece = pieces.items[i].polygon;
        if (!tw_box_holds_box(around, tw_geometry_box(shop, piece)) || !meets(shop, probe, piece) ||
            mean_width_m(shop, piece) > CERTAIN_SEA_WIDTH_M)
            pieces.items[kept++] = pieces.items[i];
    }
    return tw_pieces_gather(shop, pieces.items, kept);
}

/* A surveyed river keeps its islands where the coast has sea, and its banks too if the coast is
 * coarse. */
static tw_geometry dry_banks(tw_workshop *shop, tw_geometry sea, tw_geometry river)
{
    tw_geometry shared = tw_geometry_both(shop, sea, river);
    if (!shared || is_empty(shop, shared))
        return shared ? sea : NULL;
    tw_vec scale = scale_of(shop, shared);
    double metre_deg = 1 / sqrt(scale.x * scale.y);
    tw_box box = tw_box_grow(tw_geometry_box(shop, shared), 4 * STRAY_M * metre_deg);
    tw_geometry around = tw_geometry_of_box(shop, box);
    tw_pieces local = {0};
    tw_pieces parts = {0};
    shore_index coast;
    if (!tw_pieces_add(shop, tw_geometry_both(shop, sea, around), 0, &local) ||
        !tw_pieces_add(shop, shared, 0, &parts) || !index_shores(shop, &local, &coast))
        return NULL;
    dryness scraps = {SURROUNDED, 1};
    for (size_t i = 0; i < parts.count && coast.shores.points.count <= MOST_COARSE_POINTS; i++) {
        tw_geometry part = parts.items[i].polygon;
        tw_rings banks = {0};
        tw_faces faces = {0};
        if (!tw_piece_outlines(shop, part, 0, &banks) ||
            !tw_faces_find(shop->job, banks.points.items, banks.rings.items[0].count, scale,
                           &faces))
            return NULL;
        if (faces.count < LEAST_BANK_FACES)
            continue;
        tw_geometry rough = tw_geometry_keep(
            shop, GEOSTopologyPreserveSimplify_r(shop->geos, part, STRAY_M / 20 * metre_deg));
        tw_geometry land = tw_geometry_both(
            shop, land_behind(shop, &banks, &coast, mean_width_m(shop, part) * metre_deg),
            grow(shop, rough, STRAY_M * metre_deg));
        sea = add_land(shop, sea, land, box);
        scraps.least_share = BESIDE;
    }
    return dry_out(shop, sea, tw_geometry_without(shop, tw_geometry_both(shop, sea, around), river),
                   river, scraps);
}

/* What the coast floods in one zone, and the survey doesn't, is dry if the survey shows the sea
 * there. */
static tw_geometry draw_back_from(tw_workshop *shop, tw_geometry sea, const tw_pieces *water,
                                  tw_geometry zone, bool has_all_sea)
{
    tw_geometry flooded = tw_geometry_both(shop, sea, zone);
    if (!flooded || is_empty(shop, flooded))
        return flooded ? sea : NULL;
    tw_geometry shown = gather_near(shop, water, flooded, true);
    tw_geometry doubtful = tw_geometry_without(shop, flooded, shown);
    tw_geometry heart = heart_of(shop, water, zone);
    tw_geometry flooded_heart = tw_geometry_both(shop, flooded, heart);
    tw_geometry outskirts = tw_geometry_without(shop, doubtful, heart);
    if (!flooded_heart || !outskirts)
        return NULL;
    double dry_m2 = area_m2(shop, doubtful) - area_m2(shop, outskirts);
    double wet_m2 = area_m2(shop, flooded_heart) - dry_m2;
    bool shows_sea = !is_empty(shop, flooded_heart) && wet_m2 > dry_m2 &&
                     (has_all_sea || wet_m2 > SHOWN_SEA_WIDTH_M * extent_m(shop, flooded_heart));
    if (shows_sea) {
        sea = tw_geometry_without(shop, sea, heart);
        bool is_whole = has_all_sea || wet_m2 > area_m2(shop, outskirts);
        return is_whole ? dry_out(shop, sea, outskirts, shown, (dryness){0, BESIDE}) : sea;
    }
    if (has_all_sea)
        return dry_out(shop, sea, doubtful, shown, (dryness){0, 1});
    tw_pieces rivers = {0};
    if (!tw_pieces_add(shop, shown, 0, &rivers))
        return NULL;
    for (size_t i = 0; sea && i < rivers.count; i++)
        if (extent_m(shop, rivers.items[i].polygon) >= STRAY_M / 2)
            sea = dry_banks(shop, sea, rivers.items[i].polygon);
    return sea;
}

bool tw_coast_draw_back(tw_workshop *shop, const tw_coast_survey *survey, tw_pieces *sea)
{
    if (sea->count == 0)
        return true;
    const tw_pieces *whole = survey->sea_covered;
    tw_pieces rest = {0};
    tw_geometry covered = tw_pieces_gather(shop, survey->covered->items, survey->covered->count);
    if (!tw_pieces_add(
            shop,
            tw_geometry_without(shop, covered, tw_pieces_gather(shop, whole->items, whole->count)),
            0, &rest))
        return false;
    tw_geometry all = tw_pieces_gather(shop, sea->items, sea->count);
    for (size_t i = 0; i < whole->count; i++)
        all = draw_back_from(shop, all, survey->water, whole->items[i].polygon, true);
    for (size_t i = 0; i < rest.count; i++)
        all = draw_back_from(shop, all, survey->water, rest.items[i].polygon, false);
    sea->count = 0;
    return tw_pieces_add(shop, all, survey->coast_marks, sea);
}

typedef struct {
    tw_workshop *shop;
    const tw_coast_survey *survey;
    tw_prepared covered;
    shore_index sea;
    tw_pieces *inlets;
} digger;

/* The nearest sea in degrees, which on the ground is near enough; infinite if none is within reach.
 */
static tw_vec nearest_sea(const digger *d, tw_vec at, double reach_deg)
{
    tw_nearest_edge edge = tw_edge_tree_nearest(&d->sea.edges, &d->sea.shores, at, reach_deg);
    if (isinf(edge.rank))
        return (tw_vec){INFINITY, INFINITY};
    return edge.is_inside ? at : tw_sub(at, edge.away);
}

/* Strips from a face to the nearest sea, wherever that lies ahead and within `most_m`. */
static bool dig_from(const digger *d, const tw_face *face, tw_vec scale, double most_m)
{
    tw_vec outward = tw_scale(tw_left(tw_unit(tw_mul(tw_sub(face->to, face->from), scale))), -1);
    int strips = (int)ceil(face->length_m / STRIP_M);
    tw_vec corners[6];
    bool was_open = false;
    bool was_dry = false;
    bool any_open = false;
    for (int i = 0; i <= strips; i++) {
        tw_vec at = tw_lerp(face->from, face->to, (double)i / strips);
        tw_vec shore = nearest_sea(d, at, most_m / scale.x);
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
                           d->survey->coast_marks, d->inlets))
            return false;
        was_open = is_open;
        was_dry = gap_m > 0;
        any_open |= is_open;
    }
    /* A sill along the whole face closes round any land that the strips have missed. */
    tw_vec sill[] = {face->from, face->to,
                     tw_add(tw_lerp(face->from, face->to, 0.5),
                            tw_div(tw_scale(outward, -INTO_SURVEY_M), scale))};
    return !any_open || tw_pieces_add(d->shop, tw_geometry_round(d->shop, sill, TW_COUNT(sill)),
                                      d->survey->coast_marks, d->inlets);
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
    tw_box box = tw_geometry_box(shop, body.polygon);
    tw_vec scale = scale_of(shop, body.polygon);
    double reach_m = extent_m(shop, body.polygon);
    tw_box_search search;
    tw_box_search_begin(&search, &d->sea.edges, box, LONGEST_INLET_M / scale.x);
    if (!(body.marks & ~survey->lake_marks) || reach_m < 2 * STRIP_M ||
        !tw_box_search_next(&search, &(uint32_t){0}))
        return true;
    bool is_channel = body.marks & survey->river_marks ||
                      (reach_m >= CHANNEL_M &&
                       reach_m * reach_m > CHANNEL_SLENDERNESS * area_m2(shop, body.polygon));
    tw_rings outline = {0};
    tw_faces faces = {0};
    tw_prepared inside = tw_prepare(shop, body.polygon);
    if (!inside || !tw_piece_outlines(shop, body.polygon, 0, &outline) ||
        !tw_faces_find(shop->job, outline.points.items, outline.rings.items[0].count, scale,
                       &faces))
        return false;
    bool may_be_sea =
        body.marks & survey->sea_marks || survey->sea_covered->count > 0 || is_channel;
    for (size_t i = 0; !may_be_sea && i < outline.points.count; i++)
        may_be_sea = tw_equal(nearest_sea(d, outline.points.items[i], LONGEST_INLET_M / scale.x),
                              outline.points.items[i]);
    double width_m = mean_width_m(shop, body.polygon);
    for (size_t i = 0; i < faces.count; i++) {
        const tw_face *face = &faces.items[i];
        /* A dock's end is blunt too, but it is narrow beside the river. */
        bool is_mouth = is_channel && face->is_blunt_end && face->length_m > width_m / 2;
        if ((is_mouth || (may_be_sea && is_edge_of_survey(d, inside, face, scale))) &&
            !dig_from(d, face, scale,
                      tw_min(LONGEST_INLET_M, LONGEST_INLET_WIDTHS * face->length_m)))
            return false;
    }
    tw_release(shop->job, outline.points.items);
    return true;
}

/* Adds to the inlets the scraps of land that they cut off. */
static bool drown_scraps(tw_workshop *shop, const tw_pieces *sea, uint32_t marks, tw_pieces *inlets)
{
    if (!tw_pieces_unite(shop, inlets))
        return false;
    tw_geometry dug = tw_pieces_gather(shop, inlets->items, inlets->count);
    tw_prepared probe = tw_prepare(shop, dug);
    if (!probe)
        return false;
    tw_box box = tw_box_grow(tw_geometry_box(shop, dug), LONGEST_INLET_M / scale_of(shop, dug).x);
    tw_geometry land = tw_geometry_without(shop, tw_geometry_of_box(shop, box),
                                           tw_pieces_gather(shop, sea->items, sea->count));
    tw_pieces pieces = {0};
    if (!tw_pieces_add(shop, tw_geometry_without(shop, land, dug), 0, &pieces))
        return false;
    for (size_t i = 0; i < pieces.count; i++) {
        tw_geometry piece = pieces.items[i].polygon;
        tw_geometry grown =
            mean_width_m(shop, piece) < STRIP_M ? grow(shop, piece, HAIR_DEG) : NULL;
        if (grown && tw_box_holds_box(box, tw_geometry_box(shop, grown)) &&
            meets(shop, probe, grown) && !tw_pieces_add(shop, grown, marks, inlets))
            return false;
    }
    return true;
}

bool tw_coast_find_inlets(tw_workshop *shop, const tw_coast_survey *survey, const tw_pieces *sea,
                          tw_pieces *inlets)
{
    tw_geometry covered = tw_pieces_gather(shop, survey->covered->items, survey->covered->count);
    digger d = {shop, survey, tw_prepare(shop, covered), .inlets = inlets};
    bool ok = d.covered && index_shores(shop, sea, &d.sea);
    for (size_t i = 0; ok && i < survey->water->count; i++)
        ok = dig_to(&d, survey->water->items[i]);
    return ok && (inlets->count == 0 || drown_scraps(shop, sea, survey->coast_marks, inlets));
}
