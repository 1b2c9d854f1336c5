/* The boats near the eye. They move, so their models are made again for each picture. */
#pragma once

#include "render/draw/drawing.h"
#include "render/models/things.h"

/* Zero has none. */
typedef struct {
    tw_mesh_on_gpu meshes[TW_MOST_AREA_VIEWS]; /* by sighting */
    double range_m;
} tw_shown_boats;

bool tw_boats_update(const tw_drawing *d, tw_shown_boats *boats);
void tw_boats_close(tw_shown_boats *boats);

/* Call it after tw_draw_models, whose blending it needs. */
void tw_draw_boats(tw_drawing *d, const tw_shown_boats *boats);
