/* Quays, boats, and the wakes of boats and piers. */
#include "render/models/modeller.h"
#include "runtime/area/area.h"
#include "runtime/base/noise.h"

static const double DRAUGHT_M = 0.4, BARGE_M = 24;

/* A wake lasts so long, and widens by this much for each metre. */
static const double WAKE_S = 26, WAKE_SPREAD = 0.3, SLOWEST_WAKE_MPS = 0.25;

/* Of a boat through the water, for each metre of its length, and at least. */
static const double WAKE_MPS_A_METRE = 0.06, LEAST_WAKE_MPS = 1.2;

enum {
    WAKE_PIECES = 5
};

static const float WHITE[3] = {0.93F, 0.92F, 0.88F}, PLANKS[3] = {0.62F, 0.53F, 0.4F};
static const float CARGOES[][3] = {
    {0.72F, 0.62F, 0.42F}, {0.2F, 0.36F, 0.52F}, {0.62F, 0.25F, 0.16F}};

static void add_box(tw_modeller *b, tw_box uv, double bottom_m, double top_m)
{
    tw_prism box = tw_prism_of(b->thing, uv, (tw_vec){bottom_m, bottom_m}, (tw_vec){top_m, top_m});
    tw_add_sides(b, &box, 1);
    tw_add_face(b, box.high);
}

void tw_add_quay(tw_modeller *b)
{
    const tw_thing *quay = b->thing;
    tw_dip_pen(b, quay->color, TW_MATERIAL_MASONRY);
    add_box(b, (tw_box){{0, 0}, {1, 1}}, -b->site->sag_m, quay->height_m);
}

void tw_add_wake(tw_modeller *b, tw_vec at, double width_m, tw_vec away_mps)
{
    const tw_area_view *view = b->site->view;
    double length_m = WAKE_S * tw_length(away_mps);
    /* A ribbon on hills is drawn later, as a sheet, and would be hidden. */
    if (tw_length(away_mps) < SLOWEST_WAKE_MPS ||
        (view->ground && !tw_true_nearest(view->area, at, width_m).is_inside_shores))
        return;
    double level_m = tw_surface_m(view->area, view->ground, at) - b->thing->base_m;
    tw_vec way = tw_unit(away_mps);
    tw_dip_pen(b, WHITE, TW_MATERIAL_WAKE);
    for (int piece = 0; piece < WAKE_PIECES; piece++) {
        tw_vec3 corners[4];
        tw_vec own[4]; /* metres behind, and to the left from -1 to 1 */
        for (int k = 0; k < 4; k++) {
            own[k] =
                (tw_vec){length_m * (piece + (k == 1 || k == 2)) / WAKE_PIECES, k < 2 ? -1 : 1};
            tw_vec out = {own[k].x, own[k].y * (width_m + WAKE_SPREAD * own[k].x) / 2};
            corners[k] = tw_raised(tw_add(at, tw_turn(out, way)), level_m);
            if (tw_bank_at(view->area, corners[k].x, corners[k].y) > 0)
                return;
        }
        tw_vertex *vertices = tw_add_face(b, corners);
        for (int k = 0; vertices && k < 4; k++) {
            vertices[k].along_m = (float)own[k].x;
            vertices[k].over_m = (float)own[k].y;
            vertices[k].share = (int8_t)(INT8_MAX * own[k].x / length_m);
        }
    }
}

/* Each station is a share of the way to the bow, a share of the beam, and a share of the height. */
static void add_hull(tw_modeller *b)
{
    static const tw_vec3 STATIONS[] = {
        {0, 0.8, 1.05}, {0.2, 1, 1}, {0.65, 1, 1}, {0.87, 0.62, 1.2}, {1, 0.04, 1.55}};
    const tw_thing *boat = b->thing;
    for (size_t i = 1; i < TW_COUNT(STATIONS); i++) {
        tw_prism part;
        for (int k = 0; k < 4; k++) {
            tw_vec3 station = STATIONS[i - (k == 0 || k == 3)];
            double aside = (k < 2 ? -0.5 : 0.5) * station.y;
            part.high[k] =
                tw_raised(tw_thing_at(boat, station.x, 0.5 + aside), boat->height_m * station.z);
            part.low[k] = tw_raised(tw_thing_at(boat, 0.02 + 0.92 * station.x, 0.5 + 0.75 * aside),
                                    -DRAUGHT_M);
        }
        tw_dip_pen(b, boat->color, TW_MATERIAL_PLAIN);
        tw_add_sides(b, &part, i == 1 ? 1 : 2);
        tw_dip_pen(b, PLANKS, TW_MATERIAL_PLAIN);
        tw_add_face(b, part.high);
    }
}

/* A barge has its wheelhouse aft of its cargo. A ferry or a launch has a cabin under an awning. */
void tw_add_boat(tw_modeller *b)
{
    const tw_thing *boat = b->thing;
    tw_vec size = tw_thing_size(boat);
    bool is_barge = size.x > BARGE_M;
    tw_box cabin = {{is_barge ? 0.05 : 0.15, 0.16}, {is_barge ? 0.2 : 0.66, 0.84}};
    double roof_m = boat->top_height_m - 0.15;
    add_hull(b);
    tw_dip_pen(b, WHITE, TW_MATERIAL_WALL);
    b->pen.share = 40;
    size_t first = b->models->vertices.count;
    add_box(b, cabin, boat->height_m, roof_m);
    /* Windows count down from the eaves. */
    for (size_t i = first; i < b->models->vertices.count; i++)
        b->models->vertices.items[i].over_m -= (float)(roof_m + 1);
    tw_dip_pen(b, CARGOES[tw_hash(boat->variety, 9) % TW_COUNT(CARGOES)], TW_MATERIAL_PLAIN);
    add_box(b, (tw_box){{cabin.min.x - 0.02, 0.1}, {cabin.max.x + 0.02, 0.9}}, roof_m,
            boat->top_height_m);
    if (is_barge)
        add_box(b, (tw_box){{0.26, 0.14}, {0.78, 0.86}}, boat->height_m, boat->height_m + 1);
    tw_vec aft = tw_unit(tw_sub(tw_thing_corner(boat, 0), tw_thing_corner(boat, 1)));
    tw_add_wake(b, tw_thing_at(boat, 0.3, 0.5), 1.1 * size.y,
                tw_scale(aft, LEAST_WAKE_MPS + WAKE_MPS_A_METRE * size.x));
}
