/* The land cover, on a tile's picture and its relief. It is dear to ask for and mostly smooth, so a
 * block of the lattice is asked about more closely only where its samples differ. */
#include "render/sky/sky.h"
#include "render/tiles/tile.h"
#include "runtime/scenery/scenery.h"

enum {
    FOREST = 3, /* after red, green and blue */
    WILDNESS,
    PARTS,
    BLOCK_CELLS = 4,
    BACKDROP_CELLS = 40,
    CHEAP_CELLS = 64,
    USUAL_CELLS = 96,
    FINEST_CELLS = 252,
    WRINKLE_OCTAVES = 6,
};

/* Past this size of pixel there are no plots to look at, and the cover must be sharp. */
static const double SMOOTH_COVER_M = 100;

/* A block is smooth if no part of the cover differs by more than this across it. */
static const float SMOOTH[PARTS] = {0.02F, 0.02F, 0.02F, 0.15F, 0.2F};

static const double BROADEST_WRINKLE_M = 11e3, WRINKLE_SLOPE = 0.034;
static const double MOTTLE[3] = {0.045, 0.052, 0.06};

typedef struct {
    const tw_area_view *view;
    double pixel_m;
    tw_lattice parts[PARTS];
    bool *is_sampled;
} survey;

/* Returns its index. */
static int sample(const survey *s, int x, int y)
{
    int i = y * (s->parts->cells + 1) + x;
    if (s->is_sampled[i])
        return i;
    s->is_sampled[i] = true;
    tw_vec at = tw_lattice_place(s->parts, i);
    tw_cover cover = tw_land_cover_of(s->view, at);
    tw_color color = {cover.color[0], cover.color[1], cover.color[2]};
    if (cover.town > 0)
        color = tw_color_mix(color, tw_color_among_roofs(s->view->scenery, at, color, s->pixel_m),
                             tw_smoothstep(0, 0.35, cover.town));
    s->parts[0].values[i] = color.r;
    s->parts[1].values[i] = color.g;
    s->parts[2].values[i] = color.b;
    s->parts[FOREST].values[i] = cover.forest;
    s->parts[WILDNESS].values[i] = (float)tw_smoothstep(0.3, 0.05, cover.town);
    return i;
}

static bool are_alike(const survey *s, int i, int j)
{
    bool alike = true;
    for (int c = 0; c < PARTS; c++)
        alike &= fabsf(s->parts[c].values[i] - s->parts[c].values[j]) <= SMOOTH[c];
    return alike;
}

static void interpolate(const survey *s, const int corners[4], int side)
{
    for (int y = 0; y <= side; y++)
        for (int x = 0; x <= side; x++) {
            int i = corners[0] + y * (s->parts->cells + 1) + x;
            double east = (double)x / side;
            for (int c = 0; c < PARTS && !s->is_sampled[i]; c++) {
                float *v = s->parts[c].values;
                v[i] = (float)tw_mix(tw_mix(v[corners[0]], v[corners[1]], east),
                                     tw_mix(v[corners[2]], v[corners[3]], east), (double)y / side);
            }
        }
}

static void fill_block(const survey *s, int x, int y, int side)
{
    int corners[4];
    for (int k = 0; k < 4; k++)
        corners[k] = sample(s, x + (k & 1) * side, y + (k >> 1) * side);
    if (side == 1)
        return;
    int half = side / 2;
    int middle = side == BLOCK_CELLS ? sample(s, x + half, y + half) : corners[0];
    bool is_smooth = true;
    for (int k = 0; k < 4; k++)
        is_smooth &= are_alike(s, middle, corners[k]);
    if (is_smooth)
        interpolate(s, corners, side);
    for (int k = 0; k < 4 && !is_smooth; k++)
        fill_block(s, x + (k & 1) * half, y + (k >> 1) * half, half);
}

/* ---- Barren land ---------------------------------------------------------------------------- */

/* Sand, tundra and ice have no plots to give them a grain, and nor has a flat forest. */
static double barrenness(const survey *s, int i)
{
    const tw_lattice *parts = s->parts;
    /* Hills have a grain of their own, except where they are sand. */
    double redness = parts[0].values[i] - parts[1].values[i] - (s->view->ground ? 0.06 : 0);
    double is_brown = tw_smoothstep(-0.02, 0.04, redness);
    double is_white = tw_smoothstep(0.7, 0.85, parts[2].values[i]);
    double forest = parts[FOREST].values[i];
    double canopy = s->view->ground ? 0 : tw_smoothstep(0.5, 0.9, forest);
    return tw_max(tw_max(is_brown, 0.6 * is_white) * (1 - forest), canopy) *
           parts[WILDNESS].values[i];
}

