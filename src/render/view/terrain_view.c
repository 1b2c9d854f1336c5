#include "render/view/terrain_view.h"

#include "render/view/area_view.h"
#include "runtime/area/report.h"
#include "runtime/base/noise.h"

enum {
    SAMPLES_A_SIDE = 192, /* samples across the area, to find its lowest and highest */
    VOID_RINGS = 12,
};

/* Off the Earth, and with none in its report, an area is drawn with the Alps' snow line. */
static const double ALPINE_SNOW_LINE_M = 2900, SNOW_LOWER_ON_RIDGES_M = 50;

/* In the Alps, trees stop near 2,100 m. */
static const double TREE_LINE_SHARE = 0.72;

static const double WOOD_SIZE_M = 520, STEEPEST_FOREST = 1.05;

/* Wider than the real sun's, so that shadows are as soft as the mesh that carries them. */
static const double PENUMBRA_SLOPE = 0.05;

static const double ISLAND_EDGE_SHARE = 0.9;

tw_vec tw_held_inside(const tw_area_info *info, tw_vec at)
{
    tw_vec half = tw_scale(tw_half_size_m(info), 1 - 1e-9);
    return tw_box_nearest((tw_box){tw_scale(half, -1), half}, at);
}

static void read_climate(tw_terrain_view *terrain)
{
    static const char DRY[] = "\"dry\"";
    const char *report = terrain->info.report;
    terrain->is_dry = strncmp(tw_report_value(report, "\"climate\":"), DRY, strlen(DRY)) == 0;
    double snow_m = tw_snow_line_m(terrain->area);
    terrain->snow_line_m = isfinite(snow_m) ? snow_m : ALPINE_SNOW_LINE_M;
    terrain->snow_lower_on_ridges_m =
        tw_report_number(report, "\"snow_lower_on_ridges_m\":", SNOW_LOWER_ON_RIDGES_M);
    terrain->tree_line_m = TREE_LINE_SHARE * terrain->snow_line_m;
}

static void look_over(tw_terrain_view *terrain)
{
    tw_vec half = tw_half_size_m(&terrain->info);
    double sea_on_edge = 0;
    terrain->floor_m = terrain->summit_m = NAN;
    for (int y = 0; y <= SAMPLES_A_SIDE; y++)
        for (int x = 0; x <= SAMPLES_A_SIDE; x++) {
            tw_vec share = {2.0 * x / SAMPLES_A_SIDE - 1, 2.0 * y / SAMPLES_A_SIDE - 1};
            tw_vec at = tw_held_inside(&terrain->info, tw_mul(half, share));
            double height_m = tw_uncarved_height_at(terrain->area, at.x, at.y);
            terrain->floor_m = fmin(terrain->floor_m, height_m);
            terrain->summit_m = fmax(terrain->summit_m, height_m);
            if (x % SAMPLES_A_SIDE == 0 || y % SAMPLES_A_SIDE == 0)
                sea_on_edge += tw_kind_at(terrain->area, at.x, at.y) == TW_SEA;
        }
    tw_shore_info shore = {.size = sizeof shore};
    for (size_t i = 0; !terrain->has_sea && tw_area_shore(terrain->area, i, &shore); i++)
        terrain->has_sea = shore.kind == TW_SEA;
    terrain->is_island = sea_on_edge > ISLAND_EDGE_SHARE * 4 * SAMPLES_A_SIDE;
    if (terrain->has_sea || isnan(terrain->floor_m))
        terrain->floor_m = terrain->info.sea_level_m;
    terrain->summit_m = fmax(terrain->summit_m, terrain->floor_m);
}

bool tw_terrain_view_open(tw_job *job, const tw_area *area, uint32_t seed, tw_terrain_view *terrain)
{
    *terrain = (tw_terrain_view){.area = area,
                                 .info = tw_info_of(area),
                                 .ground = tw_ground_open(area, NULL, &job->error),
                                 .seed = seed};
    assert(terrain->info.has_heights);
    read_climate(terrain);
    look_over(terrain);
    return terrain->ground != NULL;
}

void tw_terrain_view_close(tw_terrain_view *terrain)
{
    tw_ground_close(terrain->ground);
}

