/* What a fall has besides its sheet. All of it is foam and spray, and none of it counts as water.
 */
#pragma once

#include "render/draw/mesh.h"
#include "render/view/area_view.h"

/* In the order to draw them in. */
typedef enum {
    TW_FALL_POOL, /* churning at its foot */
    TW_FALL_VEIL, /* spreads as it drops, and widens with distance so that it still reads */
    TW_FALL_MIST,
    TW_FALL_PARTS,
} tw_fall_part;

typedef struct {
    tw_fall_info info;
    bool is_sheer;                     /* if not, its parts show only from close by */
    unsigned built_parts, shown_parts; /* 1 << part */
    tw_vec3 sun;                       /* that shaded them */
    tw_mesh_on_gpu parts[TW_FALL_PARTS];
} tw_shown_fall;

typedef TW_LIST(tw_shown_fall) tw_shown_falls;

/* Zero is a set that has not been filled. It builds the parts that have come into sight, until
 * `until_ms` by tw_now_ms. */
bool tw_falls_update(tw_job *job, tw_shown_falls *falls, const tw_area_view *view,
                     const tw_lens *lens, tw_vec3 sun, double until_ms);
void tw_falls_close(tw_shown_falls *falls);
