#include "render/tiles/tile_cache.h"

#include <pthread.h>
#include <string.h>

enum {
    SLOTS = 4096,       /* enough for a picture 8,192 pixels high */
    SPARE_PATCHES = 96, /* kept after they fall out of sight */
    UPLOADS_A_FRAME = 2,
    TILE_UPLOADS_A_FRAME = 8, /* a tile is a quarter of the bytes */
};

typedef enum {
    IDLE,     /* the builder may take it if it is wanted and out of date */
    BUILDING, /* only the builder touches `work` and `content` */
    BUILT,
} slot_state;

typedef struct {
    slot_state state;
    uint64_t wanted_frame;
    double rank;
    uint32_t sun_epoch; /* of what is on the GPU or being built; 0 for nothing */
    tw_job work;
    tw_flat_tile_content content;
    tw_terrain_tile_content *tile; /* in its place, in a country */
    tw_job kept;                   /* the memory behind `patch` */
    tw_flat_tile_on_gpu patch;
} slot;

struct tw_tile_cache {
    tw_job *job;
    pthread_t builder;
    pthread_mutex_t lock; /* held from the start of a frame until its update */
    pthread_cond_t changed;
    tw_vec3 sun;
    uint32_t sun_epoch;
    uint64_t frame;
    bool waiting, closing;
    size_t count;
    tw_tile_key keys[SLOTS]; /* apart from the slots, so that searching them is quick */
    slot *slots[SLOTS];
};

tw_box tw_tile_box(tw_tile_key key)
{
    const tw_area_info *info = &key.sheet->info;
    if (key.sheet->country) {
        double side_m = ldexp(tw_terrain_tile_root_m(info), -(int)key.level);
        tw_vec min = tw_add(key.sheet->drawn.min, tw_scale((tw_vec){key.column, key.row}, side_m));
        return (tw_box){min, {min.x + side_m, min.y + side_m}};
    }
    /* The root begins at the middle of a texel just outside, and is a power of two of them wide. */
    double root_m = ldexp(info->texel_m, ilogb(tw_max(info->columns, info->rows) + 1) + 1);
    double side_m = ldexp(root_m, -(int)key.level);
    tw_vec min = {key.column * side_m - (info->columns + 1) * info->texel_m / 2,
                  key.row * side_m - (info->rows + 1) * info->texel_m / 2};
    return (tw_box){min, {min.x + side_m, min.y + side_m}};
}

static bool needs_building(const tw_tile_cache *cache, const slot *s)
{
    return s->state == IDLE && s->wanted_frame == cache->frame && s->sun_epoch != cache->sun_epoch;
}

/* Takes the most urgent patch and builds it, without the lock meanwhile. False if there is none. */
static bool build_one(tw_tile_cache *cache)
{
    slot *best = NULL;
    for (size_t i = 0; i < cache->count; i++)
        if (needs_building(cache, cache->slots[i]) && (!best || cache->slots[i]->rank < best->rank))
            best = cache->slots[i];
    if (!best)
        return false;
    best->state = BUILDING;
    best->sun_epoch = cache->sun_epoch;
    best->work = tw_job_begin(NULL);
    tw_vec3 sun = cache->sun;
    const tw_area_view *sheet = best->patch.key.sheet;
    tw_box box = best->patch.box;
    pthread_mutex_unlock(&cache->lock);
    if (sheet->country)
        best->tile = tw_terrain_tile_build(&best->work, sheet->country, sun, box);
    else
        tw_flat_tile_build(&best->work, sheet, sun, box, &best->content);
    pthread_mutex_lock(&cache->lock);
    best->state = BUILT;
    pthread_cond_broadcast(&cache->changed);
    return true;
}

static void *run_builder(void *context)
{
    tw_tile_cache *cache = context;
    pthread_mutex_lock(&cache->lock);
    while (!cache->closing)
        if (cache->waiting || !build_one(cache))
            pthread_cond_wait(&cache->changed, &cache->lock);
    pthread_mutex_unlock(&cache->lock);
    return NULL;
}