double tw_terrain_view_height_m(const tw_terrain_view *terrain, tw_vec at)
{
    at = tw_held_inside(&terrain->info, at);
    double height_m = tw_uncarved_height_at(terrain->area, at.x, at.y);
    return isnan(height_m) ? terrain->floor_m : height_m;
}

double tw_terrain_view_forest(const tw_terrain_view *terrain, tw_vec at, double height_m,
                              double slope, double blur_m)
{
    double span_m = tw_clamp(0.3 * (terrain->tree_line_m - terrain->floor_m), 10, 300);
    double above = (height_m - terrain->tree_line_m) / span_m;
    if (terrain->is_dry || above > 1 || slope > 1.3 * STEEPEST_FOREST)
        return 0;
    int octaves = (int)tw_clamp(log2(WOOD_SIZE_M / blur_m), 1, 4);
    double luck =
        tw_fractal_noise(terrain->seed, at.x / WOOD_SIZE_M, at.y / WOOD_SIZE_M, 0, octaves, 0.62);
    /* Level land is grazed, and slopes are left to the trees. */
    double wish = luck - 0.2 + 0.42 * tw_smoothstep(0.04, 0.4, slope) -
                  1.6 * tw_smoothstep(-1, 1, above) -
                  1.6 * tw_smoothstep(0.7 * STEEPEST_FOREST, 1.3 * STEEPEST_FOREST, slope) -
                  (terrain->has_sea ? tw_smoothstep(6, 1, height_m - terrain->floor_m) * 1.6 : 0);
    return tw_smoothstep(-0.12, 0.16, wish);
}

double tw_terrain_view_sunshine(const tw_terrain_view *terrain, tw_vec at, tw_vec3 sun,
                                double blur_m)
{
    tw_vec toward = tw_unit((tw_vec){sun.x, sun.y});
    double rise = sun.z / tw_max(hypot(sun.x, sun.y), 1e-6);
    double start_m = tw_terrain_view_height_m(terrain, at);
    /* What is lit there is the sea's surface, and not its bed. */
    tw_vec inside = tw_held_inside(&terrain->info, at);
    if (start_m < terrain->info.sea_level_m &&
        tw_kind_at(terrain->area, inside.x, inside.y) == TW_SEA)
        start_m = terrain->info.sea_level_m;
    tw_vec half = tw_half_size_m(&terrain->info);
    double limit_m = tw_min((terrain->summit_m - start_m) / tw_max(rise, 1e-3), tw_length(half));
    double steepest = -INFINITY;
    for (double far_m = tw_max(blur_m, 0.4 * terrain->info.texel_m); far_m < limit_m;) {
        double height_m = tw_terrain_view_height_m(terrain, tw_add(at, tw_scale(toward, far_m)));
        steepest = tw_max(steepest, (height_m - start_m) / far_m);
        far_m *= 1.3;
    }
    double blur = PENUMBRA_SLOPE * (1 + rise * rise);
    return tw_smoothstep(rise + blur, rise - blur, tw_max(steepest, -1e9));
}

double tw_known_surface_m(const tw_ground *ground, tw_vec at)
{
    tw_levels levels = {.size = sizeof levels};
    tw_levels_at(ground, at.x, at.y, &levels);
    return fmax(levels.ground_m, levels.level_m);
}

double tw_surface_m(const tw_area *area, const tw_ground *ground, tw_vec at)
{
    if (!ground)
        return 0;
    tw_area_info info = tw_info_of(area);
    double height_m = tw_known_surface_m(ground, tw_held_inside(&info, at));
    /* Over a void, it is the highest ground round the nearest ring that has any. */
    for (int ring = 0; ring < VOID_RINGS && isnan(height_m); ring++)
        for (int k = 0; k < 8; k++) {
            tw_vec away = tw_scale(tw_heading_vector(45 * k), ldexp(info.texel_m, ring));
            height_m =
                fmax(height_m, tw_known_surface_m(ground, tw_held_inside(&info, tw_add(at, away))));
        }
    return isnan(height_m) ? info.sea_level_m : height_m;
}
