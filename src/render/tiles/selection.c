#include "render/tiles/selection.h"

#include "render/sky/sky.h"

/* The least tile has pixels of an eighth of a metre, or smaller if the area's texel is. */
static const double LEAST_TILE_M = 32, LEAST_TILE_TEXELS = 32, TINIEST_TILE_M = 8;

/* However small the picture is, a tile of hills is split when the eye is within this many of its
 * cells, or twice as many if they are of a size to show a creek's bed. */
static const double LEAST_SPLIT_CELLS = 16, CHEAP_SPLIT_CELLS = 10, CREEK_CELL_M = 4;

/* Any more, and a large picture's tiles would overflow the cache. */
static const double MOST_SPLIT_SIDES = 10;

/* Past the area's edge there is little to see. */
static const double BACKDROP_DETAIL = 0.7, CHEAP_BACKDROP_DETAIL = 0.4;

/* A tile is built when the eye is this much further off than where it will be needed. */
static const double FORESIGHT = 1.2;

/* Between a few samples of a tile's heights, hills may rise by this share of its side. */
static const double DOUBT_SIDES = 0.3, LEAST_DOUBT_M = 10;

typedef struct {
    const tw_drawing *d;
    tw_tile_cache *cache;
    const tw_sighting *sighting;
    tw_shown_tiles *tiles;
    bool asks; /* for tiles, and otherwise lists them */
} selector;

/* Needs no tile, so that what a picture shows doesn't depend on what was built before it. */
static tw_height_range guess_heights(const tw_area_view *view, tw_box box)
{
    double middle_m = tw_land_surface_m(view, tw_box_middle(box));
    tw_height_range range = {middle_m, middle_m};
    for (int k = 0; k < 4 && view->ground; k++) {
        double height_m = tw_max(tw_land_height_m(view, tw_box_corner(box, k)), view->range.low_m);
        range = (tw_height_range){tw_min(range.low_m, height_m), tw_max(range.high_m, height_m)};
    }
    return range;
}

static bool is_seen(const selector *s, tw_box box, tw_height_range range)
{
    const tw_area_view *view = s->sighting->view;
    const tw_lens *lens = &s->sighting->lens;
    tw_box shown = tw_box_overlap(box, view->drawn);
    double doubt_m = tw_min(DOUBT_SIDES * (box.max.x - box.min.x) + LEAST_DOUBT_M,
                            view->range.high_m - view->range.low_m);
    double high_m = tw_min(range.high_m + doubt_m, view->range.high_m) + TW_TALLEST_MODEL_M;
    double sight_m = tw_horizon_m(lens->camera.altitude_m - s->d->floor_m) +
                     tw_horizon_m(tw_max(high_m - s->d->floor_m, 0));
    /* What stands above the picture may be reflected in it. */
    double low_m = range.low_m - doubt_m - (tw_reflects(s->d) ? high_m - range.low_m : 0);
    return shown.min.x < shown.max.x && shown.min.y < shown.max.y &&
           tw_distance(lens->camera.at, tw_box_nearest(shown, lens->camera.at)) <
               tw_min(s->d->range_m, sight_m) &&
           tw_lens_sees(lens, tw_box_grow(box, TW_WIDEST_MODEL_M), low_m, high_m);
}

/* Over 1 where the tile is too coarse. */
static double coarseness_of(const selector *s, tw_box box, tw_height_range range)
{
    const tw_area_view *view = s->sighting->view;
    const tw_lens *lens = &s->sighting->lens;
    double side_m = box.max.x - box.min.x;
    if (side_m <= tw_clamp(LEAST_TILE_TEXELS * view->info.texel_m, TINIEST_TILE_M, LEAST_TILE_M))
        return 0;
    const tw_quality_settings *quality = s->d->quality;
    double pixels = (view->ground ? quality->hill_coarseness : quality->coarseness) *
                    tw_max(s->d->shot.haste, 1);
    double sides = tw_min(1 / (TW_PICTURE_SIDE * pixels * lens->pixel_angle), MOST_SPLIT_SIDES);
    double cell_m = side_m / quality->cells;
    double cells = quality->is_cheap ? CHEAP_SPLIT_CELLS : LEAST_SPLIT_CELLS;
    if (view->ground && cell_m > tw_min(view->info.texel_m, 1))
        sides = tw_max(sides, (cell_m <= CREEK_CELL_M ? 2 : 1) * cells * cell_m / side_m);
    tw_vec inmost = tw_box_nearest(box, (tw_vec){0, 0});
    if (tw_distance(inmost, tw_held_inside(&view->info, inmost)) > 0)
        sides *= quality->is_cheap ? CHEAP_BACKDROP_DETAIL : BACKDROP_DETAIL;
    return sides * side_m / tw_lens_distance_m(lens, box, range.low_m, range.high_m);
}

/* Lists what covers a square, or nothing and returns false if that isn't built. A tile stands in
 * for any of its quarters that is missing. `is_early` is true of a square that isn't needed yet. */
static bool cover(const selector *s, tw_tile_key key, bool is_early)
{
    tw_box box = tw_tile_box(key);
    tw_height_range range = guess_heights(key.view, box);
    if (!is_seen(s, box, range))
        return true;
    bool waits = s->d->shot.haste > 0;
    double coarseness = coarseness_of(s, box, range);
    if (s->asks && (coarseness <= 1 || !waits))
        tw_tile_cache_want(s->cache, key, is_early - coarseness);
    size_t before = s->tiles->count;
    unsigned missing = coarseness > 1 ? 0 : 15;
    tw_vec middle = tw_box_middle(box);
    tw_vec eye = s->sighting->lens.camera.at;
    uint32_t nearest = (eye.x > middle.x ? 1U : 0) | (eye.y > middle.y ? 2U : 0);
    bool descends = !is_early && coarseness * (s->asks && !waits ? FORESIGHT : 1) > 1;
    for (uint32_t i = 0; i < 4 && descends; i++)
        if (!cover(s, tw_tile_quarter(key, i ^ nearest), coarseness <= 1))
            missing |= 1U << (i ^ nearest);
    if (s->asks || !missing)
        return true;
    const tw_tile *tile = tw_tile_cache_find(s->cache, key);
    if (!tile)
        s->tiles->count = before;
    return tile && TW_PUSH(s->d->job, s->tiles, (tw_shown_tile){tile, s->sighting, missing});
}

bool tw_select_tiles(const tw_drawing *d, tw_tile_cache *cache, tw_shown_tiles *tiles)
{
    bool waits = d->shot.haste > 0;
    const tw_sighting *end = d->sightings + d->sighting_count;
    tiles->count = 0;
    tw_tile_cache_begin(cache, tw_sun_of(&d->shot.style, 0));
    for (const tw_sighting *sighting = d->sightings; sighting < end; sighting++) {
        tw_tile_key root = {.view = sighting->view};
        cover(&(selector){d, cache, sighting, tiles, true}, root, false);
        /* In a flight it stands in for all the rest, so it is built before the eye turns to it. */
        if (d->shot.haste != 1)
            tw_tile_cache_want(cache, root, -INFINITY);
        waits |= !d->in_world && !tw_tile_cache_find(cache, root);
    }
    if (!tw_tile_cache_update(cache, waits))
        return false;
    for (const tw_sighting *sighting = d->sightings; sighting < end; sighting++)
        cover(&(selector){d, cache, sighting, tiles, false}, (tw_tile_key){.view = sighting->view},
              false);
    return d->job->error.status == TW_OK;
}
