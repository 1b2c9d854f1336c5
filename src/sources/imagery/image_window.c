#include "sources/imagery/image_window.h"

#include <string.h>

/* A pixel that is less opaque has been mixed with something that isn't the ground. */
static const uint8_t MIN_ALPHA = 240;

/* Of the pixels that have been read, from `from` up to `to`. */
static tw_window_cell gather_cell(const tw_mosaic_window *read, tw_vec from, tw_vec to,
                                  tw_pixel_rule *rule)
{
    from = tw_div(tw_sub(from, read->corner), read->step);
    to = tw_div(tw_sub(to, read->corner), read->step);
    int64_t width = read->columns;
    int64_t left = (int64_t)tw_max(from.x, 0);
    int64_t right = (int64_t)tw_min(to.x, read->columns);
    int64_t bottom = (int64_t)tw_min(to.y, read->rows);
    double sum[3] = {0};
    double seen = 0;
    double valued = 0;
    for (int64_t y = (int64_t)tw_max(from.y, 0); read->cells && y < bottom; y++) {
        for (int64_t x = left; x < right; x++) {
            const uint8_t *pixel = read->cells[y * width + x].rgba;
            float value[3] = {0};
            seen += pixel[3] >= MIN_ALPHA;
            if (pixel[3] < MIN_ALPHA || !rule(pixel, value))
                continue;
            valued++;
            for (int c = 0; c < 3; c++)
                sum[c] += value[c];
        }
    }
    tw_window_cell cell = {.weight = (float)(valued / tw_max(seen, 1)), .seen = seen > 0};
    for (int c = 0; c < 3; c++)
        cell.value[c] = (float)(sum[c] / tw_max(valued, 1));
    return cell;
}

static bool read_pixels(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                        const tw_image_window *window, tw_mosaic_window *read)
{
    tw_box box = {
        window->corner,
        tw_add(window->corner, tw_mul((tw_vec){window->columns, window->rows}, window->step))};
    double beyond = view->wraps ? INFINITY : 0;
    box = tw_box_overlap(box, (tw_box){{view->extent.min.x - beyond, view->extent.min.y},
                                       {view->extent.max.x + beyond, view->extent.max.y}});
    *read = (tw_mosaic_window){.step = {1, 1}};
    if (tw_box_is_empty(box))
        return true;
    if (tw_geo_picture_shrinks(picture, view, tw_sub(box.max, box.min)))
        read->step = window->step;
    box = (tw_box){tw_div(box.min, read->step), tw_div(box.max, read->step)};
    tw_vec first = {floor(box.min.x), floor(box.min.y)};
    read->corner = tw_mul(first, read->step);
    read->columns = (uint32_t)(ceil(box.max.x) - first.x);
    read->rows = (uint32_t)(ceil(box.max.y) - first.y);
    return tw_geo_picture_read(job, picture, view, read);
}

bool tw_image_window_gather(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                            tw_box box, tw_vec step, int margin, tw_pixel_rule *rule,
                            tw_image_window *window)
{
    tw_vec first = {floor(box.min.x / step.x) - margin, floor(box.min.y / step.y) - margin};
    *window = (tw_image_window){.columns = (int)(ceil(box.max.x / step.x) - first.x) + margin,
                                .rows = (int)(ceil(box.max.y / step.y) - first.y) + margin,
                                .corner = tw_mul(first, step),
                                .step = step};
    tw_mosaic_window read;
    if (!read_pixels(job, picture, view, window, &read))
        return false;
    window->cells = TW_NEW(job, tw_window_cell, tw_image_window_count(window));
    for (int y = 0; window->cells && y < window->rows; y++) {
        for (int x = 0; x < window->columns; x++) {
            tw_vec from = tw_mul(tw_add(first, (tw_vec){x, y}), step);
            window->cells[tw_image_window_index(window, x, y)] =
                gather_cell(&read, from, tw_add(from, step), rule);
        }
    }
    tw_release(job, read.cells);
    return window->cells != NULL;
}

static tw_window_cell merge_four(const tw_image_window *fine, int x, int y)
{
    tw_window_cell merged = {0};
    for (int i = 0; i < 4; i++) {
        const tw_window_cell *cell =
            &fine->cells[tw_image_window_index(fine, 2 * x + i % 2, 2 * y + i / 2)];
        merged.weight += cell->weight;
        for (int c = 0; c < 3; c++)
            merged.value[c] += cell->weight * cell->value[c];
    }
    for (int c = 0; merged.weight > 0 && c < 3; c++)
        merged.value[c] /= merged.weight;
    merged.weight = (float)tw_min(merged.weight, 1);
    return merged;
}

