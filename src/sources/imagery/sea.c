/* The sea in a picture: its clear blue, blurred, less the lakes, and traced. All of it is done in
 * the picture's own grid, so that neighbouring areas find the same coast. */
#include "io/vector/world_coast.h"
#include "runtime/geo/contour.h"
#include "runtime/geo/flood.h"
#include "sources/imagery/image_window.h"
#include "sources/imagery/imagery.h"

#include <stdlib.h>

enum {
    MAX_CELLS = 2048, /* a side; a finer picture is halved until it fits */
    BLUR_PASSES = 4,  /* of 1/4 1/2 1/4: a Gaussian of 1.4 cells */
    MARGIN_CELLS =
        8,           /* beyond the blur's reach; the outermost is land, which closes the outlines */
    SPECK_CELLS = 6, /* smaller islands are noise */
    WINDOW_STEPS = 16,
    COAST_TESTS = 256, /* of each body of water, against the built-in coast */
};

/* By how much of itself blue leads red and green. Blue Marble's open sea has 0.4 to 0.5, and its
 * muddy shallows under 0.15. */
static const double MURKY_BLUE = 0.05, CLEAR_BLUE = 0.25;

/* Water that is this much of the picture is no pond, even if it seems landlocked or misplaced. */
static const double GREAT_SHARE = 0.05;

static const float LAND[3] = {-1};

typedef struct {
    tw_job *job;
    const tw_geo_picture *picture;
    const tw_mosaic_view *view;
    tw_box whole, shown; /* in pixels: the bounds, and as much of them as the picture has */
    tw_image_window window;
    float *blueness;    /* by cell: above zero in water */
    bool *claimed;      /* by cell: it is in `members` */
    tw_indices members; /* the cells of each body of water in turn */
} finder;

typedef struct {
    size_t first, count; /* in `members` */
    bool is_open;        /* it runs off the window */
    bool is_great;
    bool is_charted; /* the built-in coast has sea in it */
} body;

typedef TW_LIST(body) body_list;

static bool blueness_of(const uint8_t *rgb, float value[3])
{
    double lead = (rgb[2] - tw_max(rgb[0], rgb[1])) / (rgb[2] + 8);
    value[0] = (float)tw_clamp(2 * (lead - MURKY_BLUE) / (CLEAR_BLUE - MURKY_BLUE) - 1, -1, 1);
    return !tw_is_black(rgb);
}

static tw_vec clamp_to(tw_box box, tw_vec p)
{
    return (tw_vec){tw_clamp(p.x, box.min.x, box.max.x), tw_clamp(p.y, box.min.y, box.max.y)};
}

static void choose_boxes(finder *f, tw_box bounds)
{
    f->whole = TW_EMPTY_BOX;
    for (int y = 0; y <= WINDOW_STEPS; y++) {
        for (int x = 0; x <= WINDOW_STEPS; x++) {
            tw_vec degrees = {tw_mix(bounds.min.x, bounds.max.x, (double)x / WINDOW_STEPS),
                              tw_mix(bounds.min.y, bounds.max.y, (double)y / WINDOW_STEPS)};
            tw_vec pixel = tw_mosaic_pixel(f->view, degrees);
            f->whole = tw_is_position(pixel) ? tw_box_add(f->whole, pixel) : f->whole;
        }
    }
    double beyond = f->view->wraps ? INFINITY : 0;
    tw_box all = f->view->extent;
    all.min.x -= beyond;
    all.max.x += beyond;
    f->shown = (tw_box){clamp_to(all, f->whole.min), clamp_to(all, f->whole.max)};
}

static bool gather(finder *f)
{
    tw_vec size = tw_sub(f->shown.max, f->shown.min);
    double step = 1;
    while (tw_max(size.x, size.y) > step * MAX_CELLS)
        step *= 2;
    return tw_image_window_gather(f->job, f->picture, f->view, f->shown, (tw_vec){step, step},
                                  MARGIN_CELLS, blueness_of, &f->window) &&
           tw_image_window_fill(f->job, &f->window, LAND);
}

static void blur_line(float *values, int count, size_t stride)
{
    float before = values[0];
    for (int i = 0; i + 1 < count; i++, values += stride) {
        float here = *values;
        *values = (before + 2 * here + values[stride]) / 4;
        before = here;
    }
}

static bool is_within(const tw_image_window *window, int x, int y, int border)
{
    return x >= border && y >= border && x < window->columns - border && y < window->rows - border;
}

/* The margin repeats the cells at its inner edge, so that the coast runs straight through it. */
static void copy_blueness(const finder *f)
{
    const tw_image_window *p = &f->window;
    for (int y = 0; y < p->rows; y++) {
        for (int x = 0; x < p->columns; x++) {
            size_t from = tw_image_window_index(
                p, (int)tw_clamp(x, MARGIN_CELLS, p->columns - 1 - MARGIN_CELLS),
                (int)tw_clamp(y, MARGIN_CELLS, p->rows - 1 - MARGIN_CELLS));
            f->blueness[tw_image_window_index(p, x, y)] = p->cells[from].value[0];
        }
    }
}

static void blur(const finder *f)
{
    const tw_image_window *p = &f->window;
    for (int pass = 0; pass < BLUR_PASSES; pass++) {
        for (int y = 0; y < p->rows; y++)
            blur_line(&f->blueness[tw_image_window_index(p, 0, y)], p->columns, 1);
        for (int x = 0; x < p->columns; x++)
            blur_line(&f->blueness[x], p->rows, (size_t)p->columns);
    }
    for (int y = 0; y < p->rows; y++)
        for (int x = 0; x < p->columns; x++)
            if (!is_within(p, x, y, 1))
                f->blueness[tw_image_window_index(p, x, y)] = LAND[0];
}

