/* Each edge adds the signed area that it cuts from the pixels that it crosses, and a sum along the
 * row then gives every pixel's exact cover, however thin or hollow the shape is. */
#include "render/tiles/canvas.h"

#include "runtime/base/noise.h"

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
    int share = (int)(coverage * 256 + 0.5);
    for (int c = 0; c < 4; c++)
        pixel[c] =
            (uint8_t)(pixel[c] +
                      (((ink->value[c] - pixel[c]) * ink->weight[c] * share + 0x8000) >> 16));
}

bool tw_canvas_open(tw_job *job, tw_box square, int side, tw_canvas *canvas)
{
    assert(side >= 2 && side <= TW_MOST_CANVAS_SIDE);
    *canvas = (tw_canvas){side,
                          square.min,
                          (square.max.x - square.min.x) / (side - 1),
                          tw_alloc(job, (size_t)side * (size_t)side, 4),
                          TW_NEW(job, float, (size_t)side *(size_t)(side + 1)),
                          .first_row = side};
    for (int y = 0; y < side; y++)
        canvas->spans[y].from = side;
    return canvas->pixels && canvas->steps;
}

/* From the south-west corner of the first pixel. */
static tw_vec in_pixels(const tw_canvas *canvas, tw_vec at)
{
    return tw_add(tw_scale(tw_sub(at, canvas->origin), 1 / canvas->pixel_m), (tw_vec){0.5, 0.5});
}

static int held(const tw_canvas *canvas, double position)
{
    return (int)tw_clamp(position, 0, canvas->side - 1);
}

uint8_t *tw_canvas_pixel(const tw_canvas *canvas, tw_vec at)
{
    tw_vec p = in_pixels(canvas, at);
    return canvas->pixels[held(canvas, p.y) * canvas->side + held(canvas, p.x)];
}

/* One row of a lattice, as bytes at each of `side` pixels, with a half added for rounding. */
static void stretch(const tw_lattice *lattice, int row, int side, float *pixels)
{
    const float *values = &lattice->values[(ptrdiff_t)row * (lattice->cells + 1)];
    float scale = (float)lattice->cells / (float)(side - 1);
    for (int x = 0; x < side; x++) {
        float at = (float)x * scale;
        int west = (int)at < lattice->cells ? (int)at : lattice->cells - 1;
        float share = values[west] + (values[west + 1] - values[west]) * (at - (float)west);
        pixels[x] = (float)tw_clamp(share, 0, 1) * UINT8_MAX + 0.5F;
    }
}

void tw_canvas_spread(const tw_canvas *canvas, int channel, const tw_lattice *lattice)
{
    float rows[2][TW_MOST_CANVAS_SIDE]; /* the lattice's even and odd ones */
    int side = canvas->side;
    for (int y = 0, stretched = 0; y < side; y++) {
        float at = (float)(y * lattice->cells) / (float)(side - 1);
        int row = (int)at < lattice->cells ? (int)at : lattice->cells - 1;
        for (; stretched <= row + 1; stretched++)
            stretch(lattice, stretched, side, rows[stretched & 1]);
        float odd = row & 1 ? (float)(row + 1) - at : at - (float)row;
        uint8_t(*pixels)[4] = &canvas->pixels[(ptrdiff_t)y * side];
        for (int x = 0; x < side; x++)
            // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): both are set.
            pixels[x][channel] = (uint8_t)(rows[0][x] + (rows[1][x] - rows[0][x]) * odd);
    }
}

