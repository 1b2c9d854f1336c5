/* A tile gives way to its quarters once those in sight are built, so the ground never has a hole.
 */
#include "render/tiles/selection.h"

/* A tile is split when the eye is within this many of its sides, at least. What is out of sight is
 * kept at this, for when the eye turns. */
static const double LEAST_SPLIT_SIDES = 0.5;

/* Tiles up to this size are split within a whole side, so that the finest reach 64 m. */
static const double NEAR_TILE_M = 128;

/* Any more, and a large picture's tiles would overflow the cache. */
static const double MOST_SPLIT_SIDES = 5;

/* Quarters are built when the eye is this much further off than where they will be needed. */
static const double FORESIGHT = 1.2;

typedef struct {
    tw_job *job;
    tw_tile_cache *cache;
    const tw_selection *selection;
    double split_sides;
    tw_shown_tiles *tiles;
    bool is_whole; /* nothing that was wanted is missing */
} selector;

static const tw_lens *lens_of(const selector *sel)
{
    return &sel->selection->sightings->lens;
}

static bool is_in_area(tw_tile_key key)
{
    tw_box shown = tw_box_overlap(tw_tile_box(key), key.view->drawn);
    return shown.min.x < shown.max.x && shown.min.y < shown.max.y;
}

/* A finer mesh may rise a little past a coarser one's heights, and trees stand on it. */
static bool is_seen(const selector *sel, tw_tile_key key, tw_height_range span)
{
    tw_box box = tw_tile_box(key);
    double doubt_m = (box.max.x - box.min.x) / TW_TERRAIN_TILE_CELLS * 2;
    return tw_lens_sees(lens_of(sel), tw_box_grow(box, TW_TALLEST_SPRITE_M / 3),
                        span.low_m - doubt_m, span.high_m + doubt_m + TW_TALLEST_SPRITE_M);
}

/* In its own sides. */
static double distance_to(const selector *sel, const tw_tile *tile)
{
    double side_m = tile->box.max.x - tile->box.min.x;
    double nearest_m = tw_terrain_tile_distance_m(&tile->terrain, tile->box, lens_of(sel));
    return side_m <= tw_terrain_tile_least_m(&tile->key.view->info) ? INFINITY : nearest_m / side_m;
}

typedef struct {
    const tw_tile *tile;
    bool seen;
} quarter;

/* True if all that are in sight are there. */
static bool want_quarters(selector *sel, const tw_tile *tile, double distance, bool seen,
                          quarter quarters[4])
{
    bool ready = true;
    for (uint32_t k = 0; k < 4; k++) {
        tw_tile_key key = tw_tile_quarter(tile->key, k);
        quarter *q = &quarters[k];
        *q = (quarter){NULL, seen && is_seen(sel, key, tile->terrain.quarters[k])};
        if (!is_in_area(key) || (sel->selection->wait && !q->seen))
            continue;
        tw_tile_cache_want(sel->cache, key, distance + (q->seen ? 0 : sel->split_sides));
        q->tile = tw_tile_cache_find(sel->cache, key);
        ready &= q->tile || !q->seen;
    }
    sel->is_whole &= ready;
    return ready;
}

static bool descend(selector *sel, const tw_tile *tile, bool seen)
{
    double distance = distance_to(sel, tile);
    double limit = seen ? sel->split_sides : LEAST_SPLIT_SIDES;
    if (tile->box.max.x - tile->box.min.x <= NEAR_TILE_M)
        limit = tw_max(limit, 1);
    quarter quarters[4] = {0};
    bool splits = distance < limit * (sel->selection->wait ? 1 : FORESIGHT) &&
                  want_quarters(sel, tile, distance, seen, quarters) && distance < limit;
    if (!splits && seen &&
        !TW_PUSH(sel->job, sel->tiles,
                 (tw_shown_tile){tile->key, tile->box, sel->selection->sightings, tile}))
        return false;
    if (!splits && sel->selection->wait)
        return true;
    tw_vec middle = tw_box_middle(tile->box);
    tw_vec eye = lens_of(sel)->camera.at;
    uint32_t nearest = (eye.x > middle.x ? 1U : 0) | (eye.y > middle.y ? 2U : 0);
    for (uint32_t i = 0; i < 4; i++) {
        const quarter *q = &quarters[i ^ nearest];
        if (q->tile && !descend(sel, q->tile, splits && q->seen))
            return false;
    }
    return true;
}

double tw_split_sides(double coarseness, const tw_lens *lens)
{
    double cell_angle = coarseness * lens->pixel_angle;
    return tw_clamp(1 / (TW_TERRAIN_TILE_CELLS * cell_angle), LEAST_SPLIT_SIDES, MOST_SPLIT_SIDES);
}

/* A tile's heights say whether its quarters are needed, so waiting goes down a level at a time. */
bool tw_select_terrain_tiles(tw_job *job, tw_tile_cache *cache, const tw_selection *selection,
                             tw_shown_tiles *tiles)
{
    double sides = tw_split_sides(selection->coarseness, &selection->sightings->lens);
    selector sel = {job, cache, selection, sides, tiles, false};
    tw_tile_key key = {.view = selection->sightings->view};
    for (bool again = true; again;) {
        tiles->count = 0;
        tw_tile_cache_begin(cache, selection->sun);
        tw_tile_cache_want(cache, key, -INFINITY);
        const tw_tile *root = tw_tile_cache_find(cache, key);
        sel.is_whole = root != NULL;
        bool ok = !root || descend(&sel, root, true);
        bool wait = selection->wait || !root;
        if (!tw_tile_cache_update(cache, wait) || !ok)
            return false;
        again = wait && !sel.is_whole && !tw_tile_cache_is_full(cache);
    }
    return true;
}
