#include "io/write/scanlines.h"

bool tw_scanlines_to_raw(tw_job *job, const tw_scanlines *image, const tw_output *output)
{
    size_t count = (size_t)image->columns * image->channels;
    uint16_t *samples = TW_NEW(job, uint16_t, count);
    for (uint32_t row = 0; samples && row < image->rows; row++) {
        image->read(image->source, row, samples);
        fwrite(samples, sizeof *samples, count, output->stream);
    }
    return samples != NULL;
}
