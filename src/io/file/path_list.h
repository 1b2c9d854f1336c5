/* A list of paths, as the public options hold one. */
#pragma once

#include "runtime/base/job.h"

typedef struct {
    const char *first; /* NULL if there are none */
    const char *const *more;
    size_t more_count;
} tw_path_list;

/* The paths point into the list. */
static inline tw_path_list tw_path_list_of(const tw_strings *list)
{
    return list->count ? (tw_path_list){list->items[0], list->items + 1, list->count - 1}
                       : (tw_path_list){0};
}

/* How many there are, the first included. */
static inline size_t tw_path_list_count(tw_path_list paths)
{
    return paths.first ? 1 + paths.more_count : 0;
}

/* One of those. It is NULL where a caller has left a gap. */
static inline const char *tw_path_list_at(tw_path_list paths, size_t index)
{
    return index == 0 ? paths.first : paths.more ? paths.more[index - 1] : NULL;
}

/* Appends them all to a list, and fails at a gap. */
bool tw_path_list_append(tw_job *job, tw_path_list paths, tw_strings *list);

/* What messages call them all. NULL if memory runs out. */
const char *tw_path_list_name(tw_job *job, tw_path_list paths);