/* x: the height of its ridges and dunes, in metres; y: its light and dark. Each octave fades out
 * before it is too fine for the lattice. */
static tw_vec wrinkles_at(const tw_area_view *view, tw_vec at, double spacing_m)
{
    tw_noise_point spot = tw_noise_point_at(view->scenery, at);
    tw_vec sum = {0, 0};
    double ruggedness = 1;
    double size_m = BROADEST_WRINKLE_M;
    for (uint32_t k = 0; k < WRINKLE_OCTAVES && size_m > 2 * spacing_m; k++) {
        double noise = tw_noise_point_noise(&spot, 40 + k, size_m);
        double share = ruggedness * tw_smoothstep(2 * spacing_m, 5 * spacing_m, size_m);
        sum = tw_add(sum, tw_scale((tw_vec){-fabs(noise) * size_m * WRINKLE_SLOPE, noise}, share));
        ruggedness = k < 2 ? ruggedness * (1 + 0.9 * noise) : ruggedness;
        size_m /= 2.7;
    }
    return sum;
}

/* The ridges are only painted, in the light of the tile's sun, and only where there are no hills.
 */
static bool wrinkle(tw_job *job, const tw_tile_content *tile, const survey *s)
{
    int side = s->parts->cells + 1;
    bool is_barren = false;
    for (int i = 0; i < side * side && !is_barren; i++)
        is_barren = barrenness(s, i) > 0;
    if (!is_barren)
        return true;
    double spacing_m = tw_lattice_spacing_m(s->parts);
    tw_lattice wider = {tw_box_grow(tile->box, spacing_m), side + 1, NULL};
    tw_vec *wrinkles = TW_NEW(job, tw_vec, (size_t)tw_lattice_count(&wider));
    if (!wrinkles)
        return false;
    for (int i = 0; i < tw_lattice_count(&wider); i++)
        wrinkles[i] = wrinkles_at(tile->view, tw_lattice_place(&wider, i), spacing_m);
    tw_vec shadow = tw_shadow_offset(tile->sun, 1 / (2 * spacing_m));
    for (int i = 0; i < side * side; i++) {
        const tw_vec *w = &wrinkles[(i / side + 1) * (side + 2) + i % side + 1];
        tw_vec rise_m = {w[1].x - w[-1].x, w[side + 2].x - w[-side - 2].x};
        double light = tile->relief.side ? 0 : tw_dot(rise_m, shadow);
        double share = barrenness(s, i);
        for (int c = 0; c < 3; c++)
            s->parts[c].values[i] *= (float)(1 + share * (light + MOTTLE[c] * w->y));
    }
    tw_release(job, wrinkles);
    return true;
}

/* ---- The whole tile ------------------------------------------------------------------------- */

static int cells_for(const tw_tile_content *tile)
{
    if (tile->is_backdrop)
        return BACKDROP_CELLS;
    tw_vec half = tw_half_size_m(&tile->view->info);
    double pixel_m = tile->picture.pixel_m;
    if (pixel_m > SMOOTH_COVER_M && pixel_m * TW_PICTURE_SIDE < 4 * tw_max(half.x, half.y) &&
        tw_boxes_meet(tile->box, (tw_box){tw_scale(half, -1), half}))
        return FINEST_CELLS;
    return tile->quality->is_cheap ? CHEAP_CELLS : USUAL_CELLS;
}

bool tw_tile_paint_cover(tw_job *job, tw_tile_content *tile)
{
    int cells = cells_for(tile);
    survey s = {tile->view, tile->picture.pixel_m,
                .is_sampled = TW_NEW(job, bool, (size_t)(cells + 1) * (size_t)(cells + 1))};
    for (int c = 0; c < PARTS; c++)
        if (!s.is_sampled || !tw_lattice_open(job, tile->box, cells, &s.parts[c]))
            return false;
    for (int y = 0; y < cells; y += BLOCK_CELLS)
        for (int x = 0; x < cells; x += BLOCK_CELLS)
            fill_block(&s, x, y, BLOCK_CELLS);
    if (!wrinkle(job, tile, &s))
        return false;
    for (int c = 0; c < 3; c++)
        tw_canvas_spread(&tile->picture, c, &s.parts[c]);
    tw_canvas_spread(&tile->relief, TW_FOREST, &s.parts[FOREST]);
    tw_canvas_spread(&tile->relief, TW_WILDNESS, &s.parts[WILDNESS]);
    for (int c = 0; c < PARTS; c++)
        tw_release(job, s.parts[c].values);
    tw_release(job, s.is_sampled);
    return true;
}
