/* Handing an area's rivers to the step that moves them into surveyed channels. */
#pragma once

#include "sources/rivers/import.h"

/* `network` is what tw_rivers_to_network made of the imported rivers, and `waters` have banks. */
bool tw_import_follow_channels(tw_job *job, const tw_import *import, const tw_waters *waters,
                               tw_imported *imported, tw_network *network);
