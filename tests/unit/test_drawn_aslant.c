/* Water on terrain from low, slanting cameras, against rays cast through the queries. */
#include "support/channels.h"
#include "support/networks.h"
#include "support/photos.h"
#include "support/terrains.h"

enum {
    WIDTH = 160,
    HEIGHT = 120,
    WAYPOINTS = 49,
};

/* A river that winds south through low hills. The last quarter of the area is a lake or the sea. */
typedef struct {
    double width_m, side_m;
    tw_kind still;
    stage *stage;
    tw_ground *ground;
} valley;

static tw_vec river_at(const valley *v, double y_m)
{
    return (tw_vec){0.04 * v->side_m * sin(9 * y_m / v->side_m), y_m};
}

static double level_at(const valley *v, double y_m)
{
    return (v->still == TW_LAKE ? 50 : 0) + 2e-4 * tw_max(y_m + v->side_m / 5, 0);
}

static double land_at(const valley *v, tw_vec at)
{
    double bumps_m = 1 + sin(at.x / 70) * cos(at.y / 90);
    if (at.y < -v->side_m / 4)
        return level_at(v, at.y) - 2 - 3 * bumps_m;
    double beyond_m = fabs(at.x - river_at(v, at.y).x) - v->width_m / 2;
    return level_at(v, at.y) + 0.4 + tw_clamp(beyond_m / 100, 0, 4) * (2 + bumps_m);
}

static valley open_valley(double width_m, tw_kind still, tw_quality quality)
{
    valley v = {width_m, tw_max(8 * width_m, 2560), .still = still};
    tw_job job = tw_job_begin(NULL);
    tw_grid grid = {128, 128, v.side_m / 128};
    tw_scene land = {.grid = grid, .terrain = level_terrain(&job, grid, 0)};
    for (uint32_t row = 0; row < grid.rows; row++)
        for (uint32_t column = 0; column < grid.columns; column++)
            *height_of(&land.terrain, column, row) =
                (float)land_at(&v, tw_grid_to_metres(&grid, (tw_vec){column, row}));
    waypoint line[WAYPOINTS];
    for (int i = 0; i < WAYPOINTS; i++) {
        tw_vec at = river_at(&v, v.side_m * tw_mix(0.48, -0.27, i / (WAYPOINTS - 1.0)));
        line[i] = (waypoint){at.x, at.y, level_at(&v, at.y), width_m, 0.22 * sqrt(width_m)};
    }
    uint32_t reach = draw_reach(&job, &land, line, WAYPOINTS);
    tw_box box = {{-v.side_m, -v.side_m}, {v.side_m, -v.side_m / 4}};
    if (still == TW_LAKE) {
        end_in_lake(&job, &land, reach, box, (float)level_at(&v, box.max.y));
    } else {
        land.network.reaches.items[reach].end = TW_END_SEA;
        add_box_of_water(&job, &land.network, box, TW_SEA);
    }
    carved c = carve(&job, &land, NULL);
    v.ground = c.ground;
    v.stage = open_stage(c.area);
    tw_renderer_close(v.stage->studio.renderer);
    v.stage->studio.renderer =
        tw_renderer_open(&v.stage->job, (tw_subject){.area = c.area}, quality);
    return v;
}

static void close_valley(valley *v)
{
    tw_ground_close(v->ground);
    close_stage(v->stage);
}

static double surface_at(const valley *v, tw_vec at)
{
    tw_levels levels = {.size = sizeof levels};
    tw_levels_at(v->ground, at.x, at.y, &levels);
    return fmax(levels.ground_m, levels.level_m);
}

static tw_shot shot_over(const valley *v, tw_vec at, double height_m, double heading_deg,
                         double pitch_deg)
{
    tw_shot shot = from_above(at, surface_at(v, at) + height_m, HEIGHT);
    shot.width = WIDTH;
    shot.camera.heading_deg = heading_deg;
    shot.camera.pitch_deg = pitch_deg;
    shot.style.without_models = true;
    return shot;
}

/* The distance to the bank where the ray through a point of the picture comes down. It is NaN if
 * that is outside the area, or if the ray grazes the land on its way. */
static double bank_seen(const valley *v, const tw_camera *camera, double column, double row)
{
    double heading = camera->heading_deg * M_PI / 180;
    double pitch = camera->pitch_deg * M_PI / 180;
    double right = (column - WIDTH / 2.0) / HEIGHT;
    double up = (HEIGHT / 2.0 - row) / HEIGHT;
    double ahead = cos(pitch) - up * sin(pitch);
    double rise = sin(pitch) + up * cos(pitch);
    tw_vec way = {ahead * sin(heading) + right * cos(heading),
                  ahead * cos(heading) - right * sin(heading)};
    for (double t = 0; rise < -0.04;) {
        tw_vec at = tw_add(camera->at, tw_scale(way, t));
        double drop_m = pow(t * tw_length(way), 2) / (2 * 6371e3);
        double over_m = camera->altitude_m + rise * t + drop_m - surface_at(v, at);
        if (isnan(over_m))
            break;
        if (over_m < 0.005 + 1e-4 * t)
            return tw_bank_at(v->stage->area, at.x, at.y);
        t += over_m / (0.3 - rise);
    }
    return NAN;
}

