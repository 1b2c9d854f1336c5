#include "bake/world/guard.h"

#include "bake/world/census.h"
#include "bake/world/plan.h"
#include "io/file/credit.h"
#include "runtime/geo/window.h"

#include <string.h>

/* To pass for a later version of the files that areas were baked from, the run's must keep this
 * much of what those gave. The same names need only show that they aren't another region's. */
static const double LEAST_KEPT[] = {
    [TW_RENAMED_FILE] = 0.75, [TW_SAME_NAMES] = 0.1, [TW_SAME_FILES] = 0.1};

static const struct {
    const char *words;
    int decimals;
} UNITS[TW_HELD_KINDS] = {
    [TW_HELD_RIVERS] = {"km of river", 1},
    [TW_HELD_LAKES] = {"km2 of lakes", 2},
    [TW_HELD_SEA] = {"km2 of sea", 2},
    [TW_HELD_HEIGHTS] = {"areas' heights", 0},
    [TW_HELD_TOWNS] = {"towns", 0},
    [TW_HELD_ROADS] = {"pieces of road", 0},
    [TW_HELD_IMAGERY] = {"areas' worth of imagery", 2},
    [TW_HELD_LAND_USE] = {"parcels and cells of land use", 0},
    [TW_HELD_BUILDINGS] = {"buildings", 0},
    [TW_HELD_BANKS] = {"km2 of surveyed rivers", 2},
};

typedef struct {
    tw_job *job;
    const tw_world_run *run;
    tw_census census;
    tw_cell_preview *previews; /* by the census's cell */
    bool is_resumed;
} guard;

/* What would go, and one place where. */
typedef struct {
    double amounts[TW_HELD_KINDS];
    const tw_census_cell *example; /* NULL if nothing would */
    size_t stale;                  /* areas that keep rivers which their files no longer have */
} account;

static bool is_planned(const guard *g, size_t i)
{
    return tw_cell_list_has(&g->run->folder.planned, g->census.cells.items[i].record.cell);
}

/* Areas of another grid can't be replaced one by one: the new index has no place for them. */
static bool check_grid(const guard *g)
{
    const tw_world_folder *folder = &g->run->folder;
    const tw_world_header *old = &g->census.listed;
    if (g->census.listed_count > 0 && old->size_m != folder->header.size_m)
        return tw_fail(g->job, TW_ERROR_ARGUMENT,
                       "%s: this run would lose its %zu areas of %.9g km, since it makes them %.9g "
                       "km. Nothing was changed. Give --size %.9gkm, or add --allow-loss.",
                       folder->path, g->census.listed_count, old->size_m / 1000,
                       folder->header.size_m / 1000, old->size_m / 1000);
    size_t left_out = 0;
    for (size_t i = 0; i < g->census.cells.count; i++)
        left_out += g->census.cells.items[i].record.state != TW_CELL_MISSING && !is_planned(g, i);
    return left_out == 0 || old->resolution == 0 || old->resolution == folder->header.resolution ||
           tw_fail(g->job, TW_ERROR_ARGUMENT,
                   "%s: this run would lose the %zu areas that it doesn't cover, since they have "
                   "%u texels a side and not %u. Nothing was changed. Give --resolution %u, or add "
                   "--allow-loss.",
                   folder->path, left_out, old->resolution, folder->header.resolution,
                   old->resolution);
}

/* A cell that can't be drafted won't be baked either, and a damaged area has nothing to lose. */
static bool preview_all(guard *g, int threads)
{
    const tw_job fresh = tw_job_child(g->job);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < g->census.cells.count; i++) {
        tw_cell_record record = g->census.cells.items[i].record;
        tw_job job = fresh;
        if (record.state != TW_CELL_MISSING && is_planned(g, i))
            tw_cell_foresee(&job, g->run, record, &g->previews[i]);
        if (job.error.status == TW_ERROR_MEMORY) {
#pragma omp critical(tw_world_result)
            g->job->error = job.error;
        }
        tw_job_end(&job, NULL);
    }
    return g->job->error.status == TW_OK;
}

