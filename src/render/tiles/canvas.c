#include "render/tiles/canvas.h"

/* A pixel is inside an edge by x * normal.x + y * normal.y + offset. */
typedef struct {
    tw_vec normal;
    double offset;
    double per_x; /* 1 / normal.x */
} edge;

/* A paint in whole numbers: values up to 255, and weights in 256ths. */
typedef struct {
    int16_t value[4], weight[4];
} pigment;

static pigment ink_of(const tw_paint *paint, double brightness)
{
    pigment result;
    for (int c = 0; c < 4; c++) {
        result.value[c] =
            (int16_t)tw_min(paint->value[c] * (c < 3 ? brightness : 1) * 255 + 0.5, 255);
        result.weight[c] = (int16_t)(paint->weight[c] * 256);
    }
    return result;
}

static inline void blend(uint8_t pixel[4], const pigment *ink, double coverage)
{
    int share = (int)(coverage * 256);
    for (int c = 0; c < 4; c++)
        pixel[c] =
            (uint8_t)(pixel[c] +
                      (((ink->value[c] - pixel[c]) * ink->weight[c] * share + 0x8000) >> 16));
}

static int first_pixel(double from)
{
    return (int)tw_clamp(from + 1, 0, TW_CANVAS_SIDE);
}

static int last_pixel(double to)
{
    return (int)tw_clamp(to + 1, 0, TW_CANVAS_SIDE) - 1;
}

/* What each edge cuts off is taken away, which is exact for a strip thinner than a pixel. */
static void fill_row(tw_canvas *canvas, int y, tw_box box, const edge *edges, int count,
                     pigment ink)
{
    double cut[TW_MAX_CORNERS];
    tw_box solid = box; /* where no edge cuts anything off */
    for (int i = 0; i < count; i++) {
        cut[i] = 0.5 - y * edges[i].normal.y - edges[i].offset;
        if (edges[i].per_x > 0) {
            box.min.x = tw_max(box.min.x, (cut[i] - 1) * edges[i].per_x);
            solid.min.x = tw_max(solid.min.x, cut[i] * edges[i].per_x);
        } else {
            box.max.x = tw_min(box.max.x, (cut[i] - 1) * edges[i].per_x);
            solid.max.x = tw_min(solid.max.x, cut[i] * edges[i].per_x);
        }
    }
    for (int x = first_pixel(box.min.x), last = last_pixel(box.max.x); x <= last; x++) {
        double coverage = 1;
        for (int i = 0; (x < solid.min.x || x > solid.max.x) && i < count; i++)
            coverage -= tw_max(cut[i] - x * edges[i].normal.x, 0);
        blend(canvas->pixels[y][x], &ink, tw_max(coverage, 0));
    }
}

void tw_canvas_polygon(tw_canvas *canvas, const tw_vec *corners, int count, const tw_paint *paint)
{
    assert(count <= TW_MAX_CORNERS);
    edge edges[TW_MAX_CORNERS];
    for (int i = 0; i < count; i++) {
        tw_vec normal = tw_unit(tw_left(tw_sub(corners[i + 1 < count ? i + 1 : 0], corners[i])));
        /* A level edge is tilted by a hair, and one of no length cuts nothing off. */
        double offset = tw_equal(normal, (tw_vec){0, 0}) ? 1 : -tw_dot(normal, corners[i]);
        edges[i] = (edge){normal, offset, 1 / (normal.x != 0 ? normal.x : 1e-12)};
    }
    pigment ink = ink_of(paint, 1);
    tw_box box = tw_box_grow(tw_box_of(corners, (size_t)count), 0.5);
    for (int y = first_pixel(box.min.y), last = last_pixel(box.max.y); y <= last; y++)
        fill_row(canvas, y, box, edges, count, ink);
}

void tw_canvas_disc(tw_canvas *canvas, tw_vec center, double radius, tw_vec light,
                    const tw_paint *paint)
{
    tw_box box = tw_box_grow((tw_box){center, center}, radius + 0.5);
    light = tw_scale(light, 1 / (radius + 0.5));
    for (int y = first_pixel(box.min.y); y <= last_pixel(box.max.y); y++) {
        for (int x = first_pixel(box.min.x); x <= last_pixel(box.max.x); x++) {
            tw_vec offset = {x - center.x, y - center.y};
            double coverage = tw_min(radius + 0.5 - tw_length(offset), 1);
            if (coverage <= 0)
                continue;
            pigment ink = ink_of(paint, 1 + tw_dot(offset, light));
            blend(canvas->pixels[y][x], &ink, coverage);
        }
    }
}
