#include "view/raster.h"

/* A pixel is inside an edge by x * normal.x + y * normal.y + offset. */
typedef struct {
    tw_vec normal;
    double offset;
} edge;

static inline void blend(uint8_t pixel[4], const tw_paint *paint, float coverage, float brightness)
{
    const float scale[4] = {255 * brightness, 255 * brightness, 255 * brightness, 255};
    for (int c = 0; c < 4; c++) {
        float old = pixel[c];
        float mixed = old + (paint->value[c] * scale[c] - old) * paint->weight[c] * coverage + 0.5F;
        pixel[c] = (uint8_t)(mixed < 255 ? mixed : 255);
    }
}

static int first_pixel(double from)
{
    return (int)tw_clamp(from + 1, 0, TW_RASTER_SIDE);
}

static int last_pixel(double to)
{
    return (int)tw_clamp(to + 1, 0, TW_RASTER_SIDE) - 1;
}

/* What each edge cuts off is taken away, which is exact for a strip thinner than a pixel. */
static void fill_row(tw_raster *raster, int y, tw_box box, const edge *edges, int count,
                     const tw_paint *paint)
{
    double cut[TW_MAX_CORNERS];
    for (int i = 0; i < count; i++) {
        cut[i] = 0.5 - y * edges[i].normal.y - edges[i].offset;
        if (edges[i].normal.x > 0)
            box.min.x = tw_max(box.min.x, (cut[i] - 1) / edges[i].normal.x);
        else if (edges[i].normal.x < 0)
            box.max.x = tw_min(box.max.x, (cut[i] - 1) / edges[i].normal.x);
    }
    for (int x = first_pixel(box.min.x), last = last_pixel(box.max.x); x <= last; x++) {
        double coverage = 1;
        for (int i = 0; i < count; i++)
            coverage -= tw_max(cut[i] - x * edges[i].normal.x, 0);
        if (coverage > 0)
            blend(raster->pixels[y][x], paint, (float)coverage, 1);
    }
}

void tw_raster_polygon(tw_raster *raster, const tw_vec *corners, int count, const tw_paint *paint)
{
    edge edges[TW_MAX_CORNERS];
    for (int i = 0; i < count; i++) {
        tw_vec normal = tw_unit(tw_left(tw_sub(corners[i + 1 < count ? i + 1 : 0], corners[i])));
        edges[i] =
            (edge){normal, tw_equal(normal, (tw_vec){0, 0}) ? 1 : -tw_dot(normal, corners[i])};
    }
    tw_box box = tw_box_grow(tw_box_of(corners, (size_t)count), 0.5);
    for (int y = first_pixel(box.min.y), last = last_pixel(box.max.y); y <= last; y++)
        fill_row(raster, y, box, edges, count, paint);
}

void tw_raster_disc(tw_raster *raster, tw_vec center, double radius, tw_vec light,
                    const tw_paint *paint)
{
    tw_box box = tw_box_grow((tw_box){center, center}, radius + 0.5);
    light = tw_scale(light, 1 / (radius + 0.5));
    for (int y = first_pixel(box.min.y); y <= last_pixel(box.max.y); y++) {
        for (int x = first_pixel(box.min.x); x <= last_pixel(box.max.x); x++) {
            tw_vec offset = {x - center.x, y - center.y};
            double coverage = tw_min(radius + 0.5 - tw_length(offset), 1);
            if (coverage > 0)
                blend(raster->pixels[y][x], paint, (float)coverage,
                      (float)(1 + tw_dot(offset, light)));
        }
    }
}
