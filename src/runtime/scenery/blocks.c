/* The buildings of one block: a grid of lots, each with a building, a tree or nothing. */
#include "runtime/scenery/scenery.h"

/* From the bank to a wall: room for a path, so that both banks stay open. */
static const double BUILDING_MARGIN_M = 7;

static const double STOREY_M = 3.3;

/* Between the heights from which a building's ground is judged. */
static const double FOOTINGS_M = 6;

static const tw_color FLAT_ROOFS[] = {TW_RGB(0xA8A8A6), TW_RGB(0xBDBCB8), TW_RGB(0x8E9092),
                                      TW_RGB(0xD2D0CA), TW_RGB(0x9B9892), TW_RGB(0x7D8084),
                                      TW_RGB(0xB3AFA5), TW_RGB(0x9AA3A8)};
static const tw_color PITCHED_ROOFS[] = {TW_RGB(0xA0A0A0), TW_RGB(0xB9B7B2), TW_RGB(0x85878A),
                                         TW_RGB(0xA46A52), TW_RGB(0x8F6A5A), TW_RGB(0xCFCDC6),
                                         TW_RGB(0x94918B), TW_RGB(0x75828F)};

typedef struct {
    double lot_m;
    double filled;  /* the share of lots that have a building */
    double planted; /* the share of the others that have a tree */
    double least_storeys, most_storeys;
    double pitched; /* the share of roofs */
} block_style;

static block_style choose_style(double town, uint32_t seed)
{
    double pick = tw_random(seed, 30);
    double downtown = tw_smoothstep(0.62, 1, town);
    if (town == 0)
        return (block_style){17, 0.22, 0.75, 1, 2, 1}; /* a village */
    if (pick < 0.2 * downtown * downtown + 0.012 * town)
        return (block_style){46, 0.8, 0.5, 8, 14 + 48 * downtown, 0}; /* towers */
    if (pick > 0.88)
        return (block_style){62, 0.9, 0.5, 2, 3 + 4 * downtown, 0}; /* sheds and malls */
    if (pick < 0.9 * town - 0.12)
        return (block_style){29, 0.93, 0.8, 2, 5 + 9 * downtown, 0.08}; /* flats and offices */
    return (block_style){
        19, tw_min(0.42 + 0.65 * town, 0.92), 0.8, 1, 2.5 + 2.5 * town, 0.85 - 0.6 * town};
}

static void build(tw_visit *visit, const tw_quad *lot, const block_style *style, uint32_t seed)
{
    /* Houses stand back in their gardens; the city builds up to the line. */
    double slack = 0.1 + 0.2 * style->pitched + (style->least_storeys > 4 ? 0.14 : 0);
    double in[4];
    for (uint32_t i = 0; i < 4; i++)
        in[i] = 0.035 + slack * tw_random(seed, 40 + i);
    tw_quad walls = tw_quad_part(lot, (tw_box){{in[0], in[1]}, {1 - in[2], 1 - in[3]}});
    tw_vec size = tw_quad_size(&walls);
    const tw_vec *c = walls.corners;
    if (size.y > size.x)
        walls = (tw_quad){{c[1], c[2], c[3], c[0]}};
    double rank = tw_random(seed, 44);
    double height_m =
        STOREY_M * round(tw_mix(style->least_storeys, style->most_storeys, rank * rank * rank));
    double extent_m = tw_min(tw_max(sqrt(size.x * size.y), 0.6 * height_m), TW_LARGEST_EXTENT_M);
    tw_shape shape = {&walls.corners[0].x, 4, {0, 0}, {1, 0}, 0};
    if (extent_m < visit->least_m ||
        !tw_shape_is_dry(visit->scenery->area, &shape, BUILDING_MARGIN_M) ||
        tw_given_roads_meet(visit->scenery, &walls))
        return;
    tw_lie lie = tw_lie_of(visit->scenery, &walls, FOOTINGS_M, true);
    if (!lie.habitable)
        return;
    height_m += lie.highest_m - lie.lowest_m; /* so that no storey is buried */
    bool pitched = tw_random(seed, 45) < style->pitched;
    tw_thing building = {.kind = TW_THING_BUILDING,
                         .variety = seed,
                         .base_m = lie.lowest_m,
                         .extent_m = (float)extent_m,
                         .height_m = (float)height_m,
                         .top_height_m =
                             (float)(height_m + (pitched ? 0.26 * tw_min(size.x, size.y) : 0))};
    tw_color roof =
        (pitched ? PITCHED_ROOFS : FLAT_ROOFS)[tw_hash(seed, 46) % TW_COUNT(FLAT_ROOFS)];
    tw_visit_emit(visit, building, &walls, tw_color_scale(roof, 0.92 + 0.14 * tw_random(seed, 47)));
}

static void use_lot(tw_visit *visit, const tw_quad *lot, const block_style *style, uint32_t seed)
{
    if (!tw_visit_meets(visit, lot, 0))
        return;
    if (tw_random(seed, 31) >= style->filled) {
        tw_vec size = tw_quad_size(lot);
        tw_vec at =
            tw_quad_at(lot, 0.4 + 0.2 * tw_random(seed, 33), 0.4 + 0.2 * tw_random(seed, 34));
        if (tw_random(seed, 32) < style->planted)
            tw_visit_tree(visit, at, 0.75 * tw_min(size.x, size.y), seed);
    } else if (tw_visit_wants(visit, TW_THING_BUILDING)) {
        build(visit, lot, style, seed);
    }
}

void tw_visit_block(tw_visit *visit, const tw_quad *land, double town, uint32_t seed)
{
    block_style style = choose_style(town, seed);
    tw_vec size = tw_quad_size(land);
    int columns = (int)round(size.x / style.lot_m);
    int rows = (int)round(size.y / style.lot_m);
    /* Rounding makes a lot at most half as large again as its style says. */
    double most_extent_m = tw_max(1.6 * style.lot_m, 0.6 * STOREY_M * (style.most_storeys + 1));
    if (visit->least_m > tw_min(most_extent_m, TW_LARGEST_EXTENT_M))
        return;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            tw_quad lot =
                tw_quad_part(land, (tw_box){{(double)column / columns, (double)row / rows},
                                            {(column + 1.0) / columns, (row + 1.0) / rows}});
            use_lot(visit, &lot, &style, tw_hash_cell(seed, column, row));
        }
    }
}
