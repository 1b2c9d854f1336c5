/* Choosing the patches for one picture. */
#pragma once

#include "view/patch_cache.h"

/* A square of the picture, and what it is drawn from: its own patch, or until that is built, part
 * of a larger one. */
typedef struct {
    tw_patch_key key;
    tw_box box;
    const tw_patch_on_gpu *source;
} tw_square;

typedef TW_LIST(tw_square) tw_squares;

typedef struct {
    const tw_area_info *info;
    const tw_lens *lens;
    double coarseness; /* the most pixels of the screen that a patch's pixel may cover */
    tw_vec3 sun;
    bool wait; /* for every patch; otherwise they arrive over the next frames */
} tw_selection;

/* Lists the squares nearest first. */
bool tw_select_squares(tw_job *job, tw_patch_cache *cache, const tw_selection *selection,
                       tw_squares *squares);
