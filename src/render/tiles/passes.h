/* Drawing the tiles that were chosen. */
#pragma once

#include "render/draw/drawing.h"
#include "render/tiles/selection.h"

/* Flat land with its water, and the models that stand on it. */
void tw_draw_flat(tw_drawing *d, const tw_shown_tiles *tiles);
void tw_draw_models(tw_drawing *d, const tw_shown_tiles *tiles);

/* Visits each thing of which tw_draw_models draws a model. */
void tw_visit_drawn_models(const tw_drawing *d, const tw_shown_tiles *tiles,
                           tw_thing_visitor *visit, void *user);

/* The terrain's ground, its lakes and sea, and its plants and stones. */
void tw_draw_terrain(tw_drawing *d, const tw_shown_tiles *tiles);

/* How far off trees stand on terrain, and how many are on the tiles within that range. */
double tw_sprite_range_m(const tw_drawing *d);
size_t tw_count_planted_trees(const tw_drawing *d, const tw_shown_tiles *tiles);

/* The further off the near plane is, the finer depth is. This keeps clear of all on the tiles. */
double tw_terrain_near_plane_m(const tw_drawing *d, const tw_shown_tiles *tiles);
