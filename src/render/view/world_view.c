#include "render/view/world_view.h"

#include "runtime/base/sort.h"
#include "runtime/geo/cells.h"

#include <string.h>

/* All in areas' sides. At the default size the range is 250 km, just past the horizon from 4 km up,
 * and a cell is loaded 20 km before it can show. */
static const double RANGE_SIDES = 1.25, LOADING_SIDES = 1.35, FADE_SIDES = 0.14;

/* An area is drawn this far past its cell, so that no crack opens between two frames. An area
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
    double distance_m = tw_earth_distance(place, tw_box_nearest(box, place));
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
        return TW_COMPARE(first->distance_m, second->distance_m);
    return strcmp(first->info.name, second->info.name);
}

static void find_cells(const tw_world *world, tw_vec place, double reach_m, near_cells *near)
{
    double reach_deg = reach_m / tw_metres_per_degree(place.y).y;
    double last = tw_min(place.y + reach_deg, TW_POLAR_LIMIT_DEG);
    near->count = 0;
    for (double lat = tw_max(place.y - reach_deg, -TW_POLAR_LIMIT_DEG); lat <= last;)
        lat = search_band(world, lat, place, reach_m, near) + HAIR_DEG;
    tw_box polar_cap = tw_box_of((tw_vec[]){{place.x - 180, copysign(TW_POLAR_LIMIT_DEG, place.y)},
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
    tw_area_view view;
} slot;

struct tw_world_view {
    tw_job *job;
    tw_loader *loader;
    tw_subject subject;
    tw_area_view_release *release;
    void *user;
    double side_m;
    double within_m; /* nothing further off is loaded for now */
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

static bool load(const tw_world_view *world, slot *s)
{
    assert(s->state == BUSY && !s->view.area);
    s->job = tw_job_begin(NULL);
    tw_area_view *view = &s->view;
    *view = (tw_area_view){.area = tw_world_take(world->subject.world, s->cell.center_lat,
                                                 s->cell.center_lon, &s->job.error),
                           .in_world = true,
                           .cell = bounds_of(&s->cell)};
    if (!view->area || !tw_area_view_open(&s->job, world->subject.seed, view))
        return false;
    view->drawn = drawn_part(view->area, &s->cell, world->side_m);
    return !world->subject.draw_map || world->subject.draw_map(&s->job, view->area, &view->map);
}

static void unload(const tw_world_view *world, slot *s)
{
    tw_area_view_close(&s->view);
    tw_world_give_back(world->subject.world, s->view.area);
    tw_job_end(&s->job, NULL);
    s->job = tw_job_begin(NULL);
    s->view = (tw_area_view){0};
}

/* Unloading comes first, to make room; then the nearest that is wanted. */
static slot *most_urgent(tw_world_view *world)
{
    slot *best = NULL;
    for (slot *s = world->slots; s < world->slots + SLOTS; s++) {
        if (s->state == RETIRED)
            return s;
        if (s->state == WANTED && s->distance_m <= world->within_m &&
            (!best || s->distance_m < best->distance_m))
            best = s;
    }
    return best;
}

/* The loader's chore: loads or unloads one area. */
static bool work_once(void *context)
{
    tw_world_view *world = context;
    slot *s = most_urgent(world);
    if (!s)
        return false;
    slot_state next = FREE;
    bool retired = s->state == RETIRED;
    s->state = BUSY;
    tw_loader_unlock(world->loader);
    if (retired)
        unload(world, s);
    else
        next = load(world, s) ? READY : FAILED;
    tw_loader_lock(world->loader);
    s->state = next;
    return true;
}

tw_world_view *tw_world_view_open(tw_job *job, tw_loader *loader, tw_subject subject,
                                  tw_area_view_release *release, void *user)
{
    tw_world_view *world = TW_NEW(job, tw_world_view, 1);
    if (!world)
        return NULL;
    tw_world_info info = {.size = sizeof info};
    tw_world_describe(subject.world, &info);
    *world = (tw_world_view){
        job, loader, subject, release, user, .side_m = info.size_m, .within_m = INFINITY};
    tw_loader_add(loader, work_once, world);
    return world;
}

