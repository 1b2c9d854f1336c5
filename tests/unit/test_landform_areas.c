/* A landform's area is an ordinary one, and agrees with its tiles. */
#include "runtime/area/area.h"
#include "support/audit.h"
#include "support/landforms.h"

#define CHECK(condition) assert_that(condition, "%s: %s", sp->name, #condition)

static tw_baked *bake(const specimen *sp, uint32_t threads, tw_baked_info *info)
{
    tw_generate_options options = {sizeof options, sp->seed, TW_BACKEND_CPU, .threads = threads};
    tw_error error;
    tw_baked *baked = tw_generate_landform(&options, &sp->landform, &error);
    assert_that(baked, "%s: %s", sp->name, error.message);
    *info = (tw_baked_info){.size = sizeof *info};
    tw_baked_describe(baked, info);
    return baked;
}

/* Baking and opening each run the checker. */
static tw_area *open_area(const specimen *sp)
{
    tw_baked_info info;
    tw_baked *baked = bake(sp, 1, &info);
    CHECK(!strstr(info.report, "\"dry\"") == (sp->landform.kind != TW_LANDFORM_ARROYO));
    tw_error error;
    tw_area *area = tw_area_open_memory(info.bytes, info.byte_count, NULL, &error);
    assert_ok(area, error);
    tw_baked_free(baked);
    return area;
}

static tw_vec centre_m(const specimen *sp, const tw_area *area, uint32_t tile)
{
    return tw_grid_to_metres(&area->header.grid, tw_scape_centre(&sp->scape, tile));
}

static void compare_tiles(const specimen *sp, const tw_area *area)
{
    const tw_scape *s = &sp->scape;
    double tile_m = area->header.grid.texel_m;
    for (uint32_t i = 0; i < tw_scape_count(s); i++) {
        tw_vec at = centre_m(sp, area, i);
        tw_kind kind = tw_kind_at(area, at.x, at.y);
        assert_that((kind != TW_LAND) == (s->tiles[i] == TW_TILE_WATER),
                    "%s: tile %u is %d, but %s", sp->name, i, s->tiles[i], tw_kind_name(kind));
        CHECK(kind != TW_SEA || (s->sea && s->sea[i]));
        if (i % (uint32_t)s->columns == 0 || s->tiles[i - 1] != TW_TILE_FLOOR)
            continue;
        double rise_m = tw_uncarved_height_at(area, at.x, at.y) -
                        tw_uncarved_height_at(area, at.x - tile_m, at.y);
        CHECK(s->tiles[i] != TW_TILE_FLOOR || fabs(rise_m) < 0.01 * tile_m);
        CHECK(s->tiles[i] != TW_TILE_SAND || rise_m < 0);
        CHECK(!tw_tile_is(s->tiles[i], TW_ANY_WALL) || rise_m > 0.04 * tile_m);
    }
}

/* Sums by position, and so doesn't lean on the links. */
static double net_inflow_m3s(const tw_network *n, tw_vec at)
{
    double net_m3s = 0;
    for (const tw_reach *r = n->reaches.items; r < n->reaches.items + n->reaches.count; r++) {
        const tw_point *head = &n->points.items[r->first];
        const tw_point *tail = head + r->count - 1;
        net_m3s += tw_equal(tail->at, at) ? tail->discharge_m3s : 0;
        net_m3s -= tw_equal(head->at, at) ? head->discharge_m3s : 0;
    }
    return net_m3s;
}

static void check_braid(specimen *sp, const tw_network *n)
{
    size_t splits = 0;
    bool *is_fed = TW_NEW(&sp->job, bool, n->reaches.count);
    for (size_t i = 0; i < n->links.count; i++) {
        splits += i > 0 && n->links.items[i].from == n->links.items[i - 1].from;
        is_fed[n->links.items[i].to] = true;
    }
    CHECK(splits > 0);
    double whole_m3s = n->reaches.items[0].discharge_m3s;
    size_t outlets = 0;
    for (size_t i = 0; i < n->reaches.count; i++) {
        const tw_reach *r = &n->reaches.items[i];
        outlets += r->end == TW_END_EDGE;
        CHECK(is_fed[i] == (i > 0) && r->discharge_m3s > 0);
        assert_near(net_inflow_m3s(n, n->points.items[r->first + r->count - 1].at),
                    r->end == TW_END_EDGE ? whole_m3s : 0, 1e-6 * whole_m3s);
    }
    CHECK(outlets == 1);
}

