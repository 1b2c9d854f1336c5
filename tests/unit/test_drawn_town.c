/* The buildings and trees that the renderer draws over central Bangkok, against its own water. */
#include "support/areas.h"
#include "support/photos.h"
#include "support/things.h"

/* The water is photographed in squares. A pixel shows water up to 1.41 pixels from a point in it,
 * which must be under the 2 m that a tree keeps from the bank. */
enum {
    MASK_PIXELS = 384,
    RIM_POINTS = 128,
};
static const double MASK_SIDE_M = 512;

static stage *s;

static int set_up(void **state __attribute__((unused)))
{
    s = open_stage(open_bangkok());
    return 0;
}

static int tear_down(void **state __attribute__((unused)))
{
    close_stage(s);
    return 0;
}

static tw_shot over_the_city(void)
{
    return from_above(place_of(s->area, 13.73, 100.51), 3000, 800);
}

static tw_things drawn_in(tw_shot shot)
{
    assert_ok(tw_studio_shoot(&s->studio, shot, NULL, NULL), s->job.error);
    return things_drawn(&s->job, s->studio.renderer);
}

static bool stands_near_a_bank(const tw_thing *thing)
{
    return thing->kind != TW_THING_BRIDGE && clearance_m(s->area, thing) < 30;
}

TEST(thousands_are_drawn_and_some_line_the_banks)
{
    tw_things drawn = drawn_in(over_the_city());
    size_t near[TW_THING_BRIDGE + 1] = {0};
    for (size_t i = 0; i < drawn.count; i++)
        near[drawn.items[i].kind] += stands_near_a_bank(&drawn.items[i]);
    print_message("%zu buildings and %zu trees; %zu and %zu within 30 m of a bank\n",
                  count_of(&drawn, TW_THING_BUILDING), count_of(&drawn, TW_THING_TREE),
                  near[TW_THING_BUILDING], near[TW_THING_TREE]);
    assert_true(count_of(&drawn, TW_THING_BUILDING) >= 5000);
    assert_true(near[TW_THING_BUILDING] >= 50 && near[TW_THING_TREE] > 0);
}

/* The mask is of the ground, so it shows water under a model too. */
static void assert_none_touches_water(const tw_things *things, const photo *mask)
{
    for (size_t i = 0; i < things->count; i++) {
        const tw_thing *thing = &things->items[i];
        for (int k = 0; thing->kind != TW_THING_BRIDGE && k < RIM_POINTS; k++) {
            tw_vec at = point_on_rim(thing, (double)k / RIM_POINTS);
            assert_that(!shows(mask, at) || water_at(mask, at) == 0,
                        "a thing of kind %d is in drawn water at %.1f, %.1f", thing->kind, at.x,
                        at.y);
        }
    }
}

static bool has_water(const photo *p)
{
    return memchr(p->water.pixels, UINT8_MAX, (size_t)p->water.width * p->water.height) != NULL;
}

/* Each square that may hold water is photographed from low enough to draw every tree. */
TEST(none_touches_drawn_water)
{
    tw_shot city = over_the_city();
    size_t wet_squares = 0;
    for (int row = 0; row < 6; row++) {
        for (int column = 0; column < 6; column++) {
            tw_vec at =
                tw_add(city.camera.at, tw_scale((tw_vec){column - 2.5, row - 2.5}, MASK_SIDE_M));
            if (tw_bank_at(s->area, at.x, at.y) > MASK_SIDE_M)
                continue;
            photo mask = take(s, from_above(at, MASK_SIDE_M, MASK_PIXELS));
            tw_things drawn = things_drawn(&s->job, s->studio.renderer);
            assert_none_touches_water(&drawn, &mask);
            wet_squares += has_water(&mask) && drawn.count > 100;
        }
    }
    assert_true(wet_squares >= 6);
}

TEST(the_rivers_colour_changes_nothing_but_the_river)
{
    static const uint8_t PAINTS[][3] = {{70, 110, 50}, {120, 90, 50}, {128, 128, 128}};
    tw_shot shot = over_the_city();
    photo teal = take(s, shot);
    tw_things expected = things_drawn(&s->job, s->studio.renderer);
    for (size_t i = 0; i < TW_COUNT(PAINTS); i++) {
        memcpy(shot.style.river_color, PAINTS[i], sizeof PAINTS[i]);
        /* A renderer of its own has no tile that was built under another colour. */
        tw_renderer_close(s->studio.renderer);
        s->studio.renderer =
            tw_renderer_open(&s->job, (tw_subject){.area = s->area}, TW_QUALITY_HIGH);
        assert_ok(s->studio.renderer, s->job.error);
        photo painted = take(s, shot);
        tw_things drawn = things_drawn(&s->job, s->studio.renderer);
        assert_same_things(&drawn, &expected);
        assert_near(mean_difference(&painted.water, &teal.water), 0, 0);
        assert_true(mean_difference(&painted.color, &teal.color) > 1);
    }
}

static tw_shot across_the_roofs(double heading_deg)
{
    tw_shot shot = from_above(place_of(s->area, 13.74, 100.53), 200, 200);
    shot.camera.heading_deg = heading_deg;
    shot.camera.pitch_deg = -35;
    return shot;
}

TEST(models_show_in_the_picture)
{
    tw_shot shot = across_the_roofs(0);
    photo with = take(s, shot);
    shot.style.without_models = true;
    photo without = take(s, shot);
    assert_int_equal(things_drawn(&s->job, s->studio.renderer).count, 0);
    assert_true(mean_difference(&with.color, &without.color) > 5);
}

TEST(every_viewpoint_draws_from_the_same_scenery_and_each_thing_once)
{
    tw_scenery *scenery = tw_scenery_open(s->area, 0, NULL);
    tw_things all =
        things_in(&s->job, scenery, box_round(across_the_roofs(0).camera.at, 2000), MODELS, 0);
    tw_scenery_close(scenery);
    for (int heading_deg = 0; heading_deg < 360; heading_deg += 130) {
        tw_things drawn = drawn_in(across_the_roofs(heading_deg));
        assert_true(drawn.count > 50);
        for (size_t i = 0; i < drawn.count; i++) {
            assert_true(has_thing(&all, &drawn.items[i]));
            assert_false(has_thing(&(tw_things){drawn.items, i, i}, &drawn.items[i]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thousands_are_drawn_and_some_line_the_banks),
        cmocka_unit_test(the_rivers_colour_changes_nothing_but_the_river),
        cmocka_unit_test(none_touches_drawn_water),
        cmocka_unit_test(models_show_in_the_picture),
        cmocka_unit_test(every_viewpoint_draws_from_the_same_scenery_and_each_thing_once),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
