#include "io/file/input.h"

#include "io/file/zip.h"

#include <string.h>
#include <unistd.h>

static const tw_memory_file *find_in_memory(const tw_inputs *inputs, const char *path)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (strcmp(inputs->files[i].path, path) == 0)
            return &inputs->files[i];
    return NULL;
}

FILE *tw_input_open(tw_job *job, const tw_inputs *inputs, const char *path)
{
    const tw_memory_file *file = find_in_memory(inputs, path);
    if (!file)
        return tw_zip_prefix(path) ? tw_zip_unpack(job, path, SIZE_MAX) : tw_file_open(job, path);
    FILE *stream = fmemopen((void *)file->bytes, file->size, "rb");
    return stream ? stream : tw_fail_null(job, TW_ERROR_MEMORY, "out of memory");
}

bool tw_input_read(tw_job *job, const tw_inputs *inputs, const char *path, size_t limit,
                   tw_bytes *bytes)
{
    uint64_t size;
    if (tw_zip_prefix(path) && tw_zip_has(path, &size) && size > limit)
        return tw_file_fail_too_large(job, path, limit);
    FILE *stream = tw_input_open(job, inputs, path);
    return stream && tw_stream_read(job, stream, path, limit, bytes);
}

bool tw_input_exists(const tw_inputs *inputs, const char *path)
{
    return find_in_memory(inputs, path) || access(path, F_OK) == 0 ||
           (tw_zip_prefix(path) && tw_zip_has(path, &(uint64_t){0}));
}

bool tw_input_is_in_memory(const tw_inputs *inputs, const char *path)
{
    return find_in_memory(inputs, path) != NULL;
}

const char *tw_input_sibling(tw_job *job, const tw_inputs *inputs, const char *path,
                             const char *extension)
{
    int stem = (int)(tw_path_extension(path) - path);
    char *sibling = tw_format(job, "%.*s%s", stem, path, extension);
    if (!sibling || tw_input_exists(inputs, sibling))
        return sibling;
    /* ".Dbf", ".DBf" and ".DBF" */
    for (char *c = sibling + stem + 1; *c; c++) {
        *c = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
        if (tw_input_exists(inputs, sibling))
            return sibling;
    }
    memcpy(sibling + stem, extension, strlen(extension) + 1);
    return sibling;
}
