/* Fine imagery, brought into the frame at its own pixel size and otherwise left as it is. */
#include "runtime/geo/flood.h"
#include "runtime/network/network.h"
#include "sources/imagery/image_window.h"
#include "sources/imagery/imagery.h"

static const double FINEST_M = 0.01;

enum {
    STRIP_PIXELS = 1 << 21, /* that are resampled at a time */
    MARGIN_CELLS = 4,       /* for the cubic */
    EDGE_SAMPLES = 16,      /* along each side of a layer */
    FADE_STEP = 51,         /* of opacity, from one pixel to the next, in from an edge */
    FRINGE = 2 * FADE_STEP, /* the first two are mixed with what lies outside */
};

/* One layer, as if it were all of the picture. */
static tw_mosaic_view view_of_layer(const tw_mosaic_view *view, size_t index)
{
    tw_mosaic_view alone = *view;
    alone.layers.items += index;
    alone.layers.count = 1;
    alone.extent = alone.layers.items->extent;
    alone.wraps = alone.layers.items->period > 0 && view->wraps;
    alone.has_overviews = alone.layers.items->first->has_overviews;
    return alone;
}

/* The part of the area that a layer may show; empty if it is too coarse. */
static tw_box box_of_layer(const tw_mosaic_view *alone, const tw_frame *frame, tw_box area)
{
    const tw_layer_view *layer = alone->layers.items;
    tw_box pixels = tw_box_overlap(tw_box_grow(layer->extent, MARGIN_CELLS),
                                   tw_box_grow(layer->wanted, MARGIN_CELLS));
    tw_box box = TW_EMPTY_BOX;
    if (!(layer->cell_m <= TW_COARSEST_PHOTO_M) || tw_box_is_empty(pixels))
        return box;
    for (int y = 0; y <= EDGE_SAMPLES; y++) {
        for (int x = 0; x <= EDGE_SAMPLES; x++) {
            tw_vec pixel = {tw_mix(pixels.min.x, pixels.max.x, (double)x / EDGE_SAMPLES),
                            tw_mix(pixels.min.y, pixels.max.y, (double)y / EDGE_SAMPLES)};
            tw_vec at = tw_frame_project(frame, tw_mosaic_degrees(alone, pixel));
            box = tw_is_position(at) ? tw_box_add(box, tw_network_round(at)) : box;
        }
    }
    return tw_box_overlap(box, area);
}

typedef struct {
    tw_mosaic_view view;
    tw_box box;
    double own_m;
} source;

static tw_photo_grid grid_for(const source *s, double least_m)
{
    double pixel_m = tw_max(s->own_m, least_m);
    tw_vec size = tw_scale(tw_sub(s->box.max, s->box.min), 1 / pixel_m);
    return (tw_photo_grid){
        {s->box.min.x, s->box.max.y}, pixel_m, (uint32_t)ceil(size.x), (uint32_t)ceil(size.y)};
}

static double count_pixels(const source *sources, size_t count, double least_m)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        tw_photo_grid grid = grid_for(&sources[i], least_m);
        total += (double)grid.columns * grid.rows;
    }
    return total;
}

static bool any_colour(const uint8_t *rgb, float value[3])
{
    for (int c = 0; c < 3; c++)
        value[c] = rgb[c];
    return true;
}

static bool resample_strip(tw_job *job, const tw_geo_picture *picture, const source *s,
                           const tw_frame *frame, const tw_photo_grid *strip,
                           tw_imagery_pixel *pixel)
{
    tw_image_mesh *mesh = TW_NEW(job, tw_image_mesh, 1);
    /* Interpolation can shrink by a quarter with no moire. */
    double step = ceil(strip->pixel_m / s->own_m / 1.25);
    tw_image_window window = {0};
    bool is_laid = mesh && tw_image_mesh_lay(&s->view, frame, tw_photo_box(strip), mesh);
    bool ok = mesh && (!is_laid || tw_image_window_gather(job, picture, &s->view, mesh->box,
                                                          (tw_vec){step, step}, MARGIN_CELLS,
                                                          any_colour, &window));
    for (uint32_t y = 0; ok && is_laid && y < strip->rows; y++) {
        for (uint32_t x = 0; x < strip->columns; x++, pixel++) {
            tw_vec share = {(x + 0.5) / strip->columns, (y + 0.5) / strip->rows};
            tw_vec at = tw_image_window_from_pixel(&window, tw_image_mesh_pixel(mesh, share));
            if (!window.cells[tw_image_window_index(&window, (int)(at.x + 0.5), (int)(at.y + 0.5))]
                     .seen)
                continue;
            float rgb[3];
            tw_image_window_sample(&window, at, rgb);
            *pixel = (tw_imagery_pixel){tw_to_byte(rgb[0]), tw_to_byte(rgb[1]), tw_to_byte(rgb[2]),
                                        UINT8_MAX};
        }
    }
    tw_release(job, window.cells);
    tw_release(job, mesh);
    return ok;
}

/* One that is clear is black too. */
static bool is_black(tw_imagery_pixel pixel)
{
    return tw_is_black((const uint8_t[]){pixel.red, pixel.green, pixel.blue});
}

