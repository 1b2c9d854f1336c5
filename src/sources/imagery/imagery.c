/* The area's part of a picture, with its water painted over in the colours of the land nearby. */
#include "sources/imagery/imagery.h"

#include "sources/imagery/image_window.h"

enum {
    MIN_IMAGERY_SIDE = 256,
    MARGIN_CELLS = 16, /* so that a shore just outside the area lends its colour */
};

/* Distances between cells, in which a side and a diagonal are near enough whole. */
enum {
    SIDE = 5,
    DIAGONAL = 7,
    MIXED_REACH =
        SIDE + DIAGONAL,     /* sensors and JPEG smear water this far, whatever it looks like */
    TINTED_REACH = 6 * SIDE, /* muddy shallows reach this far, and give themselves away */
    FADE_REACH = 4 * SIDE,   /* over which `known` falls to 0 */
};

/* Of the land. See mark_lagoons. */
static const double MAX_LAGOON_SHARE = 0.1;

/* Olive, for a picture that shows no land at all. */
static const float PLAIN_LAND[3] = {84, 92, 52};

/* Water absorbs red, so navy, blue and turquoise all have well more blue than red. Snow and
 * concrete have a little more, and forest has far less blue than green. */
static float most_blue_on_land(float red, float green)
{
    return (float)tw_max((red + 2) / 0.75F, 0.65F * green);
}

static bool land_colour(const uint8_t *rgb, float value[3])
{
    for (int c = 0; c < 3; c++)
        value[c] = rgb[c];
    return value[2] <= most_blue_on_land(value[0], value[1]) && !tw_is_black(rgb);
}

/* Soil and plants have much less blue than red. */
static bool is_tinted(const tw_window_cell *cell)
{
    return cell->value[2] > 0.7F * cell->value[0];
}

static bool is_water(const tw_window_cell *cell)
{
    return cell->seen && cell->weight < 0.5F;
}

static bool is_seen(const tw_window_cell *cell)
{
    return cell->seen;
}

/* One pass of a chamfer transform: from the first cell if `way` is 1, from the last if it is -1. */
static void sweep(const tw_image_window *window, int way, uint8_t *distances)
{
    static const int behind[][3] = {
        {-1, 0, SIDE}, {0, -1, SIDE}, {-1, -1, DIAGONAL}, {1, -1, DIAGONAL}};
    for (int y = way > 0 ? 0 : window->rows - 1; y >= 0 && y < window->rows; y += way) {
        for (int x = way > 0 ? 0 : window->columns - 1; x >= 0 && x < window->columns; x += way) {
            uint8_t *here = &distances[tw_image_window_index(window, x, y)];
            for (size_t i = 0; *here > 0 && i < TW_COUNT(behind); i++) {
                size_t from =
                    tw_image_window_index(window, x + way * behind[i][0], y + way * behind[i][1]);
                if (distances[from] + behind[i][2] < *here)
                    *here = (uint8_t)(distances[from] + behind[i][2]);
            }
        }
    }
}

static uint8_t *distances_to(tw_job *job, const tw_image_window *window,
                             bool (*is)(const tw_window_cell *))
{
    uint8_t *distances = TW_NEW(job, uint8_t, tw_image_window_count(window));
    if (!distances)
        return NULL;
    for (size_t i = 0; i < tw_image_window_count(window); i++)
        distances[i] = is(&window->cells[i]) ? 0 : UINT8_MAX;
    sweep(window, 1, distances);
    sweep(window, -1, distances);
    return distances;
}

static bool is_sea_green(const tw_window_cell *cell)
{
    float red = cell->value[0];
    float green = cell->value[1];
    float blue = cell->value[2];
    return green > 1.25F * red && blue > 0.9F * red && blue > 0.35F * green;
}

/* Lagoons are sea green, but so is forest under haze: it is water only in a picture where it is
 * rare.
 */
static void mark_lagoons(const tw_image_window *window)
{
    double land = 0;
    double green = 0;
    for (size_t i = 0; i < tw_image_window_count(window); i++) {
        land += window->cells[i].weight;
        green += is_sea_green(&window->cells[i]) ? window->cells[i].weight : 0;
    }
    for (size_t i = 0; green < MAX_LAGOON_SHARE * land && i < tw_image_window_count(window); i++)
        if (is_sea_green(&window->cells[i]))
            window->cells[i].weight = 0;
}

static bool paint_over_water(tw_job *job, const tw_image_window *window)
{
    mark_lagoons(window);
    uint8_t *to_water = distances_to(job, window, is_water);
    if (!to_water)
        return false;
    for (size_t i = 0; i < tw_image_window_count(window); i++)
        if (to_water[i] <= (is_tinted(&window->cells[i]) ? TINTED_REACH : MIXED_REACH))
            window->cells[i].weight = 0;
    tw_release(job, to_water);
    return tw_image_window_fill(job, window, PLAIN_LAND);
}

