/* What a source with a grid of its own makes, and all that an area is baked from. */
#pragma once

#include "runtime/area/terrain.h"
#include "runtime/network/network.h"

typedef struct {
    tw_grid grid; /* of the field */
    bool on_earth;
    tw_vec center; /* in degrees, if it is */
    tw_network network;
    tw_terrain terrain;
} tw_scene;
