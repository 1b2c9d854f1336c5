/* A game of release 0.1.0, which passes every struct of water.h: game VALLEY GLEN WORLD
 *
 * What it checks is worked out from tests/e2e/valley.py and glen.py. It prints the rest. */
#include "fenced.h"

#include <math.h>
#include <thalweg/water.h>

static void *allocate(void *blocks, size_t bytes)
{
    ++*(long *)blocks;
    return malloc(bytes);
}

static void release(void *blocks, void *block)
{
    *(long *)blocks -= block != NULL;
    free(block);
}

static void ask(const tw_area *valley)
{
    tw_area_info *info = FENCED(tw_area_info);
    tw_area_describe(valley, info);
    CHECK(info->columns == 128 && info->center_lat == 47 && info->reach_count == 3);

    tw_water *water = FENCED(tw_water);
    CHECK(tw_water_at(valley, 150, -3000, water) == TW_RIVER);
    CHECK(fabs(water->bank_m + 128) < 5 && water->reach_id == 3 && water->flow_y_mps < 0);

    tw_reach_info *reach = FENCED(tw_reach_info);
    tw_reach_point *point = FENCED(tw_reach_point);
    CHECK(tw_area_reach(valley, (size_t)water->reach, reach) && reach->end == TW_END_SEA);
    CHECK(tw_area_reach_point(valley, (size_t)water->reach, 0, point));
    CHECK(fabs(reach->width_m - 556) < 1 && hypot(point->x_m, point->y_m - 1000) < 278);

    uint8_t kinds[3];
    tw_batch *batch = FENCED(tw_batch);
    batch->count = 3;
    batch->x_m = (const double[]){1000, -1500, 5000};
    batch->y_m = (const double[]){-3000, 5500, -8500};
    batch->kind = kinds;
    CHECK(tw_water_batch(valley, batch));
    CHECK(kinds[0] == TW_LAND && kinds[1] == TW_LAKE && kinds[2] == TW_SEA);
}

static bool count_thing(void *count, const tw_thing *thing)
{
    *(size_t *)count += thing->kind == TW_THING_BUILDING && thing->height_m > 0;
    return true;
}

static void place(const tw_area *valley)
{
    /* The bank is 722 m from here. */
    tw_footprint *circle = FENCED(tw_footprint);
    circle->x_m = 1000;
    circle->y_m = -3000;
    circle->radius_m = 700;
    CHECK(tw_is_dry(valley, circle));
    circle->margin_m = 50;
    CHECK(!tw_is_dry(valley, circle));

    tw_scattering *trees = FENCED(tw_scattering);
    trees->max_x_m = trees->max_y_m = 1000;
    trees->per_hectare = 10;
    trees->min_bank_m = -INFINITY;
    trees->max_bank_m = INFINITY;
    size_t count = tw_scatter(valley, trees);
    CHECK(count > 900 && count < 1100);

    tw_scenery *scenery = tw_scenery_open(valley, 1, NULL);
    tw_cover *cover = FENCED(tw_cover);
    tw_scenery_cover(scenery, 500, 200, cover);
    tw_scenery_request *box = FENCED(tw_scenery_request);
    box->min_x_m = 400;
    box->max_x_m = 900;
    box->max_y_m = 500;
    size_t buildings = 0;
    CHECK(tw_scenery_visit(scenery, box, count_thing, &buildings));
    CHECK(cover->town > 0 && buildings > 0);
    printf("%zu trees, %zu buildings\n", count, buildings);
    tw_scenery_close(scenery);
}

static void list_water(const tw_area *glen)
{
    tw_lake_info *lake = FENCED(tw_lake_info);
    tw_shore_info *shore = FENCED(tw_shore_info);
    tw_fall_info *fall = FENCED(tw_fall_info);
    CHECK(tw_area_lake(glen, 0, lake) && lake->level_m == 76);
    CHECK(tw_area_shore(glen, lake->first_shore, shore) && shore->kind == TW_LAKE);
    CHECK(tw_area_fall(glen, 0, fall) && fall->cause == TW_FALL_SEA_CLIFF && fall->drop_m > 50);
}

static void walk(const tw_area *glen)
{
    tw_carving *carving = FENCED(tw_carving);
    tw_carving_init(carving, sizeof *carving);
    tw_ground *ground = tw_ground_open(glen, carving, NULL);
    CHECK(ground && carving->spacing_m == 2);

    tw_levels *levels = FENCED(tw_levels);
    tw_levels_at(ground, 30, -20, levels);
    CHECK(levels->level_m == 76 && levels->uncarved_m == 70);

    tw_sight *sight = FENCED(tw_sight);
    tw_sight_init(sight, sizeof *sight);
    sight->x_m = 30;
    sight->height_m = 50;
    CHECK(tw_visible_m(ground, sight) == 50);

    tw_mesh_square *square = FENCED(tw_mesh_square);
    square->side_m = square->cells = 32;
    tw_mesh *mesh = tw_ground_mesh(ground, square, NULL, NULL);
    tw_sheet_info *chunk = FENCED(tw_sheet_info);
    tw_mesh *sheet = tw_sheet_mesh(ground, 0, NULL);
    CHECK(mesh && sheet && tw_sheet_describe(ground, 0, chunk) && chunk->max_y_m > chunk->min_y_m);
    printf("%zu and %zu vertices, the last at %g m\n", mesh->vertex_count, sheet->vertex_count,
           mesh->vertices[mesh->vertex_count - 1].position[2]);
    tw_mesh_free(mesh);
    tw_mesh_free(sheet);
    tw_ground_close(ground);
}

static void travel(tw_world *world)
{
    tw_world_info *info = FENCED(tw_world_info);
    tw_cell_info *cell = FENCED(tw_cell_info);
    tw_world_describe(world, info);
    CHECK(tw_world_cell_at(world, 46.97, 75, cell) && cell->state == TW_CELL_BAKED);
    const tw_area *area = tw_world_take(world, 46.97, 75, NULL);
    CHECK(area && tw_water_at_lat_lon(area, 46.97, 75, FENCED(tw_water)) == TW_RIVER);
    tw_world_give_back(world, area);
    printf("%s of %zu cells\n", cell->name, info->cell_count);
}

int main(int argc, char **argv)
{
    CHECK(argc == 4);
    long blocks = 0;
    tw_allocator *allocator = FENCED(tw_allocator);
    *allocator = (tw_allocator){sizeof *allocator, allocate, release, &blocks};
    tw_area *valley = tw_area_open(argv[1], allocator, NULL);
    tw_area *glen = tw_area_open(argv[2], NULL, NULL);
    tw_world *world = tw_world_open(argv[3], 0, NULL, NULL);
    CHECK(valley && glen && world && blocks > 0);
    tw_error error;
    CHECK(!tw_ground_open(valley, NULL, &error) && error.status == TW_ERROR_NO_DATA);

    ask(valley);
    place(valley);
    list_water(glen);
    walk(glen);
    travel(world);

    tw_world_close(world);
    tw_area_close(glen);
    tw_area_close(valley);
    CHECK(blocks == 0);
    return 0;
}
