/* libtiff and libgeotiff, opened on demand. */
#pragma once

#include "runtime/platform/on_demand.h"

#include <geotiffio.h>
#include <xtiffio.h>

#define TW_TIFF_CALLS(X)                                                                           \
    X(XTIFFFdOpen)                                                                                 \
    X(XTIFFClose)                                                                                  \
    X(TIFFFlush)                                                                                   \
    X(TIFFSetErrorHandler)                                                                         \
    X(TIFFSetWarningHandler)                                                                       \
    X(TIFFSetField)                                                                                \
    X(TIFFMergeFieldInfo)                                                                          \
    X(TIFFWriteEncodedStrip)

typedef struct {
    TW_TIFF_CALLS(TW_CALL_POINTER)
} tw_tiff;

/* Also silences libtiff, which would print. */
bool tw_tiff_load(tw_job *job, tw_tiff *calls);
