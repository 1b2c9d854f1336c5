#include "render/draw/patterns.h"

#include "runtime/base/noise.h"

enum {
    GRAIN_SIDE = 256,
    CLOUD_SIDE = 512,
    STONE_SIDE = 512,
    PEBBLES_A_SIDE = 64,
};

/* x and y run from 0 to 1, and the pattern repeats beyond. */
typedef double pattern(double x, double y);

static double octaves(uint32_t seed, double x, double y, uint32_t features, int count, double gain)
{
    return tw_fractal_noise(seed, x * features, y * features, features, count, gain);
}

static double ripples(double x, double y)
{
    return octaves(1, x, y, 8, 4, 0.42);
}

static double blotches(double x, double y)
{
    return 0.5 + 0.24 * octaves(2, x, y, 4, 6, 0.78);
}

static double leaves(double x, double y)
{
    return 0.5 + 0.4 * octaves(3, x, y, 16, 3, 0.7);
}

/* Heaps a couple of kilometres wide, gathered into banks with clear sky between. */
static double clouds(double x, double y)
{
    return 0.4 + 0.17 * octaves(4, x, y, 16, 5, 0.62) + 0.2 * octaves(5, x, y, 4, 2, 0.6);
}

/* The highest of the three-sided spikes near the points of a grid: flat faces, with sharp edges. */
static double facets(double x, double y, uint32_t features)
{
    tw_vec at = {x * features, y * features};
    double highest = -INFINITY;
    for (int k = 0; k < 9; k++) {
        int column = (int)floor(at.x) + k % 3 - 1;
        int row = (int)floor(at.y) + k / 3 - 1;
        uint32_t own = tw_hash_cell(features, (uint32_t)column & (features - 1),
                                    (uint32_t)row & (features - 1));
        tw_vec away = {column + (own & 255) / 255.0 - at.x, row + (own >> 8 & 255) / 255.0 - at.y};
        away = tw_turn(away, tw_unit((tw_vec){(own >> 16 & 15) - 7.5, (own >> 20 & 15) - 7.5}));
        highest = tw_max(highest, 0.2 * (own >> 24) / 255 -
                                      tw_max(away.x, 0.87 * fabs(away.y) - 0.5 * away.x));
    }
    return highest + 0.2;
}

static double crags(double x, double y)
{
    double bend = 0.02 * octaves(7, x, y, 8, 1, 1);
    return 0.5 + 0.14 * octaves(8, x, y, 4, 7, 0.66) + 0.62 * facets(x + bend, y, 8) +
           0.3 * facets(x, y + bend, 16) + 0.16 * facets(x, y, 64);
}

/* A dome of its own size and brightness near each point of a grid. */
static double pebbles(double x, double y)
{
    tw_vec at = {x * PEBBLES_A_SIDE, y * PEBBLES_A_SIDE};
    double highest = 0.12;
    for (int k = 0; k < 9; k++) {
        int column = (int)at.x + k % 3 - 1;
        int row = (int)at.y + k / 3 - 1;
        uint32_t own = tw_hash_cell(6, column & (PEBBLES_A_SIDE - 1), row & (PEBBLES_A_SIDE - 1));
        tw_vec away = {column + tw_random(own, 0) - at.x, row + tw_random(own, 1) - at.y};
        double radius = 0.35 + 0.45 * tw_random(own, 2);
        double dome = 1 - tw_dot(away, away) / (radius * radius);
        highest = tw_max(highest, sqrt(tw_max(dome, 0)) * (0.5 + 0.5 * tw_random(own, 3)));
    }
    return highest;
}

/* Writes the rise over two texels east, and then north. The side is a power of two. */
static void put_slopes(const float *values, int side, int i, double scale, uint8_t *slopes)
{
    int row = i & ~(side - 1);
    int all = side * side - 1;
    slopes[0] = tw_share_to_byte(0.5 + scale * (values[row | ((i + 1) & (side - 1))] -
                                                values[row | ((i - 1) & (side - 1))]));
    slopes[1] =
        tw_share_to_byte(0.5 + scale * (values[(i + side) & all] - values[(i - side) & all]));
}

/* A pattern, and the channels that take its value and its two slopes; -1 for none. */
typedef struct {
    pattern *value;
    int value_channel, slope_channel;
    double slope_scale;
} layer;

static GLuint texture_of(tw_job *job, int side, const layer *layers, size_t count,
                         bool is_unfiltered)
{
    float *values = tw_alloc(job, (size_t)side * (size_t)side, sizeof *values);
    uint8_t(*pixels)[4] = tw_alloc(job, (size_t)side * (size_t)side, 4);
    if (!values || !pixels)
        return 0;
    for (const layer *l = layers; l < layers + count; l++) {
#pragma omp parallel for
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                values[y * side + x] = (float)l->value((double)x / side, (double)y / side);
        for (int i = 0; l->value_channel >= 0 && i < side * side; i++)
            pixels[i][l->value_channel] = tw_share_to_byte(values[i]);
        for (int i = 0; l->slope_channel >= 0 && i < side * side; i++)
            put_slopes(values, side, i, l->slope_scale, &pixels[i][l->slope_channel]);
    }
    GLuint texture = tw_gl_texture(GL_RGBA8, (uint32_t)side, (uint32_t)side, pixels,
                                   TW_TEXTURE_MIPMAPS | TW_TEXTURE_REPEATS);
    if (is_unfiltered)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    tw_release(job, values);
    tw_release(job, pixels);
    return texture;
}

GLuint tw_grain_texture(tw_job *job, bool is_unfiltered)
{
    const layer layers[] = {{ripples, -1, 0, 1.6}, {blotches, 2, -1, 0}, {leaves, 3, -1, 0}};
    return texture_of(job, GRAIN_SIDE, layers, TW_COUNT(layers), is_unfiltered);
}

GLuint tw_cloud_texture(tw_job *job, bool is_cheap)
{
    GLuint texture = texture_of(job, CLOUD_SIDE, &(layer){clouds, 0, 1, 4}, 1, false);
    if (texture && is_cheap)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    return texture;
}

GLuint tw_stone_texture(tw_job *job, bool is_unfiltered)
{
    const layer layers[] = {{crags, 2, 0, 3.6}, {pebbles, 3, -1, 0}};
    return texture_of(job, STONE_SIDE, layers, TW_COUNT(layers), is_unfiltered);
}
