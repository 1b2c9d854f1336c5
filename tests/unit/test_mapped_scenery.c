/* Scenery among things that were mapped: bridges over a gorge whose shape is known, buildings with
 * outlines, streets, parks, and the kinds of land on the globe. */
#include "runtime/base/sort.h"
#include "runtime/geo/frame.h"
#include "support/areas.h"
#include "support/terrains.h"
#include "support/things.h"

static const uint32_t FIELDS = 1 << TW_THING_FIELD;

typedef struct {
    tw_job job;
    tw_scene scene;
    tw_area *area;
    tw_ground *ground;
    tw_scenery *scenery;
} place;

static place flat_place(void)
{
    return (place){tw_job_begin(NULL), .scene = {{128, 128, 50}, true, .center = {10, 45}}};
}

static void open_place(place *p, bool shared)
{
    p->area = open_bytes(bake_land(&p->job, &p->scene, 1));
    p->ground = p->scene.terrain.heights ? tw_ground_open(p->area, NULL, NULL) : NULL;
    tw_scenery_options options = {sizeof options, .ground = p->ground, .shared = shared};
    p->scenery = tw_scenery_open_with(p->area, &options, &p->job.error);
    assert_ok(p->scenery, p->job.error);
}

static void close_place(place *p)
{
    tw_scenery_close(p->scenery);
    tw_ground_close(p->ground);
    tw_area_close(p->area);
    tw_job_end(&p->job, NULL);
}

static tw_things things_round(place *p, tw_vec middle, double radius_m, uint32_t kinds)
{
    return things_in(&p->job, p->scenery, box_round(middle, radius_m), kinds, 0);
}

static void add_road(place *p, tw_vec from, tw_vec to, bool is_bridge)
{
    assert_true(TW_PUSH(&p->job, &p->scene.map_features.roads,
                        (tw_road){from, to, 8, false, TW_STREET, is_bridge}));
}

static void add_town(place *p, tw_vec at, double population)
{
    assert_true(TW_PUSH(&p->job, &p->scene.map_features.towns, (tw_town){at, population}));
}

static void add_box(place *p, tw_box box, tw_rings *rings)
{
    tw_vec corners[] = {box.min, tw_box_corner(box, 1), box.max, tw_box_corner(box, 2)};
    assert_true(tw_rings_add(&p->job, rings, corners, 4, 0));
}

/* With a courtyard, unless that is 0 across. */
static void add_building(place *p, tw_vec middle, double side_m, double yard_m, float height_m)
{
    tw_map_features *features = &p->scene.map_features;
    add_box(p, box_round(middle, side_m / 2), &features->building_outlines);
    if (yard_m > 0)
        add_box(p, box_round(middle, yard_m / 2), &features->building_outlines);
    assert_true(TW_PUSH(&p->job, &features->buildings,
                        (tw_building){1 + (yard_m > 0), height_m, TW_ROOF_FLAT}));
}

static void add_parcel(place *p, tw_box box, tw_land_use use)
{
    tw_land_use_map *map = &p->scene.map_features.land_use;
    assert_true(
        TW_PUSH(&p->job, &map->parcels, (tw_parcel){(uint32_t)map->outlines.rings.count, 1, use}));
    add_box(p, box, &map->outlines);
}

/* ---- A gorge -------------------------------------------------------------------------------- */

/* A river 40 m wide runs south along x = 0. The gorge's floor is 120 m across, and its east rim is
 * 60 m high and its west 45 m. */
static double gorge_m(tw_vec at)
{
    return 10 + 0.005 * at.y + 0.01 * fabs(at.x) +
           (at.x > 0 ? 0.6 : 0.45) * tw_clamp(fabs(at.x) - 60, 0, 100);
}

static place gorge(void)
{
    place p = {.job = tw_job_begin(NULL)};
    tw_terrain terrain = level_terrain(&p.job, (tw_grid){121, 120, 10}, 0);
    for (uint32_t y = 0; y < terrain.grid.rows; y++)
        for (uint32_t x = 0; x < terrain.grid.columns; x++)
            *height_of(&terrain, x, y) =
                (float)gorge_m(tw_grid_to_metres(&terrain.grid, (tw_vec){x, y}));
    tw_trace_rules rules = TW_TRACE_RULES;
    rules.stream_area_km2 = 0.1;
    rules.min_width_m = 40;
    p.scene = trace_terrain(&p.job, &terrain, &rules, 1);
    return p;
}