static void unload(slot *s)
{
    tw_flat_tile_on_gpu *patch = &s->patch;
    glDeleteTextures(3, (GLuint[]){patch->ground, patch->bank, patch->samples});
    glDeleteVertexArrays(1, &patch->vertex_array);
    glDeleteBuffers(2, patch->buffers);
    tw_terrain_tile_unload(&patch->tile);
    tw_job_end(&s->kept, NULL);
    *patch = (tw_flat_tile_on_gpu){.key = patch->key, .box = patch->box};
}

static void upload_models(tw_flat_tile_on_gpu *patch, const tw_models *models)
{
    glGenVertexArrays(1, &patch->vertex_array);
    glBindVertexArray(patch->vertex_array);
    glGenBuffers(2, patch->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, patch->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(models->vertices.count * sizeof(tw_vertex)),
                 models->vertices.items, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, patch->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(models->indices.count * sizeof(uint32_t)),
                 models->indices.items, GL_STATIC_DRAW);
    tw_gl_attribute(0, 4, GL_FLOAT, false, sizeof(tw_vertex), offsetof(tw_vertex, position));
    tw_gl_attribute(1, 2, GL_UNSIGNED_SHORT, false, sizeof(tw_vertex), offsetof(tw_vertex, anchor));
    tw_gl_attribute(2, 4, GL_UNSIGNED_BYTE, true, sizeof(tw_vertex), offsetof(tw_vertex, color));
    tw_gl_attribute(3, 4, GL_BYTE, true, sizeof(tw_vertex), offsetof(tw_vertex, normal));
    tw_gl_attribute(4, 1, GL_FLOAT, false, sizeof(tw_vertex), offsetof(tw_vertex, along_m));
    glBindVertexArray(0);
}

static void end_work(slot *s)
{
    tw_terrain_tile_discard(s->tile);
    s->tile = NULL;
    tw_job_end(&s->work, NULL);
    s->work = tw_job_begin(NULL);
}

static bool upload(tw_tile_cache *cache, slot *s)
{
    s->state = IDLE;
    if (s->work.error.status != TW_OK)
        return tw_job_end_child(&s->work, cache->job);
    unload(s);
    if (s->tile) {
        s->patch.tile = tw_terrain_tile_upload(cache->job, s->tile);
        end_work(s);
        return true;
    }
    tw_flat_tile_content *c = &s->content;
    tw_flat_tile_on_gpu *patch = &s->patch;
    patch->ground =
        tw_gl_texture(GL_RGBA8, TW_CANVAS_SIDE, TW_CANVAS_SIDE, c->ground, TW_TEXTURE_MIPMAPS);
    patch->bank = tw_gl_texture(GL_R32F, c->water.side, c->water.side, c->water.bank_m, 0);
    if (c->water.wet_cells)
        patch->samples = tw_gl_texture(GL_RGBA8, c->water.side, c->water.side, c->water.samples, 0);
    patch->water_side = c->water.side;
    patch->wet_cells = c->water.wet_cells;
    patch->things = c->models.things;
    patch->ends = c->models.ends;
    upload_models(patch, &c->models);
    void *const spent[] = {c->ground, c->water.bank_m, c->water.samples, c->models.vertices.items,
                           c->models.indices.items};
    for (size_t i = 0; i < TW_COUNT(spent); i++)
        tw_release(&s->work, spent[i]);
    s->kept = s->work;
    s->work = tw_job_begin(NULL);
    return true;
}

static void remove_slot(tw_tile_cache *cache, size_t index)
{
    slot *s = cache->slots[index];
    unload(s);
    end_work(s);
    tw_release(cache->job, s);
    cache->count--;
    cache->slots[index] = cache->slots[cache->count];
    cache->keys[index] = cache->keys[cache->count];
}

/* Removes the patch that has gone unwanted longest, if too many have. */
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
    if (unwanted > SPARE_PATCHES)
        remove_slot(cache, oldest);
    return unwanted > SPARE_PATCHES;
}

