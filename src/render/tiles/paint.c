/* A tile's picture: land cover, plots, roads, shadows, and the tops of whatever stands there. A
 * model that fades with distance sinks into its own picture, so nothing pops. */
#include "render/sky/sky.h"
#include "render/tiles/tile.h"
#include "runtime/base/noise.h"

/* Pixels must be finer than this for a detail to be worth painting. */
static const double FURROWS_M = 2, MARKINGS_M = 0.9;

static const double FURROW_SPACING_M = 7, FIELD_BORDER_M = 1.2, DASH_M = 9, MARKING_M = 0.25;

/* And finer than this to show a street. */
static const double STREETS_SHOW_M = 4;

typedef struct {
    tw_canvas *canvas;
    tw_vec3 sun;
    double pixel_m;
} painter;

static const tw_paint SHADOW = {.weight = {0, 0, 0, 1}};

static tw_paint paint_of(const float color[3], double brightness, double weight, bool sunlit)
{
    float b = (float)brightness;
    float w = (float)weight;
    return (tw_paint){{color[0] * b, color[1] * b, color[2] * b, 1}, {w, w, w, sunlit}, 0};
}

static void fill_part(const painter *p, const tw_thing *thing, tw_box uv, tw_paint paint)
{
    tw_vec corners[] = {
        tw_thing_at(thing, uv.min.x, uv.min.y), tw_thing_at(thing, uv.max.x, uv.min.y),
        tw_thing_at(thing, uv.max.x, uv.max.y), tw_thing_at(thing, uv.min.x, uv.max.y)};
    tw_canvas_outline(p->canvas, corners, 4);
    tw_canvas_fill(p->canvas, &paint);
}

static const tw_box WHOLE = {{0, 0}, {1, 1}};

/* ---- Things --------------------------------------------------------------------------------- */

static void paint_furrows(const painter *p, const tw_thing *field)
{
    tw_vec size = tw_thing_size(field);
    bool along_u = size.x > size.y;
    int count =
        (int)(tw_min(size.x, size.y) / (FURROW_SPACING_M * (0.6 + tw_random(field->variety, 0))));
    double strength =
        0.16 * tw_random(field->variety, 1) * tw_smoothstep(FURROWS_M, FURROWS_M / 3, p->pixel_m);
    for (int i = 0; i < count; i++) {
        double from = (i + 0.3) / count;
        double to = (i + 0.7) / count;
        fill_part(p, field,
                  along_u ? (tw_box){{0.02, from}, {0.98, to}} : (tw_box){{from, 0.02}, {to, 0.98}},
                  paint_of(field->color, 0.55,
                           strength * (0.6 + 0.8 * tw_random(field->variety, 2 + (uint32_t)i)),
                           false));
    }
}

static void paint_field(const painter *p, const tw_thing *field)
{
    static const float BORDER[3] = {0.33F, 0.39F, 0.21F};
    tw_vec in = tw_div((tw_vec){FIELD_BORDER_M, FIELD_BORDER_M}, tw_thing_size(field));
    if (p->pixel_m < 4 * FIELD_BORDER_M)
        fill_part(p, field, WHOLE, paint_of(BORDER, 1, 0.8, false));
    fill_part(
        p, field, (tw_box){in, {1 - in.x, 1 - in.y}},
        paint_of(field->color, 1, field->strength * tw_min(0.45 + 16 / p->pixel_m, 1), false));
    if (p->pixel_m < FURROWS_M)
        paint_furrows(p, field);
}

/* Where roofs or crowns are too small to paint, a grain of light and dark stands for them. */
static void paint_grain(const painter *p, const tw_thing *yard)
{
    tw_paint paint = paint_of(yard->color, 1, sqrtf(yard->strength), false);
    paint.grain = (float)(0.45 * tw_min(sqrt(16 / p->pixel_m), 1));
    fill_part(p, yard, WHOLE, paint);
}

static void paint_plot(const painter *p, const tw_thing *thing)
{
    if (thing->kind == TW_THING_FIELD)
        paint_field(p, thing);
    else if (thing->kind == TW_THING_YARD && p->pixel_m > 9)
        paint_grain(p, thing);
    else if (thing->kind == TW_THING_YARD)
        fill_part(p, thing, WHOLE, paint_of(thing->color, 0.92, 1, false));
}

/* Pieces of road share their ends, so each runs on a little to fill the outside of a bend. */
static void paint_road(const painter *p, const tw_thing *road)
{
    static const float WHITE[3] = {0.85F, 0.85F, 0.82F};
    if (road->kind != TW_THING_ROAD)
        return;
    tw_vec size = tw_thing_size(road);
    double over = road->is_given ? tw_min(0.2 * size.y / size.x, 1) : 0;
    fill_part(p, road, (tw_box){{-over, 0}, {1 + over, 1}}, paint_of(road->color, 1, 1, false));
    if (p->pixel_m > MARKINGS_M || size.y < 10 || road->form != TW_FORM_PLAIN)
        return;
    int dashes = (int)(size.x / DASH_M);
    double half = MARKING_M / 2 / size.y;
    for (int i = 1; i < dashes - 1; i++)
        fill_part(p, road,
                  (tw_box){{(double)i / dashes, 0.5 - half}, {(i + 0.5) / dashes, 0.5 + half}},
                  paint_of(WHITE, 1, 1, false));
}

