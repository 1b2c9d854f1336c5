#include "render/view/atlas.h"

#include "export/preview.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* All in areas' sides. At the default size the range is 250 km, just past the horizon from 4 km up,
 * and a cell is loaded 20 km before it can show. */
static const double RANGE_SIDES = 1.25, LOADING_SIDES = 1.35, FADE_SIDES = 0.14;

/* A sheet is drawn this far past its cell, so that no crack opens between two frames. An area
 * overhangs its cell by four times as much. */
static const double OVERLAP_SIDES = 0.005;

/* A step over a cell's border: a tenth of a millimetre. */
static const double HAIR_DEG = 1e-9;

enum {
    MOST_NEAR = 64,
    SLOTS = TW_MOST_AREA_VIEWS,
};

/* ---- Finding the cells ---------------------------------------------------------------------- */

typedef struct {
    tw_cell_info info;
    tw_box from_eye; /* degrees */
    double distance_m;
} near_cell;

typedef struct {
    size_t count;
    near_cell items[MOST_NEAR];
} near_cells;

static tw_box bounds_of(const tw_cell_info *cell)
{
    return (tw_box){{cell->west, cell->south}, {cell->east, cell->north}};
}

static void consider(near_cells *near, const tw_cell_info *info, tw_box box, tw_vec place,
                     double reach_m)
{
    double distance_m = tw_ground_distance(place, tw_box_nearest(box, place));
    if (distance_m <= reach_m && near->count < MOST_NEAR)
        near->items[near->count++] =
            (near_cell){*info, tw_box_move(box, tw_scale(place, -1)), distance_m};
}

/* Returns the band's northern edge. */
static double search_band(const tw_world *world, double lat, tw_vec place, double reach_m,
                          near_cells *near)
{
    double poleward = tw_max(fabs(lat), fabs(place.y));
    double reach_deg = tw_min(reach_m / tw_metres_per_degree(poleward).x, 179);
    tw_cell_info cell = {.size = sizeof cell, .north = 90};
    for (double lon = place.x - reach_deg;
         lon <= place.x + reach_deg &&
         tw_world_cell_at(world, lat, tw_longitude_near(lon, 0), &cell);) {
        tw_vec laps = {tw_longitude_near(cell.west, lon) - cell.west, 0};
        tw_box box = tw_box_move(bounds_of(&cell), laps);
        consider(near, &cell, box, place, reach_m);
        lon = box.max.x + HAIR_DEG;
    }
    return cell.north;
}

static int nearest_first(const void *a, const void *b)
{
    const near_cell *first = a;
    const near_cell *second = b;
    if (first->distance_m != second->distance_m)
        return first->distance_m > second->distance_m ? 1 : -1;
    return strcmp(first->info.name, second->info.name);
}

static void find_cells(const tw_world *world, tw_vec place, double reach_m, near_cells *near)
{
    double reach_deg = reach_m / tw_metres_per_degree(place.y).y;
    double last = tw_min(place.y + reach_deg, TW_LAST_LATITUDE);
    near->count = 0;
    for (double lat = tw_max(place.y - reach_deg, -TW_LAST_LATITUDE); lat <= last;)
        lat = search_band(world, lat, place, reach_m, near) + HAIR_DEG;
    tw_box polar_cap = tw_box_of((tw_vec[]){{place.x - 180, copysign(TW_LAST_LATITUDE, place.y)},
                                            {place.x + 180, copysign(90, place.y)}},
                                 2);
    consider(near, &(tw_cell_info){.state = TW_CELL_OUTSIDE}, polar_cap, place, reach_m);
    qsort(near->items, near->count, sizeof *near->items, nearest_first);
}

/* ---- Loading them --------------------------------------------------------------------------- */

typedef enum {
    FREE,
    WANTED,
    BUSY, /* only the thread that is loading or unloading it touches it */
    READY,
    FAILED,
    RETIRED, /* waiting to be unloaded */
} slot_state;

typedef struct {
    slot_state state;
    tw_cell_info cell;
    double distance_m; /* infinite once it is out of range */
    tw_job job;        /* holds the map, or why it failed */
    tw_area_view sheet;
} slot;

struct tw_atlas {
    tw_job *job;
    tw_world *world;
    uint32_t seed;
    double side_m;
    tw_area_view_release *release;
    void *user;
    pthread_t loader;
    pthread_mutex_t lock; /* never held while a file is read */
    pthread_cond_t changed;
    bool closing;
    slot slots[SLOTS];
};

