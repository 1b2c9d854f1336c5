#include "io/raster/picture.h"

#include "runtime/platform/file.h"

#include <stb_image_write.h>

bool tw_picture_new(tw_job *job, uint32_t width, uint32_t height, uint32_t channels,
                    tw_picture *picture)
{
    *picture =
        (tw_picture){width, height, channels, tw_alloc(job, (size_t)width * height, channels)};
    return picture->pixels != NULL;
}

static void write_to_stream(void *stream, void *data, int size)
{
    fwrite(data, 1, (size_t)size, stream);
}

bool tw_png_write(tw_job *job, const char *path, const tw_picture *picture)
{
    tw_output output;
    if (!tw_output_open(job, path, &output))
        return false;
    if (!stbi_write_png_to_func(write_to_stream, output.stream, (int)picture->width,
                                (int)picture->height, (int)picture->channels, picture->pixels, 0))
        tw_record_error(job, TW_ERROR_MEMORY, "%s: out of memory, while compressing it", path);
    return tw_output_close(job, &output);
}