/* How far the deck's ends lie over a straight line between the ground at `from` and at `to`, or
 * over the ground where that is higher. It must cover the whole way. */
static tw_vec rise_over_line(place *p, tw_vec from, tw_vec to)
{
    tw_things spans =
        things_in(&p->job, p->scenery, tw_box_grow((tw_box){from, to}, 5), BRIDGES, 0);
    tw_vec rise_m = {INFINITY, -INFINITY};
    double length_m = 0;
    for (const tw_thing *t = spans.items; t < spans.items + spans.count; t++) {
        length_m += tw_thing_size(t).x;
        for (int end = 0; end < 2; end++) {
            tw_vec at = tw_thing_at(t, end, 0.5);
            double line_m = tw_mix(gorge_m(from), gorge_m(to), (at.x - from.x) / (to.x - from.x));
            double over_m = t->base_m + (end ? t->top_height_m : t->height_m) -
                            fmax(line_m, tw_height_at(p->ground, at.x, at.y));
            rise_m = (tw_vec){fmin(rise_m.x, over_m), fmax(rise_m.y, over_m)};
        }
        tw_vec start = tw_thing_at(t, 0, 0.5);
        if (t->pier_m > 0)
            assert_near(t->base_m + t->height_m - t->pier_m,
                        tw_height_at(p->ground, start.x, start.y), 0.01);
    }
    assert_near(length_m, to.x - from.x, 0.01);
    return rise_m;
}

TEST(a_bridge_crosses_a_gorge_at_the_height_of_its_ends)
{
    place p = gorge();
    /* In any order, and drawn either way. */
    add_road(&p, (tw_vec){15, -100}, (tw_vec){-90, -100}, true);
    add_road(&p, (tw_vec){220, -100}, (tw_vec){15, -100}, true);
    add_road(&p, (tw_vec){-220, -100}, (tw_vec){-90, -100}, true);
    add_road(&p, (tw_vec){-45, -200}, (tw_vec){45, -200}, true);
    open_place(&p, false);
    assert_true(tw_is_water(p.area, 0, -100) && tw_is_water(p.area, 0, -200));
    tw_vec high = rise_over_line(&p, (tw_vec){-220, -100}, (tw_vec){220, -100});
    assert_near(high.x, 0, 0.05);
    assert_near(high.y, 0, 0.05);
    /* One on the floor humps up for boats, no more steeply than 1 in 11. */
    tw_vec low = rise_over_line(&p, (tw_vec){-45, -200}, (tw_vec){45, -200});
    assert_near(low.x, 0, 0.3);
    assert_that(low.y > 2 && low.y < 45 / 11.0 + 0.3, "it rises %g m", low.y);
    close_place(&p);
}

TEST(a_given_building_keeps_its_outline_and_stands_on_the_slope)
{
    place p = gorge();
    add_building(&p, (tw_vec){110, -100}, 30, 10, 40);
    add_building(&p, (tw_vec){110, -200}, 30, 0, 6);
    add_building(&p, (tw_vec){25, -100}, 20, 0, 9);
    open_place(&p, false);
    tw_scenery_info info = {.size = sizeof info};
    tw_scenery_describe(p.scenery, &info);
    assert_true(info.given_building_count == 2 && info.wet_building_count == 1);
    assert_int_equal(things_round(&p, (tw_vec){25, -100}, 10, BUILDINGS).count, 0);

    tw_things tall = things_round(&p, (tw_vec){110, -100}, 14, BUILDINGS | TREES);
    assert_true(tall.count == 1 && tall.items->is_given && tall.items->outline_count == 2);
    assert_near(tall.items->base_m, gorge_m((tw_vec){95, -115}), 0.1);
    assert_near(tall.items->top_height_m, 40, 1e-4);
    for (size_t ring = 0; ring < 2; ring++) {
        const tw_thing_outline *outline = &tall.items->outlines[ring];
        double area_m2 = 0;
        for (const double *a = outline->points; a + 2 < outline->points + 2 * outline->point_count;
             a += 2)
            area_m2 += (a[0] * a[3] - a[2] * a[1]) / 2;
        assert_near(area_m2, ring ? -100 : 900, 1e-6);
    }

    /* The slope rises 18 m under it, and would bury it. */
    const tw_thing *low = things_round(&p, (tw_vec){110, -200}, 14, BUILDINGS).items;
    assert_near(low->base_m + low->height_m, gorge_m((tw_vec){125, -185}) + 3.3, 0.2);
    close_place(&p);
}