static void judge_area(specimen *sp)
{
    static const double sizes_m[] = {4, 1, 4, 100, 4, 2.7};
    sp->landform.tile_m = sizes_m[sp->seed % TW_COUNT(sizes_m)];
    tw_area *area = open_area(sp);
    const tw_network *n = &area->network;
    compare_tiles(sp, area);
    if (sp->landform.kind == TW_LANDFORM_ARROYO)
        CHECK(n->reaches.count == sp->landform.flood && n->shores.rings.count == 0);
    if (sp->landform.kind == TW_LANDFORM_FAN)
        CHECK(n->mouths.count == 1 && n->mouths.items[0].reaches_sea);
    if (sp->landform.kind == TW_LANDFORM_BRAIDED)
        check_braid(sp, n);
    tw_area_close(area);
}

static const tw_landform LANDFORMS[] = {{.kind = TW_LANDFORM_ARROYO, .erode_passes = 1},
                                        {.kind = TW_LANDFORM_ARROYO, .flood = true},
                                        {.kind = TW_LANDFORM_FAN},
                                        {.kind = TW_LANDFORM_BRAIDED}};

TEST(each_area_agrees_with_its_tiles_and_its_discharge_adds_up)
{
    for (size_t i = 0; i < TW_COUNT(LANDFORMS); i++)
        for_each_specimen(LANDFORMS[i], false, case_count(20, 500), judge_area);
}

static void judge_network(specimen *sp)
{
    tw_scene land;
    assert_ok(tw_scape_to_scene(&sp->scape, 4, &land) &&
                  tw_network_check(&sp->job, &land.network, sp->name),
              sp->job.error);
    if (sp->landform.kind == TW_LANDFORM_BRAIDED)
        check_braid(sp, &land.network);
}

TEST(the_fall_backs_pass_the_checker)
{
    for (size_t i = 1; i < TW_COUNT(LANDFORMS); i++)
        for_each_specimen(LANDFORMS[i], true, case_count(50, 500), judge_network);
}

/* Every dry tile stands above the water beside it, and every wet one below its own. */
static void check_levels(const specimen *sp, const tw_area *area, const tw_ground *ground)
{
    const tw_scape *s = &sp->scape;
    for (uint32_t i = 1; i < tw_scape_count(s); i++) {
        if (s->tiles[i] != TW_TILE_WATER || i % (uint32_t)s->columns == 0)
            continue;
        tw_vec at = centre_m(sp, area, i);
        tw_vec west = centre_m(sp, area, i - 1);
        tw_levels levels = {.size = sizeof levels};
        tw_levels_at(ground, at.x, at.y, &levels);
        CHECK(!(levels.ground_m > levels.level_m + 0.03));
        double sunk_m = levels.level_m - tw_height_at(ground, west.x, west.y);
        assert_that(s->tiles[i - 1] == TW_TILE_WATER || !(sunk_m > 0.03),
                    "%s: dry %g,%g is %g m under the water", sp->name, west.x, west.y, sunk_m);
    }
}

TEST(the_carved_ground_is_sound)
{
    for (size_t i = 1; i < TW_COUNT(LANDFORMS); i++)
        for (uint32_t seed = 0; seed < case_count(2, 20); seed++) {
            tw_landform landform = LANDFORMS[i];
            landform.columns = 96;
            landform.rows = 64;
            specimen sp;
            make_specimen(&sp, seed, landform, false);
            tw_area *area = open_area(&sp);
            tw_ground *ground = tw_ground_open(area, NULL, &sp.job.error);
            assert_ok(ground, sp.job.error);
            check_levels(&sp, area, ground);
            audit found = audit_area(area, case_count(6, 12));
            assert_sound(sp.name, &found);
            tw_ground_close(ground);
            tw_area_close(area);
            tw_job_end(&sp.job, NULL);
        }
}

static void judge_bytes(specimen *sp)
{
    tw_baked_info one;
    tw_baked_info three;
    tw_baked *baked[] = {bake(sp, 1, &one), bake(sp, 3, &three)};
    CHECK(one.byte_count == three.byte_count && !memcmp(one.bytes, three.bytes, one.byte_count));
    tw_baked_free(baked[0]);
    tw_baked_free(baked[1]);
}

TEST(the_bytes_are_the_same_at_any_thread_count)
{
    for (size_t i = 0; i < TW_COUNT(LANDFORMS); i++)
        for_each_specimen(LANDFORMS[i], false, 2, judge_bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_area_agrees_with_its_tiles_and_its_discharge_adds_up),
        cmocka_unit_test(the_fall_backs_pass_the_checker),
        cmocka_unit_test(the_carved_ground_is_sound),
        cmocka_unit_test(the_bytes_are_the_same_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
