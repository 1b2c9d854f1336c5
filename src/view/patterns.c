#include "view/patterns.h"

#include "base/noise.h"

enum {
    GRAIN_SIDE = 256,
    CLOUD_SIDE = 512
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

static float *sample(tw_job *job, pattern *value, int side)
{
    float *values = TW_NEW(job, float, (size_t)side *(size_t)side);
    if (!values)
        return NULL;
#pragma omp parallel for
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            values[y * side + x] = (float)value((double)x / side, (double)y / side);
    return values;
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

static GLuint finish(tw_job *scratch, tw_job *job, const void *pixels, uint32_t side)
{
    GLuint texture =
        scratch->error.status == TW_OK
            ? tw_gl_texture(GL_RGBA8, side, side, pixels, TW_TEXTURE_MIPMAPS | TW_TEXTURE_REPEATS)
            : 0;
    tw_job_end_child(scratch, job);
    return texture;
}

GLuint tw_grain_texture(tw_job *job)
{
    tw_job scratch = tw_job_child(job);
    const float *heights = sample(&scratch, ripples, GRAIN_SIDE);
    const float *coarse = sample(&scratch, blotches, GRAIN_SIDE);
    const float *fine = sample(&scratch, leaves, GRAIN_SIDE);
    uint8_t(*pixels)[4] = tw_alloc(&scratch, (size_t)GRAIN_SIDE * GRAIN_SIDE, 4);
    for (int i = 0; heights && coarse && fine && pixels && i < GRAIN_SIDE * GRAIN_SIDE; i++) {
        put_slopes(heights, GRAIN_SIDE, i, 1.6, pixels[i]);
        pixels[i][2] = tw_share_to_byte(coarse[i]);
        pixels[i][3] = tw_share_to_byte(fine[i]);
    }
    return finish(&scratch, job, pixels, GRAIN_SIDE);
}

GLuint tw_cloud_texture(tw_job *job)
{
    tw_job scratch = tw_job_child(job);
    const float *thickness = sample(&scratch, clouds, CLOUD_SIDE);
    uint8_t(*pixels)[4] = tw_alloc(&scratch, (size_t)CLOUD_SIDE * CLOUD_SIDE, 4);
    for (int i = 0; thickness && pixels && i < CLOUD_SIDE * CLOUD_SIDE; i++) {
        pixels[i][0] = tw_share_to_byte(thickness[i]);
        put_slopes(thickness, CLOUD_SIDE, i, 4, &pixels[i][1]);
    }
    return finish(&scratch, job, pixels, CLOUD_SIDE);
}