/* A parallel bows towards the equator, and is lowest on the area's own meridian. */
static tw_box drawn_part(const tw_area *area, const tw_cell_info *cell, double side_m)
{
    const double meridians[] = {cell->west, cell->center_lon, cell->east};
    tw_box box = TW_EMPTY_BOX;
    for (size_t k = 0; k < 2 * TW_COUNT(meridians); k++) {
        tw_vec at;
        tw_area_to_xy(area, k % 2 ? cell->north : cell->south, meridians[k / 2], &at.x, &at.y);
        box = tw_box_add(box, at);
    }
    return tw_box_grow(box, OVERLAP_SIDES * side_m);
}

static bool load(const tw_atlas *atlas, slot *s)
{
    s->job = tw_job_begin(NULL);
    tw_area_view *sheet = &s->sheet;
    *sheet = (tw_area_view){
        .area = tw_world_take(atlas->world, s->cell.center_lat, s->cell.center_lon, &s->job.error),
        .info.size = sizeof sheet->info,
        .in_world = true,
        .cell = bounds_of(&s->cell)};
    if (!sheet->area)
        return false;
    tw_area_describe(sheet->area, &sheet->info);
    sheet->drawn = drawn_part(sheet->area, &s->cell, atlas->side_m);
    sheet->scenery = tw_scenery_open_shared(sheet->area, atlas->seed, &s->job.error);
    return sheet->scenery && tw_draw_map(&s->job, sheet->area, TW_MAP_PIXELS, &sheet->map);
}

static void unload(const tw_atlas *atlas, slot *s)
{
    tw_scenery_close(s->sheet.scenery);
    tw_world_give_back(atlas->world, s->sheet.area);
    tw_job_end(&s->job, NULL);
    s->job = tw_job_begin(NULL);
    s->sheet = (tw_area_view){0};
}

/* Unloading comes first, to make room; then the nearest that is wanted. */
static slot *most_urgent(tw_atlas *atlas, double within_m)
{
    slot *best = NULL;
    for (slot *s = atlas->slots; s < atlas->slots + SLOTS; s++) {
        if (s->state == RETIRED)
            return s;
        if (s->state == WANTED && s->distance_m <= within_m &&
            (!best || s->distance_m < best->distance_m))
            best = s;
    }
    return best;
}

/* Loads or unloads one sheet, without the lock meanwhile. False if there is nothing to do. */
static bool work_once(tw_atlas *atlas, double within_m)
{
    slot *s = most_urgent(atlas, within_m);
    if (!s)
        return false;
    slot_state next = FREE;
    bool retired = s->state == RETIRED;
    s->state = BUSY;
    pthread_mutex_unlock(&atlas->lock);
    if (retired)
        unload(atlas, s);
    else
        next = load(atlas, s) ? READY : FAILED;
    pthread_mutex_lock(&atlas->lock);
    s->state = next;
    pthread_cond_broadcast(&atlas->changed);
    return true;
}

static void *run_loader(void *context)
{
    tw_atlas *atlas = context;
    pthread_mutex_lock(&atlas->lock);
    while (!atlas->closing)
        if (!work_once(atlas, INFINITY))
            pthread_cond_wait(&atlas->changed, &atlas->lock);
    pthread_mutex_unlock(&atlas->lock);
    return NULL;
}

tw_atlas *tw_atlas_open(tw_job *job, tw_world *world, uint32_t seed, tw_area_view_release *release,
                        void *user)
{
    tw_atlas *atlas = TW_NEW(job, tw_atlas, 1);
    if (!atlas)
        return NULL;
    tw_world_info info = {.size = sizeof info};
    tw_world_describe(world, &info);
    *atlas = (tw_atlas){.job = job,
                        .world = world,
                        .seed = seed,
                        .side_m = info.size_m,
                        .release = release,
                        .user = user};
    pthread_mutex_init(&atlas->lock, NULL);
    pthread_cond_init(&atlas->changed, NULL);
    int failure = pthread_create(&atlas->loader, NULL, run_loader, atlas);
    return failure
               ? tw_fail_null(job, TW_ERROR_SYSTEM, "can't start a thread: %s.", strerror(failure))
               : atlas;
}

void tw_atlas_close(tw_atlas *atlas)
{
    if (!atlas)
        return;
    pthread_mutex_lock(&atlas->lock);
    atlas->closing = true;
    pthread_cond_broadcast(&atlas->changed);
    pthread_mutex_unlock(&atlas->lock);
    pthread_join(atlas->loader, NULL);
    for (size_t i = 0; i < SLOTS; i++)
        unload(atlas, &atlas->slots[i]);
    pthread_cond_destroy(&atlas->changed);
    pthread_mutex_destroy(&atlas->lock);
}