/* The ground that the walls cover as they sweep from `near` to `far`. Each wall that faces the sun
 * stays. Each other moves, with a side from each of its ends; those of neighbours cancel. */
static void paint_swept_shadow(const painter *p, const tw_thing *thing, tw_vec near, tw_vec far)
{
    for (tw_wall wall = {0}; tw_next_wall(thing, &wall);) {
        tw_vec from = tw_add(wall.from, near);
        tw_vec to = tw_add(wall.to, near);
        if (tw_cross(tw_sub(to, from), tw_sub(far, near)) < 0) {
            tw_canvas_edge(p->canvas, from, tw_add(wall.from, far));
            tw_canvas_edge(p->canvas, tw_add(wall.to, far), to);
            from = tw_add(wall.from, far);
            to = tw_add(wall.to, far);
        }
        tw_canvas_edge(p->canvas, from, to);
    }
    tw_canvas_fill(p->canvas, &SHADOW);
}

static void paint_shadow(const painter *p, const tw_thing *thing)
{
    tw_vec offset = tw_shadow_offset(p->sun, (thing->height_m + thing->top_height_m) / 2);
    tw_vec at = {thing->x_m, thing->y_m};
    if (thing->kind == TW_THING_BUILDING)
        paint_swept_shadow(p, thing, (tw_vec){0, 0}, offset);
    else if (thing->kind == TW_THING_BRIDGE)
        paint_swept_shadow(p, thing, offset, offset);
    else if (thing->kind == TW_THING_TREE && thing->form == TW_FORM_PLAIN)
        tw_canvas_disc(p->canvas, tw_add(at, tw_scale(offset, 0.6)), 0.45 * thing->extent_m,
                       (tw_vec){0, 0}, &SHADOW);
    else if (thing->kind == TW_THING_TREE) /* a cone's is three blots, each smaller than the last */
        for (int k = 0; k < 3; k++)
            tw_canvas_disc(p->canvas, tw_add(at, tw_scale(offset, 0.25 + 0.26 * k)),
                           (0.45 - 0.13 * k) * thing->extent_m, (tw_vec){0, 0}, &SHADOW);
    else if (thing->kind != TW_THING_QUAY && thing->height_m > 1.2)
        tw_canvas_disc(p->canvas, tw_add(at, tw_scale(offset, 0.25)), 0.36 * thing->extent_m,
                       (tw_vec){0, 0}, &SHADOW);
}

/* Where a crown is many pixels across, its model hides it from above; from the side, the land
 * under it should show. */
static void paint_top(const painter *p, const tw_thing *thing, double sunshine)
{
    tw_paint paint = paint_of(thing->color, thing->kind == TW_THING_TREE ? 0.8 : 1, 1, true);
    paint.value[3] = (float)sunshine;
    if (thing->kind == TW_THING_BUILDING) {
        for (tw_wall wall = {0}; tw_next_wall(thing, &wall);)
            tw_canvas_edge(p->canvas, wall.from, wall.to);
        tw_canvas_fill(p->canvas, &paint);
    } else if (thing->kind == TW_THING_TREE && thing->extent_m < 16 * p->pixel_m) {
        tw_canvas_disc(p->canvas, (tw_vec){thing->x_m, thing->y_m}, 0.47 * thing->extent_m,
                       (tw_vec){0.35 * p->sun.x, 0.35 * p->sun.y}, &paint);
    }
}

static void paint_each(const painter *p, const tw_things *things,
                       void (*paint)(const painter *, const tw_thing *))
{
    for (size_t i = 0; i < things->count; i++)
        paint(p, &things->items[i]);
}

/* A photo hides what was made up, and also what was mapped if it is fine enough to show that. */
static bool is_hidden_by_photo(const tw_area_view *view, const tw_thing *thing)
{
    double pixel_m = tw_photos_pixel_m(&view->photos, (tw_vec){thing->x_m, thing->y_m});
    return thing->is_given ? pixel_m < STREETS_SHOW_M : isfinite(pixel_m);
}

bool tw_tile_paint(tw_job *job, const tw_things *things, tw_tile_content *tile)
{
    static const tw_paint TAME = {.weight = {[TW_WILDNESS] = 1}};
    tw_canvas_spread(&tile->picture, 3, &tile->sunshine);
    if (!tile->is_drowned && !tw_tile_paint_cover(job, tile))
        return false;
    painter p = {&tile->picture, tile->sun, tile->picture.pixel_m};
    paint_each(&p, things, paint_plot);
    paint_each(&p, things, paint_road);
    bool has_photo = !tile->is_drowned && tw_tile_paint_photos(tile);
    for (size_t i = 0; has_photo && p.pixel_m < STREETS_SHOW_M && i < things->count; i++)
        if (things->items[i].is_given && !is_hidden_by_photo(tile->view, &things->items[i]))
            paint_road(&p, &things->items[i]);
    paint_each(&p, things, paint_shadow);
    for (size_t i = 0; i < things->count; i++) {
        const tw_thing *t = &things->items[i];
        if (!has_photo || !is_hidden_by_photo(tile->view, t))
            paint_top(&p, t, tw_lattice_at(&tile->sunshine, (tw_vec){t->x_m, t->y_m}));
        if (tile->relief.side && (t->height_m == 0 || t->kind == TW_THING_BUILDING))
            fill_part(&(painter){.canvas = &tile->relief}, t, WHOLE, TAME);
    }
    return true;
}