static bool claim(finder *f, uint32_t cell, body *found)
{
    if (f->blueness[cell] <= 0 || f->claimed[cell])
        return true;
    div_t at = div((int)cell, f->window.columns);
    found->is_open |= !is_within(&f->window, at.rem, at.quot, 2);
    f->claimed[cell] = true;
    return TW_PUSH(f->job, &f->members, cell);
}

static bool find_body(finder *f, uint32_t start, body *found)
{
    *found = (body){.first = f->members.count};
    bool ok = claim(f, start, found);
    tw_flood flood = tw_flood_begin((uint32_t)f->window.columns, (uint32_t)f->window.rows,
                                    TW_BY_SIDES, &f->members, found->first);
    for (uint32_t next; ok && tw_flood_next(&flood, &next);)
        ok = claim(f, next, found);
    found->count = f->members.count - found->first;
    found->is_great =
        (double)found->count > GREAT_SHARE * (double)tw_image_window_count(&f->window);
    return ok;
}

static bool is_charted(const finder *f, const body *b, const tw_ring_index *land, tw_box bounds)
{
    uint32_t columns = (uint32_t)f->window.columns;
    for (size_t i = 0; i < b->count; i += b->count / COAST_TESTS + 1) {
        uint32_t cell = f->members.items[b->first + i];
        uint32_t row = cell / columns;
        tw_vec pixel = tw_image_window_to_pixel(&f->window, (tw_vec){cell % columns, row});
        tw_vec degrees = tw_mosaic_degrees(f->view, pixel);
        if (tw_box_holds(bounds, degrees) && !tw_ring_index_find(land, degrees))
            return true;
    }
    return false;
}

static bool find_bodies(finder *f, tw_box bounds, body_list *bodies)
{
    tw_rings coast = {0};
    tw_ring_index land;
    if (!tw_world_coast_rings(f->job, bounds, &coast) ||
        !tw_ring_index_build(f->job, &coast, &land))
        return false;
    for (uint32_t cell = 0; cell < tw_image_window_count(&f->window); cell++) {
        body found;
        if (!find_body(f, cell, &found))
            return false;
        found.is_charted =
            (found.is_open || found.is_great) && is_charted(f, &found, &land, bounds);
        if (found.count > 0 && !TW_PUSH(f->job, bodies, found))
            return false;
    }
    return true;
}

/* A reservoir may run off the picture just as the sea does, so the built-in coast tells them apart.
 * Where it knows of no sea, only great water that runs off the picture will do. */
static bool drain_lakes(finder *f, const body_list *bodies)
{
    bool any_charted = false;
    bool any_sea = false;
    for (size_t i = 0; i < bodies->count; i++)
        any_charted |= bodies->items[i].is_charted;
    for (size_t i = 0; i < bodies->count; i++) {
        const body *b = &bodies->items[i];
        bool is_sea = any_charted ? b->is_charted : b->is_open && b->is_great;
        any_sea |= is_sea;
        for (size_t k = 0; !is_sea && k < b->count; k++)
            f->blueness[f->members.items[b->first + k]] = LAND[0];
    }
    return any_charted ||
           tw_warn(
               f->job,
               any_sea
                   ? "the water in %s is taken for sea, though the built-in coast has none there"
                   : "%s shows no clear blue sea near the area",
               f->view->mosaic->name);
}

/* Stretches the inner half of the margin from the edge of what is shown to that of the window. */
static double stretch(double at, double edge, double window_edge, double step)
{
    double beyond = (at - edge) / (step * MARGIN_CELLS / 2);
    return beyond > 0 ? tw_mix(edge, window_edge, tw_min(beyond, 1)) : at;
}

static tw_vec outline_degrees(const finder *f, tw_vec at)
{
    tw_vec p = tw_image_window_to_pixel(&f->window, at);
    tw_vec step = f->window.step;
    p.x = stretch(p.x, f->shown.min.x, f->whole.min.x, -step.x);
    p.y = stretch(p.y, f->shown.min.y, f->whole.min.y, -step.y);
    p.x = stretch(p.x, f->shown.max.x, f->whole.max.x, step.x);
    p.y = stretch(p.y, f->shown.max.y, f->whole.max.y, step.y);
    return tw_mosaic_degrees(f->view, p);
}

static bool trace(finder *f, tw_rings *sea)
{
    size_t first = sea->points.count;
    if (!tw_contour_trace(f->job, f->blueness, f->window.columns, f->window.rows, SPECK_CELLS, sea))
        return false;
    for (size_t i = first; i < sea->points.count; i++) {
        sea->points.items[i] = outline_degrees(f, sea->points.items[i]);
        if (!tw_is_position(sea->points.items[i]))
            return tw_fail(f->job, TW_ERROR_FORMAT,
                           "%s: its coordinate system ends too near the area. Convert it: gdalwarp "
                           "-t_srs EPSG:4326 %s ground.tif",
                           f->view->layers.items->first->path,
                           tw_input_in_command(f->job, f->view->layers.items->first->path));
    }
    return true;
}

bool tw_imagery_trace_sea(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                          tw_box bounds, tw_rings *sea)
{
    finder f = {.job = job, .picture = picture, .view = view};
    body_list bodies = {0};
    choose_boxes(&f, bounds);
    if (!gather(&f))
        return false;
    f.blueness = TW_NEW(job, float, tw_image_window_count(&f.window));
    f.claimed = TW_NEW(job, bool, tw_image_window_count(&f.window));
    if (!f.blueness || !f.claimed)
        return false;
    copy_blueness(&f);
    tw_release(job, f.window.cells);
    blur(&f);
    return find_bodies(&f, bounds, &bodies) && drain_lakes(&f, &bodies) && trace(&f, sea);
}
