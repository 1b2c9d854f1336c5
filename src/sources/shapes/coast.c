/* Ghost sea: where a coarse coast floods what a survey shows dry. */
#include "sources/shapes/coast.h"

#include "runtime/geo/frame.h"
#include "sources/shapes/faces.h"
#include "sources/shapes/measures.h"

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

/* Land behind a river's banks that is narrower than this share of the river would be only a hair:
 * the river was drawn straight out into the sea. */
static const double LEAST_BANK_WIDTHS = 0.2;

/* The straight side of a projected survey bows in degrees by less than this share of its size. */
static const double BOW = 0.004;

/* Shares of a piece's outline that lie against surveyed water: it is beside it, or an island. */
static const double BESIDE = 0.2, SURROUNDED = 0.9;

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
            (!exactly || tw_prepared_meets(shop, probe, polygon)))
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
    return tw_geometry_both(shop, zone,
                            tw_geometry_grow(shop, hull, -BOW * tw_distance(box.min, box.max)));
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
            (share >= SURROUNDED || tw_geometry_mean_width_m(shop, piece) < CERTAIN_SEA_WIDTH_M))
            pieces.items[dry_count++] = pieces.items[i];
    }
    /* Grown by a hair, since their edges are the sea's own but for rounding. */
    tw_geometry dry = dry_count ? tw_pieces_gather(shop, pieces.items, dry_count) : NULL;
    if (!dry)
        return dry_count ? NULL : sea;
    return tw_geometry_without(
        shop, sea,
        tw_geometry_keep(shop, GEOSBufferWithStyle_r(shop->geos, dry, TW_HAIR_DEG, 1,
                                                     GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, 2)));
}

/* The land that must lie behind a river's banks where the coast has sea: all between them and its
 * shore, but for a way out where the river is farthest from that. */
static tw_geometry land_behind(tw_workshop *shop, const tw_rings *banks,
                               const tw_outline_index *coast, double width_deg)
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
                               tw_geometry_grow(shop, way_out, width_deg));
}

/* Takes land from the sea, and with it any scrap that it cuts off. */
static tw_geometry add_land(tw_workshop *shop, tw_geometry sea, tw_geometry land, tw_box around)
{
    tw_pieces pieces = {0};
    tw_prepared probe = tw_prepare(shop, tw_geometry_grow(shop, land, TW_HAIR_DEG));
    if (!probe || !tw_pieces_add(shop, tw_geometry_without(shop, sea, land), 0, &pieces))
        return NULL;
    size_t kept = 0;
    for (size_t i = 0; i < pieces.count; i++) {
        tw_geometry piece = pieces.items[i].polygon;
        if (!tw_box_holds_box(around, tw_geometry_box(shop, piece)) ||
            !tw_prepared_meets(shop, probe, piece) ||
            tw_geometry_mean_width_m(shop, piece) > CERTAIN_SEA_WIDTH_M)
            pieces.items[kept++] = pieces.items[i];
    }
    return tw_pieces_gather(shop, pieces.items, kept);
}

/* A surveyed river keeps its islands where the coast has sea, and its banks too if the coast is
 * coarse. */
static tw_geometry dry_banks(tw_workshop *shop, tw_geometry sea, tw_geometry river)
{
    tw_geometry shared = tw_geometry_both(shop, sea, river);
    if (!shared || tw_geometry_is_empty(shop, shared))
        return shared ? sea : NULL;
    tw_vec scale = tw_geometry_scale(shop, shared);
    double metre_deg = 1 / sqrt(scale.x * scale.y);
    tw_box box = tw_box_grow(tw_geometry_box(shop, shared), 4 * STRAY_M * metre_deg);
    tw_geometry around = tw_geometry_of_box(shop, box);
    tw_pieces local = {0};
    tw_pieces parts = {0};
    tw_outline_index coast;
    if (!tw_pieces_add(shop, tw_geometry_both(shop, sea, around), 0, &local) ||
        !tw_pieces_add(shop, shared, 0, &parts) || !tw_outline_index_build(shop, &local, &coast))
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
            shop,
            land_behind(shop, &banks, &coast, tw_geometry_mean_width_m(shop, part) * metre_deg),
            tw_geometry_grow(shop, rough, STRAY_M * metre_deg));
        tw_geometry gained = tw_geometry_without(shop, land, part);
        if (gained && tw_geometry_mean_width_m(shop, gained) <
                          LEAST_BANK_WIDTHS * tw_geometry_mean_width_m(shop, part))
            continue;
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
    if (!flooded || tw_geometry_is_empty(shop, flooded))
        return flooded ? sea : NULL;
    tw_geometry shown = gather_near(shop, water, flooded, true);
    tw_geometry doubtful = tw_geometry_without(shop, flooded, shown);
    tw_geometry heart = heart_of(shop, water, zone);
    tw_geometry flooded_heart = tw_geometry_both(shop, flooded, heart);
    tw_geometry outskirts = tw_geometry_without(shop, doubtful, heart);
    if (!flooded_heart || !outskirts)
        return NULL;
    double dry_m2 = tw_geometry_area_m2(shop, doubtful) - tw_geometry_area_m2(shop, outskirts);
    double wet_m2 = tw_geometry_area_m2(shop, flooded_heart) - dry_m2;
    bool shows_sea =
        !tw_geometry_is_empty(shop, flooded_heart) && wet_m2 > dry_m2 &&
        (has_all_sea || wet_m2 > SHOWN_SEA_WIDTH_M * tw_geometry_extent_m(shop, flooded_heart));
    if (shows_sea) {
        sea = tw_geometry_without(shop, sea, heart);
        bool is_whole = has_all_sea || wet_m2 > tw_geometry_area_m2(shop, outskirts);
        return is_whole ? dry_out(shop, sea, outskirts, shown, (dryness){0, BESIDE}) : sea;
    }
    if (has_all_sea)
        return dry_out(shop, sea, doubtful, shown, (dryness){0, 1});
    tw_pieces rivers = {0};
    if (!tw_pieces_add(shop, shown, 0, &rivers))
        return NULL;
    for (size_t i = 0; sea && i < rivers.count; i++)
        if (tw_geometry_extent_m(shop, rivers.items[i].polygon) >= STRAY_M / 2)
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
