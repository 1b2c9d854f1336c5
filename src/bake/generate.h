/* What the generators' entries into the library share. */
#pragma once

#include "bake/scene.h"

/* Fills in the order's land, and what it will of its report and credits. `kind` is the caller's
 * struct for that generator, and may be NULL. */
typedef bool tw_generator(tw_job *job, const tw_generate_options *options, const void *kind,
                          tw_scene_order *order);

tw_baked *tw_generate_with(tw_generator *generate, const char *name,
                           const tw_generate_options *options, const void *kind, tw_error *error);
