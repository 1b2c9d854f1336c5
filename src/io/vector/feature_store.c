#include "io/vector/feature_store.h"

#include "runtime/geo/box_index.h"

#include <pthread.h>
#include <string.h>

/* Its points, its parts and the text of its population follow it, in one block. */
typedef struct {
    tw_feature feature;
    tw_vec points[];
} stored_feature;

typedef struct tw_stored_file {
    struct tw_stored_file *next;
    tw_job *job;
    const char *path;
    tw_theme theme;
    size_t first_warning, warning_count; /* of the store's */
    tw_feature_file summary;
    TW_LIST(const void *) features; /* each a tw_feature */
    tw_boxes boxes;
    tw_box_index index;
} stored_file;

static size_t bytes_of(const tw_feature *feature)
{
    return sizeof(stored_feature) + feature->points.count * sizeof(tw_vec) +
           feature->parts.count * sizeof(tw_ring) + feature->population.text.length;
}

static void *copy_to(char **room, const void *data, size_t size)
{
    *room += size;
    return size ? memcpy(*room - size, data, size) : *room;
}

static bool keep_feature(void *context, const tw_feature *feature)
{
    stored_file *file = context;
    stored_feature *stored = tw_alloc(file->job, 1, bytes_of(feature));
    if (!stored)
        return false;
    char *room = (char *)stored->points;
    tw_feature *copy = &stored->feature;
    *copy = *feature;
    copy->points.items = copy_to(&room, copy->points.items, copy->points.count * sizeof(tw_vec));
    copy->parts.items = copy_to(&room, copy->parts.items, copy->parts.count * sizeof(tw_ring));
    tw_slice *text = &copy->population.text;
    text->text = copy_to(&room, text->text, text->length);
    return TW_PUSH(file->job, &file->features, copy) &&
           TW_PUSH(file->job, &file->boxes, tw_box_of(copy->points.items, copy->points.count));
}

static stored_file *store_file(const tw_inputs *inputs, tw_feature_query query)
{
    tw_feature_store *store = inputs->store;
    tw_job *job = &store->job;
    stored_file *file = job->error.status == TW_OK ? TW_NEW(job, stored_file, 1) : NULL;
    if (!file)
        return NULL;
    *file = (stored_file){store->files, job, query.path, query.theme,
                          .first_warning = job->warnings.count};
    query.window = store->window;
    query.visit = keep_feature;
    query.context = file;
    if (!tw_features_read(job, &(tw_inputs){inputs->files, inputs->count, NULL}, &query,
                          &file->summary) ||
        !tw_box_index_build(job, &file->boxes, &file->index))
        return NULL;
    file->warning_count = job->warnings.count - file->first_warning;
    return store->files = file;
}

static const stored_file *file_for(tw_job *job, const tw_inputs *inputs,
                                   const tw_feature_query *query)
{
    const tw_job *stored = &inputs->store->job;
    const stored_file *file = inputs->store->files;
    while (file && (file->theme != query->theme || strcmp(file->path, query->path) != 0))
        file = file->next;
    file = file ? file : store_file(inputs, *query);
    if (!file)
        return tw_fail_null(job, stored->error.status, "%s", stored->error.message);
    for (size_t i = 0; i < file->warning_count; i++)
        if (!tw_warn(job, "%s", stored->warnings.items[file->first_warning + i]))
            return NULL;
    return file;
}

bool tw_feature_store_read(tw_job *job, const tw_inputs *inputs, const tw_feature_query *query,
                           tw_feature_file *summary)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    const stored_file *file = file_for(job, inputs, query);
    pthread_mutex_unlock(&turn);
    tw_indices near = {0};
    if (!file || !tw_box_index_find(job, &file->index, query->window, &near))
        return false;
    *summary = file->summary;
    for (size_t i = 0; i < near.count; i++)
        if (!query->visit(query->context, file->features.items[near.items[i]]))
            return false;
    return true;
}
