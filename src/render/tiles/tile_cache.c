#include "render/tiles/tile_cache.h"

enum {
    SLOTS = 4096,     /* enough for a picture 8,192 pixels high */
    SPARE_TILES = 96, /* kept after they fall out of sight */
    UPLOADS_A_FRAME = 3,
};

typedef enum {
    IDLE,     /* the loader may take it if it is wanted and out of date */
    BUILDING, /* only the thread that builds it touches `work` and the content */
    BUILT,
} slot_state;

typedef struct {
    tw_tile_key key;
    slot_state state;
    uint64_t wanted_frame;
    double rank;
    uint32_t sun_epoch; /* of what is on the GPU or being built; 0 for nothing */
    tw_job work;
    tw_tile_content content;
    tw_job kept; /* the memory behind `tile` */
    tw_tile tile;
} slot;

struct tw_tile_cache {
    tw_job *job;
    tw_loader *loader;
    const tw_quality_settings *quality;
    tw_vec3 sun;
    uint32_t sun_epoch;
    uint64_t frame;
    size_t count;
    tw_tile_key keys[SLOTS]; /* apart from the slots, so that searching them is quick */
    slot *slots[SLOTS];
};

/* Sides are powers of two of metres, so that the finest tiles have vertices on every metre. */
tw_box tw_tile_box(tw_tile_key key)
{
    tw_box drawn = key.view->drawn;
    double half_m = ldexp(
        2, ilogb(tw_max(tw_max(drawn.max.x, -drawn.min.x), tw_max(drawn.max.y, -drawn.min.y))));
    double side_m = ldexp(half_m, 1 - (int)key.level);
    tw_vec min = {key.column * side_m - half_m, key.row * side_m - half_m};
    return (tw_box){min, {min.x + side_m, min.y + side_m}};
}

static bool needs_building(const tw_tile_cache *cache, const slot *s)
{
    return s->state == IDLE && s->wanted_frame == cache->frame && s->sun_epoch != cache->sun_epoch;
}

/* The loader's chore: builds the most urgent tile. */
static bool build_one(void *context)
{
    tw_tile_cache *cache = context;
    slot *best = NULL;
    for (size_t i = 0; i < cache->count; i++)
        if (needs_building(cache, cache->slots[i]) && (!best || cache->slots[i]->rank < best->rank))
            best = cache->slots[i];
    if (!best)
        return false;
    best->state = BUILDING;
    best->sun_epoch = cache->sun_epoch;
    best->work = tw_job_begin(NULL);
    best->content = (tw_tile_content){best->key.view, cache->quality, cache->sun,
                                      .box = tw_tile_box(best->key)};
    tw_loader_unlock(cache->loader);
    tw_tile_build(&best->work, &best->content);
    tw_loader_lock(cache->loader);
    best->state = BUILT;
    return true;
}

static void unload(slot *s)
{
    tw_tile_unload(&s->tile);
    tw_job_end(&s->kept, NULL);
}

static bool upload(tw_tile_cache *cache, slot *s)
{
    s->state = IDLE;
    bool ok = s->work.error.status == TW_OK;
    if (ok) {
        unload(s);
        s->kept = tw_job_begin(NULL);
        ok = tw_tile_upload(&s->kept, &s->content, &s->tile) ||
             tw_fail(&s->work, s->kept.error.status, "%s", s->kept.error.message);
    }
    tw_job_end_child(&s->work, cache->job);
    s->work = tw_job_begin(NULL);
    return ok;
}

static void remove_slot(tw_tile_cache *cache, size_t index)
{
    slot *s = cache->slots[index];
    assert(s->state != BUILDING);
    unload(s);
    tw_job_end(&s->work, NULL);
    tw_release(cache->job, s);
    cache->count--;
    cache->slots[index] = cache->slots[cache->count];
    cache->keys[index] = cache->keys[cache->count];
}