static bool fail_missed(tw_job *job, const tw_mosaic_view *view, const tw_frame *frame)
{
    tw_vec at = tw_mosaic_degrees(view, tw_box_middle(view->extent));
    return tw_fail(
        job, TW_ERROR_NO_DATA,
        "%s: it shows none of the area. Its middle is at %.2f,%.2f and the area's at "
        "%g,%g. Check `center_lat` and `center_lon`, and where the picture is said to lie.",
        view->mosaic->name, at.y, tw_longitude_near(at.x, 0), frame->center.y, frame->center.x);
}

/* As many pixels as the source has across the area, whichever way it has more. */
static uint32_t side_for(const tw_image_mesh *m, double most_side)
{
    double across =
        tw_distance(m->nodes[TW_MESH_CELLS / 2][0], m->nodes[TW_MESH_CELLS / 2][TW_MESH_CELLS]);
    double down =
        tw_distance(m->nodes[0][TW_MESH_CELLS / 2], m->nodes[TW_MESH_CELLS][TW_MESH_CELLS / 2]);
    return (uint32_t)tw_clamp(ceil(tw_max(across, down)), MIN_IMAGERY_SIDE, most_side);
}

/* Interpolation can shrink by a quarter with no moire; beyond that, pixels are averaged first. */
static double step_for(double pixels, double most_side)
{
    return tw_max(ceil(pixels / (1.25 * most_side)), 1);
}

static tw_imagery_pixel land_pixel(const tw_image_window *window, tw_vec at, int to_seen)
{
    float rgb[3];
    tw_image_window_sample(window, at, rgb);
    tw_imagery_pixel pixel = {tw_to_byte(rgb[0]), tw_to_byte(rgb[1]), 0,
                              tw_to_byte(UINT8_MAX * (1 - (double)to_seen / FADE_REACH))};
    /* Two colours of land can mix, or overshoot, into one of water. */
    pixel.blue = tw_to_byte(tw_min(rgb[2], floorf(most_blue_on_land(pixel.red, pixel.green))));
    return pixel;
}

static bool resample(tw_job *job, const tw_image_mesh *m, const tw_image_window *window,
                     uint32_t side, tw_map_features *map_features)
{
    uint8_t *to_seen = distances_to(job, window, is_seen);
    if (!to_seen || !TW_RESERVE(job, &map_features->pixels, (size_t)side * side))
        return false;
    map_features->imagery = (tw_imagery_header){side, side};
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            tw_vec share = {(x + 0.5) / side, (y + 0.5) / side};
            tw_vec at = tw_image_window_from_pixel(window, tw_image_mesh_pixel(m, share));
            size_t nearest = tw_image_window_index(window, (int)(at.x + 0.5), (int)(at.y + 0.5));
            map_features->pixels.items[map_features->pixels.count++] =
                land_pixel(window, at, to_seen[nearest]);
        }
    }
    tw_release(job, to_seen);
    return true;
}

static bool check_cover(tw_job *job, const tw_mosaic_view *view, const tw_frame *frame,
                        const tw_map_features *map_features)
{
    size_t known = 0;
    for (size_t i = 0; i < map_features->pixels.count; i++)
        known += map_features->pixels.items[i].known == UINT8_MAX;
    if (known == 0)
        return fail_missed(job, view, frame);
    return known == map_features->pixels.count ||
           tw_warn(job, "%s covers only %zu%% of the area", view->mosaic->name,
                   100 * known / map_features->pixels.count);
}

bool tw_imagery_resample(tw_job *job, const tw_geo_picture *picture, const tw_mosaic_view *view,
                         const tw_frame *frame, tw_box area, tw_map_features *map_features)
{
    tw_image_mesh *m = TW_NEW(job, tw_image_mesh, 1);
    if (!m || !tw_image_mesh_lay(view, frame, area, m))
        return fail_missed(job, view, frame);
    /* What is finer is kept as a photo. */
    double most_side = tw_clamp(ceil(2 * tw_max(area.max.x, area.max.y) / TW_COARSEST_PHOTO_M),
                                MIN_IMAGERY_SIDE, TW_MAX_IMAGERY_SIDE);
    tw_vec step = {step_for(m->box.max.x - m->box.min.x, most_side),
                   step_for(m->box.max.y - m->box.min.y, most_side)};
    tw_image_window window;
    bool ok = tw_image_window_gather(job, picture, view, m->box, step, MARGIN_CELLS, land_colour,
                                     &window) &&
              paint_over_water(job, &window) &&
              resample(job, m, &window, side_for(m, most_side), map_features) &&
              check_cover(job, view, frame, map_features);
    tw_release(job, window.cells);
    tw_release(job, m);
    return ok;
}