/* ---- A flat city ---------------------------------------------------------------------------- */

static void assert_is_rectangle(const tw_thing *building)
{
    for (int i = 0; i < 4; i++) {
        tw_vec corner = tw_thing_corner(building, i + 1);
        assert_near(tw_dot(tw_unit(tw_sub(tw_thing_corner(building, i), corner)),
                           tw_unit(tw_sub(tw_thing_corner(building, i + 2), corner))),
                    0, 1e-6);
    }
}

static void assert_stand_apart(place *p, const tw_things *buildings)
{
    for (size_t i = 0; i < buildings->count; i++) {
        const tw_thing *a = &buildings->items[i];
        tw_box box = box_of_thing(a);
        for (const tw_thing *b = buildings->items; b < a; b++)
            assert_that(!tw_boxes_meet(box, box_of_thing(b)) || !things_overlap(a, b),
                        "two buildings overlap at %.1f, %.1f", a->x_m, a->y_m);
        assert_true(clearance_m(p->area, a) > 0);
    }
}

TEST(generated_buildings_are_rectangles)
{
    place p = flat_place();
    add_town(&p, (tw_vec){0, 0}, 1e6);
    open_place(&p, false);
    tw_things buildings = things_round(&p, (tw_vec){0, 0}, 2500, BUILDINGS);
    assert_true(buildings.count > 5000);
    for (size_t i = 0; i < buildings.count; i++)
        assert_is_rectangle(&buildings.items[i]);
    buildings = things_round(&p, (tw_vec){0, 0}, 600, BUILDINGS);
    assert_stand_apart(&p, &buildings);
    close_place(&p);
}

TEST(a_city_follows_its_given_streets)
{
    static const tw_vec TURN = {0.8, 0.6};
    place p = flat_place();
    add_town(&p, (tw_vec){0, 0}, 1e6);
    for (int i = -8; i <= 8; i++) {
        for (int k = -8; k < 8; k++) {
            add_road(&p, tw_turn((tw_vec){90 * i, 90 * k}, TURN),
                     tw_turn((tw_vec){90 * i, 90 * (k + 1)}, TURN), false);
            add_road(&p, tw_turn((tw_vec){90 * k, 90 * i}, TURN),
                     tw_turn((tw_vec){90 * (k + 1), 90 * i}, TURN), false);
        }
    }
    open_place(&p, false);
    tw_things buildings = things_round(&p, (tw_vec){0, 0}, 450, BUILDINGS);
    double built_m2 = 0;
    for (const tw_thing *t = buildings.items; t < buildings.items + buildings.count; t++) {
        assert_is_rectangle(t);
        tw_vec wall = tw_unit(tw_sub(tw_thing_corner(t, 1), tw_thing_corner(t, 0)));
        assert_near(tw_dot(wall, TURN) * tw_cross(wall, TURN), 0, 1e-6);
        built_m2 += tw_thing_size(t).x * tw_thing_size(t).y;
    }
    print_message("%zu buildings cover %.0f%%\n", buildings.count, built_m2 / (900 * 9));
    assert_true(built_m2 > 0.2 * 900 * 900);
    assert_stand_apart(&p, &buildings);
    tw_things roads = things_round(&p, (tw_vec){0, 0}, 450, ROADS);
    for (size_t i = 0; i < roads.count; i++)
        assert_true(roads.items[i].is_given);
    close_place(&p);
}

