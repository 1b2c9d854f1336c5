/* Ghost land: where a coarse coast walls a survey's water off from the sea. */
#include "sources/shapes/coast.h"
#include "sources/shapes/faces.h"
#include "sources/shapes/measures.h"

/* The farthest that an inlet is dug: outright, and in widths of a river's end. */
static const double LONGEST_INLET_M = 4000, LONGEST_INLET_WIDTHS = 5;

/* A coast is no less wrong beside a small arm. So one may be dug this far from any blunt end that
 * is so wide, if the survey goes no farther past it than half of that. */
static const double COAST_ERROR_M = 1000, LEAST_ARM_M = 30;

/* An inlet is made of strips this wide, which run this far into the water at each end. */
static const double STRIP_M = 200, INTO_SURVEY_M = 2, INTO_SEA_M = 30;

/* A face this near to the survey's outline is its edge. So is a far longer one than any quay,
 * within this share of its length: a mask may have a blank border. */
static const double ON_OUTLINE_M = 5, RULED_FACE_M = 5000, BORDER_SHARE = 0.15;

/* Water that reaches this far behind a face is too broad for that to be a bank, however long it is.
 */
static const double BROAD_M = 700;

/* Land that inlets cut off is a scrap of the coarse coast if it is narrower than this on average.
 */
static const double SCRAP_M = 500;

/* Untagged water is a river's if it reaches this far, and the square of that is so many times its
 * area. */
static const double CHANNEL_M = 3000, CHANNEL_SLENDERNESS = 8;

typedef struct {
    tw_workshop *shop;
    const tw_coast_survey *survey;
    tw_prepared covered;
    tw_outline_index sea;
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

/* A place behind a face's middle, or in front if `depth_m` is negative. */
static tw_vec behind(const tw_face *face, tw_vec scale, double depth_m)
{
    tw_vec inward = tw_div(tw_left(tw_unit(tw_mul(tw_sub(face->to, face->from), scale))), scale);
    return tw_add(tw_lerp(face->from, face->to, 0.5), tw_scale(inward, depth_m));
}

/* A face is only nearly straight, and a mask's has steps. A sill over all of it closes round any
 * land that the strips have missed. */
static bool add_sill(const digger *d, const tw_rings *outline, const tw_face *face, tw_vec scale)
{
    tw_vec *sill = TW_NEW(d->shop->job, tw_vec, face->edge_count + 2);
    if (!sill)
        return false;
    for (uint32_t i = 0; i <= face->edge_count; i++)
        sill[i] = outline->points.items[(face->first + i) % (outline->rings.items[0].count - 1)];
    sill[face->edge_count + 1] = behind(face, scale, INTO_SURVEY_M);
    return tw_pieces_add(d->shop, tw_geometry_round(d->shop, sill, face->edge_count + 2),
                         d->survey->coast_marks, d->inlets);
}

/* Strips from a face to the nearest sea, wherever that lies ahead and within `most_m`. */
static bool dig_from(const digger *d, const tw_rings *outline, const tw_face *face, tw_vec scale,
                     double most_m)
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
    return !any_open || add_sill(d, outline, face, scale);
}

/* Whether the survey ends just past a face, and the water behind it is too broad for a bank's. */
static bool is_edge_of_survey(const digger *d, tw_prepared body, const tw_face *face, tw_vec scale)
{

    double depth_m = tw_min(face->length_m / 8, BROAD_M);
    double border_m = face->length_m < RULED_FACE_M ? ON_OUTLINE_M : BORDER_SHARE * face->length_m;
    return face->length_m >= STRIP_M &&
           !tw_prepared_holds(d->shop, d->covered, behind(face, scale, -border_m)) &&
           tw_prepared_holds(d->shop, body, behind(face, scale, depth_m));
}

static bool dig_to(const digger *d, tw_piece body)
{
    tw_workshop *shop = d->shop;
    const tw_coast_survey *survey = d->survey;
    tw_box box = tw_geometry_box(shop, body.polygon);
    tw_vec scale = tw_geometry_scale(shop, body.polygon);
    double reach_m = tw_geometry_extent_m(shop, body.polygon);
    tw_box_search search;
    tw_box_search_begin(&search, &d->sea.edges, box, LONGEST_INLET_M / scale.x);
    if (!(body.marks & ~survey->lake_marks) || reach_m < 2 * STRIP_M ||
        !tw_box_search_next(&search, &(uint32_t){0}))
        return true;
    bool is_channel =
        body.marks & survey->river_marks ||
        (reach_m >= CHANNEL_M &&
         reach_m * reach_m > CHANNEL_SLENDERNESS * tw_geometry_area_m2(shop, body.polygon));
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
    double width_m = tw_geometry_mean_width_m(shop, body.polygon);
    for (size_t i = 0; i < faces.count; i++) {
        const tw_face *face = &faces.items[i];
        /* A dock's end is blunt too, but it is narrow beside the river. */
        bool is_mouth = is_channel && face->is_blunt_end && face->length_m > width_m / 2;
        bool is_cut_arm =
            is_channel && face->is_blunt_end && face->length_m >= LEAST_ARM_M &&
            !tw_prepared_holds(shop, d->covered, behind(face, scale, -COAST_ERROR_M / 2));
        double most_m = tw_clamp(LONGEST_INLET_WIDTHS * face->length_m,
                                 is_cut_arm ? COAST_ERROR_M : 0, LONGEST_INLET_M);
        if ((is_mouth || is_cut_arm || (may_be_sea && is_edge_of_survey(d, inside, face, scale))) &&
            !dig_from(d, &outline, face, scale, most_m))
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
    tw_box box =
        tw_box_grow(tw_geometry_box(shop, dug), LONGEST_INLET_M / tw_geometry_scale(shop, dug).x);
    tw_geometry land = tw_geometry_without(shop, tw_geometry_of_box(shop, box),
                                           tw_pieces_gather(shop, sea->items, sea->count));
    tw_pieces pieces = {0};
    if (!tw_pieces_add(shop, tw_geometry_without(shop, land, dug), 0, &pieces))
        return false;
    for (size_t i = 0; i < pieces.count; i++) {
        tw_geometry piece = pieces.items[i].polygon;
        tw_geometry grown = tw_geometry_mean_width_m(shop, piece) < SCRAP_M
                                ? tw_geometry_grow(shop, piece, TW_HAIR_DEG)
                                : NULL;
        if (grown && tw_box_holds_box(box, tw_geometry_box(shop, grown)) &&
            tw_prepared_meets(shop, probe, grown) && !tw_pieces_add(shop, grown, marks, inlets))
            return false;
    }
    return true;
}

bool tw_coast_find_inlets(tw_workshop *shop, const tw_coast_survey *survey, const tw_pieces *sea,
                          tw_pieces *inlets)
{
    tw_geometry covered = tw_pieces_gather(shop, survey->covered->items, survey->covered->count);
    digger d = {shop, survey, tw_prepare(shop, covered), .inlets = inlets};
    bool ok = d.covered && tw_outline_index_build(shop, sea, &d.sea);
    for (size_t i = 0; ok && i < survey->water->count; i++)
        ok = dig_to(&d, survey->water->items[i]);
    return ok && (inlets->count == 0 || drown_scraps(shop, sea, survey->coast_marks, inlets));
}
