#include "io/raster/geo_picture.h"

#include "io/raster/tiff_picture.h"
#include "io/raster/world_file.h"
#include "runtime/geo/frame.h"

#include <arpa/inet.h>
#include <stb_image.h>
#include <string.h>

/* A gibibyte, decoded. The whole Earth at 21,600 by 10,800 fits. */
static const size_t MAX_PIXELS = (size_t)1 << 28;
static const size_t MAX_FILE_BYTES = (size_t)1 << 30;

/* A picture of the whole Earth may overhang it by part of a pixel. */
static const tw_box DEGREES = {{-365, -95}, {365, 95}};

bool tw_geo_picture_fits(tw_job *job, const char *path, uint32_t width, uint32_t height)
{
    return (size_t)width * height <= MAX_PIXELS ||
           tw_fail(job, TW_ERROR_LIMIT,
                   "%s: at %u by %u, it is over the limit of %zu million pixels. Crop or shrink "
                   "it with gdal_translate.",
                   path, width, height, MAX_PIXELS / 1000000);
}

static bool begins_with(tw_bytes bytes, const char *magic)
{
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

static uint32_t big_endian_at(tw_bytes bytes, size_t at)
{
    uint32_t value;
    memcpy(&value, bytes.data + at, sizeof value);
    return ntohl(value);
}

/* stb_image gives no size for a PNG that it finds too large, so that is read from the header. */
static bool check_size(tw_job *job, const char *path, tw_bytes bytes)
{
    enum {
        PNG_TAG_AT = 12,
        PNG_WIDTH_AT = 16,
        PNG_HEIGHT_AT = 20
    };
    if (bytes.size >= PNG_HEIGHT_AT + 4 && memcmp(bytes.data + PNG_TAG_AT, "IHDR", 4) == 0)
        return tw_geo_picture_fits(job, path, big_endian_at(bytes, PNG_WIDTH_AT),
                                   big_endian_at(bytes, PNG_HEIGHT_AT));
    int width = 0;
    int height = 0;
    stbi_info_from_memory(bytes.data, (int)bytes.size, &width, &height, NULL);
    return tw_geo_picture_fits(job, path, (uint32_t)width, (uint32_t)height);
}

static bool decode_png_or_jpeg(tw_job *job, tw_bytes bytes, tw_geo_picture *picture)
{
    int width = 0;
    int height = 0;
    if (!check_size(job, picture->path, bytes))
        return false;
    picture->decoded = stbi_load_from_memory(bytes.data, (int)bytes.size, &width, &height, NULL, 4);
    picture->rgba = (tw_picture){(uint32_t)width, (uint32_t)height, 4, picture->decoded};
    return picture->decoded ||
           tw_fail(job, TW_ERROR_DAMAGED,
                   "%s: the picture can't be decoded (%s). Copy, download or save it again.",
                   picture->path, stbi_failure_reason());
}

static bool decode(tw_job *job, tw_bytes bytes, bool wants_placement, tw_geo_picture *picture)
{
    if (begins_with(bytes, "II") || begins_with(bytes, "MM"))
        return tw_tiff_picture_read(job, bytes, wants_placement, picture);
    if (begins_with(bytes, "\x89PNG") || begins_with(bytes, "\xFF\xD8"))
        return decode_png_or_jpeg(job, bytes, picture);
    return tw_fail(job, TW_ERROR_FORMAT,
                   "%s: it isn't a PNG, JPEG or TIFF. Convert it: gdal_translate '%s' ground.tif",
                   picture->path, picture->path);
}

static tw_placement placement_in(tw_box bounds, const tw_picture *rgba)
{
    tw_vec size = tw_sub(bounds.max, bounds.min);
    return (tw_placement){
        {bounds.min.x, bounds.max.y}, {size.x / rgba->width, 0}, {0, -size.y / rgba->height}};
}

static bool check_degrees(tw_job *job, const tw_geo_picture *picture)
{
    tw_vec end = tw_placement_apply(&picture->placement,
                                    (tw_vec){picture->rgba.width, picture->rgba.height});
    return picture->projection.transform ||
           (tw_box_holds(DEGREES, picture->placement.corner) && tw_box_holds(DEGREES, end)) ||
           tw_fail(job, TW_ERROR_FORMAT,
                   "%s: its position isn't in degrees, and it names no coordinate system. Add one: "
                   "gdal_translate -a_srs EPSG:CODE '%s' ground.tif",
                   picture->path, picture->path);
}

static bool place(tw_job *job, const tw_inputs *inputs, const tw_box *bounds,
                  tw_geo_picture *picture)
{
    if (bounds)
        picture->placement = placement_in(*bounds, &picture->rgba);
    else if (!tw_placement_has_area(&picture->placement) &&
             !tw_world_file_read(job, inputs, picture->path, &picture->placement))
        return false;
    return check_degrees(job, picture);
}

static tw_vec pixel_turned(const tw_geo_picture *picture, tw_vec degrees, double turn)
{
    degrees.x += turn;
    return tw_placement_invert(&picture->placement,
                               tw_projection_from_degrees(&picture->projection, degrees));
}

/* Longitudes may run from -180, from 0, or on past 180. */
static void choose_turn(tw_geo_picture *picture)
{
    double middle = picture->rgba.width / 2.0;
    double here = pixel_turned(picture, picture->near, 0).x;
    double period = pixel_turned(picture, picture->near, picture->near.x > 0 ? -360 : 360).x - here;
    picture->wraps = fabs(fabs(period) - picture->rgba.width) < 0.5;
    if (fabs(here + period - middle) < fabs(here - middle) - 1)
        picture->turn = picture->near.x > 0 ? -360 : 360;
}

bool tw_geo_picture_open(tw_job *job, const tw_inputs *inputs, const char *path,
                         const tw_box *bounds, tw_geo_picture *picture)
{
    *picture = (tw_geo_picture){.path = path};
    tw_bytes bytes;
    if (!tw_input_read(job, inputs, path, MAX_FILE_BYTES, &bytes) ||
        !decode(job, bytes, !bounds, picture) || !place(job, inputs, bounds, picture))
        return false;
    tw_release(job, (void *)bytes.data);
    return true;
}

tw_geo_picture tw_geo_picture_near(const tw_geo_picture *picture, tw_vec near)
{
    tw_geo_picture view = *picture;
    view.near = near;
    choose_turn(&view);
    return view;
}

void tw_geo_picture_close(tw_job *job, tw_geo_picture *picture)
{
    if (picture->decoded)
        stbi_image_free(picture->decoded);
    else
        tw_release(job, picture->rgba.pixels);
    tw_projection_close(&picture->projection);
}

tw_vec tw_geo_picture_pixel(const tw_geo_picture *picture, tw_vec degrees)
{
    return pixel_turned(picture, degrees, picture->turn);
}

tw_vec tw_geo_picture_degrees(const tw_geo_picture *picture, tw_vec pixel)
{
    tw_vec at = tw_projection_to_degrees(&picture->projection,
                                         tw_placement_apply(&picture->placement, pixel));
    return (tw_vec){tw_longitude_near(at.x, picture->near.x), at.y};
}
