/* Asks one area from many threads at once, under ThreadSanitizer, which fails the run on a race.
 * Every thread must also get the same answers, and none may allocate. */
#include "thalweg/water.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 4,
    POINTS = 2000,
    PLACINGS = 20,
};

typedef struct {
    const tw_area *area;
    const tw_scenery *scenery;
    double x_m[POINTS], y_m[POINTS];
    double sum; /* of all the answers */
    size_t things, allocations;
} worker;

/* The sanitizer calls this from malloc and its kin, so it sees what the C library takes too. */
int __sanitizer_install_malloc_and_free_hooks( // NOLINT(bugprone-reserved-identifier)
    void (*on_allocate)(const volatile void *, size_t), void (*on_release)(const volatile void *));

static _Thread_local size_t allocations;

static void on_allocate(const volatile void *block, size_t bytes)
{
    (void)block;
    (void)bytes;
    allocations++;
}

static void on_release(const volatile void *block)
{
    (void)block;
}

static void scatter(worker *w)
{
    // clang-format off
    tw_scattering near_banks = {
        .size = sizeof near_banks,
        .min_x_m = -INFINITY, .min_y_m = -INFINITY, .max_x_m = INFINITY, .max_y_m = INFINITY,
        .per_hectare = 0.2, .min_bank_m = -200, .max_bank_m = 200,
        .capacity = POINTS, .x_m = w->x_m, .y_m = w->y_m};
    // clang-format on
    w->sum += (double)tw_scatter(w->area, &near_banks);
}

static void ask(worker *w)
{
    double lat[POINTS];
    double lon[POINTS];
    double bank_m[POINTS];
    double width_m[POINTS];
    for (int i = 0; i < POINTS; i++)
        tw_area_to_lat_lon(w->area, w->x_m[i], w->y_m[i], &lat[i], &lon[i]);
    tw_water_batch(w->area, &(tw_batch){sizeof(tw_batch), POINTS, .lat = lat, .lon = lon,
                                        .bank_m = bank_m, .width_m = width_m});
    for (int i = 0; i < POINTS; i++)
        w->sum += bank_m[i] + width_m[i] + (int)tw_kind_at(w->area, w->x_m[i], w->y_m[i]);
}

static void place(worker *w)
{
    for (int i = 0; i < POINTS; i += POINTS / PLACINGS) {
        tw_footprint f = {sizeof f, w->x_m[i], w->y_m[i], .length_m = 90, .width_m = 40};
        w->sum += tw_is_dry(w->area, &f);
        w->sum += (double)tw_line_crossings(w->area, 0, 0, f.x_m, f.y_m, 0, NULL, NULL, 0);
        tw_nearest_dry_site(w->area, &f, 1000, 5, &f.x_m, &f.y_m);
        w->sum += f.x_m;
    }
}

static bool add_thing(void *user, const tw_thing *thing)
{
    worker *w = user;
    w->sum += thing->x_m;
    w->things++;
    return true;
}

static void visit(worker *w)
{
    tw_scenery_request city = {sizeof city, -1000, 1000, 1500, 3500, .kinds = 0};
    tw_cover cover = {.size = sizeof cover};
    tw_scenery_visit(w->scenery, &city, add_thing, w);
    tw_scenery_cover(w->scenery, 0, 0, &cover);
    w->sum += cover.town;
}

static void *work(void *user)
{
    worker *w = user;
    size_t before = allocations;
    scatter(w);
    ask(w);
    place(w);
    visit(w);
    w->allocations = allocations - before;
    return NULL;
}

static bool run_workers(const tw_area *area, const tw_scenery *scenery)
{
    static worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.area = area, .scenery = scenery};
        if (pthread_create(&threads[i], NULL, work, &workers[i]) != 0)
            abort();
    }
    bool ok = true;
    for (int i = 0; i < THREADS; i++) {
        const worker *w = &workers[i];
        pthread_join(threads[i], NULL);
        printf("a sum of %.17g, %zu things, %zu allocations\n", w->sum, w->things, w->allocations);
        ok &= w->sum == workers[0].sum && w->things > 0 && w->allocations == 0;
    }
    return ok;
}

int main(int argc, char **argv)
{
    __sanitizer_install_malloc_and_free_hooks(on_allocate, on_release);
    tw_error error;
    tw_area *area = tw_area_open(argv[argc - 1], NULL, &error);
    tw_scenery *scenery = area ? tw_scenery_open(area, 0, &error) : NULL;
    printf("Opening took %zu allocations. %s\n", allocations, scenery ? "" : error.message);
    bool ok = scenery && allocations > 0 && run_workers(area, scenery);
    tw_scenery_close(scenery);
    tw_area_close(area);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