/* ---- Looking round -------------------------------------------------------------------------- */

static slot *slot_of(tw_atlas *atlas, const tw_cell_info *cell)
{
    for (slot *s = atlas->slots; s < atlas->slots + SLOTS; s++)
        if (s->state != FREE && s->state != RETIRED && strcmp(s->cell.name, cell->name) == 0)
            return s;
    return NULL;
}

static void want(tw_atlas *atlas, const near_cell *cell)
{
    slot *s = slot_of(atlas, &cell->info);
    for (slot *other = atlas->slots; !s && other < atlas->slots + SLOTS; other++)
        if (other->state == FREE) {
            s = other;
            s->state = WANTED;
            s->cell = cell->info;
        }
    if (s)
        s->distance_m = cell->distance_m;
}

/* A cell that finds no free slot is asked for again by the next look. */
static void choose(tw_atlas *atlas, const near_cells *near)
{
    for (size_t i = 0; i < SLOTS; i++)
        atlas->slots[i].distance_m = INFINITY;
    for (size_t i = 0, wanted = 0; i < near->count && wanted < SLOTS; i++) {
        tw_cell_state state = near->items[i].info.state;
        if (state == TW_CELL_BAKED || state == TW_CELL_OPEN_SEA) {
            want(atlas, &near->items[i]);
            wanted++;
        }
    }
    for (slot *s = atlas->slots; s < atlas->slots + SLOTS; s++) {
        if (isfinite(s->distance_m))
            continue;
        if (s->state == WANTED)
            s->state = FREE;
        else if (s->state == FAILED ||
                 (s->state == READY && atlas->release(atlas->user, &s->sheet)))
            s->state = RETIRED;
    }
    pthread_cond_broadcast(&atlas->changed);
}

static void load_now(tw_atlas *atlas, double within_m)
{
    pthread_mutex_unlock(&atlas->lock);
#pragma omp parallel
    {
        pthread_mutex_lock(&atlas->lock);
        while (work_once(atlas, within_m))
            continue;
        pthread_mutex_unlock(&atlas->lock);
    }
    pthread_mutex_lock(&atlas->lock);
    for (const slot *s = atlas->slots; s < atlas->slots + SLOTS; s++)
        while (s->state == BUSY && (s->distance_m <= within_m || isinf(s->distance_m)))
            pthread_cond_wait(&atlas->changed, &atlas->lock);
}

/* An area that can't be read is a gap, and no reason to end a flight. */
static void report_failure(tw_atlas *atlas, slot *s)
{
    const tw_strings *said = &atlas->job->warnings;
    bool is_news = s->job.error.status != TW_OK;
    for (size_t i = 0; is_news && i < said->count; i++)
        is_news = strcmp(said->items[i], s->job.error.message) != 0;
    if (is_news)
        tw_warn(atlas->job, "%s", s->job.error.message);
}

static void list_surroundings(tw_atlas *atlas, const near_cells *near, tw_surroundings *around)
{
    *around = (tw_surroundings){.range_m = RANGE_SIDES * atlas->side_m,
                                .fade_m = FADE_SIDES * atlas->side_m};
    for (const near_cell *cell = near->items; cell < near->items + near->count; cell++) {
        slot *s = slot_of(atlas, &cell->info);
        if (s && s->state == FAILED)
            report_failure(atlas, s);
        if (s && s->state == READY)
            around->sheets[around->sheet_count++] = &s->sheet;
        else if (around->gap_count < TW_MOST_GAPS)
            around->gaps[around->gap_count++] = cell->from_eye;
    }
}

void tw_atlas_look(tw_atlas *atlas, tw_vec place, double wait_m, tw_surroundings *around)
{
    near_cells near;
    find_cells(atlas->world, place, LOADING_SIDES * atlas->side_m, &near);
    pthread_mutex_lock(&atlas->lock);
    choose(atlas, &near);
    /* After a jump, the first round may only empty the slots that the second fills. */
    for (int round = 0; round < 2 && wait_m >= 0; round++) {
        load_now(atlas, wait_m + FADE_SIDES * atlas->side_m);
        choose(atlas, &near);
    }
    list_surroundings(atlas, &near, around);
    pthread_mutex_unlock(&atlas->lock);
}

const tw_area_view *tw_area_view_at(const tw_surroundings *around, tw_vec place)
{
    for (size_t i = 0; i < around->sheet_count; i++) {
        tw_box cell = around->sheets[i]->cell;
        if (tw_box_holds(cell, (tw_vec){tw_longitude_near(place.x, cell.min.x), place.y}))
            return around->sheets[i];
    }
    return NULL;
}
