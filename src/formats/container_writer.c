#include "formats/container_writer.h"

#include "base/crc32.h"

#include <string.h>
#include <zstd.h>

enum {
    ZSTD_LEVEL = 1,     /* 3 makes the files a few percent smaller, and the bake a tenth slower */
    ZSTD_HASH_BITS = 9, /* useful matches are recent, so a small table packs as well, and sooner */
};

/* Sections are cut into frames that threads compress side by side. */
typedef struct {
    size_t section;
    const uint8_t *data;
    size_t size;
    uint8_t *packed;
    size_t packed_size; /* 0 until it is compressed */
} frame;

typedef TW_LIST(frame) frame_list;

static bool cut_into_frames(tw_job *job, const tw_section_source *sources, size_t section,
                            frame_list *frames)
{
    const tw_section_source *source = &sources[section];
    size_t size = source->record_size * source->record_count;
    size_t most = TW_FRAME_BYTES / source->record_size * source->record_size;
    for (size_t at = 0; at < size; at += most) {
        frame f = {section, (const uint8_t *)source->records + at,
                   size - at < most ? size - at : most, NULL, 0};
        f.packed = TW_NEW(job, uint8_t, ZSTD_compressBound(f.size));
        if (!f.packed || !TW_PUSH(job, frames, f))
            return false;
    }
    return true;
}

static ZSTD_CCtx *new_compressor(void)
{
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    if (zstd) {
        ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
        ZSTD_CCtx_setParameter(zstd, ZSTD_c_hashLog, ZSTD_HASH_BITS);
    }
    return zstd;
}

static void compress_frame(ZSTD_CCtx *zstd, frame *f)
{
    size_t size = ZSTD_compress2(zstd, f->packed, ZSTD_compressBound(f->size), f->data, f->size);
    f->packed_size = ZSTD_isError(size) ? 0 : size;
}

static void compress_frames(const frame_list *frames, int threads)
{
#pragma omp parallel num_threads(threads)
    {
        ZSTD_CCtx *zstd = new_compressor();
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < frames->count; i++)
            if (zstd)
                compress_frame(zstd, &frames->items[i]);
        ZSTD_freeCCtx(zstd);
    }
}

static void lay_out(const tw_section_source *sources, size_t count, const frame_list *frames,
                    uint8_t *file, size_t size)
{
    tw_file_header *header = (tw_file_header *)(void *)file;
    tw_section *table = (tw_section *)(header + 1);
    size_t table_end = sizeof *header + count * sizeof *table;
    size_t at = table_end;
    for (size_t i = 0, next = 0; i < count; i++) {
        size_t start = at;
        for (; next < frames->count && frames->items[next].section == i; next++) {
            memcpy(file + at, frames->items[next].packed, frames->items[next].packed_size);
            at += frames->items[next].packed_size;
        }
        table[i] = (tw_section){.flags = sources[i].flags,
                                .record_size = (uint32_t)sources[i].record_size,
                                .record_count = (uint32_t)sources[i].record_count,
                                .offset = start,
                                .stored_size = (uint32_t)(at - start),
                                .crc = tw_crc32(file + start, at - start)};
        memcpy(table[i].tag, sources[i].tag, sizeof table[i].tag);
    }
    *header = (tw_file_header){
        .version = TW_FORMAT_VERSION, .file_size = size, .section_count = (uint32_t)count};
    memcpy(header->magic, TW_FILE_MAGIC, sizeof header->magic);
    header->crc = tw_crc32(&header->version, table_end - offsetof(tw_file_header, version));
}

bool tw_container_write(tw_job *job, const tw_section_source *sources, size_t count, int threads,
                        tw_bytes *file)
{
    frame_list frames = {0};
    for (size_t i = 0; i < count; i++)
        if (!cut_into_frames(job, sources, i, &frames))
            return false;
    compress_frames(&frames, threads);
    size_t size = sizeof(tw_file_header) + count * sizeof(tw_section);
    for (size_t i = 0; i < frames.count; i++) {
        if (frames.items[i].packed_size == 0)
            return tw_fail(job, TW_ERROR_MEMORY, "out of memory, while compressing");
        size += frames.items[i].packed_size;
    }
    if (size > TW_MAX_FILE_BYTES)
        return tw_fail(job, TW_ERROR_LIMIT, "the area is over 2 GiB. Lower --resolution.");
    uint8_t *bytes = TW_NEW(job, uint8_t, size);
    if (bytes)
        lay_out(sources, count, &frames, bytes, size);
    *file = (tw_bytes){bytes, size};
    return bytes != NULL;
}