/* The part of an edge that lies in one row, where it drops by `drop`. */
static void cross_row(tw_canvas *canvas, int y, double west, double east, double drop)
{
    float *steps = &canvas->steps[(ptrdiff_t)y * (canvas->side + 1)];
    int first = held(canvas, west);
    int last = held(canvas, east);
    canvas->spans[y].from = first < canvas->spans[y].from ? first : canvas->spans[y].from;
    canvas->spans[y].end = last >= canvas->spans[y].end ? last + 1 : canvas->spans[y].end;
    if (west >= first && east <= first + 1) { /* as most are, in a town */
        double late = drop * ((west + east) / 2 - first);
        steps[first] += (float)(drop - late);
        steps[first + 1] += (float)late;
        return;
    }
    east = tw_max(east, west + 1e-6);
    double per_x = drop / (east - west);
    if (west < 0)
        steps[0] += (float)(per_x * (tw_min(east, 0) - west));
    for (int x = first; x <= last; x++) {
        double from = tw_max(west - x, 0);
        double to = tw_min(east - x, 1);
        double part = per_x * tw_max(to - from, 0);
        steps[x] += (float)(part * (1 - (from + to) / 2));
        steps[x + 1] += (float)(part * (from + to) / 2);
    }
}

void tw_canvas_edge(tw_canvas *canvas, tw_vec from, tw_vec to)
{
    tw_vec a = in_pixels(canvas, from);
    tw_vec b = in_pixels(canvas, to);
    double south = tw_max(tw_min(a.y, b.y), 0);
    double north = tw_min(tw_max(a.y, b.y), canvas->side);
    if (!(south < north))
        return;
    double lean = (b.x - a.x) / (b.y - a.y);
    int y = (int)south;
    canvas->first_row = y < canvas->first_row ? y : canvas->first_row;
    for (; y < north; y++) {
        double low = tw_max(south, y);
        double high = tw_min(north, y + 1);
        double x[2] = {a.x + lean * (low - a.y), a.x + lean * (high - a.y)};
        cross_row(canvas, y, tw_min(x[0], x[1]), tw_max(x[0], x[1]),
                  a.y > b.y ? high - low : low - high);
    }
    canvas->end_row = y > canvas->end_row ? y : canvas->end_row;
}

void tw_canvas_outline(tw_canvas *canvas, const tw_vec *corners, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tw_canvas_edge(canvas, corners[i], corners[i + 1 < count ? i + 1 : 0]);
}

void tw_canvas_fill(tw_canvas *canvas, const tw_paint *paint)
{
    const float faintest = 1e-3F;
    pigment ink = ink_of(paint, 1);
    for (int y = canvas->first_row; y < canvas->end_row; y++) {
        float *steps = &canvas->steps[(ptrdiff_t)y * (canvas->side + 1)];
        float cover = 0;
        int x = canvas->spans[y].from;
        for (; x < canvas->side && (x <= canvas->spans[y].end || cover > faintest); x++) {
            cover += steps[x];
            steps[x] = 0;
            if (paint->grain > 0)
                ink =
                    ink_of(paint, 1 + paint->grain * (tw_random((uint32_t)y, (uint32_t)x) - 0.55));
            if (cover > faintest)
                blend(canvas->pixels[y * canvas->side + x], &ink, tw_min(cover, 1));
        }
        steps[canvas->side] = 0;
        canvas->spans[y].from = canvas->side;
        canvas->spans[y].end = 0;
    }
    canvas->first_row = canvas->side;
    canvas->end_row = 0;
}

void tw_canvas_disc(tw_canvas *canvas, tw_vec center, double radius_m, tw_vec light,
                    const tw_paint *paint)
{
    tw_vec at = in_pixels(canvas, center);
    double radius = radius_m / canvas->pixel_m;
    light = tw_scale(light, 1 / (radius + 0.5));
    for (int y = held(canvas, at.y - radius); y <= held(canvas, at.y + radius); y++) {
        for (int x = held(canvas, at.x - radius); x <= held(canvas, at.x + radius); x++) {
            tw_vec offset = {x + 0.5 - at.x, y + 0.5 - at.y};
            double coverage = tw_min(radius + 0.5 - tw_length(offset), 1);
            if (coverage <= 0)
                continue;
            pigment ink = ink_of(paint, 1 + tw_dot(offset, light));
            blend(canvas->pixels[y * canvas->side + x], &ink, coverage);
        }
    }
}
