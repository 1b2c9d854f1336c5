/* How water looks: its banks, thin rivers from afar, ripples, and the way into the sea. */
#include "runtime/area/area.h"
#include "sources/drape/drape.h"
#include "support/areas.h"
#include "support/estuary.h"
#include "support/photos.h"
#include "support/terrains.h"
#include "support/things.h"

static const tw_vec MIDDLE = {0, 0};

/* One straight river through `through`, in an area of 50 km. */
static stage *stage_river(tw_vec through, tw_vec flow, double width_m)
{
    tw_job job = tw_job_begin(NULL);
    tw_network network = {0};
    tw_vec half = tw_scale(flow, 40e3);
    add_straight_river(&job, &network, tw_sub(through, half), tw_add(through, half), width_m);
    tw_area *area = bake_area(&network, &(tw_grid){1024, 1024, DEFAULT_TEXEL_M}, TW_BACKEND_CPU);
    tw_job_end(&job, NULL);
    return open_stage(area);
}

static photo take_bare(stage *s, tw_shot shot)
{
    shot.style.without_models = true;
    return take(s, shot);
}

static int most_partly_wet_in_a_row(const tw_picture *water)
{
    int most = 0;
    for (size_t row = 0; row < water->height; row++) {
        const uint8_t *pixels = &water->pixels[row * water->width];
        assert_true(pixels[0] == UINT8_MAX && pixels[water->width - 1] == 0);
        int count = 0;
        for (size_t column = 0; column < water->width; column++)
            count += pixels[column] > 0 && pixels[column] < UINT8_MAX;
        most = count > most ? count : most;
    }
    return most;
}

TEST(a_bank_is_sharp_but_smoothed_from_30_m_up)
{
    tw_vec flow = tw_heading_vector(20);
    stage *s = stage_river(MIDDLE, flow, 3000);
    tw_vec east_bank = tw_scale(tw_left(flow), -1500);
    for (int altitude_m = 30; altitude_m <= 3000; altitude_m *= 10) {
        photo p = take_bare(s, from_above(east_bank, altitude_m, 256));
        assert_in_range(most_partly_wet_in_a_row(&p.water), 1, 2);
    }
    close_stage(s);
}

typedef struct {
    double least, most;
} span;

/* Sums the water across a line, in each row or column that it crosses near the picture's middle. */
static void measure_line(const tw_picture *water, tw_vec flow, span *strength)
{
    bool by_rows = fabs(flow.y) > fabs(flow.x);
    size_t side = water->width;
    for (size_t along = side * 3 / 8; along < side * 5 / 8; along++) {
        double sum = 0;
        for (size_t across = 0; across < side; across++)
            sum += water->pixels[by_rows ? along * side + across : across * side + along] / 255.0;
        sum *= tw_max(fabs(flow.x), fabs(flow.y));
        *strength = (span){tw_min(strength->least, sum), tw_max(strength->most, sum)};
    }
}

TEST(a_60_m_river_is_a_steady_line_from_50_km_up)
{
    static const double HEADINGS_DEG[] = {0, 45, 97, 2, 27, 90, 135, 160, 200, 313};
    dice d = {1};
    span strength = {INFINITY, 0};
    for (uint32_t i = 0; i < case_count(4, TW_COUNT(HEADINGS_DEG)); i++) {
        tw_vec flow = tw_heading_vector(HEADINGS_DEG[i]);
        stage *s = stage_river(random_point(&d, (tw_box){{0, 0}, {200, 200}}), flow, 60);
        for (uint32_t k = 0; k < case_count(3, 10); k++) {
            tw_vec at = random_point(&d, (tw_box){{0, 0}, {200, 200}});
            photo p = take_bare(s, from_above(at, 50e3, 360));
            measure_line(&p.water, flow, &strength);
        }
        close_stage(s);
    }
    print_message("it is from %.2f to %.2f pixels of water wide\n", strength.least, strength.most);
    assert_true(strength.least > 0.7 && strength.most < 2);
    assert_true(strength.most / strength.least < 1.5);
}

