/* Writes the shell of a .thalweg file, which area/container.h reads. */
#pragma once

#include "area/format.h"
#include "base/file.h"

typedef struct {
    const char *tag;
    const void *records;
    size_t record_size, record_count;
    uint32_t flags;
} tw_section_source;

#define TW_LIST_SECTION(tag, list)                                                                 \
    ((tw_section_source){tag, (list).items, sizeof *(list).items, (list).count, 0})

/* The bytes don't depend on the number of threads. */
bool tw_container_write(tw_job *job, const tw_section_source *sources, size_t count, int threads,
                        tw_bytes *file);
