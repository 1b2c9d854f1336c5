/* Fewer and larger triangles where a tile is smooth and far from any bank. A software renderer
 * shades whole blocks of pixels round each triangle, so small ones cost it many times their size.
 */
#pragma once

#include "render/tiles/terrain_tile.h"

/* Gives the mesh new triangles, which the job owns, on the same vertices and with the same skirt.
 * Heights stray by no more than twice `slack` spacings; 0 changes nothing. `field` is the tile's,
 * or NULL to go by the vertices' own banks. */
bool tw_thin_mesh(tw_job *job, double spacing_m, double slack, const tw_vertex_extra *field,
                  tw_mesh *mesh);
