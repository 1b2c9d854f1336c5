/* libpng, which unlike stb_image_write has 16 bits, and needs only a row at a time. */
#include "io/write/scanlines.h"

#include <png.h>

/* The highest of zlib's quick levels. */
enum {
    DEFLATE_LEVEL = 3
};

/* libpng's own handler would print. */
static void give_up(png_structp png, const char *message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void write_header(png_structp png, png_infop info, const tw_scanlines *image)
{
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB};
    png_set_IHDR(png, info, image->columns, image->rows, (int)image->bits,
                 types[image->channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Trying every filter on every row would take longer than the compression. */
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_level(png, DEFLATE_LEVEL);
    if (image->credits)
        png_set_text(png, info,
                     &(png_text){.compression = PNG_ITXT_COMPRESSION_NONE,
                                 .key = (char *)"Copyright",
                                 .text = (char *)image->credits},
                     1);
    png_write_info(png, info);
}

/* Turns samples into PNG's bytes, in place. */
static const uint8_t *pack_row(const tw_scanlines *image, uint16_t *samples)
{
    size_t count = (size_t)image->columns * image->channels;
    uint8_t *bytes = (uint8_t *)samples;
    if (image->bits == 16)
        for (size_t i = 0; i < count; i++)
            samples[i] = __builtin_bswap16(samples[i]);
    else
        for (size_t i = 0; i < count; i++)
            bytes[i] = (uint8_t)samples[i];
    return bytes;
}

static bool encode(png_structp png, png_infop info, const tw_scanlines *image, uint16_t *samples)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_header(png, info, image);
    for (uint32_t row = 0; row < image->rows; row++) {
        image->read(image->source, row, samples);
        png_write_row(png, pack_row(image, samples));
    }
    png_write_end(png, info);
    return true;
}

bool tw_scanlines_to_png(tw_job *job, const tw_scanlines *image, const tw_output *output)
{
    uint16_t *samples = TW_NEW(job, uint16_t, (size_t)image->columns * image->channels);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, output->stream);
    bool ok = samples && info && encode(png, info, image, samples);
    png_destroy_write_struct(&png, &info);
    /* A failed write is reported, with its cause, when the output is closed. */
    return ok || ferror(output->stream) ||
           tw_fail(job, TW_ERROR_MEMORY, "%s: out of memory, while compressing it", output->path);
}
