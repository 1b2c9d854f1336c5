/* The last step of every source that draws its own lines. */
#pragma once

#include "runtime/network/network.h"

/* Works out what follows from the rest: flow, blend, the sizes of reaches and lakes, the mouths. */
bool tw_network_finish(tw_job *job, tw_network *network);
