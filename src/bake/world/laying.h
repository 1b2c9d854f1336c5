/* The pass that a world with heights makes before any area is baked: its rivers are laid on them.
 */
#pragma once

#include "bake/world/world.h"
#include "sources/region/region.h"

/* Lays the planned cells and those round them, and makes the region's drafts take their rivers from
 * that. It does nothing for a flat world. Close `laid` even if this fails. */
bool tw_world_lay(tw_job *job, const tw_world_request *request, const tw_cells *grid,
                  const tw_cell_list *planned, tw_region *region, tw_laid_world *laid);

/* Frees what its cells hold. */
void tw_laid_world_close(tw_laid_world *laid);