static double held_in(const guard *g, size_t i, tw_held kind)
{
    tw_job job = tw_job_child(g->job);
    tw_loss loss = {0};
    tw_cell_loss(&job, &g->run->folder, g->census.cells.items[i].record, NULL, &loss);
    tw_job_end(&job, NULL);
    return loss.held[kind];
}

static bool is_beyond_rivers(const guard *g, tw_cell cell)
{
    return !tw_window_meets(tw_plan_reach(&g->run->region),
                            tw_cell_box(&g->run->folder.cells, cell));
}

/* `held` and `lost` are those of the origin's areas that would change. Its rivers beyond the new
 * files' reach aren't in those files either. Its other areas are opened only until enough is seen.
 */
static bool keeps_enough(const guard *g, uint32_t origin, tw_held kind, tw_kinship kinship,
                         double held, double lost)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < g->census.cells.count; i++) {
            const tw_census_cell *cell = &g->census.cells.items[i];
            if (pass == 1 && held - lost >= LEAST_KEPT[kinship] * held)
                return true;
            if (cell->origin != origin || g->previews[i].is_compared)
                continue;
            bool is_beyond = kind == TW_HELD_RIVERS && is_beyond_rivers(g, cell->record.cell);
            bool is_kept = !is_beyond && (g->previews[i].is_current || kinship >= TW_SAME_NAMES);
            double amount = (pass == 0 ? is_beyond : is_kept) ? held_in(g, i, kind) : 0;
            held += amount;
            lost += is_beyond ? amount : 0;
        }
    }
    return held - lost >= LEAST_KEPT[kinship] * held;
}

/* Where the names are the same, the areas that would change are asked for their files' paths. */
static tw_kinship kinship_of(const guard *g, uint32_t origin, tw_held kind)
{
    tw_kinship kinship =
        tw_origin_kinship(&g->census.origins.items[origin], &g->run->folder.origin, kind);
    if (kinship != TW_SAME_NAMES)
        return kinship;
    kinship = TW_SAME_FILES;
    for (size_t i = 0; i < g->census.cells.count; i++) {
        const tw_cell_preview *preview = &g->previews[i];
        if (g->census.cells.items[i].origin == origin && preview->is_compared &&
            preview->by_paths[kind] < kinship)
            kinship = preview->by_paths[kind];
    }
    return kinship;
}

/* Enters what one origin's areas would lose of one kind in one of the two accounts. */
static void judge(const guard *g, uint32_t origin, tw_held kind, account *updated, account *refused)
{
    const tw_origin *old = &g->census.origins.items[origin];
    const tw_origin *fresh = &g->run->folder.origin;
    tw_kinship kinship = kinship_of(g, origin, kind);
    const tw_census_cell *example = NULL;
    double held = 0;
    double lost = 0;
    double moved = 0; /* of the lost. Only in the same files does an id mean the same river. */
    for (size_t i = 0; i < g->census.cells.count; i++) {
        const tw_loss *loss = &g->previews[i].loss;
        if (g->census.cells.items[i].origin != origin)
            continue;
        held += loss->held[kind];
        lost += loss->gone[kind];
        if (kind == TW_HELD_RIVERS) {
            lost += loss->moved_km + (kinship == TW_SAME_FILES ? 0 : loss->shifted_km);
            moved += kinship == TW_SAME_FILES ? loss->moved_km : 0;
        }
        example = !example && lost > 0 ? &g->census.cells.items[i] : example;
    }
    if (!example)
        return;
    bool is_update = kinship != TW_OTHER_FILES && strcmp(old->settings, fresh->settings) == 0 &&
                     keeps_enough(g, origin, kind, kinship, held, lost - moved);
    account *a = is_update || g->is_resumed ? updated : refused;
    a->amounts[kind] += lost;
    a->example = a->example ? a->example : example;
    for (size_t i = 0; kind == TW_HELD_RIVERS && i < g->census.cells.count; i++) {
        const tw_census_cell *cell = &g->census.cells.items[i];
        a->stale += cell->origin == origin && cell->record.reach_count > 0 && !is_planned(g, i) &&
                    is_beyond_rivers(g, cell->record.cell);
    }
}