void tw_world_view_close(tw_world_view *world)
{
    for (size_t i = 0; world && i < SLOTS; i++)
        unload(world, &world->slots[i]);
}

/* ---- Looking round -------------------------------------------------------------------------- */

static slot *slot_of(tw_world_view *world, const tw_cell_info *cell)
{
    for (slot *s = world->slots; s < world->slots + SLOTS; s++)
        if (s->state != FREE && s->state != RETIRED && strcmp(s->cell.name, cell->name) == 0)
            return s;
    return NULL;
}

static void want(tw_world_view *world, const near_cell *cell)
{
    slot *s = slot_of(world, &cell->info);
    for (slot *other = world->slots; !s && other < world->slots + SLOTS; other++)
        if (other->state == FREE) {
            s = other;
            s->state = WANTED;
            s->cell = cell->info;
        }
    if (s)
        s->distance_m = cell->distance_m;
}

/* A cell that finds no free slot is asked for again by the next look. */
static void choose(tw_world_view *world, const near_cells *near)
{
    for (size_t i = 0; i < SLOTS; i++)
        world->slots[i].distance_m = INFINITY;
    for (size_t i = 0, wanted = 0; i < near->count && wanted < SLOTS; i++) {
        tw_cell_state state = near->items[i].info.state;
        if (state == TW_CELL_BAKED || state == TW_CELL_OPEN_SEA) {
            want(world, &near->items[i]);
            wanted++;
        }
    }
    for (slot *s = world->slots; s < world->slots + SLOTS; s++) {
        if (isfinite(s->distance_m))
            continue;
        if (s->state == WANTED)
            s->state = FREE;
        else if (s->state == FAILED || (s->state == READY && world->release(world->user, &s->view)))
            s->state = RETIRED;
    }
}

static void load_now(tw_world_view *world, double within_m)
{
    world->within_m = within_m;
    tw_loader_hurry(world->loader, work_once, world);
    world->within_m = INFINITY;
    for (const slot *s = world->slots; s < world->slots + SLOTS; s++)
        while (s->state == BUSY && (s->distance_m <= within_m || isinf(s->distance_m)))
            tw_loader_wait(world->loader);
}

/* An area that can't be read is a gap, and no reason to end a flight. */
static void report_failure(tw_world_view *world, slot *s)
{
    const tw_strings *said = &world->job->warnings;
    bool is_news = s->job.error.status != TW_OK;
    for (size_t i = 0; is_news && i < said->count; i++)
        is_news = strcmp(said->items[i], s->job.error.message) != 0;
    if (is_news)
        tw_warn(world->job, "%s", s->job.error.message);
}

static void list_surroundings(tw_world_view *world, const near_cells *near, tw_surroundings *around)
{
    *around = (tw_surroundings){.range_m = RANGE_SIDES * world->side_m,
                                .fade_m = FADE_SIDES * world->side_m};
    for (const near_cell *cell = near->items; cell < near->items + near->count; cell++) {
        slot *s = slot_of(world, &cell->info);
        if (s && s->state == FAILED)
            report_failure(world, s);
        if (s && s->state == READY)
            around->views[around->view_count++] = &s->view;
        else if (around->gap_count < TW_MOST_GAPS)
            around->gaps[around->gap_count++] = cell->from_eye;
    }
}

void tw_world_view_look(tw_world_view *world, tw_vec place, double wait_m, tw_surroundings *around)
{
    near_cells near;
    find_cells(world->subject.world, place, LOADING_SIDES * world->side_m, &near);
    tw_loader_lock(world->loader);
    choose(world, &near);
    /* After a jump, the first round may only empty the slots that the second fills. */
    for (int round = 0; round < 2 && wait_m >= 0; round++) {
        load_now(world, wait_m + FADE_SIDES * world->side_m);
        choose(world, &near);
    }
    list_surroundings(world, &near, around);
    tw_loader_unlock(world->loader);
}
