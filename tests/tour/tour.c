/* Asks libthalweg all that it can answer on one topic, and writes each answer as a double, so that
 * builds for two processors can be compared: tour TOPIC AREA|WORLD */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thalweg/water.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SAY(...) fwrite((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}), 1, stdout)

enum {
    PLACES = 600,
    MOST_POINTS = 500,
};

typedef struct {
    const tw_area *area;
    tw_ground *ground; /* NULL if the area is flat */
    tw_area_info info;
    double x[PLACES], y[PLACES];
} tour;

/* Half are strewn over the area and past its edges, and half lie by rivers. */
static void choose_places(tour *t)
{
    for (size_t i = 0; i < PLACES; i++) {
        double u = fmod(0.7548776662 * (double)i, 1) - 0.5;
        double v = fmod(0.5698402910 * (double)i, 1) - 0.5;
        t->x[i] = 1.1 * u * t->info.columns * t->info.texel_m;
        t->y[i] = 1.1 * v * t->info.rows * t->info.texel_m;
        tw_reach_info reach = {.size = sizeof reach};
        tw_reach_point point = {.size = sizeof point};
        size_t index = i / 2 % t->info.reach_count;
        if (i % 2 == 0 && tw_area_reach(t->area, index, &reach) &&
            tw_area_reach_point(t->area, index, i % reach.point_count, &point)) {
            t->x[i] = point.x_m + 2 * u * point.width_m;
            t->y[i] = point.y_m + 2 * v * point.width_m;
        }
    }
}

static void ask(const tour *t)
{
    uint8_t kinds[PLACES];
    double banks[PLACES];
    tw_water_batch(
        t->area, &(tw_batch){sizeof(tw_batch), PLACES, t->x, t->y, .kind = kinds, .bank_m = banks});
    for (size_t i = 0; i < PLACES; i++) {
        double x = t->x[i];
        double y = t->y[i];
        tw_water w = {.size = sizeof w};
        tw_water_at(t->area, x, y, &w);
        SAY(kinds[i], banks[i], tw_is_water(t->area, x, y), tw_kind_at(t->area, x, y),
            tw_bank_at(t->area, x, y), w.bank_x, w.bank_y, w.flow_x_mps, w.flow_y_mps, w.blend,
            (double)w.reach_id, w.width_m, w.discharge_m3s, tw_uncarved_height_at(t->area, x, y));
        double lat;
        double lon;
        tw_area_to_lat_lon(t->area, x, y, &lat, &lon);
        tw_area_to_xy(t->area, lat, lon, &x, &y);
        SAY(lat, lon, x, y);
    }
}

static void list(const tour *t)
{
    tw_reach_info reach = {.size = sizeof reach};
    for (size_t i = 0; tw_area_reach(t->area, i, &reach); i++)
        SAY((double)reach.id, (double)reach.next, reach.end, reach.width_m, (double)reach.lake);
    tw_shore_info shore = {.size = sizeof shore};
    for (size_t i = 0; tw_area_shore(t->area, i, &shore); i++)
        fwrite(shore.points, 2 * sizeof(double), shore.point_count, stdout);
    tw_lake_info lake = {.size = sizeof lake};
    for (size_t i = 0; tw_area_lake(t->area, i, &lake); i++)
        SAY(lake.level_m, lake.max_depth_m, lake.area_m2, (double)lake.outflow);
    tw_fall_info fall = {.size = sizeof fall};
    for (size_t i = 0; tw_area_fall(t->area, i, &fall); i++)
        SAY(fall.cause, fall.lip[0], fall.foot[2], fall.along_m, fall.drop_m);
}

static void read_textures(const tour *t)
{
    size_t count = (size_t)t->info.columns * t->info.rows;
    int16_t *steps = calloc(count, sizeof *steps);
    tw_texel *texels = calloc(count, sizeof *texels);
    if (steps && texels && tw_area_read_field(t->area, 0, t->info.rows, steps) &&
        tw_area_read_surface(t->area, texels, NULL))
        for (size_t i = 0; i < count; i++)
            SAY(steps[i], texels[i].kind, texels[i].flow_x, texels[i].flow_y, texels[i].blend);
    free(steps);
    free(texels);
}

static void place(const tour *t)
{
    double texel_m = t->info.texel_m;
    for (size_t i = 0; i + 1 < PLACES; i += 7) {
        tw_footprint house = {sizeof house,
                              t->x[i],
                              t->y[i],
                              (double)i,
                              .length_m = texel_m,
                              .width_m = 8,
                              .margin_m = 2,
                              .ground = t->ground,
                              .max_slope = t->ground ? 0.5 : 0};
        double x[MOST_POINTS] = {0};
        double y[MOST_POINTS] = {0};
        bool is_found = tw_nearest_dry_site(t->area, &house, 3 * texel_m, texel_m / 4, x, y);
        SAY(tw_is_dry(t->area, &house), is_found, x[0], y[0]);
        size_t count = tw_line_crossings(t->area, t->x[i], t->y[i], t->x[i + 1], t->y[i + 1], 1, x,
                                         y, MOST_POINTS);
        SAY((double)count, x[0], y[0]);
        uint32_t variety[MOST_POINTS];
        tw_scattering reeds = {sizeof reeds,      t->x[i],     t->y[i], t->x[i] + 100,
                               t->y[i] + 100,     UINT32_MAX,  50,      -5,
                               INFINITY,          MOST_POINTS, x,       y,
                               .variety = variety};
        count = tw_scatter(t->area, &reeds);
        for (size_t k = 0; k < count && k < MOST_POINTS; k++)
            SAY(x[k], y[k], variety[k]);
    }
}

