/* Drawing the tiles that were chosen. */
#pragma once

#include "render/tiles/selection.h"

/* The further off the near plane is, the finer depth is. This keeps clear of all on the tiles. */
double tw_near_plane_m(const tw_drawing *d, const tw_shown_tiles *tiles);

/* The land and its water. */
void tw_draw_ground(tw_drawing *d, const tw_shown_tiles *tiles);

/* Buildings, bridges and quays. They leave alpha as it is, and blending on. */
void tw_draw_models(tw_drawing *d, const tw_shown_tiles *tiles);

/* Trees and undergrowth, likewise; but at a cheap quality they clear alpha. */
void tw_draw_sprites(tw_drawing *d, const tw_shown_tiles *tiles);

/* Visits each thing of which those draw a model, but the undergrowth and the quays. */
void tw_visit_drawn_models(const tw_drawing *d, const tw_shown_tiles *tiles,
                           tw_thing_visitor *visit, void *user);
