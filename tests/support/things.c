#include "support/things.h"

typedef struct {
    tw_job *job;
    tw_things things;
} basket;

static bool keep(void *user, const tw_thing *thing)
{
    basket *b = user;
    assert_ok(TW_PUSH(b->job, &b->things, *thing), b->job->error);
    return true;
}

/* The base, which follows from the place, and the padding before it are left out. */
static int compare(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(tw_thing, strength) + sizeof(float));
}

static tw_things sorted(tw_things things)
{
    if (things.count > 0)
        qsort(things.items, things.count, sizeof *things.items, compare);
    return things;
}

tw_things things_in(tw_job *job, const tw_scenery *scenery, tw_box box, uint32_t kinds,
                    double least_extent_m)
{
    tw_scenery_request request = {sizeof request, box.min.x,      box.min.y,     box.max.x,
                                  box.max.y,      least_extent_m, .kinds = kinds};
    basket b = {.job = job};
    assert_true(tw_scenery_visit(scenery, &request, keep, &b));
    return sorted(b.things);
}

tw_things things_drawn(tw_job *job, const tw_renderer *renderer)
{
    basket b = {.job = job};
    tw_renderer_visit_drawn(renderer, keep, &b);
    return sorted(b.things);
}

size_t count_of(const tw_things *things, tw_thing_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < things->count; i++)
        count += things->items[i].kind == kind;
    return count;
}

bool has_thing(const tw_things *things, const tw_thing *thing)
{
    return things->count > 0 &&
           bsearch(thing, things->items, things->count, sizeof *thing, compare) != NULL;
}

void assert_same_things(const tw_things *a, const tw_things *b)
{
    assert_int_equal(a->count, b->count);
    for (size_t i = 0; i < a->count; i++)
        assert_that(compare(&a->items[i], &b->items[i]) == 0, "the thing at %.1f, %.1f differs",
                    a->items[i].x_m, a->items[i].y_m);
}

tw_box box_round(tw_vec middle, double radius_m)
{
    return tw_box_grow((tw_box){middle, middle}, radius_m);
}

tw_box box_of_thing(const tw_thing *thing)
{
    tw_box box = TW_EMPTY_BOX;
    for (int i = 0; i < 4; i++)
        box = tw_box_add(box, tw_thing_corner(thing, i));
    return box;
}

static bool has_an_edge_between(const tw_thing *a, const tw_thing *b)
{
    for (int edge = 0; edge < 4; edge++) {
        tw_vec from = tw_thing_corner(a, edge);
        tw_vec along = tw_sub(tw_thing_corner(a, edge + 1), from);
        int beyond = 0;
        for (int i = 0; i < 4; i++)
            beyond += tw_cross(along, tw_sub(tw_thing_corner(b, i), from)) <= 0;
        if (beyond == 4)
            return true;
    }
    return false;
}

bool things_overlap(const tw_thing *a, const tw_thing *b)
{
    return !has_an_edge_between(a, b) && !has_an_edge_between(b, a);
}

tw_vec point_on_rim(const tw_thing *thing, double share)
{
    double radius_m = thing->extent_m / 2;
    if (thing->kind == TW_THING_TREE)
        return (tw_vec){thing->x_m + radius_m * cos(2 * M_PI * share),
                        thing->y_m + radius_m * sin(2 * M_PI * share)};
    int edge = (int)(4 * share);
    return tw_lerp(tw_thing_corner(thing, edge), tw_thing_corner(thing, edge + 1),
                   4 * share - edge);
}

double clearance_m(const tw_area *area, const tw_thing *thing)
{
    enum {
        POINTS = 32
    };
    double least_m = INFINITY;
    for (int i = 0; i < POINTS; i++) {
        tw_vec at = point_on_rim(thing, (double)i / POINTS);
        least_m = fmin(least_m, tw_bank_distance(area, at.x, at.y));
    }
    return least_m;
}
