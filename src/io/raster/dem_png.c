/* A grey PNG, by libpng. What is transparent has no data. */
#include "io/raster/dem_reader.h"

#include <png.h>

/* Every form is widened to this. */
typedef struct {
    uint8_t red[2], green[2], blue[2], alpha[2];
} pixel;

/* libpng's own handlers would print. */
static void give_up(png_structp png, const char *message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void stay_silent(png_structp png, const char *message)
{
    (void)png, (void)message;
}

static unsigned word(const uint8_t bytes[2])
{
    return (unsigned)(bytes[0] << 8 | bytes[1]);
}

/* Paint programs save grey as three equal channels. */
static bool take_pixel(const tw_dem_reader *reader, const tw_dem_coding *coding, const pixel *p,
                       float *height)
{
    bool is_void = word(p->alpha) == 0;
    *height = is_void ? NAN : tw_dem_decode(coding, word(p->red));
    return is_void || (word(p->red) == word(p->green) && word(p->red) == word(p->blue)) ||
           tw_dem_fail_picture(reader);
}

/* An interlaced file comes as seven sparse pictures, and any other as one. */
static bool read_pass(const tw_dem_reader *reader, png_structp png, const tw_dem_coding *coding,
                      int pass, pixel *row)
{
    const tw_dem *dem = reader->dem;
    bool whole = pass < 0;
    uint32_t left = whole ? 0 : (uint32_t)PNG_PASS_START_COL(pass);
    uint32_t top = whole ? 0 : (uint32_t)PNG_PASS_START_ROW(pass);
    uint32_t across = whole ? 1 : (uint32_t)PNG_PASS_COL_OFFSET(pass);
    uint32_t down = whole ? 1 : (uint32_t)PNG_PASS_ROW_OFFSET(pass);
    for (size_t y = top; left < dem->columns && y < dem->rows; y += down) {
        png_read_row(png, (png_bytep)row, NULL);
        for (uint32_t x = left, i = 0; x < dem->columns; x += across, i++)
            if (!take_pixel(reader, coding, &row[i], &dem->heights[y * dem->columns + x]))
                return false;
    }
    return true;
}

static bool read_header(tw_dem_reader *reader, png_structp png, png_infop info,
                        tw_dem_coding *coding)
{
    png_init_io(png, reader->stream);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    unsigned bits = png_get_bit_depth(png, info) == 16 ? 16 : 8;
    if (!tw_dem_set_size(reader, png_get_image_width(png, info), png_get_image_height(png, info)) ||
        !tw_dem_take_range(reader, bits, coding))
        return false;
    /* Widening repeats the byte. */
    coding->scale /= bits == 8 ? 0x101 : 1;
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    png_read_update_info(png, info);
    return true;
}

static bool read_image(tw_dem_reader *reader, png_structp png, png_infop info)
{
    tw_dem_coding coding;
    if (!read_header(reader, png, info, &coding) || !tw_dem_allocate(reader))
        return false;
    pixel *row = TW_NEW(reader->job, pixel, reader->dem->columns);
    if (png_get_interlace_type(png, info) == PNG_INTERLACE_NONE)
        return row && read_pass(reader, png, &coding, -1, row);
    bool ok = row != NULL;
    for (int pass = 0; ok && pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
        ok = read_pass(reader, png, &coding, pass, row);
    return ok;
}

static bool decode(tw_dem_reader *reader, png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)))
        return tw_dem_fail_cut_short(reader);
    if (!read_image(reader, png, info))
        return false;
    png_read_end(png, NULL);
    return true;
}

bool tw_dem_read_png(tw_dem_reader *reader)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, stay_silent);
    png_infop info = png_create_info_struct(png);
    bool ok = info ? decode(reader, png, info)
                   : tw_fail(reader->job, TW_ERROR_MEMORY, "out of memory, while starting libpng");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
