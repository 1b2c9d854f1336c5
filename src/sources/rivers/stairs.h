/* Telling lines that were traced through the cells of a grid from lines that were surveyed. */
#pragma once

#include "io/rivers/river_files.h"

/* Sets each row's `stair_m`, and the table's `stray_m`, from a sample of each file's lines. The
 * rows must still be in the order of their records. `all_stairs` is whether every file was seen to
 * hold staircases. */
bool tw_table_find_stairs(tw_river_files *files, tw_river_table *table, bool *all_stairs);
