#include "render/tiles/selection.h"

/* At this size a tile's pixel is a fifth of a metre. */
static const double LEAST_TILE_M = 30;

/* A tile is built when the eye is this much further off than where it will be needed. */
static const double FORESIGHT = 1.25;

typedef struct {
    tw_job *job;
    tw_tile_cache *cache;
    const tw_selection *selection;
    const tw_sighting *sighting;
    tw_shown_tiles *tiles;
} selector;

/* Over 1 where the tile is too coarse. */
static double coarseness_of(const tw_selection *s, const tw_lens *lens, tw_box box)
{
    double side_m = box.max.x - box.min.x;
    double pixel_m = tw_lens_distance_m(lens, box, 0, 0) * lens->pixel_angle;
    return side_m / 2 < LEAST_TILE_M ? 0 : side_m / TW_CANVAS_SIDE / (pixel_m * s->coarseness);
}

static bool is_seen(const selector *sel, tw_box box)
{
    const tw_lens *lens = &sel->sighting->lens;
    tw_box shown = tw_box_overlap(box, sel->sighting->view->drawn);
    return shown.min.x < shown.max.x && shown.min.y < shown.max.y &&
           tw_distance(lens->camera.at, tw_box_nearest(shown, lens->camera.at)) <
               sel->selection->range_m &&
           tw_lens_sees_flat(lens, tw_box_grow(box, TW_WIDEST_MODEL_M), TW_TALLEST_MODEL_M);
}

static bool descend(const selector *sel, tw_tile_key key, bool drawn)
{
    const tw_selection *s = sel->selection;
    const tw_lens *lens = &sel->sighting->lens;
    tw_box box = tw_tile_box(key);
    if (!is_seen(sel, box))
        return true;
    double coarseness = coarseness_of(s, lens, box);
    bool is_leaf = drawn && coarseness <= 1;
    /* The larger tiles stand in while their parts are built, and when the eye turns. */
    if (is_leaf || !s->wait)
        tw_tile_cache_want(sel->cache, key, -coarseness + !drawn);
    if (is_leaf && !TW_PUSH(sel->job, sel->tiles, (tw_shown_tile){key, box, sel->sighting, NULL}))
        return false;
    if (!drawn || coarseness * (s->wait ? 1 : FORESIGHT) <= 1)
        return true;
    tw_vec middle = tw_box_middle(box);
    uint32_t nearest =
        (lens->camera.at.x > middle.x ? 1U : 0) | (lens->camera.at.y > middle.y ? 2U : 0);
    for (uint32_t i = 0; i < 4; i++)
        if (!descend(sel, tw_tile_quarter(key, i ^ nearest), !is_leaf))
            return false;
    return true;
}

/* Gives each its own tile, or else the nearest larger one that is built, or else drops it. */
static void find_sources(tw_tile_cache *cache, tw_shown_tiles *tiles)
{
    size_t kept = 0;
    for (size_t i = 0; i < tiles->count; i++) {
        tw_shown_tile shown = tiles->items[i];
        for (tw_tile_key key = shown.key;
             !(shown.source = tw_tile_cache_find(cache, key)) && key.level > 0;)
            key = (tw_tile_key){key.view, key.level - 1, key.column / 2, key.row / 2};
        if (shown.source)
            tiles->items[kept++] = shown;
    }
    tiles->count = kept;
}

bool tw_select_flat_tiles(tw_job *job, tw_tile_cache *cache, const tw_selection *selection,
                          tw_shown_tiles *tiles)
{
    bool wait = selection->wait;
    tiles->count = 0;
    tw_tile_cache_begin(cache, selection->sun);
    for (size_t i = 0; i < selection->sighting_count; i++) {
        const tw_sighting *sighting = &selection->sightings[i];
        tw_tile_key root = {.view = sighting->view};
        size_t before = tiles->count;
        descend(&(selector){job, cache, selection, sighting, tiles}, root, true);
        /* It stands in for all the rest, so it is built first, and before the eye turns to it. */
        if (!selection->wait || tiles->count > before)
            tw_tile_cache_want(cache, root, tw_tile_cache_find(cache, root) ? 0 : -INFINITY);
        wait |= !sighting->view->in_world && !tw_tile_cache_find(cache, root);
    }
    if (!tw_tile_cache_update(cache, wait))
        return false;
    find_sources(cache, tiles);
    return true;
}
