#include "sources/banks/masks.h"

#include "sources/banks/mask_outlines.h"

#include <string.h>

/* Each kind of water is traced alone, and reaches this many cells into the others. Their outlines
 * then overlap where kinds meet, and leave no sliver of land. */
enum {
    OVERLAP_CELLS = 3
};

typedef struct {
    tw_job *job, *scratch;
    const tw_mosaic_view *view;
    tw_mask_grid grid;
    size_t count;    /* of its cells */
    uint8_t *chosen; /* those that are to be traced */
} mask_tracer;

static bool trace_chosen(const mask_tracer *t, tw_rings *rings)
{
    const tw_mask_grid *grid = &t->grid;
    tw_cell_mask mask = {t->chosen, grid->columns, grid->rows,
                         tw_scale(grid->corner, 1 / grid->step)};
    size_t first = rings->points.count;
    if (!tw_mask_outlines(t->job, &mask, rings))
        return false;
    for (size_t i = first; i < rings->points.count; i++) {
        tw_vec *at = &rings->points.items[i];
        *at = tw_mosaic_degrees(t->view, tw_scale(*at, grid->step));
        if (!tw_is_position(*at))
            return tw_fail(t->job, TW_ERROR_FORMAT,
                           "%s: part of it lies off the Earth. Convert it: gdalwarp -t_srs "
                           "EPSG:4326",
                           t->view->mosaic->name);
    }
    return true;
}

static void choose_water(const mask_tracer *t, uint8_t kind, bool has_others)
{
    const uint8_t *cells = t->grid.cells;
    uint8_t *chosen = t->chosen;
    size_t columns = t->grid.columns;
    for (size_t i = 0; i < t->count; i++)
        chosen[i] = cells[i] == kind;
    /* No water lies on the border, so each cell of it has eight neighbours. */
    for (uint8_t step = 1; has_others && step <= OVERLAP_CELLS; step++)
        for (size_t i = 0; i < t->count; i++)
            for (size_t k = 0; cells[i] >= TW_MASK_WATER && !chosen[i] && k < 9; k++)
                if (chosen[i + k / 3 * columns + k % 3 - columns - 1] == step)
                    chosen[i] = step + 1;
}

/* Less a cell all round, so that the water overlaps whatever another source has beyond. */
static void choose_covered(const mask_tracer *t)
{
    const uint8_t *cells = t->grid.cells;
    size_t columns = t->grid.columns;
    memset(t->chosen, 0, t->count);
    for (size_t i = columns; i < t->count - columns; i++)
        t->chosen[i] = (cells[i] != TW_MASK_UNKNOWN) & (cells[i - 1] != TW_MASK_UNKNOWN) &
                       (cells[i + 1] != TW_MASK_UNKNOWN) & (cells[i - columns] != TW_MASK_UNKNOWN) &
                       (cells[i + columns] != TW_MASK_UNKNOWN);
}

static bool trace_grid(mask_tracer *t, tw_surveyed *surveyed)
{
    t->count = (size_t)t->grid.columns * t->grid.rows;
    t->chosen = TW_NEW(t->scratch, uint8_t, t->count);
    if (!t->chosen)
        return false;
    bool has[TW_HINT_COUNT];
    int kind_count = 0;
    for (int hint = 0; hint < TW_HINT_COUNT; hint++) {
        has[hint] = memchr(t->grid.cells, TW_MASK_WATER + hint, t->count) != NULL;
        kind_count += has[hint];
    }
    for (int hint = 0; hint < TW_HINT_COUNT; hint++) {
        tw_rings *water = &surveyed->water[hint];
        size_t first = water->rings.count;
        if (!has[hint])
            continue;
        choose_water(t, (uint8_t)(TW_MASK_WATER + hint), kind_count > 1);
        if (!trace_chosen(t, water))
            return false;
        for (size_t i = first; i < water->rings.count; i++)
            surveyed->polygon_count += water->rings.items[i].tag == i;
    }
    choose_covered(t);
    return trace_chosen(t, &surveyed->covered);
}

bool tw_survey_trace_mask(tw_job *job, const tw_water_mask *mask, tw_box window, double side_m,
                          tw_surveyed *surveyed)
{
    tw_job scratch = tw_job_child(job);
    tw_mosaic_view view;
    mask_tracer t = {job, &scratch, .view = &view};
    bool ok = tw_mosaic_view_open(&scratch, &mask->raster.mosaic, &window, &view) &&
              tw_water_mask_read(&scratch, mask, &view, side_m, &t.grid) &&
              (!t.grid.cells || trace_grid(&t, surveyed));
    tw_mosaic_view_close(&view);
    return tw_job_end_child(&scratch, job) && ok;
}
