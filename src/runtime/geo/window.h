/* A window is a box of degrees that may run past the 180th meridian. Data is brought into it by
 * whole turns of longitude. */
#pragma once

#include "runtime/geo/rings.h"

/* True if the box meets it, as it is or a turn to either side. */
bool tw_window_meets(tw_box window, tw_box box);

/* A window that holds every place within `margin_m` of this one, on the ground. */
tw_box tw_window_grow(tw_box window, double margin_m);

/* Appends the ring once for each turn at which it meets the window. */
bool tw_rings_keep_near(tw_job *job, tw_rings *rings, const tw_line *ring, uint32_t tag,
                        tw_box window);
