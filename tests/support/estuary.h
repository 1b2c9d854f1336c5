/* A surveyed river, made by hand. It runs east along y = 0, 200 m wide, from x = -3900 through a
 * reservoir, round an island, and past a dock, a pier, a canal and an islet to the sea. */
#pragma once

#include "support/networks.h"

/* Holds all of the river, at the default texel. The sea runs off three of its sides. */
#define ESTUARY_GRID ((tw_grid){168, 80, DEFAULT_TEXEL_M})

#define ESTUARY_RESERVOIR ((tw_box){{-2600, -400}, {-1600, 400}})
#define ESTUARY_ISLAND ((tw_box){{-350, -60}, {-50, 60}}) /* with a point at each end */
#define ESTUARY_DOCK ((tw_box){{700, 100}, {780, 400}})
#define ESTUARY_PIER ((tw_box){{1200, -100}, {1206, -40}})
#define ESTUARY_CANAL ((tw_box){{1600, 100}, {1615, 1200}}) /* flows south */
#define ESTUARY_ISLET ((tw_box){{1900, 50}, {1910, 60}})
#define ESTUARY_MOUTH_X_M 2500.0

/* Its reaches. The brook is a plain ribbon, which joins from the south. */
enum {
    ESTUARY_UPPER,
    ESTUARY_NORTH_ARM,
    ESTUARY_SOUTH_ARM,
    ESTUARY_BROOK,
    ESTUARY_MIDDLE,
    ESTUARY_CANAL_REACH,
    ESTUARY_LOWER,
};

/* Its surface rises by `slope` for each metre west of the mouth, but is level in the reservoir. */
tw_network estuary_network(tw_job *job, double slope);