enum {
    RIPPLE_PIXELS = 128,
    MOST_SHIFT = 8
};

/* The sun is low, so that its glint, which stays put, is out of the picture. */
static photo ripples_at(stage *s, double time_s)
{
    tw_shot shot = from_above(MIDDLE, 40, RIPPLE_PIXELS);
    shot.time_s = time_s;
    shot.style.sun_height_deg = 30;
    return take_bare(s, shot);
}

/* How unlike `a` the picture `b` is, when read that many pixels east and north. */
static double mismatch(const photo *a, const photo *b, int east, int north)
{
    double sum = 0;
    for (ptrdiff_t y = MOST_SHIFT; y < RIPPLE_PIXELS - MOST_SHIFT; y++)
        for (ptrdiff_t x = MOST_SHIFT; x < RIPPLE_PIXELS - MOST_SHIFT; x++)
            sum += abs(a->color.pixels[3 * (y * RIPPLE_PIXELS + x) + 1] -
                       b->color.pixels[3 * ((y - north) * RIPPLE_PIXELS + x + east) + 1]);
    return sum;
}

/* In pixels, over half a second. */
static tw_vec drift_at(stage *s, double time_s)
{
    photo before = ripples_at(s, time_s);
    photo after = ripples_at(s, time_s + 0.5);
    tw_vec best = {0, 0};
    double least = mismatch(&before, &after, 0, 0);
    for (int north = -MOST_SHIFT; north <= MOST_SHIFT; north++) {
        for (int east = -MOST_SHIFT; east <= MOST_SHIFT; east++) {
            double unlike = mismatch(&before, &after, east, north);
            best = unlike < least ? (tw_vec){east, north} : best;
            least = tw_min(least, unlike);
        }
    }
    return best;
}

TEST(ripples_move_with_the_flow_all_day)
{
    for (int heading_deg = 0; heading_deg < 360; heading_deg += 125) {
        tw_vec flow = tw_heading_vector(heading_deg);
        stage *s = stage_river(MIDDLE, flow, 600);
        assert_true(tw_dot(tw_unit(drift_at(s, 0)), flow) > 0.9);
        assert_true(tw_dot(tw_unit(drift_at(s, 86401.3)), flow) > 0.9);
        close_stage(s);
    }
}

TEST(ripples_are_as_clean_after_a_day)
{
    stage *s = stage_river(MIDDLE, tw_heading_vector(0), 600);
    photo first = ripples_at(s, 0);
    for (int i = 0; i < 4; i++) {
        photo later = ripples_at(s, 86400 + 0.9 * i);
        /* Smearing would lower the contrast between neighbours one way, and noise would raise it.
         */
        assert_near(mismatch(&later, &later, 1, 0) / mismatch(&first, &first, 1, 0), 1, 0.2);
        assert_near(mismatch(&later, &later, 0, 1) / mismatch(&first, &first, 0, 1), 1, 0.2);
    }
    close_stage(s);
}

/* The swell mottles the brightness of all water by a few 255ths, but not its hue. */
typedef struct {
    double hue, brightness;
} change;

static change change_between(const photo *p, tw_vec from, tw_vec to)
{
    const uint8_t *a = color_at(p, from);
    const uint8_t *b = color_at(p, to);
    return (change){fabs(atan2(a[1], a[2]) - atan2(b[1], b[2])),
                    abs(a[1] + a[2] - b[1] - b[2]) / 2.0};
}

static tw_vec point_from_end(const tw_area *area, size_t reach, size_t count, size_t back)
{
    tw_reach_point point = {.size = sizeof point};
    assert_true(tw_area_reach_point(area, reach, count - 1 - back, &point));
    return (tw_vec){point.x_m, point.y_m};
}