/* Streets that wander, fork, cross, end, and lie beside or on top of each other. */
static void add_tangle(place *p, dice *d)
{
    for (int street = 0; street < 60; street++) {
        size_t count = p->scene.map_features.roads.count;
        tw_vec at = random_point(d, box_round((tw_vec){0, 0}, 500));
        if (street % 3 == 2)
            at = p->scene.map_features.roads.items[roll_below(d, (uint32_t)count)].to;
        double angle = roll(d, 0, 2 * M_PI);
        float width_m = (float)(4 + 5 * roll_below(d, 4));
        for (uint32_t piece = roll_below(d, 4); piece < 4; piece++) {
            angle += roll(d, -1, 1) * roll(d, 0, 1.5);
            tw_vec way = {cos(angle), sin(angle)};
            tw_vec next = tw_add(at, tw_scale(way, roll(d, 3, 120)));
            for (int twin = 0; twin <= (street % 5 == 0); twin++) {
                tw_vec aside = tw_scale(tw_left(way), twin * (street % 10) * 3);
                assert_true(TW_PUSH(&p->job, &p->scene.map_features.roads,
                                    (tw_road){tw_add(at, aside), tw_add(next, aside), width_m,
                                              false, TW_STREET, false}));
            }
            at = next;
        }
    }
}

static void assert_keep_off_roads(place *p, const tw_things *things)
{
    tw_things roads = things_round(p, (tw_vec){0, 0}, 700, ROADS | BRIDGES);
    for (const tw_thing *road = roads.items; road < roads.items + roads.count; road++) {
        tw_box box = box_of_thing(road);
        for (const tw_thing *t = things->items; t < things->items + things->count; t++)
            assert_that(!tw_boxes_meet(box, box_of_thing(t)) || !things_overlap(road, t),
                        "a road runs through the thing at %.1f, %.1f", t->x_m, t->y_m);
    }
}

/* Each of those that a visit should give is there, and it gives no other. */
static void assert_visit_agrees(place *p, const tw_things *all, tw_box box, uint32_t kinds,
                                double least_m)
{
    tw_things some = things_in(&p->job, p->scenery, box, kinds, least_m);
    for (size_t i = 0; i < some.count; i++)
        assert_true(has_thing(all, &some.items[i]));
    for (const tw_thing *t = all->items; t < all->items + all->count; t++)
        if ((kinds >> t->kind & 1) && t->extent_m >= least_m &&
            tw_box_holds(box, (tw_vec){t->x_m, t->y_m}))
            assert_that(has_thing(&some, t), "the thing at %.1f, %.1f is missed", t->x_m, t->y_m);
}

TEST(lots_never_overlap_in_a_tangle_of_streets)
{
    for (uint32_t seed = 0; seed < case_count(3, 100); seed++) {
        dice d = {seed};
        place p = flat_place();
        add_town(&p, (tw_vec){0, 0}, seed % 3 ? 5e6 : 2e4);
        add_straight_river(&p.job, &p.scene.network, (tw_vec){0, -9e3}, (tw_vec){90, 9e3}, 15);
        add_tangle(&p, &d);
        open_place(&p, false);
        tw_things buildings = things_round(&p, (tw_vec){0, 0}, 600, BUILDINGS);
        assert_true(buildings.count > 500);
        assert_stand_apart(&p, &buildings);
        assert_keep_off_roads(&p, &buildings);
        tw_things all = things_round(&p, (tw_vec){0, 0}, 600, BUILDINGS | TREES);
        for (int i = 0; i < 24; i++) {
            tw_vec middle = random_point(&d, box_round((tw_vec){0, 0}, 300));
            assert_visit_agrees(&p, &all, box_round(middle, roll(&d, 5, 250)),
                                i % 3 ? BUILDINGS : TREES, i % 3 ? 2 * i : i / 2.0);
        }
        close_place(&p);
    }
}

