/* The CPU kernel: plain loops over a tile's rows, which the compiler vectorises. The same source is
 * compiled with and without AVX2, and does the same operations in the same order, so the bytes are
 * the same. */
#include "bake/kernel.h"

#include <stdalign.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* Far enough that a tile with nothing listed is clamped. */
static const float FAR_TEXELS = 1e9F;

/* For each texel, the least distance to a list of strokes, and which gave it. */
typedef struct {
    alignas(32) float distance[TW_TILE_TEXELS];
    alignas(32) float along[TW_TILE_TEXELS]; /* from 0 to 1 */
    alignas(32) uint32_t source[TW_TILE_TEXELS];
} nearest;

INLINE float least(float a, float b)
{
    return a < b ? a : b;
}

INLINE float most(float a, float b)
{
    return a > b ? a : b;
}

/* Copies a word where `mask` is all ones. Given a condition, the compiler would branch round a
 * masked store, and the kernel would take a third longer. */
INLINE void copy_masked(void *to, const void *from, uint32_t mask)
{
    uint32_t old;
    uint32_t fresh;
    memcpy(&old, to, sizeof old);
    memcpy(&fresh, from, sizeof fresh);
    old ^= (old ^ fresh) & mask;
    memcpy(to, &old, sizeof old);
}

INLINE void draw_stroke(tw_stroke s, bool with_sources, nearest *restrict best)
{
    float per_length = 1 / most(s.to - s.from, 1e-6F);
    for (int y = 0; y < TW_TILE; y++) {
        float row_along = (float)y * s.direction_y;
        float row_aside = (float)y * s.direction_x + s.aside;
#pragma omp simd
        for (int x = 0; x < TW_TILE; x++) {
            int i = y * TW_TILE + x;
            float along = (float)x * s.direction_x + row_along;
            float aside = row_aside - (float)x * s.direction_y;
            float on_line = least(most(along, s.from), s.to);
            float beyond = along - on_line;
            float distance =
                sqrtf(aside * aside + beyond * beyond) - (s.half + s.widening * (on_line - s.from));
            if (with_sources) {
                uint32_t wins = 0U - (distance < best->distance[i]);
                float share = (on_line - s.from) * per_length;
                copy_masked(&best->along[i], &share, wins);
                copy_masked(&best->source[i], &s.source, wins);
            }
            best->distance[i] = least(distance, best->distance[i]);
        }
    }
}

INLINE void draw_strokes(const tw_bins *bins, const tw_tile_task *task, tw_vec origin,
                         uint32_t first, uint32_t end, nearest *best)
{
    for (int i = 0; i < TW_TILE_TEXELS; i++)
        best->distance[i] = FAR_TEXELS;
    for (uint32_t i = first; i < end; i++) {
        tw_stroke stroke = tw_stroke_of(bins, task, origin, i);
        if (task->surface >= 0)
            draw_stroke(stroke, true, best);
        else
            draw_stroke(stroke, false, best);
    }
}

/* Rounds to the nearest whole number, for values within +-32767. */
INLINE int rounded(float value)
{
    return (int)(value + 32768.5F) - 32768;
}

INLINE void write_field(const tw_tile_task *task, const nearest *river, const nearest *shore,
                        tw_tile_field *restrict field)
{
    static const uint32_t bits[TW_TILE] = {1,   2,   4,    8,    16,   32,   64,    128,
                                           256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    for (int y = 0; y < TW_TILE; y++) {
        uint32_t still = task->still_rows[y];
#pragma omp simd
        for (int x = 0; x < TW_TILE; x++) {
            int i = y * TW_TILE + x;
            float to_shore = still & bits[x] ? -shore->distance[i] : shore->distance[i];
            float steps = least(river->distance[i], to_shore) * (float)TW_STEPS_PER_TEXEL;
            field->steps[i] = (int16_t)rounded(least(most(steps, -TW_CLAMP_STEPS), TW_CLAMP_STEPS));
        }
    }
}

INLINE tw_texel river_texel(const tw_look *a, float t)
{
    return (tw_texel){.kind = TW_RIVER,
                      .flow_x = (int8_t)rounded(a[0].flow_x + (a[1].flow_x - a[0].flow_x) * t),
                      .flow_y = (int8_t)rounded(a[0].flow_y + (a[1].flow_y - a[0].flow_y) * t),
                      .blend = (uint8_t)rounded(a[0].blend + (a[1].blend - a[0].blend) * t)};
}

INLINE void write_surface(const tw_canvas *canvas, const tw_tile_task *task, const nearest *river,
                          const nearest *shore)
{
    tw_texel *texels = canvas->surfaces[task->surface].texels;
    for (int i = 0; i < TW_TILE_TEXELS; i++) {
        bool still = task->still_rows[i / TW_TILE] >> (i % TW_TILE) & 1;
        if (!still && least(river->distance[i], shore->distance[i]) >= TW_SKIRT_TEXELS)
            texels[i] = tw_still_texel(TW_LAND);
        else if (!still && river->distance[i] < shore->distance[i])
            texels[i] = river_texel(&canvas->looks[river->source[i]], river->along[i]);
        else
            texels[i] = tw_still_texel(task->shore_count ? shore->source[i] : task->cover);
    }
}

INLINE void fill_bin(const tw_canvas *canvas, size_t bin)
{
    const tw_bins *bins = canvas->bins;
    tw_tile_task task = tw_tile_task_of(bins, bin);
    tw_vec origin = tw_tile_origin(&bins->grid, bins->bins.items[bin].tile);
    nearest river;
    nearest shore;
    draw_strokes(bins, &task, origin, 0, task.river_count, &river);
    draw_strokes(bins, &task, origin, task.river_count, task.river_count + task.shore_count,
                 &shore);
    write_field(&task, &river, &shore, &canvas->fields[bin]);
    if (task.surface >= 0)
        write_surface(canvas, &task, &river, &shore);
}

typedef void bin_filler(const tw_canvas *canvas, size_t bin);

static void fill_bin_portably(const tw_canvas *canvas, size_t bin)
{
    fill_bin(canvas, bin);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void fill_bin_with_avx2(const tw_canvas *canvas, size_t bin)
{
    fill_bin(canvas, bin);
}

static bin_filler *fastest_filler(void)
{
    return __builtin_cpu_supports("avx2") ? fill_bin_with_avx2 : fill_bin_portably;
}
#else
static bin_filler *fastest_filler(void)
{
    return fill_bin_portably;
}
#endif

void tw_kernel_cpu(const tw_canvas *canvas, int threads, bool allow_avx2)
{
    bin_filler *fill = allow_avx2 ? fastest_filler() : fill_bin_portably;
#pragma omp parallel for schedule(dynamic, 64) num_threads(threads)
    for (size_t bin = 0; bin < canvas->bins->bins.count; bin++)
        fill(canvas, bin);
}
