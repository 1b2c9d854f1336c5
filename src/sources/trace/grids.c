#include "sources/trace/grids.h"

#include "io/file/target.h"

typedef float cell_value(const tw_routing *routing, size_t cell);

static float filled_of(const tw_routing *r, size_t cell)
{
    return r->filled[cell];
}

static float direction_of(const tw_routing *r, size_t cell)
{
    return r->directions[cell] == TW_NO_WAY ? 0 : (float)(r->directions[cell] + 1);
}

static float one_cell(const tw_routing *r, size_t cell)
{
    (void)r, (void)cell;
    return 1;
}

static float catchment_of(const tw_routing *r, size_t cell)
{
    return r->catchments_m2[cell] / 1e6F;
}

static const struct {
    const char *name, *description;
    cell_value *value;
} GRIDS[] = {
    {"filled", "Heights in metres, with every depression filled.", filled_of},
    {"directions", "Flow: 1 is east, then anticlockwise to 8, south-east; 0 is sea.", direction_of},
    {"accumulation", "How many cells drain through each, itself included.", one_cell},
    {"catchment", "The square kilometres that drain through each cell.", catchment_of},
};

static bool write_grid(const tw_routing *r, const tw_dem *dem, size_t which, float *values,
                       tw_output *output)
{
    for (size_t cell = 0; cell < r->count; cell++)
        values[cell] = r->marks[cell] & TW_IS_VOID ? NAN : GRIDS[which].value(r, cell);
    return (GRIDS[which].value != one_cell || tw_route_accumulate(r, values)) &&
           tw_dem_write_like(r->job, dem, values, GRIDS[which].description, output);
}

static const char *path_of(tw_job *job, const char *folder, size_t which)
{
    return tw_format(job, "%s/%s.tif", folder, GRIDS[which].name);
}

bool tw_routing_check_folder(tw_job *job, const char *folder)
{
    for (size_t i = 0; i < TW_COUNT(GRIDS); i++) {
        const char *path = path_of(job, folder, i);
        if (!path || !tw_target_check_ours(job, path, GRIDS[i].description))
            return false;
    }
    return true;
}

bool tw_routing_save(const tw_routing *routing, const tw_dem *dem, const char *folder)
{
    tw_job *job = routing->job;
    tw_output outputs[TW_COUNT(GRIDS)];
    size_t count = 0;
    float *values = TW_NEW(job, float, routing->count);
    for (bool ok = values && tw_folder_make(job, folder); ok && count < TW_COUNT(GRIDS); count++) {
        const char *path = path_of(job, folder, count);
        if (!path || !tw_raster_protect(job, dem->given, path) ||
            !tw_output_open(job, path, &outputs[count]))
            break;
        ok = write_grid(routing, dem, count, values, &outputs[count]);
    }
    tw_release(job, values);
    return tw_outputs_close(job, outputs, count);
}
