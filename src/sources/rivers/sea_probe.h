/* Asking the coast about places anywhere in the data, without holding more than a polygon of it. */
#pragma once

#include "sources/rivers/link.h"

/* A tw_sea_finder whose context is a tw_import. Where the coast is a picture's, the built-in one
 * answers. Nothing beyond a file of land's extent is in the sea. */
bool tw_import_probe_sea(tw_job *job, const void *context, tw_sea_probe *probes, size_t count);