/* Removes the tile that has gone unwanted longest, if too many have. */
static bool evict_one(tw_tile_cache *cache)
{
    size_t unwanted = 0;
    size_t oldest = 0;
    for (size_t i = 0; i < cache->count; i++) {
        const slot *s = cache->slots[i];
        if (s->wanted_frame == cache->frame || s->state == BUILDING)
            continue;
        if (unwanted++ == 0 || s->wanted_frame < cache->slots[oldest]->wanted_frame)
            oldest = i;
    }
    if (unwanted > SPARE_TILES)
        remove_slot(cache, oldest);
    return unwanted > SPARE_TILES;
}

tw_tile_cache *tw_tile_cache_open(tw_job *job, tw_loader *loader,
                                  const tw_quality_settings *quality)
{
    tw_tile_cache *cache = TW_NEW(job, tw_tile_cache, 1);
    if (!cache)
        return NULL;
    cache->job = job;
    cache->loader = loader;
    cache->quality = quality;
    cache->sun_epoch = 1;
    tw_loader_add(loader, build_one, cache);
    return cache;
}

void tw_tile_cache_close(tw_tile_cache *cache)
{
    while (cache && cache->count > 0)
        remove_slot(cache, 0);
}

bool tw_tile_cache_forget(void *context, const tw_area_view *view)
{
    tw_tile_cache *cache = context;
    bool gone = true;
    for (size_t i = cache->count; i-- > 0;) {
        if (cache->keys[i].view != view)
            continue;
        if (cache->slots[i]->state == BUILDING)
            gone = false;
        else
            remove_slot(cache, i);
    }
    return gone;
}

void tw_tile_cache_begin(tw_tile_cache *cache, tw_vec3 sun)
{
    tw_loader_lock(cache->loader);
    cache->sun_epoch += !tw_is_same_way(sun, cache->sun);
    cache->sun = sun;
    cache->frame++;
}

static slot *find_slot(const tw_tile_cache *cache, tw_tile_key key)
{
    for (size_t i = 0; i < cache->count; i++)
        if (cache->keys[i].column == key.column && cache->keys[i].row == key.row &&
            cache->keys[i].level == key.level && cache->keys[i].view == key.view)
            return cache->slots[i];
    return NULL;
}

void tw_tile_cache_want(tw_tile_cache *cache, tw_tile_key key, double rank)
{
    slot *s = find_slot(cache, key);
    if (!s && cache->count < SLOTS && (s = TW_NEW(cache->job, slot, 1)) != NULL) {
        cache->keys[cache->count] = s->key = key;
        cache->slots[cache->count++] = s;
    }
    if (s) {
        s->wanted_frame = cache->frame;
        s->rank = rank;
    }
}

static void upload_some(tw_tile_cache *cache, size_t most)
{
    for (size_t i = 0, uploads = 0; i < cache->count && uploads < most; i++)
        if (cache->slots[i]->state == BUILT)
            uploads += upload(cache, cache->slots[i]);
}

/* What the loader built earlier may be for another sun, and then a second round builds it again. */
static void build_all(tw_tile_cache *cache)
{
    for (int round = 0; round < 2; round++) {
        tw_loader_hurry(cache->loader, build_one, cache);
        for (size_t i = 0; i < cache->count; i++)
            while (cache->slots[i]->state == BUILDING)
                tw_loader_wait(cache->loader);
        upload_some(cache, SIZE_MAX);
    }
}

bool tw_tile_cache_update(tw_tile_cache *cache, bool wait)
{
    if (wait)
        build_all(cache);
    else
        upload_some(cache, UPLOADS_A_FRAME);
    while (evict_one(cache))
        continue;
    tw_loader_unlock(cache->loader);
    return cache->job->error.status == TW_OK;
}

const tw_tile *tw_tile_cache_find(tw_tile_cache *cache, tw_tile_key key)
{
    const slot *s = find_slot(cache, key);
    return s && s->tile.picture ? &s->tile : NULL;
}
