#include "bake/world/laying.h"

#include "bake/options.h"
#include "io/raster/dem.h"
#include "runtime/base/sort.h"

/* Less of an area's land may be void without a word: the coast and the heights never quite agree.
 */
static const double LEAST_VOID_SHARE = 0.01;

/* With those round them, a cell's rivers are the same whichever others are planned. */
static bool list_cells(tw_job *job, const tw_cell_list *planned, tw_laid_world *laid)
{
    tw_cell_list all = {0};
    for (size_t i = 0; i < planned->count; i++) {
        tw_box degrees = tw_cell_box(&laid->grid, planned->items[i]);
        if (!tw_cells_within(job, &laid->grid, tw_laid_surroundings(&laid->grid, degrees), &all))
            return false;
    }
    TW_SORT(&all, tw_cell_compare);
    for (size_t i = 0; i < all.count; i++) {
        tw_laid_cell cell = {all.items[i], tw_job_child(job),
                             .frame = tw_frame_at(tw_cell_center(&laid->grid, all.items[i]))};
        if ((i == 0 || tw_cell_compare(&all.items[i - 1], &cell) != 0) &&
            !TW_PUSH(job, &laid->cells, cell))
            return false;
    }
    tw_release(job, all.items);
    return true;
}

/* A cell that fails is reported when its area does. But heights that serve no cell stop the run. */
static bool check_heights(tw_job *job, const tw_region *region, const tw_cell_list *planned,
                          const tw_laid_world *laid)
{
    const tw_error *error = NULL;
    const tw_laid_cell *shown_sea = NULL;
    size_t covered = 0;
    size_t lacking = 0;
    for (const tw_laid_cell *c = laid->cells.items; c < laid->cells.items + laid->cells.count;
         c++) {
        if (c->job.error.status == TW_ERROR_MEMORY)
            return tw_fail(job, TW_ERROR_MEMORY, "%s", c->job.error.message);
        if (!tw_cell_list_has(planned, c->cell))
            continue;
        bool is_laid = c->job.error.status == TW_OK;
        error = error || is_laid ? error : &c->job.error;
        covered += is_laid && c->has_heights;
        lacking += is_laid && c->void_share > LEAST_VOID_SHARE;
        shown_sea = is_laid && c->has_sea && c->sea_level_m != 0 ? c : shown_sea;
    }
    const char *name = tw_path_list_name(job, tw_heightmap_paths(region->options->heightmap));
    if (covered == 0 && error)
        return tw_fail(job, error->status, "%s", error->message);
    if (covered == 0)
        return tw_fail(job, TW_ERROR_NO_DATA,
                       "%s: it has no heights in any area of the world. Check --bbox, or name "
                       "another heightmap.",
                       name);
    return (lacking == 0 ||
            tw_warn(job,
                    "%s lacks heights for some or all of the land in %zu of the %zu "
                    "areas; the ground there is made up",
                    name, lacking, planned->count)) &&
           (!shown_sea || !isnan(region->options->sea_level_m) ||
            tw_warn(job, "the sea is put at %g m; give --sea-level to choose",
                    shown_sea->sea_level_m));
}

bool tw_world_lay(tw_job *job, const tw_world_request *request, const tw_cells *grid,
                  const tw_cell_list *planned, tw_region *region, tw_laid_world *laid)
{
    *laid = (tw_laid_world){.grid = *grid};
    if (!region->options->heightmap)
        return true;
    if (!list_cells(job, planned, laid))
        return false;
    size_t done = 0;
    if (request->progress)
        request->progress(request->context, 0, laid->cells.count);
#pragma omp parallel for schedule(dynamic) num_threads(tw_bake_threads(region->options->threads))
    for (size_t i = 0; i < laid->cells.count; i++) {
        tw_laid_cell *cell = &laid->cells.items[i];
        tw_drape_input_lay(region, tw_cell_box(grid, cell->cell), cell);
#pragma omp critical(tw_world_result)
        if (request->progress)
            request->progress(request->context, ++done, laid->cells.count);
    }
    region->laid = laid;
    return tw_laid_world_join(job, laid) && check_heights(job, region, planned, laid);
}

void tw_laid_world_close(tw_laid_world *laid)
{
    for (size_t i = 0; i < laid->cells.count; i++)
        tw_job_end(&laid->cells.items[i].job, NULL);
}