/* Walks from 2 km out to sea, up the centre line to the picture's edge. */
static void assert_no_step_at_mouth(stage *s, size_t reach, size_t count)
{
    tw_vec end = point_from_end(s->area, reach, count, 0);
    tw_vec seaward = tw_unit(tw_sub(end, point_from_end(s->area, reach, count, 1)));
    tw_shot shot = from_above(end, 7000, 256);
    shot.style.sun_height_deg = 25;
    photo p = take_bare(s, shot);
    tw_vec at_sea = tw_add(end, tw_scale(seaward, 2000));
    tw_vec at = at_sea;
    change worst = {0, 0};
    for (size_t back = 0; back < count;) {
        tw_vec goal = point_from_end(s->area, reach, count, back);
        tw_vec next = tw_add(at, tw_scale(tw_unit(tw_sub(goal, at)), 25));
        if (!shows(&p, next))
            break;
        assert_near(water_at(&p, next), 1, 0);
        change step = change_between(&p, at, next);
        worst = (change){tw_max(worst.hue, step.hue), tw_max(worst.brightness, step.brightness)};
        back += tw_distance(next, goal) < 50;
        at = next;
    }
    double whole = change_between(&p, at_sea, at).hue;
    print_message("the worst pixel makes %.0f%% of the change in hue, and %.1f/255 in brightness\n",
                  100 * worst.hue / whole, worst.brightness);
    assert_true(whole > 0.1 && worst.hue < whole / 10);
    assert_true(worst.brightness < 8);
}

TEST(colour_has_no_step_along_a_mouths_centre_line)
{
    stage *s = open_stage(open_bangkok());
    int mouths = 0;
    tw_reach_info reach = {.size = sizeof reach};
    for (size_t i = 0; tw_area_reach(s->area, i, &reach); i++) {
        if (reach.end == TW_END_SEA && reach.in_area) {
            assert_no_step_at_mouth(s, i, reach.point_count);
            mouths++;
        }
    }
    assert_int_equal(mouths, 4);
    close_stage(s);
}

/* Pixels are 0.5 m, and the texel is a hundred times that. The water must be at height 0. */
static void assert_small_things_show(tw_area *area)
{
    stage *s = open_stage(area);
    const tw_vec sights[] = {{ESTUARY_CANAL.min.x, 110}, ESTUARY_PIER.max, ESTUARY_ISLET.min};
    for (size_t i = 0; i < TW_COUNT(sights); i++) {
        photo p = take_bare(s, from_above(sights[i], 48, 96));
        int counts[2] = {0};
        for (int k = 0; k < 47 * 47; k++) {
            tw_vec at = tw_add(sights[i], (tw_vec){k % 47 - 23.25, floor(k / 47.0) - 23.25});
            double bank_m = tw_bank_distance(s->area, at.x, at.y);
            if (fabs(bank_m) < 0.7)
                continue;
            assert_that(fabs(water_at(&p, at) - (bank_m < 0)) < 0.01, "%g at %g, %g",
                        water_at(&p, at), at.x, at.y);
            counts[bank_m < 0]++;
        }
        assert_true(counts[0] > 50 && counts[1] > 50);
    }
    close_stage(s);
}

TEST(a_near_canal_pier_and_islet_are_within_a_metre_of_the_vectors)
{
    tw_job job = tw_job_begin(NULL);
    tw_network network = estuary_network(&job, 0);
    assert_small_things_show(bake_area(&network, &ESTUARY_GRID, TW_BACKEND_CPU));
    tw_job_end(&job, NULL);
}

