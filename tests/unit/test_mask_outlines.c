/* Outlines of cells, against the shapes that the cells were made from. */
#include "runtime/geo/polyline.h"
#include "sources/banks/mask_outlines.h"
#include "support/case_job.h"

enum {
    SIDE = 200
};

/* Negative inside, and the distance to the outline. */
typedef double shape(tw_vec at, const double *figures);

static double disc(tw_vec at, const double *radius)
{
    return tw_distance(at, (tw_vec){100.3, 99.6}) - *radius;
}

/* Through the middle, at an angle and with a width. */
static double channel(tw_vec at, const double *figures)
{
    tw_vec way = {cos(figures[0]), sin(figures[0])};
    return fabs(tw_cross(way, tw_sub(at, (tw_vec){100.2, 100.1}))) - figures[1] / 2;
}

/* Blobs with holes and ponds in those, of every size from a cell up. */
static double blobs(tw_vec at, const double *figures)
{
    (void)figures;
    return sin(at.x * 0.21 + 3 * sin(at.y * 0.13)) + sin(at.y * 0.17 + 2 * sin(at.x * 0.11)) +
           0.6 * sin(at.x * 0.9) * sin(at.y * 0.7) - 0.4;
}

static tw_rings traced(shape *distance, const double *figures, tw_vec origin)
{
    uint8_t *cells = TW_NEW(&job, uint8_t, (size_t)SIDE * SIDE);
    for (int y = 1; y < SIDE - 1; y++)
        for (int x = 1; x < SIDE - 1; x++)
            cells[y * SIDE + x] = distance(tw_add(origin, (tw_vec){x + 0.5, y + 0.5}), figures) < 0;
    tw_rings rings = {0};
    assert_true(tw_mask_outlines(&job, &(tw_cell_mask){cells, SIDE, SIDE, origin}, &rings));
    assert_true(tw_rings_are_sound(&rings));
    return rings;
}

static double area_of(const tw_rings *rings)
{
    return fabs(tw_rings_area_m2(rings, rings->rings.items, rings->rings.count));
}

TEST(a_disc_keeps_its_area_and_is_round)
{
    static const double radii[] = {4, 9, 25, 80};
    for (const double *radius = radii; radius < radii + TW_COUNT(radii); radius++) {
        tw_rings rings = traced(disc, radius, (tw_vec){0, 0});
        assert_int_equal(rings.rings.count, 1);
        assert_near(sqrt(area_of(&rings) / M_PI), *radius, 0.15);
        for (size_t i = 0; i < rings.points.count; i++)
            assert_near(disc(rings.points.items[i], radius), 0, 0.4);
    }
}

/* A staircase is up to 1.41 times as long as its line, and cutting its corners leaves 1.08. */
TEST(a_straight_bank_has_no_stairs_and_few_points)
{
    for (int degrees = 4; degrees < 90; degrees += 7) {
        const double figures[] = {degrees * TW_RADIANS_PER_DEGREE, 12};
        tw_rings rings = traced(channel, figures, (tw_vec){0, 0});
        tw_vec way = {cos(figures[0]), sin(figures[0])};
        double length = 0;
        double progress = 0;
        int count = 0;
        for (const tw_vec *p = rings.points.items + 1; p < rings.points.items + rings.points.count;
             p++) {
            if (disc(p[0], &(double){88}) > 0 || disc(p[-1], &(double){88}) > 0)
                continue;
            assert_near(channel(*p, figures), 0, 0.3);
            length += tw_distance(p[-1], p[0]);
            progress += fabs(tw_dot(way, tw_sub(p[0], p[-1])));
            count++;
        }
        assert_that(length < 1.003 * progress && count < length / 5,
                    "at %d degrees, %d points make %g cells of %g", degrees, count, length,
                    progress);
    }
}

TEST(a_channel_one_cell_wide_is_unbroken_at_any_angle)
{
    for (int degrees = 0; degrees <= 180; degrees += 5) {
        double angle = degrees * TW_RADIANS_PER_DEGREE;
        /* The least that leaves a cell in every row or column. */
        const double figures[] = {angle, tw_max(fabs(cos(angle)), fabs(sin(angle)))};
        tw_rings rings = traced(channel, figures, (tw_vec){0, 0});
        assert_int_equal(rings.rings.count, 1);
        assert_near(area_of(&rings), SIDE - 2, 0.06 * SIDE);
    }
}

static bool cross(const tw_vec *a, const tw_vec *b)
{
    tw_vec u = tw_sub(a[1], a[0]);
    tw_vec v = tw_sub(b[1], b[0]);
    return tw_cross(u, tw_sub(b[0], a[0])) * tw_cross(u, tw_sub(b[1], a[0])) < 0 &&
           tw_cross(v, tw_sub(a[0], b[0])) * tw_cross(v, tw_sub(a[1], b[0])) < 0;
}

TEST(holes_follow_their_polygons_and_no_rings_cross)
{
    tw_rings rings = traced(blobs, NULL, (tw_vec){0, 0});
    const tw_ring *all = rings.rings.items;
    const tw_vec *points = rings.points.items;
    size_t holes = 0;
    for (size_t i = 0; i < rings.rings.count; i++) {
        tw_ring outer = all[all[i].tag];
        bool is_hole = all[i].tag != i;
        holes += is_hole;
        assert_true(is_hole ==
                    (tw_ring_area_m2(&rings, all[i]) * tw_ring_area_m2(&rings, *all) < 0));
        tw_vec at = points[all[i].first];
        bool is_inside = false;
        for (const tw_vec *edge = &points[outer.first];
             edge + 1 < &points[outer.first + outer.count]; edge++)
            is_inside ^= tw_segment_x_at(edge[0], edge[1], at.y) < at.x;
        assert_true(!is_hole || is_inside);
        for (size_t k = i; k < rings.rings.count; k++)
            for (uint32_t a = 0; a + 1 < all[i].count; a++)
                for (uint32_t b = 0; b + 1 < all[k].count; b++)
                    assert_true(!cross(&points[all[i].first + a], &points[all[k].first + b]));
    }
    assert_true(holes > 10);

    double cells = 0;
    for (int y = 1; y < SIDE - 1; y++)
        for (int x = 1; x < SIDE - 1; x++)
            cells += blobs((tw_vec){x + 0.5, y + 0.5}, NULL) < 0;
    assert_near(area_of(&rings), cells, 0.005 * cells);
}

TEST(grids_that_overlap_have_the_same_points)
{
    tw_rings first = traced(blobs, NULL, (tw_vec){-70, -75});
    tw_rings second = traced(blobs, NULL, (tw_vec){-107, -93});
    size_t compared = 0;
    for (size_t i = 0; i < first.points.count; i++) {
        tw_vec at = first.points.items[i];
        /* Lines are cut at 0 and at 64, and this lies between. */
        if (!tw_box_holds((tw_box){{2, 2}, {62, 62}}, at))
            continue;
        bool is_found = false;
        for (size_t k = 0; k < second.points.count; k++)
            is_found |= tw_equal(second.points.items[k], at);
        assert_true(is_found);
        compared++;
    }
    assert_true(compared > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_disc_keeps_its_area_and_is_round),
        CASE(a_straight_bank_has_no_stairs_and_few_points),
        CASE(a_channel_one_cell_wide_is_unbroken_at_any_angle),
        CASE(holes_follow_their_polygons_and_no_rings_cross),
        CASE(grids_that_overlap_have_the_same_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
