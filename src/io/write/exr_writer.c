/* tinyexr, opened on demand: it would bring the C++ library into every start. */
#include "io/write/scanlines.h"
#include "runtime/geo/vec.h"
#include "runtime/platform/on_demand.h"

#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

#define CALLS(X) X(SaveEXRImageToMemory)

typedef struct {
    CALLS(TW_CALL_POINTER)
} exr_calls;

enum {
    HALF_SIGN = 0x8000,
    HALF_FRACTION_BITS = 10,
    HALF_LEAST_EXPONENT = -14,
};

/* The significand's leading one adds itself to the exponent, as does a carry from rounding. */
uint16_t tw_half_float(double value)
{
    double size = tw_min(fabs(value), TW_LARGEST_HALF_FLOAT);
    int exponent = (int)tw_max(logb(size), HALF_LEAST_EXPONENT);
    long significand = lrint(ldexp(size, HALF_FRACTION_BITS - exponent));
    long bits = ((exponent - HALF_LEAST_EXPONENT) << HALF_FRACTION_BITS) + significand;
    return (uint16_t)(value < 0 ? HALF_SIGN | bits : bits);
}

static bool encode(const exr_calls *call, const tw_scanlines *image, void *halves, FILE *stream)
{
    int type = TINYEXR_PIXELTYPE_HALF;
    unsigned char *plane = halves;
    /* OpenEXR's standard attribute for who holds the rights. */
    EXRAttribute owner = {.name = "owner",
                          .type = "string",
                          .value = (unsigned char *)image->credits,
                          .size = image->credits ? (int)strlen(image->credits) : 0};
    EXRHeader header = {.num_custom_attributes = owner.size > 0,
                        .custom_attributes = &owner,
                        .num_channels = 1,
                        .channels = &(EXRChannelInfo){.name = "R"},
                        .pixel_types = &type,
                        .requested_pixel_types = &type,
                        .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    EXRImage planes = {.images = &plane,
                       .width = (int)image->columns,
                       .height = (int)image->rows,
                       .num_channels = 1};
    unsigned char *bytes = NULL;
    size_t size = call->SaveEXRImageToMemory(&planes, &header, &bytes, NULL);
    if (size > 0)
        fwrite(bytes, 1, size, stream);
    free(bytes);
    return size > 0;
}

bool tw_scanlines_to_exr(tw_job *job, const tw_scanlines *image, const tw_output *output)
{
    exr_calls call;
    uint16_t *halves = TW_NEW(job, uint16_t, (size_t)image->columns * image->rows);
    if (!halves ||
        !tw_library_load(job, TW_TINYEXR_LIBRARY, "libtinyexr1d", CALLS(TW_CALL_NAME), &call))
        return false;
    for (uint32_t row = 0; row < image->rows; row++)
        image->read(image->source, row, halves + (size_t)row * image->columns);
    bool ok = encode(&call, image, halves, output->stream);
    tw_release(job, halves);
    return ok ||
           tw_fail(job, TW_ERROR_MEMORY, "%s: out of memory, while compressing it", output->path);
}
