/* A flat tile's picture: land cover, plots, roads, shadows, and the tops of whatever
 * stands there. A model that fades with distance sinks into its own picture, so nothing pops. */
#include "render/sky/sky.h"
#include "render/tiles/flat_tile.h"
#include "runtime/base/noise.h"

/* Pixels must be finer than this for a detail to be worth painting. */
static const double FURROWS_M = 2, MARKINGS_M = 0.9, COVER_EACH_PIXEL_M = 40;

static const double FURROW_SPACING_M = 7, FIELD_BORDER_M = 1.2, DASH_M = 9, MARKING_M = 0.25;

typedef struct {
    const tw_scenery *scenery;
    tw_vec3 sun;
    tw_canvas *canvas;
    tw_vec origin;
    double pixel_m;
} painter;

static const tw_paint SHADOW = {{0, 0, 0, 0}, {0, 0, 0, 1}};

static tw_paint paint_of(const float color[3], double brightness, double weight, bool sunlit)
{
    float b = (float)brightness;
    float w = (float)weight;
    return (tw_paint){{color[0] * b, color[1] * b, color[2] * b, 1}, {w, w, w, sunlit}};
}

static tw_vec in_pixels(const painter *p, tw_vec at)
{
    return tw_scale(tw_sub(at, p->origin), 1 / p->pixel_m);
}

static void fill_part(const painter *p, const tw_thing *thing, tw_box uv, tw_paint paint)
{
    tw_vec corners[] = {in_pixels(p, tw_thing_at(thing, uv.min.x, uv.min.y)),
                        in_pixels(p, tw_thing_at(thing, uv.max.x, uv.min.y)),
                        in_pixels(p, tw_thing_at(thing, uv.max.x, uv.max.y)),
                        in_pixels(p, tw_thing_at(thing, uv.min.x, uv.max.y))};
    tw_canvas_polygon(p->canvas, corners, 4, &paint);
}

static const tw_box WHOLE = {{0, 0}, {1, 1}};

static tw_vec size_of(const tw_thing *thing)
{
    return (tw_vec){tw_distance(tw_thing_corner(thing, 0), tw_thing_corner(thing, 1)),
                    tw_distance(tw_thing_corner(thing, 0), tw_thing_corner(thing, 3))};
}

/* Up close the plots hide nearly all of it, so it is worked out in blocks. */
static void paint_cover(const painter *p)
{
    int block = p->pixel_m > COVER_EACH_PIXEL_M ? 1 : 4;
    for (int y = 0; y < TW_CANVAS_SIDE; y += block) {
        for (int x = 0; x < TW_CANVAS_SIDE; x += block) {
            tw_cover cover = {.size = sizeof cover};
            tw_scenery_cover(p->scenery, p->origin.x + x * p->pixel_m, p->origin.y + y * p->pixel_m,
                             &cover);
            for (int k = 0; k < block * block; k++) {
                uint8_t *pixel = p->canvas->pixels[y + k / block][x + k % block];
                for (int c = 0; c < 3; c++)
                    pixel[c] = (uint8_t)(cover.color[c] * UINT8_MAX);
                pixel[3] = UINT8_MAX;
            }
        }
    }
}