/* "12.5 km of river and 3 towns, as in area N55.0000_E043.5000". */
static const char *account_text(const guard *g, const account *a)
{
    const char *text = "";
    for (tw_held kind = 0; text && kind < TW_HELD_KINDS; kind++) {
        int decimals = UNITS[kind].decimals;
        if (a->amounts[kind] > 0)
            text = tw_format(g->job, "%s%s%.*f %s", text, *text ? " and " : "", decimals,
                             tw_max(a->amounts[kind], pow(10, -decimals)), UNITS[kind].words);
    }
    char name[TW_CELL_NAME_ROOM];
    tw_cell_name(&g->run->folder.cells, a->example->record.cell, name);
    return text ? tw_format(g->job, "%s, as in area %s", text, name) : NULL;
}

static bool refuse(const guard *g, const account *a)
{
    const char *text = account_text(g, a);
    const char *flags = tw_origin_flags(g->job, &g->census.origins.items[a->example->origin]);
    if (!text || !flags)
        return false;
    const char *path = g->run->folder.path;
    if (!*flags)
        return tw_fail(g->job, TW_ERROR_ARGUMENT,
                       "%s: this run would lose %s, whose inputs aren't on record. Nothing was "
                       "changed. If this run has all of the world's inputs and settings, or later "
                       "versions of them, add --allow-loss.",
                       path, text);
    return tw_fail(g->job, TW_ERROR_ARGUMENT,
                   "%s: this run would lose %s, which was baked with %.500s. Nothing was changed. "
                   "Give the world's earlier inputs and settings along with any new ones, or add "
                   "--allow-loss.",
                   path, text, flags);
}

/* The water stays, so a credit that goes may be one that was only forgotten. */
static bool warn_of_lost_credits(const guard *g)
{
    tw_strings credits = {0};
    bool *is_seen = TW_NEW(g->job, bool, g->census.origins.count);
    if (!is_seen || !tw_credits_add(g->job, g->run->folder.origin.credits, &credits))
        return false;
    size_t own_count = credits.count;
    for (size_t i = 0; i < g->census.cells.count; i++) {
        uint32_t origin = g->census.cells.items[i].origin;
        if (is_seen[origin] || g->previews[i].loss.held[TW_HELD_RIVERS] == 0)
            continue;
        is_seen[origin] = true;
        if (!tw_credits_add(g->job, g->census.origins.items[origin].credits, &credits))
            return false;
    }
    for (size_t i = own_count; i < credits.count; i++)
        if (!tw_warn(g->job, "the areas that are baked again no longer have the credit \"%s\"",
                     credits.items[i]))
            return false;
    return true;
}

bool tw_guard_world(tw_job *job, tw_world_run *run, int threads)
{
    guard g = {.job = job, .run = run, .is_resumed = tw_folder_resumes_update(job, &run->folder)};
    if (!tw_census_take(job, run->folder.path, &run->folder.header, &g.census) || !check_grid(&g))
        return false;
    g.previews = TW_NEW(job, tw_cell_preview, g.census.cells.count);
    if (!g.previews || !preview_all(&g, threads))
        return false;
    for (size_t i = 0; i < g.census.cells.count; i++)
        if (g.previews[i].is_current &&
            !TW_PUSH(job, &run->current, g.census.cells.items[i].record.cell))
            return false;

    account updated = {0};
    account refused = {0};
    for (uint32_t origin = 0; origin < g.census.origins.count; origin++)
        for (tw_held kind = 0; kind < TW_HELD_KINDS; kind++)
            judge(&g, origin, kind, &updated, &refused);
    if (refused.example)
        return refuse(&g, &refused);
    if (!warn_of_lost_credits(&g))
        return false;
    run->folder.takes_away = updated.example != NULL;
    const char *text = updated.example ? account_text(&g, &updated) : NULL;
    if (updated.example && !(text && tw_warn(job, "the changed inputs take away or move %s", text)))
        return false;
    return updated.stale == 0 ||
           tw_warn(job,
                   "%zu areas lie beyond the changed rivers, and keep the old ones; to bake them "
                   "again, cover them with --bbox",
                   updated.stale);
}