tw_tile_cache *tw_tile_cache_open(tw_job *job)
{
    tw_tile_cache *cache = TW_NEW(job, tw_tile_cache, 1);
    if (!cache)
        return NULL;
    cache->job = job;
    cache->sun_epoch = 1;
    pthread_mutex_init(&cache->lock, NULL);
    pthread_cond_init(&cache->changed, NULL);
    int failure = pthread_create(&cache->builder, NULL, run_builder, cache);
    return failure
               ? tw_fail_null(job, TW_ERROR_SYSTEM, "can't start a thread: %s.", strerror(failure))
               : cache;
}

void tw_tile_cache_close(tw_tile_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    cache->closing = true;
    pthread_cond_broadcast(&cache->changed);
    pthread_mutex_unlock(&cache->lock);
    pthread_join(cache->builder, NULL);
    while (cache->count > 0)
        remove_slot(cache, 0);
    pthread_cond_destroy(&cache->changed);
    pthread_mutex_destroy(&cache->lock);
}

bool tw_tile_cache_forget(tw_tile_cache *cache, const tw_area_view *sheet)
{
    bool gone = true;
    pthread_mutex_lock(&cache->lock);
    for (size_t i = cache->count; i-- > 0;) {
        if (cache->keys[i].sheet != sheet)
            continue;
        if (cache->slots[i]->state == BUILDING)
            gone = false;
        else
            remove_slot(cache, i);
    }
    pthread_mutex_unlock(&cache->lock);
    return gone;
}

void tw_tile_cache_begin(tw_tile_cache *cache, tw_vec3 sun)
{
    pthread_mutex_lock(&cache->lock);
    tw_vec3 old = cache->sun;
    cache->sun_epoch += sun.x != old.x || sun.y != old.y || sun.z != old.z;
    cache->sun = sun;
    cache->frame++;
}

static slot *find_slot(const tw_tile_cache *cache, tw_tile_key key)
{
    for (size_t i = 0; i < cache->count; i++)
        if (cache->keys[i].column == key.column && cache->keys[i].row == key.row &&
            cache->keys[i].level == key.level && cache->keys[i].sheet == key.sheet)
            return cache->slots[i];
    return NULL;
}

void tw_tile_cache_want(tw_tile_cache *cache, tw_tile_key key, double rank)
{
    slot *s = find_slot(cache, key);
    if (!s && cache->count < SLOTS && (s = TW_NEW(cache->job, slot, 1)) != NULL) {
        s->patch = (tw_flat_tile_on_gpu){.key = key, .box = tw_tile_box(key)};
        cache->keys[cache->count] = key;
        cache->slots[cache->count++] = s;
    }
    if (s) {
        s->wanted_frame = cache->frame;
        s->rank = rank;
    }
}

static void build_all(tw_tile_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++) {
        while (cache->slots[i]->state == BUILDING)
            pthread_cond_wait(&cache->changed, &cache->lock);
        if (cache->slots[i]->state == BUILT)
            upload(cache, cache->slots[i]);
    }
    pthread_mutex_unlock(&cache->lock);
#pragma omp parallel
    {
        pthread_mutex_lock(&cache->lock);
        while (build_one(cache))
            continue;
        pthread_mutex_unlock(&cache->lock);
    }
    pthread_mutex_lock(&cache->lock);
}

bool tw_tile_cache_update(tw_tile_cache *cache, bool wait)
{
    cache->waiting = wait;
    if (wait)
        build_all(cache);
    size_t most =
        cache->count && cache->keys[0].sheet->country ? TILE_UPLOADS_A_FRAME : UPLOADS_A_FRAME;
    for (size_t i = 0, uploads = 0; i < cache->count && (wait || uploads < most); i++)
        if (cache->slots[i]->state == BUILT)
            uploads += upload(cache, cache->slots[i]);
    while (evict_one(cache))
        continue;
    pthread_cond_broadcast(&cache->changed);
    pthread_mutex_unlock(&cache->lock);
    return cache->job->error.status == TW_OK;
}

bool tw_tile_cache_is_full(const tw_tile_cache *cache)
{
    return cache->count == SLOTS;
}

const tw_flat_tile_on_gpu *tw_tile_cache_find(tw_tile_cache *cache, tw_tile_key key)
{
    const slot *s = find_slot(cache, key);
    return s && (s->patch.ground || s->patch.tile.map) ? &s->patch : NULL;
}
