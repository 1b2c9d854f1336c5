/* Filling a window from a mosaic's layers. */
#include "io/raster/mosaic.h"

#include "runtime/area/format.h"

/* Between points this many cells apart, a projection bends by a few hundredths of a cell. */
enum {
    WARP_STEP = 32
};

typedef struct {
    tw_raster_reader *reader;
    const tw_mosaic_view *view;
    const tw_raster_decoder *decoder;
} reading;

/* --- One layer, on its own lattice --- */

/* Cells of a window along one axis, and the pixels of a file that they stand for. */
typedef struct {
    double first_cell, cell_count, from, to;
} span;

/* A file of `length` pixels begins `offset` pixels into the window, and takes the cells whose
 * middles it holds. Those at its ends may lack some pixels, so each is a span of its own: with the
 * rest, they would stretch them. */
static size_t find_spans(double offset, double length, double step, double cells, span spans[3])
{
    double first = tw_max(ceil(offset / step - 0.5), 0);
    double end = tw_min(ceil((offset + length) / step - 0.5), cells);
    double inner_first = tw_clamp(ceil(offset / step), first, end);
    double inner_end = tw_clamp(floor((offset + length) / step), inner_first, end);
    const double edges[] = {first, inner_first, inner_end, end};
    size_t count = 0;
    for (int i = 0; first < end && i < 3; i++)
        if (edges[i] < edges[i + 1])
            spans[count++] =
                (span){edges[i], edges[i + 1] - edges[i], tw_max(edges[i] * step - offset, 0),
                       tw_min(edges[i + 1] * step - offset, length)};
    return count;
}

static void copy_decoded(const tw_raster_file *file, const tw_raster_part *part)
{
    const tw_raster_cell *from =
        file->decoded + (size_t)part->pixels.min.y * file->columns + (size_t)part->pixels.min.x;
    for (size_t y = 0; y < part->rows; y++)
        memcpy(part->cells + y * part->stride, from + y * file->columns,
               part->columns * sizeof *from);
}

static bool read_file(const reading *r, const tw_raster_file *file, tw_vec offset,
                      const tw_mosaic_window *w)
{
    span across[3];
    span down[3];
    size_t columns = find_spans(offset.x, file->columns, w->step.x, w->columns, across);
    size_t rows = find_spans(offset.y, file->rows, w->step.y, w->rows, down);
    if (columns == 0 || rows == 0)
        return true;
    tw_vec size = {across[columns - 1].to - across->from, down[rows - 1].to - down->from};
    if (size.x * size.y > TW_MAX_RASTER_PIXELS && !file->has_overviews)
        return tw_fail(r->reader->job, TW_ERROR_LIMIT,
                       "%s: the area takes %.0f by %.0f of it, which is over the limit of %.0f "
                       "million pixels. Give it overviews: gdaladdo -ro %s",
                       file->path, size.x, size.y, floor(TW_MAX_RASTER_PIXELS / 1e6),
                       tw_input_in_command(r->reader->job, file->path));
    tw_open_raster raster;
    bool ok = file->decoded || (tw_raster_open(r->reader, file, &raster) &&
                                r->decoder->begin(r->decoder->context, &raster));
    for (size_t i = 0; ok && i < columns * rows; i++) {
        span x = across[i % columns];
        span y = down[i / columns];
        tw_raster_part part = {{{x.from, y.from}, {x.to, y.to}},
                               (uint32_t)x.cell_count,
                               (uint32_t)y.cell_count,
                               w->cells + (size_t)y.first_cell * w->columns + (size_t)x.first_cell,
                               w->columns,
                               false};
        if (file->decoded)
            copy_decoded(file, &part);
        else
            ok = tw_raster_read(&raster, &part, r->decoder);
    }
    return file->decoded || (tw_raster_close(&raster) && ok);
}

static bool read_layer(const reading *r, const tw_layer_view *layer, tw_mosaic_window *w)
{
    size_t count = (size_t)w->columns * w->rows;
    w->cells = TW_NEW(r->reader->job, tw_raster_cell, count);
    if (!w->cells)
        return false;
    for (size_t i = 0; r->reader->map && i < count; i++)
        w->cells[i].height_m = NAN;
    double middle = w->corner.x + w->step.x * w->columns / 2;
    int copies = layer->period > 0; /* on each side of the nearest, a turn of the Earth away */
    for (size_t i = 0; i < layer->tiles->count; i++) {
        const tw_mosaic_tile *tile = &layer->tiles->items[i];
        double turns = copies ? round((middle - tw_box_middle(tile->pixels).x) / layer->period) : 0;
        for (int k = -copies; k <= copies; k++) {
            tw_vec offset = tw_sub(tile->pixels.min, w->corner);
            offset.x += (turns + k) * layer->period;
            if (!read_file(r, &tile->file, offset, w))
                return false;
        }
    }
    return true;
}

/* --- The others, resampled into its voids --- */

static bool is_void(bool are_heights, tw_raster_cell cell)
{
    return are_heights ? isnan(cell.height_m) : cell.rgba[3] < UINT8_MAX;
}

