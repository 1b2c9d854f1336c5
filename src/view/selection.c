#include "view/selection.h"

/* At this size a patch's pixel is a fifth of a metre. */
static const double LEAST_PATCH_M = 30;

/* A patch is built when the eye is this much further off than where it will be needed. */
static const double FORESIGHT = 1.25;

typedef struct {
    tw_job *job;
    tw_patch_cache *cache;
    const tw_selection *selection;
    tw_squares *squares;
} selector;

/* Over 1 where the patch is too coarse. */
static double coarseness_of(const tw_selection *s, tw_box box)
{
    double side_m = box.max.x - box.min.x;
    double pixel_m = tw_lens_distance_m(s->lens, box) * s->lens->pixel_angle;
    return side_m / 2 < LEAST_PATCH_M ? 0 : side_m / TW_RASTER_SIDE / (pixel_m * s->coarseness);
}

static bool is_seen(const tw_selection *s, tw_box box)
{
    tw_vec half = tw_half_size_m(s->info);
    return box.min.x < half.x && box.min.y < half.y &&
           tw_lens_sees(s->lens, tw_box_grow(box, TW_WIDEST_MODEL_M), TW_TALLEST_MODEL_M);
}

static bool descend(const selector *sel, tw_patch_key key, bool drawn)
{
    const tw_selection *s = sel->selection;
    tw_box box = tw_patch_box(s->info, key);
    if (!is_seen(s, box))
        return true;
    double coarseness = coarseness_of(s, box);
    bool is_leaf = drawn && coarseness <= 1;
    /* The larger patches stand in while their parts are built, and when the eye turns. */
    if (is_leaf || !s->wait)
        tw_patch_cache_want(sel->cache, key, -coarseness + !drawn);
    if (is_leaf && !TW_PUSH(sel->job, sel->squares, (tw_square){key, box, NULL}))
        return false;
    if (!drawn || coarseness * (s->wait ? 1 : FORESIGHT) <= 1)
        return true;
    tw_vec middle = tw_lerp(box.min, box.max, 0.5);
    uint32_t nearest =
        (s->lens->camera.at.x > middle.x ? 1U : 0) | (s->lens->camera.at.y > middle.y ? 2U : 0);
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t k = i ^ nearest;
        if (!descend(
                sel,
                (tw_patch_key){key.level + 1, 2 * key.column + (k & 1), 2 * key.row + (k >> 1)},
                !is_leaf))
            return false;
    }
    return true;
}

static const tw_patch_on_gpu *best_source(tw_patch_cache *cache, tw_patch_key key)
{
    const tw_patch_on_gpu *patch = tw_patch_cache_find(cache, key);
    if (patch || key.level == 0)
        return patch;
    return best_source(cache, (tw_patch_key){key.level - 1, key.column / 2, key.row / 2});
}

bool tw_select_squares(tw_job *job, tw_patch_cache *cache, const tw_selection *selection,
                       tw_squares *squares)
{
    static const tw_patch_key ROOT = {0, 0, 0};
    squares->count = 0;
    tw_patch_cache_begin(cache, selection->sun);
    tw_patch_cache_want(cache, ROOT, 0);
    descend(&(selector){job, cache, selection, squares}, ROOT, true);
    if (!tw_patch_cache_update(cache, selection->wait || !tw_patch_cache_find(cache, ROOT)))
        return false;
    for (size_t i = 0; i < squares->count; i++)
        squares->items[i].source = best_source(cache, squares->items[i].key);
    return true;
}
