#include "io/raster/tiff_reader.h"

#include <string.h>

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t wanted)
{
    tw_tiff_reader *reader = handle;
    size_t left = reader->at < reader->bytes.size ? reader->bytes.size - reader->at : 0;
    size_t size = (size_t)wanted < left ? (size_t)wanted : left;
    if (size > 0 && reader->stream)
        size = fseeko(reader->stream, (off_t)reader->at, SEEK_SET) == 0
                   ? fread(to, 1, size, reader->stream)
                   : 0;
    else if (size > 0)
        memcpy(to, reader->bytes.data + reader->at, size);
    reader->at += size;
    return (tmsize_t)size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    tw_tiff_reader *reader = handle;
    if (whence != SEEK_CUR)
        reader->at = whence == SEEK_END ? reader->bytes.size : 0;
    return reader->at += offset;
}

static toff_t size_of(thandle_t handle)
{
    return ((tw_tiff_reader *)handle)->bytes.size;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

bool tw_tiff_fail_damaged(tw_job *job, const tw_tiff_reader *reader)
{
    return tw_fail(
        job, TW_ERROR_DAMAGED,
        "%s: the TIFF is damaged, cut short, or of a form that libtiff can't decode. Copy, "
        "download or save it again.",
        reader->path);
}

bool tw_tiff_reader_reopen(tw_job *job, tw_tiff_reader *reader, __typeof__(&TIFFClientOpen) open)
{
    tw_tiff_reader_close(reader);
    reader->at = 0;
    /* libtiff insists on a function to write with, though in this mode it calls none. */
    reader->file = open(reader->path, "rm", reader, read_bytes, read_bytes, seek, close_nothing,
                        size_of, NULL, NULL);
    return reader->file || tw_tiff_fail_damaged(job, reader);
}

static bool load_and_open(tw_job *job, tw_tiff_reader *reader)
{
    if (!tw_library_load(job, TW_TIFF_LIBRARY, "libtiff6", TW_TIFF_READER_CALLS(TW_CALL_NAME),
                         &reader->calls))
        return false;
    reader->calls.TIFFSetErrorHandler(NULL);
    reader->calls.TIFFSetWarningHandler(NULL);
    return tw_tiff_reader_reopen(job, reader, reader->calls.TIFFClientOpen);
}

bool tw_tiff_reader_open(tw_job *job, const char *path, tw_bytes bytes, tw_tiff_reader *reader)
{
    *reader = (tw_tiff_reader){.path = path, .bytes = bytes};
    return load_and_open(job, reader);
}

bool tw_tiff_reader_open_stream(tw_job *job, const char *path, FILE *stream, tw_tiff_reader *reader)
{
    off_t size = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : 0;
    *reader =
        (tw_tiff_reader){.path = path, .bytes.size = size > 0 ? (size_t)size : 0, .stream = stream};
    return load_and_open(job, reader);
}

void tw_tiff_reader_close(tw_tiff_reader *reader)
{
    if (reader->file)
        reader->calls.TIFFClose(reader->file);
    reader->file = NULL;
}

/* How a tag's count is passed depends on whether anything in the process has registered the tag. */
const void *tw_tiff_values(const tw_tiff_reader *reader, uint32_t tag, TIFFDataType type,
                           size_t least, size_t *count)
{
    const TIFFField *field = reader->calls.TIFFFindField(reader->file, tag, type);
    const void *values = NULL;
    uint32_t wide = 0;
    uint16_t narrow = 0;
    if (field && reader->calls.TIFFFieldPassCount(field)) {
        bool is_wide = reader->calls.TIFFFieldReadCount(field) == TIFF_VARIABLE2;
        reader->calls.TIFFGetField(reader->file, tag, is_wide ? (void *)&wide : &narrow, &values);
    } else if (field && type == TIFF_ASCII &&
               reader->calls.TIFFGetField(reader->file, tag, &values) && values) {
        wide = (uint32_t)strlen(values);
    }
    *count = (size_t)wide + narrow;
    return *count >= least ? values : NULL;
}

char *tw_tiff_text(tw_job *job, const tw_tiff_reader *reader, uint32_t tag)
{
    size_t length;
    const char *text = tw_tiff_values(reader, tag, TIFF_ASCII, 1, &length);
    return tw_format(job, "%.*s", (int)length, text ? text : "");
}
