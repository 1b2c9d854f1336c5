#include "runtime/area/photos.h"

#include "runtime/area/area.h"

static const double MIN_PIXEL_M = 1e-4, MAX_PIXEL_M = 1e4;

static bool are_sound(const tw_photos *stored)
{
    size_t left = stored->pixels.count;
    for (size_t i = 0; i < stored->grids.count; i++) {
        const tw_photo_grid *grid = &stored->grids.items[i];
        if (!tw_is_position(grid->corner) ||
            !(grid->pixel_m >= MIN_PIXEL_M && grid->pixel_m <= MAX_PIXEL_M) || grid->columns == 0 ||
            grid->rows == 0 || (uint64_t)grid->columns * grid->rows > left)
            return false;
        left -= tw_photo_pixel_count(grid);
    }
    return left == 0 && stored->pixels.count <= TW_MAX_PHOTO_PIXELS;
}

/* Mixes the four pixels from (x, y) to the south-east, each by its share and its opacity. Past the
 * edge is the pixel at the edge. Returns the opacity. All are from 0 to 255. */
static float mix_four(const tw_photo *photo, int64_t x, int64_t y, tw_vec share, float color[3])
{
    float total = color[0] = color[1] = color[2] = 0;
    for (int k = 0; k < 4; k++) {
        size_t column = (size_t)tw_clamp((double)(x + (k & 1)), 0, photo->grid.columns - 1);
        size_t row = (size_t)tw_clamp((double)(y + (k >> 1)), 0, photo->grid.rows - 1);
        tw_imagery_pixel pixel = photo->pixels[row * photo->grid.columns + column];
        float weight = (float)(pixel.known * (k & 1 ? share.x : 1 - share.x) *
                               (k & 2 ? share.y : 1 - share.y));
        total += weight;
        color[0] += weight * (float)pixel.red;
        color[1] += weight * (float)pixel.green;
        color[2] += weight * (float)pixel.blue;
    }
    for (int c = 0; total > 0 && c < 3; c++)
        color[c] /= total;
    return total;
}

static bool halve_down(tw_job *job, tw_photo *photo)
{
    for (tw_photo *half; tw_photo_pixel_count(&photo->grid) > 1; photo = half) {
        tw_photo_grid grid = {photo->grid.corner, 2 * photo->grid.pixel_m,
                              (photo->grid.columns + 1) / 2, (photo->grid.rows + 1) / 2};
        tw_imagery_pixel *pixel = TW_NEW(job, tw_imagery_pixel, tw_photo_pixel_count(&grid));
        photo->halved = half = TW_NEW(job, tw_photo, 1);
        if (!pixel || !half)
            return false;
        *half = (tw_photo){grid, pixel, NULL};
        for (int64_t y = 0; y < grid.rows; y++) {
            for (int64_t x = 0; x < grid.columns; x++) {
                float rgb[3];
                float known = mix_four(photo, 2 * x, 2 * y, (tw_vec){0.5, 0.5}, rgb);
                *pixel++ = (tw_imagery_pixel){tw_to_byte(rgb[0]), tw_to_byte(rgb[1]),
                                              tw_to_byte(rgb[2]), tw_to_byte(known)};
            }
        }
    }
    return true;
}

bool tw_area_load_photos(tw_job *job, const tw_area *area, tw_photo_list *photos)
{
    *photos = (tw_photo_list){0};
    tw_photos stored = {0};
    if (!TW_LOAD_LIST(job, &area->file, "PHGD", &stored.grids) ||
        !TW_LOAD_LIST(job, &area->file, "PHPX", &stored.pixels))
        return false;
    if (!are_sound(&stored))
        return tw_container_damaged(job, &area->file, "its photos are impossible");
    for (size_t i = 0, first = 0; i < stored.grids.count; i++) {
        tw_photo photo = {stored.grids.items[i], &stored.pixels.items[first], NULL};
        first += tw_photo_pixel_count(&photo.grid);
        if (!halve_down(job, &photo) || !TW_PUSH(job, photos, photo))
            return false;
    }
    return true;
}

const tw_photo *tw_photo_shrunk(const tw_photo *photo, double pixel_m)
{
    while (photo->halved && photo->halved->grid.pixel_m <= pixel_m)
        photo = photo->halved;
    return photo;
}

float tw_photo_sample(const tw_photo *photo, tw_vec at, float color[3])
{
    const tw_photo_grid *grid = &photo->grid;
    color[0] = color[1] = color[2] = 0;
    if (!tw_box_holds(tw_photo_box(grid), at))
        return 0;
    tw_vec place = {(at.x - grid->corner.x) / grid->pixel_m - 0.5,
                    (grid->corner.y - at.y) / grid->pixel_m - 0.5};
    tw_vec first = {floor(place.x), floor(place.y)};
    float known = mix_four(photo, (int64_t)first.x, (int64_t)first.y, tw_sub(place, first), color);
    for (int c = 0; c < 3; c++)
        color[c] /= UINT8_MAX;
    return known / UINT8_MAX;
}

double tw_photos_pixel_m(const tw_photo_list *photos, tw_vec at)
{
    float color[3];
    for (size_t i = 0; i < photos->count; i++)
        if (tw_photo_sample(&photos->items[i], at, color) > 0.5F)
            return photos->items[i].grid.pixel_m;
    return INFINITY;
}
