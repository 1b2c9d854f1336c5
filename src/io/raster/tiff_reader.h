/* A TIFF in memory or in a stream, opened by libtiff alone: libgeotiff would load PROJ too. */
#pragma once

#include "io/raster/tiff.h"
#include "runtime/platform/file.h"

#define TW_TIFF_READER_CALLS(X)                                                                    \
    X(TIFFClientOpen)                                                                              \
    X(TIFFClose)                                                                                   \
    X(TIFFFieldPassCount)                                                                          \
    X(TIFFFieldReadCount)                                                                          \
    X(TIFFFindField)                                                                               \
    X(TIFFGetField)                                                                                \
    X(TIFFGetFieldDefaulted)                                                                       \
    X(TIFFGetStrileByteCountWithErr)                                                               \
    X(TIFFIsTiled)                                                                                 \
    X(TIFFLastDirectory)                                                                           \
    X(TIFFReadDirectory)                                                                           \
    X(TIFFReadEncodedStrip)                                                                        \
    X(TIFFReadEncodedTile)                                                                         \
    X(TIFFReadRGBAImageOriented)                                                                   \
    X(TIFFSetErrorHandler)                                                                         \
    X(TIFFSetField)                                                                                \
    X(TIFFSetWarningHandler)

/* It must not move while it is open. */
typedef struct {
    struct {
        TW_TIFF_READER_CALLS(TW_CALL_POINTER)
    } calls;
    const char *path;
    tw_bytes bytes; /* with a stream, only the size */
    FILE *stream;
    size_t at;
    TIFF *file;
} tw_tiff_reader;

bool tw_tiff_reader_open(tw_job *job, const char *path, tw_bytes bytes, tw_tiff_reader *reader);

/* The stream must be seekable, and stays the caller's. */
bool tw_tiff_reader_open_stream(tw_job *job, const char *path, FILE *stream,
                                tw_tiff_reader *reader);

/* Opens the same bytes through libgeotiff's XTIFFClientOpen, which teaches libtiff its tags. */
bool tw_tiff_reader_reopen(tw_job *job, tw_tiff_reader *reader, __typeof__(&TIFFClientOpen) open);

/* Call it even if opening failed. */
void tw_tiff_reader_close(tw_tiff_reader *reader);

bool tw_tiff_fail_damaged(tw_job *job, const tw_tiff_reader *reader);

/* A tag that libtiff doesn't know itself. NULL unless it has `least` or more values of that type.
 */
const void *tw_tiff_values(const tw_tiff_reader *reader, uint32_t tag, TIFFDataType type,
                           size_t least, size_t *count);

/* The same for text, as a C string in the job's memory: "" if there is none. */
char *tw_tiff_text(tw_job *job, const tw_tiff_reader *reader, uint32_t tag);
