/* The areas of a world that lie round the eye, loaded in the background. Places are degrees. */
#pragma once

#include "render/render.h"
#include "render/view/loader.h"

/* Asked, with the loader's lock held, before an area is unloaded. Return false while it is in use,
 * to be asked again later. */
typedef bool tw_area_view_release(void *user, const tw_area_view *view);

typedef struct tw_world_view tw_world_view;

/* The job owns the struct, and gets a warning for each area that can't be read. */
tw_world_view *tw_world_view_open(tw_job *job, tw_loader *loader, tw_subject subject,
                                  tw_area_view_release *release, void *user);

/* Stop the loader first. NULL is allowed. */
void tw_world_view_close(tw_world_view *world);

/* Asks for the cells round a place, and lists what there is so far. It reads no file, unless
 * `wait_m` is 0 or more: then it first loads those within that distance, on every core. */
void tw_world_view_look(tw_world_view *world, tw_vec place, double wait_m, tw_surroundings *around);
