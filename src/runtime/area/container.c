#include "runtime/area/container.h"

#include "runtime/base/crc32.h"

#include <string.h>
#include <zstd.h>

bool tw_container_damaged(tw_job *job, const tw_container *container, const char *fault)
{
    return tw_fail(job, TW_ERROR_DAMAGED, "%s: the file is damaged: %s. Copy or bake it again.",
                   container->name, fault);
}

static bool fail_cut(tw_job *job, const tw_container *container)
{
    return tw_fail(job, TW_ERROR_DAMAGED,
                   "%s: the file is cut short, after %zu bytes. Copy or bake it again.",
                   container->name, container->bytes.size);
}

static bool fail_newer(tw_job *job, const tw_container *container)
{
    return tw_fail(job, TW_ERROR_VERSION,
                   "%s: it was made by a newer Thalweg than this one, " TW_VERSION
                   ". Upgrade, or bake it again.",
                   container->name);
}

static bool read_header(tw_job *job, tw_container *container)
{
    tw_bytes bytes = container->bytes;
    tw_file_header header;
    size_t magic_size = bytes.size < sizeof header.magic ? bytes.size : sizeof header.magic;
    if (memcmp(bytes.data, TW_FILE_MAGIC, magic_size) != 0)
        return tw_fail(job, TW_ERROR_FORMAT,
                       "%s: it isn't a Thalweg area. Make one with `tw_bake`.", container->name);
    if (bytes.size < sizeof header)
        return fail_cut(job, container);
    memcpy(&header, bytes.data, sizeof header);
    if (header.section_count > TW_MAX_SECTIONS)
        return tw_container_damaged(job, container, "its header is wrong");
    size_t table_end = sizeof header + header.section_count * sizeof(tw_section);
    size_t checked = offsetof(tw_file_header, version);
    if (bytes.size < table_end)
        return fail_cut(job, container);
    if (tw_crc32(bytes.data + checked, table_end - checked) != header.crc)
        return tw_container_damaged(job, container, "its header fails its checksum");
    if (header.version > TW_FORMAT_VERSION)
        return fail_newer(job, container);
    if (bytes.size < header.file_size)
        return fail_cut(job, container);
    container->version = header.version;
    container->section_count = header.section_count;
    container->sections = (const tw_section *)(const void *)(bytes.data + sizeof header);
    return bytes.size == header.file_size ||
           tw_container_damaged(job, container, "it has bytes past its end");
}

static bool is_known(const tw_section *section, const char *known_tags)
{
    for (const char *tag = known_tags; *tag; tag += sizeof section->tag)
        if (memcmp(tag, section->tag, sizeof section->tag) == 0)
            return true;
    return false;
}

/* Adds up what the frames say they hold, so that no memory is set aside on a false claim. */
static bool holds_its_records(const tw_container *container, const tw_section *section)
{
    const uint8_t *at = container->bytes.data + section->offset;
    uint64_t total = 0;
    for (size_t left = section->stored_size; left > 0;) {
        size_t stored = ZSTD_findFrameCompressedSize(at, left);
        unsigned long long size = ZSTD_getFrameContentSize(at, left);
        if (ZSTD_isError(stored) || size > TW_FRAME_BYTES || size % section->record_size != 0)
            return false;
        total += size;
        at += stored;
        left -= stored;
    }
    return total == (uint64_t)section->record_size * section->record_count;
}

static bool check_section(tw_job *job, const tw_container *container, const tw_section *section,
                          const char *known_tags)
{
    size_t size = container->bytes.size;
    if (section->offset > size || section->stored_size > size - section->offset)
        return tw_container_damaged(job, container, "a section lies outside it");
    if (tw_crc32(container->bytes.data + section->offset, section->stored_size) != section->crc)
        return tw_container_damaged(job, container, "a section fails its checksum");
    if (!is_known(section, known_tags))
        return !(section->flags & TW_SECTION_REQUIRED) || fail_newer(job, container);
    return (section->record_size > 0 && holds_its_records(container, section)) ||
           tw_container_damaged(job, container, "a section doesn't hold what it claims");
}