TEST(they_are_among_hills_too)
{
    tw_job job = tw_job_begin(NULL);
    tw_grid grid = ESTUARY_GRID;
    tw_scene scene = {grid, .network = estuary_network(&job, 0),
                      .terrain = level_terrain(&job, grid, 0)};
    for (uint32_t y = 0; y < grid.rows; y++)
        for (uint32_t x = 0; x < grid.columns; x++) {
            tw_vec at = tw_grid_to_metres(&grid, (tw_vec){x, y});
            *height_of(&scene.terrain, x, y) =
                (float)(0.1 * tw_max(tw_min(fabs(at.y), fabs(at.x - 1600)) - 150, 0));
        }
    tw_draped draped;
    assert_ok(
        tw_network_drape(&job, &scene.network, &scene.terrain, tw_grid_box(&grid), 0, &draped),
        job.error);
    assert_small_things_show(open_bytes(bytes_of_scene(&job, scene, TW_BACKEND_CPU, 1)));
    tw_job_end(&job, NULL);
}

/* The mean colour, and the mean change over a few pixels, in a band of the picture's columns. */
static void measure_band(const photo *p, size_t first, double *green, double *grain)
{
    for (size_t i = 0; i < (size_t)40 * 124; i++) {
        const uint8_t *pixel = &p->color.pixels[3 * (i / 40 * 128 + first + i % 40)];
        *green += pixel[1] / (40 * 124.0);
        *grain += abs(pixel[1] - pixel[1 + 3 * 4 * 128]) / (40 * 124.0);
    }
}

TEST(the_land_looks_the_same_past_the_edge_and_nothing_stands_there)
{
    stage *s = stage_river(MIDDLE, (tw_vec){0, 1}, 100);
    double edge_m = tw_grid_box(&s->area->header.grid).max.x;
    photo p = take(s, from_above((tw_vec){edge_m, 0}, 6000, 128));
    double green[2] = {0};
    double grain[2] = {0};
    for (size_t k = 0; k < 2; k++)
        measure_band(&p, 22 + 44 * k, &green[k], &grain[k]);
    assert_near(green[1], green[0], 10);
    assert_true(grain[0] > 4);
    assert_near(grain[1] / grain[0], 1, 0.3);
    take(s, from_above((tw_vec){edge_m + 1000, 0}, 300, 64));
    assert_int_equal(things_drawn(&s->job, s->studio.renderer).count, 0);
    close_stage(s);
}

/* Canals of 15 m, 300 m apart, wet a twentieth of the land. The field makes each 59 m wide. */
TEST(far_canals_wet_no_more_than_their_true_share)
{
    tw_job job = tw_job_begin(NULL);
    tw_network network = {0};
    for (int i = -40; i <= 40; i++)
        add_straight_river(&job, &network, (tw_vec){300 * i - 900, -12e3},
                           (tw_vec){300 * i + 900, 12e3}, 15);
    stage *s =
        open_stage(bake_area(&network, &(tw_grid){512, 512, DEFAULT_TEXEL_M}, TW_BACKEND_CPU));
    for (int altitude_m = 3000; altitude_m <= 18000; altitude_m *= 6) {
        photo p = take_bare(s, from_above(MIDDLE, altitude_m, 96));
        double sum = 0;
        for (int i = 0; i < 96 * 96; i++)
            sum += p.water.pixels[i] / 255.0;
        assert_near(sum / (96 * 96), 0.05, 0.006);
    }
    close_stage(s);
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bank_is_sharp_but_smoothed_from_30_m_up),
        cmocka_unit_test(a_60_m_river_is_a_steady_line_from_50_km_up),
        cmocka_unit_test(a_near_canal_pier_and_islet_are_within_a_metre_of_the_vectors),
        cmocka_unit_test(they_are_among_hills_too),
        cmocka_unit_test(the_land_looks_the_same_past_the_edge_and_nothing_stands_there),
        cmocka_unit_test(far_canals_wet_no_more_than_their_true_share),
        cmocka_unit_test(ripples_move_with_the_flow_all_day),
        cmocka_unit_test(ripples_are_as_clean_after_a_day),
        cmocka_unit_test(colour_has_no_step_along_a_mouths_centre_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
