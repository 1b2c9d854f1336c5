/* Handing an area's rivers to the steps that move them into surveyed channels and set the flow. */
#pragma once

#include "sources/rivers/import.h"

/* `network` is what tw_rivers_to_network made of the imported rivers, and `waters` have banks. */
bool tw_import_follow_channels(tw_job *job, const tw_import *import, const tw_waters *waters,
                               const tw_terrain *terrain, tw_imported *imported,
                               tw_network *network);