/* Black that reaches the outside is a border that nobody marked as one. Other black is shadow. */
static bool clear_border(tw_job *job, const tw_photo_grid *grid, tw_imagery_pixel *pixels)
{
    uint32_t columns = grid->columns;
    uint32_t count = columns * grid->rows;
    assert(columns > 0);
    tw_indices cleared = {0};
    bool ok = true;
    for (uint32_t seed = 0; ok && seed < count; seed++) {
        if (!is_black(pixels[seed]))
            continue;
        bool is_at_edge = seed < columns || seed >= count - columns || (seed + 1) % columns < 2;
        if (pixels[seed].known > 0 && !is_at_edge)
            continue;
        pixels[seed].known = 0;
        cleared.count = 0;
        ok = TW_PUSH(job, &cleared, seed);
        tw_flood flood = tw_flood_begin(columns, grid->rows, TW_BY_SIDES, &cleared, 0);
        for (uint32_t next; ok && tw_flood_next(&flood, &next);) {
            if (pixels[next].known > 0 && is_black(pixels[next])) {
                pixels[next].known = 0;
                ok = TW_PUSH(job, &cleared, next);
            }
        }
    }
    tw_release(job, cleared.items);
    return ok;
}

static void follow(tw_imagery_pixel *pixel, const tw_imagery_pixel *neighbour)
{
    if (neighbour->known + FADE_STEP < pixel->known)
        pixel->known = (uint8_t)(neighbour->known + FADE_STEP);
}

/* Fades it in from what is clear, but not from the area's edge, where a neighbour goes on. */
static void feather(const tw_photo_grid *grid, tw_imagery_pixel *pixels)
{
    tw_imagery_pixel *const last = pixels + tw_photo_pixel_count(grid) - 1;
    for (ptrdiff_t way = 1; way >= -1; way -= 2) {
        for (uint32_t y = 0; y < grid->rows; y++) {
            for (uint32_t x = 0; x < grid->columns; x++) {
                tw_imagery_pixel *pixel =
                    (way > 0 ? pixels : last) + way * (ptrdiff_t)(y * grid->columns + x);
                if (x > 0)
                    follow(pixel, pixel - way);
                if (y > 0)
                    follow(pixel, pixel - way * (ptrdiff_t)grid->columns);
            }
        }
    }
    for (tw_imagery_pixel *pixel = pixels; pixel <= last; pixel++) {
        if (pixel->known <= FRINGE)
            *pixel = (tw_imagery_pixel){0};
        else
            pixel->known = (uint8_t)((pixel->known - FRINGE) * UINT8_MAX / (UINT8_MAX - FRINGE));
    }
}

static bool add_photo(tw_job *job, const tw_geo_picture *picture, const source *s,
                      const tw_frame *frame, tw_photo_grid grid, tw_photos *photos)
{
    tw_imagery_pixel *pixels = photos->pixels.items + photos->pixels.count;
    uint32_t strip_rows = STRIP_PIXELS / grid.columns + 1;
    for (uint32_t top = 0; top < grid.rows; top += strip_rows) {
        tw_photo_grid strip = {{grid.corner.x, grid.corner.y - top * grid.pixel_m},
                               grid.pixel_m,
                               grid.columns,
                               (uint32_t)tw_min(strip_rows, grid.rows - top)};
        if (!resample_strip(job, picture, s, frame, &strip, pixels + (size_t)top * grid.columns))
            return false;
    }
    if (!clear_border(job, &grid, pixels))
        return false;
    feather(&grid, pixels);
    photos->pixels.count += tw_photo_pixel_count(&grid);
    return TW_PUSH(job, &photos->grids, grid);
}

bool tw_photos_take(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                    const tw_frame *frame, tw_box area, tw_photos *photos)
{
    TW_LIST(source) sources = {0};
    for (size_t i = 0; i < view->layers.count; i++) {
        source s = {.view = view_of_layer(view, i)};
        s.box = box_of_layer(&s.view, frame, area);
        s.own_m = tw_max(rint(s.view.layers.items->cell_m * 1024) / 1024, FINEST_M);
        if (s.box.min.x < s.box.max.x && s.box.min.y < s.box.max.y && !TW_PUSH(job, &sources, s))
            return false;
    }
    if (sources.count == 0)
        return true;
    double least_m = sources.items->own_m;
    while (count_pixels(sources.items, sources.count, least_m) > TW_MAX_PHOTO_PIXELS)
        least_m *= 1.0625;
    /* So coarse, it would be no better than the picture that tints. */
    if (least_m > TW_COARSEST_PHOTO_M)
        return true;
    size_t count = (size_t)count_pixels(sources.items, sources.count, least_m);
    *photos = (tw_photos){.pixels = {TW_NEW(job, tw_imagery_pixel, count), 0, count}};
    bool ok = photos->pixels.items != NULL;
    for (size_t i = 0; ok && i < sources.count; i++)
        ok = add_photo(job, picture, &sources.items[i], frame, grid_for(&sources.items[i], least_m),
                       photos);
    return ok &&
           (least_m == sources.items->own_m ||
            tw_warn(job,
                    "%s is kept at %.2g m a pixel, not its own %.2g; lower `size_m` to keep it all",
                    view->mosaic->name, least_m, sources.items->own_m));
}