static bool say_thing(void *user, const tw_thing *thing)
{
    (void)user;
    return SAY(thing->kind, thing->variety, thing->x_m, thing->y_m, thing->corners[2][0],
               thing->height_m, thing->color[1], thing->base_m);
}

static void visit_scenery(const tour *t)
{
    tw_scenery *each[] = {tw_scenery_open(t->area, 1, NULL),
                          t->ground ? tw_scenery_open_on(t->ground, 2, 0, NULL)
                                    : tw_scenery_open_shared(t->area, 2, NULL)};
    for (size_t k = 0; k < COUNT(each); k++) {
        for (size_t i = 0; each[k] && i < PLACES; i += 23) {
            tw_cover cover = {.size = sizeof cover};
            tw_scenery_cover(each[k], t->x[i], t->y[i], &cover);
            SAY(cover.color[0], cover.forest, cover.town);
            tw_scenery_request box = {sizeof box,    t->x[i],       t->y[i],
                                      t->x[i] + 200, t->y[i] + 200, .least_extent_m = 0};
            tw_scenery_visit(each[k], &box, say_thing, NULL);
        }
        tw_scenery_close(each[k]);
    }
}

static void walk(const tour *t)
{
    for (size_t i = 0; i + 1 < PLACES; i++) {
        tw_levels levels = {.size = sizeof levels};
        tw_levels_at(t->ground, t->x[i], t->y[i], &levels);
        tw_sight sight = {sizeof sight, t->x[i], t->y[i], t->x[i + 1], t->y[i + 1],
                          50,           2,       5,       15,          .curved = i % 2};
        SAY(tw_height_at(t->ground, t->x[i], t->y[i]), tw_slope_at(t->ground, t->x[i], t->y[i]),
            levels.level_m, levels.depth_m, tw_visible_m(t->ground, &sight));
    }
}

static void say_mesh(tw_mesh *mesh)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const tw_mesh_vertex *v = &mesh->vertices[i];
        SAY(v->position[0], v->position[1], v->position[2], v->normal[0], v->bank_m, v->depth_m,
            v->across_m, v->time_s, v->foam, v->opacity);
    }
    for (size_t i = 0; i < mesh->index_count; i++)
        SAY(mesh->indices[i]);
    tw_mesh_free(mesh);
}

static void make_meshes(const tour *t)
{
    for (size_t i = 0; i < PLACES; i += 31) {
        tw_mesh_square square = {sizeof square, t->x[i] - 16, t->y[i] - 16, 32, 16, 1};
        tw_mesh *still_water;
        say_mesh(tw_ground_mesh(t->ground, &square, &still_water, NULL));
        say_mesh(still_water);
        size_t chunk;
        if (tw_sheets_near(t->ground, t->x[i], t->y[i], 50, &chunk, 1) > 0)
            say_mesh(tw_sheet_mesh(t->ground, chunk, NULL));
    }
}

static bool travel(const char *folder)
{
    tw_world *world = tw_world_open(folder, 1, NULL, NULL);
    tw_cell_info cell = {.size = sizeof cell};
    for (size_t i = 0; world && tw_world_cell(world, i, &cell); i++) {
        const tw_area *area = tw_world_take(world, cell.center_lat, cell.center_lon, NULL);
        SAY(cell.state, cell.south, cell.east, area ? tw_bank_at(area, 0, 0) : NAN);
        tw_world_give_back(world, area);
    }
    tw_world_close(world);
    return world != NULL;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(const tour *t);
    } TOPICS[] = {{"ask", ask},
                  {"list", list},
                  {"textures", read_textures},
                  {"place", place},
                  {"scenery", visit_scenery},
                  {"walk", walk},
                  {"meshes", make_meshes}};
    if (argc != 3)
        return 2;
    if (strcmp(argv[1], "world") == 0)
        return !travel(argv[2]);
    tw_area *area = tw_area_open(argv[2], NULL, NULL);
    if (!area)
        return 1;
    tour t = {area, tw_ground_open(area, NULL, NULL), .info.size = sizeof t.info};
    tw_area_describe(area, &t.info);
    choose_places(&t);
    for (size_t i = 0; i < COUNT(TOPICS); i++)
        if (strcmp(argv[1], TOPICS[i].name) == 0)
            TOPICS[i].run(&t);
    tw_ground_close(t.ground);
    tw_area_close(area);
    return 0;
}