TEST(a_town_goes_on_past_its_given_streets_but_not_in_their_gaps)
{
    place p = flat_place();
    add_town(&p, (tw_vec){0, 0}, 5e6);
    for (int x = -15; x < 15; x++)
        for (int y = -15; y <= 15; y++)
            if (abs(x) > 7 || abs(y) > 7)
                add_road(&p, (tw_vec){100 * x, 100 * y}, (tw_vec){100 * (x + 1), 100 * y}, false);
    open_place(&p, false);
    assert_int_equal(things_round(&p, (tw_vec){0, 0}, 400, BUILDINGS | ROADS | FIELDS).count, 0);
    assert_true(things_round(&p, (tw_vec){0, 2100}, 300, BUILDINGS).count > 100);
    close_place(&p);
}

TEST(only_gardens_are_generated_among_given_buildings)
{
    place p = flat_place();
    add_town(&p, (tw_vec){0, 0}, 1e6);
    for (int x = -5; x <= 5; x++)
        for (int y = -5; y <= 5; y++)
            add_building(&p, (tw_vec){70 * x, 70 * y}, 12, 0, 0);
    open_place(&p, false);
    assert_int_equal(things_round(&p, (tw_vec){0, 0}, 360, BUILDINGS).count, 11 * 11);
    assert_true(things_round(&p, (tw_vec){0, 0}, 360, TREES).count > 100);
    assert_true(things_round(&p, (tw_vec){1500, 0}, 360, BUILDINGS).count > 100);
    close_place(&p);
}

TEST(a_street_with_no_mark_crosses_a_canal_but_a_dead_end_does_not)
{
    place p = flat_place();
    add_straight_river(&p.job, &p.scene.network, (tw_vec){0, -9e3}, (tw_vec){0, 9e3}, 24);
    add_road(&p, (tw_vec){-100, 0}, (tw_vec){3, 0}, false);
    add_road(&p, (tw_vec){100, 0}, (tw_vec){3, 0}, false);
    add_road(&p, (tw_vec){-100, 200}, (tw_vec){3, 200}, false);
    open_place(&p, false);
    tw_things spans = things_round(&p, (tw_vec){0, 0}, 50, BRIDGES);
    tw_box deck = TW_EMPTY_BOX;
    for (size_t i = 0; i < spans.count; i++)
        deck = tw_box_join(deck, box_of_thing(&spans.items[i]));
    assert_true(deck.min.x < -12 && deck.max.x > 12);
    assert_int_equal(things_round(&p, (tw_vec){0, 200}, 50, BRIDGES).count, 0);
    close_place(&p);
}

TEST(a_park_in_a_city_has_only_trees)
{
    place p = flat_place();
    add_town(&p, (tw_vec){0, 0}, 3e6);
    add_parcel(&p, box_round((tw_vec){0, 0}, 900), TW_USE_PARK);
    open_place(&p, false);
    tw_things things = things_round(&p, (tw_vec){0, 0}, 900, BUILDINGS | TREES | ROADS | FIELDS);
    const tw_thing park = {.corners = {{-900, -900}, {900, -900}, {900, 900}, {-900, 900}}};
    for (const tw_thing *t = things.items; t < things.items + things.count; t++)
        assert_that(t->kind == TW_THING_TREE || !things_overlap(t, &park),
                    "a thing of kind %d is at %.0f, %.0f", t->kind, t->x_m, t->y_m);
    assert_true(count_of(&things, TW_THING_TREE) > 2000);
    assert_true(things_round(&p, (tw_vec){1300, 0}, 350, BUILDINGS).count > 100);
    tw_cover cover = {.size = sizeof cover};
    tw_scenery_cover(p.scenery, 0, 0, &cover);
    assert_true(cover.town == 0 && cover.color[1] > 1.2 * cover.color[0]);
    close_place(&p);
}

/* ---- The globe ------------------------------------------------------------------------------ */

static size_t count_made_things(tw_land_use use)
{
    place p = flat_place();
    tw_land_use_map *map = &p.scene.map_features.land_use;
    map->globe = (tw_degree_grid){{9, 46}, {2, 2}, 1, 1};
    assert_true(TW_PUSH(&p.job, &map->globe_cells, (tw_globe_cell){150, 140, 110, (uint8_t)use}));
    open_place(&p, false);
    size_t count = things_round(&p, (tw_vec){0, 0}, 3200, FIELDS | ROADS | BUILDINGS).count;
    close_place(&p);
    return count;
}