/* Bilinear: a fine cell lies a quarter of the way from its coarse cell to the next. */
static void blend_from_coarse(const tw_image_window *coarse, int x, int y, tw_window_cell *cell)
{
    static const float shares[] = {9 / 16.0F, 3 / 16.0F, 3 / 16.0F, 1 / 16.0F};
    for (int c = 0; c < 3; c++)
        cell->value[c] *= cell->weight;
    for (int i = 0; cell->weight < 1 && i < 4; i++) {
        size_t index = tw_image_window_index(coarse, x / 2 + i % 2 * (x % 2 * 2 - 1),
                                             y / 2 + i / 2 * (y % 2 * 2 - 1));
        for (int c = 0; c < 3; c++)
            cell->value[c] += (1 - cell->weight) * shares[i] * coarse->cells[index].value[c];
    }
}

/* Push-pull: halve the window until nothing is missing, then blend each level into the finer one.
 */
bool tw_image_window_fill(tw_job *job, const tw_image_window *window, const float fallback[3])
{
    if (tw_image_window_count(window) == 1) {
        if (window->cells->weight == 0)
            memcpy(window->cells->value, fallback, sizeof window->cells->value);
        return true;
    }
    tw_image_window coarse = {.columns = (window->columns + 1) / 2, .rows = (window->rows + 1) / 2};
    coarse.cells = TW_NEW(job, tw_window_cell, tw_image_window_count(&coarse));
    for (int y = 0; coarse.cells && y < coarse.rows; y++)
        for (int x = 0; x < coarse.columns; x++)
            coarse.cells[tw_image_window_index(&coarse, x, y)] = merge_four(window, x, y);
    if (!coarse.cells || !tw_image_window_fill(job, &coarse, fallback))
        return false;
    for (int y = 0; y < window->rows; y++)
        for (int x = 0; x < window->columns; x++)
            blend_from_coarse(&coarse, x, y, &window->cells[tw_image_window_index(window, x, y)]);
    tw_release(job, coarse.cells);
    return true;
}

static void catmull_rom(float t, float shares[4])
{
    shares[0] = t * ((2 - t) * t - 1) / 2;
    shares[1] = (t * t * (3 * t - 5) + 2) / 2;
    shares[2] = t * ((4 - 3 * t) * t + 1) / 2;
    shares[3] = t * t * (t - 1) / 2;
}

void tw_image_window_sample(const tw_image_window *window, tw_vec at, float value[3])
{
    int left = (int)tw_clamp(at.x - 1, 0, window->columns - 4);
    int top = (int)tw_clamp(at.y - 1, 0, window->rows - 4);
    float across[4];
    float down[4];
    catmull_rom((float)(at.x - 1 - left), across);
    catmull_rom((float)(at.y - 1 - top), down);
    value[0] = value[1] = value[2] = 0;
    for (int y = 0; y < 4; y++) {
        const tw_window_cell *row = &window->cells[tw_image_window_index(window, left, top + y)];
        for (int x = 0; x < 4; x++)
            for (int c = 0; c < 3; c++)
                value[c] += across[x] * down[y] * row[x].value[c];
    }
}

bool tw_image_mesh_lay(const tw_mosaic_view *view, const tw_frame *frame, tw_box area,
                       tw_image_mesh *m)
{
    m->box = TW_EMPTY_BOX;
    for (int y = 0; y <= TW_MESH_CELLS; y++) {
        for (int x = 0; x <= TW_MESH_CELLS; x++) {
            tw_vec metres = {tw_mix(area.min.x, area.max.x, (double)x / TW_MESH_CELLS),
                             tw_mix(area.max.y, area.min.y, (double)y / TW_MESH_CELLS)};
            m->nodes[y][x] = tw_mosaic_pixel(view, tw_frame_unproject(frame, metres));
            if (!tw_is_position(m->nodes[y][x]))
                return false;
            m->box = tw_box_add(m->box, m->nodes[y][x]);
        }
    }
    return true;
}

tw_vec tw_image_mesh_pixel(const tw_image_mesh *m, tw_vec share)
{
    tw_vec at = tw_scale(share, TW_MESH_CELLS);
    int x = (int)at.x;
    int y = (int)at.y;
    return tw_lerp(tw_lerp(m->nodes[y][x], m->nodes[y][x + 1], at.x - x),
                   tw_lerp(m->nodes[y + 1][x], m->nodes[y + 1][x + 1], at.x - x), at.y - y);
}