/* Bilinear, among the cells that have data. A point in a cell that has none is left as it is. */
static void interpolate(bool are_heights, const tw_mosaic_window *from, tw_vec pixel,
                        tw_raster_cell *to)
{
    tw_vec at = tw_div(tw_sub(pixel, from->corner), from->step);
    if (!(at.x >= 1 && at.y >= 1 && at.x < from->columns - 1 && at.y < from->rows - 1) ||
        is_void(are_heights, from->cells[(size_t)at.y * from->columns + (size_t)at.x]))
        return;
    at = tw_sub(at, (tw_vec){0.5, 0.5});
    tw_vec share = {at.x - floor(at.x), at.y - floor(at.y)};
    double sum[3] = {0};
    double total = 0;
    for (size_t k = 0; k < 4; k++) {
        tw_raster_cell cell =
            from->cells[((size_t)at.y + k / 2) * from->columns + (size_t)at.x + k % 2];
        if (is_void(are_heights, cell))
            continue;
        double weight = (k % 2 ? share.x : 1 - share.x) * (k / 2 ? share.y : 1 - share.y);
        total += weight;
        for (int c = 0; c < (are_heights ? 1 : 3); c++)
            sum[c] += weight * (are_heights ? cell.height_m : (float)cell.rgba[c]);
    }
    *to = are_heights
              ? (tw_raster_cell){.height_m = (float)(sum[0] / total)}
              : (tw_raster_cell){.rgba = {tw_to_byte(sum[0] / total), tw_to_byte(sum[1] / total),
                                          tw_to_byte(sum[2] / total), UINT8_MAX}};
}

static void fill_block(const reading *r, const tw_layer_view *layer, const tw_mosaic_window *from,
                       uint32_t left, uint32_t top, const tw_mosaic_window *w)
{
    tw_vec corners[4];
    for (int k = 0; k < 4; k++) {
        tw_vec cell = {left + 0.5 + (k & 1 ? WARP_STEP : 0), top + 0.5 + (k & 2 ? WARP_STEP : 0)};
        corners[k] = tw_layer_convert(r->view, r->view->layers.items, layer,
                                      tw_add(w->corner, tw_mul(cell, w->step)));
    }
    for (uint32_t y = 0; y < WARP_STEP && top + y < w->rows; y++) {
        tw_vec west = tw_lerp(corners[0], corners[2], (double)y / WARP_STEP);
        tw_vec east = tw_lerp(corners[1], corners[3], (double)y / WARP_STEP);
        tw_raster_cell *row = w->cells + (size_t)(top + y) * w->columns + left;
        for (uint32_t x = 0; x < WARP_STEP && left + x < w->columns; x++)
            if (is_void(r->reader->map, row[x]))
                interpolate(r->reader->map, from, tw_lerp(west, east, (double)x / WARP_STEP),
                            &row[x]);
    }
}

/* The cells in a box of them that have no data. */
static tw_box find_voids(bool are_heights, const tw_mosaic_window *w, tw_box cells)
{
    tw_box voids = TW_EMPTY_BOX;
    cells = tw_box_overlap(cells, (tw_box){{0, 0}, {w->columns, w->rows}});
    if (tw_box_is_empty(cells))
        return voids;
    for (size_t y = (size_t)cells.min.y; (double)y < cells.max.y; y++)
        for (size_t x = (size_t)cells.min.x; (double)x < cells.max.x; x++)
            if (is_void(are_heights, w->cells[y * w->columns + x]))
                voids = tw_box_join(
                    voids, (tw_box){{(double)x, (double)y}, {(double)x + 1, (double)y + 1}});
    return voids;
}

static bool fill_from_layer(const reading *r, const tw_layer_view *layer, const tw_mosaic_window *w)
{
    enum {
        MARGIN_CELLS = 3
    };
    const tw_layer_view *finest = r->view->layers.items;
    tw_box voids = find_voids(r->reader->map, w,
                              (tw_box){tw_div(tw_sub(layer->reach.min, w->corner), w->step),
                                       tw_div(tw_sub(layer->reach.max, w->corner), w->step)});
    tw_box pixels = tw_layer_convert_box(r->view, finest, layer,
                                         (tw_box){tw_add(w->corner, tw_mul(voids.min, w->step)),
                                                  tw_add(w->corner, tw_mul(voids.max, w->step))});
    if (tw_box_is_empty(pixels))
        return true;
    tw_vec size = tw_sub(pixels.max, pixels.min);
    double step = tw_overview_step(layer->cell_m, sqrt(w->step.x * w->step.y) * finest->cell_m);
    while (tw_max(size.x, size.y) > step * 2 * TW_MAX_RESOLUTION)
        step *= 2;
    tw_mosaic_window from = {{step * (floor(pixels.min.x / step) - MARGIN_CELLS),
                              step * (floor(pixels.min.y / step) - MARGIN_CELLS)},
                             {step, step},
                             (uint32_t)(size.x / step) + 2 * MARGIN_CELLS + 1,
                             (uint32_t)(size.y / step) + 2 * MARGIN_CELLS + 1,
                             NULL};
    if (!read_layer(r, layer, &from))
        return false;
    for (uint32_t top = (uint32_t)voids.min.y; top < voids.max.y; top += WARP_STEP)
        for (uint32_t left = (uint32_t)voids.min.x; left < voids.max.x; left += WARP_STEP)
            fill_block(r, layer, &from, left, top, w);
    tw_release(r->reader->job, from.cells);
    return true;
}

bool tw_mosaic_read(tw_raster_reader *reader, const tw_mosaic_view *view,
                    const tw_raster_decoder *decoder, tw_mosaic_window *window)
{
    reading r = {reader, view, decoder};
    bool ok = read_layer(&r, view->layers.items, window);
    for (size_t i = 1; ok && i < view->layers.count; i++)
        ok = fill_from_layer(&r, &view->layers.items[i], window);
    return ok;
}
