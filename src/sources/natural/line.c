/* Measuring along a line of transects, and the noise at each. */
#include "runtime/base/noise.h"
#include "sources/natural/shaper.h"

/* A heading is that of the chord this far each way, which hides the line's corners. */
static const double HEADING_SIZES = 0.5, LEAST_HEADING_M = 80;

/* A bend is measured this far each way. Smoothing leaves a narrow river none that is shorter. */
static const double BEND_SIZES = 1.5, LEAST_BEND_M = 250;

/* Each octave is this much stronger than the finer one. */
static const double OCTAVE_GAIN = 1.6;

/* The deviation of one octave. */
static const double OCTAVE_DEVIATION = 0.37;

double tw_transects_find(tw_transects line, double along_m, double near)
{
    assert(line.count >= 2);
    const tw_transect *a = &line.items[(size_t)tw_min(near, (double)line.count - 2)];
    while (a > line.items && a->along_m > along_m)
        a--;
    while (a + 2 < line.items + line.count && a[1].along_m < along_m)
        a++;
    return (double)(a - line.items) +
           tw_clamp((along_m - a[0].along_m) / (a[1].along_m - a[0].along_m), 0, 1);
}

tw_vec tw_transects_at(tw_transects line, double place)
{
    const tw_transect *a = &line.items[(size_t)place];
    double share = place - (double)(size_t)place;
    return share > 0 ? tw_lerp(a[0].at, a[1].at, share) : a->at;
}

double tw_series_at(const double *series, double place)
{
    const double *a = &series[(size_t)place];
    double share = place - (double)(size_t)place;
    return share > 0 ? tw_mix(a[0], a[1], share) : *a;
}

/* The places that are some way behind a transect and ahead of it. */
typedef struct {
    double behind, ahead;
} window;

static void slide(window *w, tw_transects line, const tw_transect *t, double radius_m)
{
    w->behind = tw_transects_find(line, t->along_m - radius_m, w->behind);
    w->ahead = tw_transects_find(line, t->along_m + radius_m, w->ahead);
}

static tw_vec left_at(tw_transects line, double place)
{
    const tw_transect *a = &line.items[(size_t)place];
    double share = place - (double)(size_t)place;
    return share > 0 ? tw_lerp(a[0].left, a[1].left, share) : a->left;
}

void tw_transects_settle(tw_transects line)
{
    tw_transect *end = line.items + line.count;
    for (tw_transect *t = line.items; t < end; t++) {
        t->at = tw_add(t->at, t->move);
        t->along_m = t > line.items ? t[-1].along_m + tw_distance(t[-1].at, t->at) : 0;
    }
    window w = {0, 0};
    for (tw_transect *t = line.items; t < end; t++) {
        slide(&w, line, t, tw_max(HEADING_SIZES * t->size_m, LEAST_HEADING_M * t->stretch));
        t->left = tw_left(
            tw_unit(tw_sub(tw_transects_at(line, w.ahead), tw_transects_at(line, w.behind))));
    }
    w = (window){0, 0};
    for (tw_transect *t = line.items; t < end; t++) {
        slide(&w, line, t, tw_max(BEND_SIZES * t->size_m, LEAST_BEND_M * t->stretch));
        t->turn =
            tw_cross(left_at(line, w.behind), t->left) + tw_cross(t->left, left_at(line, w.ahead));
    }
}

void tw_series_blur(const tw_shaper *s, tw_transects line, double sizes, double *series)
{
    double *sums = s->series[TW_COUNT(s->series) - 1];
    assert(series != sums);
    const tw_transect *t = line.items;
    sums[0] = 0;
    for (size_t i = 1; i < line.count; i++)
        sums[i] = sums[i - 1] + (series[i - 1] + series[i]) / 2 * (t[i].along_m - t[i - 1].along_m);
    window w = {0, 0};
    for (size_t i = 0; i < line.count; i++) {
        double radius_m = sizes * t[i].size_m;
        slide(&w, line, &t[i], radius_m);
        series[i] = (tw_series_at(sums, w.ahead) - tw_series_at(sums, w.behind)) / (2 * radius_m);
    }
}

/* Value noise on a lattice of cubes, which has no pole and no seam. */
static tw_vec octave_at(const double earth_m[3], uint32_t seed, double cell_m)
{
    int64_t cell[3];
    double ease[3];
    for (int k = 0; k < 3; k++) {
        cell[k] = tw_floor(earth_m[k] / cell_m);
        ease[k] = tw_smoothstep(0, 1, earth_m[k] / cell_m - (double)cell[k]);
    }
    tw_vec layers[2];
    for (int z = 0; z < 2; z++) {
        uint32_t layer = tw_hash(seed, (uint32_t)(cell[2] + z));
        tw_vec corners[4];
        for (int k = 0; k < 4; k++) {
            uint32_t bits = tw_hash_cell(layer, cell[0] + k % 2, cell[1] + k / 2);
            corners[k] = (tw_vec){(bits & 0xFFFF) * 0x1p-15 - 1, (bits >> 16) * 0x1p-15 - 1};
        }
        layers[z] = tw_lerp(tw_lerp(corners[0], corners[1], ease[0]),
                            tw_lerp(corners[2], corners[3], ease[0]), ease[1]);
    }
    return tw_lerp(layers[0], layers[1], ease[2]);
}

/* Cells are powers of two metres, whatever the river. As it widens, the finest octave fades out and
 * a coarser one fades in. */
tw_vec tw_transect_noise(const tw_transect *t, uint32_t seed, double sizes, int octaves)
{
    int power;
    double grown = 2 * frexp(sizes * t->size_m / t->stretch, &power) - 1;
    double cell_m = ldexp(0.5, power);
    tw_vec sum = {0, 0};
    double strength = 1;
    double squares = 0;
    for (int i = 0; i <= octaves; i++) {
        double weight = strength * (i == 0 ? 1 - grown : i == octaves ? grown : 1);
        tw_vec noise = octave_at(t->earth_m, seed + (uint32_t)(power + i), cell_m);
        sum = tw_add(sum, tw_scale(noise, weight));
        squares += weight * weight;
        strength *= OCTAVE_GAIN;
        cell_m *= 2;
    }
    return tw_scale(sum, 1 / (OCTAVE_DEVIATION * sqrt(squares)));
}
