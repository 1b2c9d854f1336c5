/* Finds, among millions of boxes of degrees, those that meet a window. */
#pragma once

#include "runtime/base/buckets.h"
#include "runtime/geo/vec.h"

typedef TW_LIST(tw_box) tw_boxes;

typedef struct {
    const tw_box *boxes;
    tw_buckets buckets;
} tw_box_index;

/* The index points into `boxes`, which must outlive it. */
bool tw_box_index_build(tw_job *job, const tw_boxes *boxes, tw_box_index *index);

/* Fills `found` with those of which tw_window_meets is true, in rising order. */
bool tw_box_index_find(tw_job *job, const tw_box_index *index, tw_box window, tw_indices *found);

/* For qsort and bsearch. */
int tw_index_compare(const void *a, const void *b);