static void paint_furrows(const painter *p, const tw_thing *field)
{
    tw_vec size = size_of(field);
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
    tw_vec in = tw_div((tw_vec){FIELD_BORDER_M, FIELD_BORDER_M}, size_of(field));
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
    tw_vec size = tw_scale(size_of(yard), 1 / (1.5 * p->pixel_m));
    int columns = (int)ceil(size.x);
    int rows = (int)ceil(size.y);
    double contrast = 0.5 * tw_min(sqrt(16 / p->pixel_m), 1);
    for (int k = 0; k < columns * rows; k++) {
        int row = k / columns;
        tw_vec from = {(double)(k % columns) / columns, (double)row / rows};
        double brightness = 1 + contrast * (tw_random(yard->variety, (uint32_t)k) - 0.55);
        fill_part(p, yard, (tw_box){from, {from.x + 1.0 / columns, from.y + 1.0 / rows}},
                  paint_of(yard->color, brightness, sqrtf(yard->strength), false));
    }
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

static void paint_road(const painter *p, const tw_thing *road)
{
    static const float WHITE[3] = {0.85F, 0.85F, 0.82F};
    if (road->kind != TW_THING_ROAD && road->kind != TW_THING_BRIDGE)
        return;
    fill_part(p, road, WHOLE, paint_of(road->color, 1, 1, false));
    tw_vec size = size_of(road);
    if (p->pixel_m > MARKINGS_M || size.y < 10)
        return;
    int dashes = (int)(size.x / DASH_M);
    double half = MARKING_M / 2 / size.y;
    for (int i = 1; i < dashes - 1; i++)
        fill_part(p, road,
                  (tw_box){{(double)i / dashes, 0.5 - half}, {(i + 0.5) / dashes, 0.5 + half}},
                  paint_of(WHITE, 1, 1, false));
}

/* The outline of the corners as they sweep from `near` to `far`. */
static void paint_swept_shadow(const painter *p, const tw_thing *thing, tw_vec near, tw_vec far)
{
    tw_vec sweep = tw_sub(far, near);
    tw_vec outline[8];
    int count = 0;
    for (int i = 0; i < 4; i++) {
        tw_vec corner = tw_thing_corner(thing, i);
        bool arrives_far = tw_cross(tw_sub(corner, tw_thing_corner(thing, i + 3)), sweep) < 0;
        bool leaves_far = tw_cross(tw_sub(tw_thing_corner(thing, i + 1), corner), sweep) < 0;
        outline[count++] = in_pixels(p, tw_add(corner, arrives_far ? far : near));
        if (arrives_far != leaves_far)
            outline[count++] = in_pixels(p, tw_add(corner, leaves_far ? far : near));
    }
    if (count <= TW_MAX_CORNERS)
        tw_canvas_polygon(p->canvas, outline, count, &SHADOW);
}

static void paint_shadow(const painter *p, const tw_thing *thing)
{
    tw_vec offset = tw_shadow_offset(p->sun, (thing->height_m + thing->top_height_m) / 2);
    tw_vec crown = tw_add((tw_vec){thing->x_m, thing->y_m}, tw_scale(offset, 0.6));
    if (thing->kind == TW_THING_BUILDING)
        paint_swept_shadow(p, thing, (tw_vec){0, 0}, offset);
    else if (thing->kind == TW_THING_BRIDGE)
        paint_swept_shadow(p, thing, offset, offset);
    else if (thing->kind == TW_THING_TREE)
        tw_canvas_disc(p->canvas, in_pixels(p, crown), 0.5 * thing->extent_m / p->pixel_m,
                       (tw_vec){0, 0}, &SHADOW);
}

/* Where a crown is many pixels across, its model hides it from above; from the side, the land
 * under it should show. */
static void paint_top(const painter *p, const tw_thing *thing)
{
    double pixels = thing->extent_m / p->pixel_m;
    tw_paint paint = paint_of(thing->color, 1, 1, true);
    if (thing->kind == TW_THING_BUILDING)
        fill_part(p, thing, WHOLE, paint);
    else if (thing->kind == TW_THING_TREE && pixels < 16)
        tw_canvas_disc(p->canvas, in_pixels(p, (tw_vec){thing->x_m, thing->y_m}), 0.47 * pixels,
                       (tw_vec){0.35 * p->sun.x, 0.35 * p->sun.y}, &paint);
}

void tw_paint_flat(const tw_scenery *scenery, tw_vec3 sun, tw_box box, const tw_things *things,
                   tw_canvas *canvas)
{
    static void (*const layers[])(const painter *, const tw_thing *) = {paint_plot, paint_road,
                                                                        paint_shadow, paint_top};
    /* The outer pixels are centred on the edges, so that neighbours meet without a seam. */
    painter p = {scenery, sun, canvas, box.min, (box.max.x - box.min.x) / (TW_CANVAS_SIDE - 1)};
    paint_cover(&p);
    for (size_t layer = 0; layer < TW_COUNT(layers); layer++)
        for (size_t i = 0; i < things->count; i++)
            layers[layer](&p, &things->items[i]);
}