bool tw_container_open(tw_job *job, const char *name, tw_bytes bytes, const char *known_tags,
                       tw_container *container)
{
    *container = (tw_container){.name = name, .bytes = bytes};
    bool ok = read_header(job, container);
    for (uint32_t i = 0; ok && i < container->section_count; i++)
        ok = check_section(job, container, &container->sections[i], known_tags);
    return ok;
}

static const tw_section *find_section(const tw_container *container, const char *tag)
{
    for (uint32_t i = 0; i < container->section_count; i++)
        if (memcmp(container->sections[i].tag, tag, sizeof container->sections[i].tag) == 0)
            return &container->sections[i];
    return NULL;
}

size_t tw_container_count(const tw_container *container, const char *tag)
{
    const tw_section *section = find_section(container, tag);
    return section ? section->record_count : 0;
}

typedef struct {
    const tw_section *section;
    size_t record_size;
    tw_record_sink *sink;
    void *context;
    uint8_t *frame;   /* one frame, unpacked */
    uint8_t *resized; /* one record, at the size that was asked for */
} stream;

static void deliver(const stream *s, size_t first, size_t count)
{
    size_t stored_size = s->section->record_size;
    if (stored_size == s->record_size) {
        s->sink(s->context, s->frame, first, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(s->resized, s->frame + i * stored_size,
               stored_size < s->record_size ? stored_size : s->record_size);
        s->sink(s->context, s->resized, first + i, 1);
    }
}

static bool unpack_frames(ZSTD_DCtx *zstd, const stream *s, const uint8_t *at)
{
    size_t first = 0;
    for (size_t left = s->section->stored_size; left > 0;) {
        size_t stored = ZSTD_findFrameCompressedSize(at, left);
        size_t size = ZSTD_decompressDCtx(zstd, s->frame, TW_FRAME_BYTES, at, stored);
        if (size != ZSTD_getFrameContentSize(at, stored))
            return false;
        deliver(s, first, size / s->section->record_size);
        first += size / s->section->record_size;
        at += stored;
        left -= stored;
    }
    return true;
}

bool tw_container_stream(tw_job *job, const tw_container *container, const char *tag,
                         size_t record_size, tw_record_sink *sink, void *context)
{
    assert(strlen(tag) == 4 && record_size > 0);
    const tw_section *section = find_section(container, tag);
    if (!section)
        return true;
    uint8_t *buffer = TW_NEW(job, uint8_t, TW_FRAME_BYTES + record_size);
    ZSTD_DCtx *zstd = buffer ? ZSTD_createDCtx() : NULL;
    if (!zstd)
        return tw_fail(job, TW_ERROR_MEMORY, "out of memory");
    stream s = {section, record_size, sink, context, buffer, buffer + TW_FRAME_BYTES};
    bool ok = unpack_frames(zstd, &s, container->bytes.data + section->offset);
    ZSTD_freeDCtx(zstd);
    tw_release(job, buffer);
    return ok || tw_container_damaged(job, container, "a section can't be unpacked");
}

typedef struct {
    uint8_t *records;
    size_t record_size;
} table;

static void copy_records(void *context, const void *records, size_t first, size_t count)
{
    const table *t = context;
    memcpy(t->records + first * t->record_size, records, count * t->record_size);
}

void *tw_container_load(tw_job *job, const tw_container *container, const char *tag,
                        size_t record_size, size_t *count)
{
    *count = tw_container_count(container, tag);
    if (*count > TW_MAX_FILE_BYTES / record_size)
        return tw_fail_null(job, TW_ERROR_LIMIT, "%s: its %s section is over the limit of 2 GiB.",
                            container->name, tag);
    table t = {tw_alloc(job, *count + 1, record_size), record_size};
    bool ok = t.records && tw_container_stream(job, container, tag, record_size, copy_records, &t);
    return ok ? t.records : NULL;
}