/* Only pixels are judged whose neighbours see the same, and not the very edge of the water. */
static void check_shot(const valley *v, tw_shot shot, int counts[2])
{
    photo p = take(v->stage, shot);
    for (int row = 3; row < HEIGHT; row += 6)
        for (int column = 3; column < WIDTH; column += 6) {
            int wet = 0;
            int dry = 0;
            for (int k = 0; k < 5; k++) {
                tw_vec off = tw_scale(tw_heading_vector(90 * k), k ? 2 : 0);
                double bank_m = bank_seen(v, &shot.camera, column + 0.5 + off.x, row + 0.5 + off.y);
                wet += bank_m < -0.3;
                dry += bank_m > 1;
            }
            if (wet < 5 && dry < 5)
                continue;
            int share = p.water.pixels[row * WIDTH + column];
            assert_that(
                wet ? share > 191 : share < 64,
                "%g m wide: %d at pixel %d, %d from %.1f, %.1f, %.1f, heading %.1f, pitch %.1f",
                v->width_m, share, column, row, shot.camera.at.x, shot.camera.at.y,
                shot.camera.altitude_m, shot.camera.heading_deg, shot.camera.pitch_deg);
            counts[wet > 0]++;
        }
}

/* Of four cameras, two are over the river, one is at its mouth, and one is over the still water. */
static void check_widths(tw_quality quality)
{
    static const double WIDTHS_M[] = {2, 14, 100, 700, 5000};
    static const double SHARES_NORTH[][2] = {
        {-0.2, 0.4}, {-0.2, 0.4}, {-0.26, -0.24}, {-0.4, -0.26}};
    for (uint32_t i = 0; i < TW_COUNT(WIDTHS_M); i++) {
        valley v = open_valley(WIDTHS_M[i], (i + quality / 2) % 2 ? TW_LAKE : TW_SEA, quality);
        dice d = {10 * quality + i};
        int counts[2] = {0};
        for (uint32_t k = 0; k < case_count(4, 24); k++) {
            const double *north = SHARES_NORTH[k % 4];
            tw_vec at = river_at(&v, v.side_m * roll(&d, north[0], north[1]));
            at.x += v.width_m * roll(&d, -0.5, 0.5);
            double highest_m = k % 4 < 2 ? tw_clamp(2 * v.width_m, 6, 150) : 150;
            double height_m = 1.7 * pow(highest_m / 1.7, roll(&d, 0, 1));
            double heading_deg = roll(&d, 0, 360);
            check_shot(&v, shot_over(&v, at, height_m, heading_deg, roll(&d, -40, -8)), counts);
        }
        assert_that(counts[1] > 200, "%g m wide: %d wet pixels", v.width_m, counts[1]);
        assert_that(counts[0] > 100 || v.width_m > 100, "%g m wide: %d dry", v.width_m, counts[0]);
        close_valley(&v);
    }
}

TEST(the_water_drawn_is_the_queries_at_high_quality)
{
    check_widths(TW_QUALITY_HIGH);
}

TEST(the_water_drawn_is_the_queries_at_low_quality)
{
    check_widths(TW_QUALITY_LOW);
}

/* The mean colour of the middle of the picture. */
static tw_vec3 color_ahead(const valley *v, tw_shot shot)
{
    photo p = take(v->stage, shot);
    tw_vec3 sum = {0};
    for (size_t row = shot.height / 2 - 4; row < shot.height / 2 + 4; row++)
        for (size_t column = shot.width / 2 - 8; column < shot.width / 2 + 8; column++) {
            const uint8_t *rgb = &p.color.pixels[3 * (row * shot.width + column)];
            assert_int_equal(p.water.pixels[row * shot.width + column], UINT8_MAX);
            sum = (tw_vec3){sum.x + rgb[0] / 128.0, sum.y + rgb[1] / 128.0, sum.z + rgb[2] / 128.0};
        }
    return sum;
}

/* Sheets give way to painted water between 374 m and 520 m. So the same water is seen along the
 * same ray from either side of that. This river's bed is below the sea's level. */
static void check_no_ring(double width_m, tw_quality quality)
{
    valley v = open_valley(width_m, TW_SEA, quality);
    dice d = {(uint32_t)width_m};
    for (uint32_t k = 0; k < case_count(3, 12); k++) {
        tw_vec at = river_at(&v, v.side_m * roll(&d, -0.1, 0.2));
        at.x += width_m * roll(&d, -0.25, 0.25);
        tw_shot shot = shot_over(&v, at, 0, roll(&d, 0, 360), 0);
        shot.camera.pitch_deg = roll(&d, -50, -20);
        shot.style.cloud_cover = k % 3 == 1 ? 0.6 : 0;
        shot.style.sun_height_deg = k % 3 == 2 ? 8 : 46;
        /* The sun's glint is ripples, which the two draw differently. */
        shot.style.sun_heading_deg = shot.camera.heading_deg + roll(&d, 60, 300);
        tw_vec3 ray = tw_lens_of(&shot.camera, 1, 1).forward;
        tw_vec3 colors[2];
        for (int i = 0; i < 2; i++) {
            double far_m = i ? 580 : 340;
            shot.width = shot.height =
                (uint32_t)far_m / 10 * 2; /* so that pixels cover the same water */
            shot.camera.at = tw_sub(at, tw_scale((tw_vec){ray.x, ray.y}, far_m));
            shot.camera.altitude_m = surface_at(&v, at) - ray.z * far_m;
            colors[i] = color_ahead(&v, shot);
        }
        double most =
            tw_max(tw_max(fabs(colors[0].x - colors[1].x), fabs(colors[0].y - colors[1].y)),
                   fabs(colors[0].z - colors[1].z));
        assert_that(most < 4, "%g m wide, camera %u: %.1f levels of 255", width_m, k, most);
    }
    close_valley(&v);
}

TEST(no_ring_shows_where_the_sheets_end)
{
    check_no_ring(600, TW_QUALITY_HIGH);
    check_no_ring(600, TW_QUALITY_LOW);
    check_no_ring(5000, TW_QUALITY_HIGH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_water_drawn_is_the_queries_at_high_quality),
        cmocka_unit_test(the_water_drawn_is_the_queries_at_low_quality),
        cmocka_unit_test(no_ring_shows_where_the_sheets_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