TEST(nothing_is_farmed_in_desert_tundra_or_ice)
{
    assert_true(count_made_things(TW_USE_FARM) > 300);
    assert_int_equal(count_made_things(TW_USE_DESERT), 0);
    assert_int_equal(count_made_things(TW_USE_TUNDRA), 0);
    assert_int_equal(count_made_things(TW_USE_ICE), 0);
}

/* What an area that is centred at `center` has by the rim of a town, with positions in degrees. */
static tw_things shared_things(place *p, tw_vec center, tw_vec town, uint32_t kinds)
{
    *p = flat_place();
    p->scene.grid = (tw_grid){64, 64, 500};
    p->scene.center = center;
    tw_frame frame = tw_frame_at(center);
    tw_vec at = tw_frame_project(&frame, town);
    add_town(p, at, 1e5);
    open_place(p, true);
    tw_things things = things_round(p, at, 4000, kinds);
    size_t kept = 0;
    for (size_t i = 0; i < things.count; i++) {
        tw_thing t = things.items[i];
        tw_vec middle = {t.x_m, t.y_m};
        tw_area_to_lat_lon(p->area, middle.x, middle.y, &t.y_m, &t.x_m);
        if (tw_distance(middle, at) < 3800)
            things.items[kept++] = t;
    }
    things.count = kept;
    return things;
}

static int by_variety(const void *a, const void *b)
{
    const tw_thing *first = a;
    const tw_thing *second = b;
    return first->kind != second->kind ? TW_COMPARE(first->kind, second->kind)
                                       : TW_COMPARE(first->variety, second->variety);
}

TEST(neighbours_share_their_buildings_fields_and_woods)
{
    const uint32_t kinds = BUILDINGS | TREES | FIELDS | 1 << TW_THING_YARD;
    const tw_vec towns[] = {{10, 45}, {180, -67}};
    for (size_t k = 0; k < TW_COUNT(towns); k++) {
        place one;
        place other;
        tw_vec town = towns[k];
        tw_things a = shared_things(&one, (tw_vec){town.x - 0.11, town.y - 0.03}, town, kinds);
        tw_things b = shared_things(
            &other, (tw_vec){tw_longitude_near(town.x + 0.1, 0), town.y + 0.05}, town, kinds);
        TW_SORT(&b, by_variety);
        size_t same = 0;
        for (const tw_thing *t = a.items; t < a.items + a.count; t++) {
            const tw_thing *twin = bsearch(t, b.items, b.count, sizeof *t, by_variety);
            same +=
                twin && fabsf(twin->height_m - t->height_m) < 0.01F &&
                tw_earth_distance((tw_vec){t->x_m, t->y_m},
                                  (tw_vec){tw_longitude_near(twin->x_m, t->x_m), twin->y_m}) < 0.1;
        }
        print_message("%zu of %zu and %zu are the same\n", same, a.count, b.count);
        assert_true(a.count > 10000 &&
                    (double)same > 0.9995 * fmax((double)a.count, (double)b.count));
        close_place(&one);
        close_place(&other);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bridge_crosses_a_gorge_at_the_height_of_its_ends),
        cmocka_unit_test(a_given_building_keeps_its_outline_and_stands_on_the_slope),
        cmocka_unit_test(generated_buildings_are_rectangles),
        cmocka_unit_test(a_city_follows_its_given_streets),
        cmocka_unit_test(lots_never_overlap_in_a_tangle_of_streets),
        cmocka_unit_test(a_town_goes_on_past_its_given_streets_but_not_in_their_gaps),
        cmocka_unit_test(only_gardens_are_generated_among_given_buildings),
        cmocka_unit_test(a_street_with_no_mark_crosses_a_canal_but_a_dead_end_does_not),
        cmocka_unit_test(a_park_in_a_city_has_only_trees),
        cmocka_unit_test(nothing_is_farmed_in_desert_tundra_or_ice),
        cmocka_unit_test(neighbours_share_their_buildings_fields_and_woods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
