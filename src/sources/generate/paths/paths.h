/* Rivers by path-finding: each spring's cheapest way to the sea, through any terrain at all. */
#pragma once

#include "runtime/base/heap.h"
#include "sources/generate/height_noise.h"
#include "sources/trace/trace.h"

/* The routes are written into a routing, as if the terrain had given them, so that tracing can draw
 * them. Only the cells of rivers and lakes have directions. */
typedef struct {
    tw_routing routing;
    bool to_edge;     /* there is no sea, so the map's edge will do */
    uint32_t *to_sea; /* the least that the rest of a way can cost; UINT32_MAX if there is none */
    uint32_t *costs;  /* of the search in hand */
    uint32_t *visits; /* twice the number of the last search that reached a cell; plus 1 once it was
                         settled */
    uint8_t *came_by;
    bool *is_silt;  /* a flat that an earlier river laid down */
    float *noise;   /* so that no way is straight for want of a reason to turn */
    float *brimful; /* the heights, with every basin filled until it overflows */
    uint32_t search;
    tw_heap heap;
    tw_indices path; /* from the spring to the water that it meets */
    tw_indices springs;
} tw_pathfinder;

typedef struct {
    uint32_t seed, sources;
    double spring_m3s;
} tw_paths_rules;

/* Cuts the rivers' beds into `heights`. `rules` are tracing's, for the sea and for falls. */
bool tw_paths_find(tw_job *job, const tw_site *site, float *heights, const tw_paths_rules *paths,
                   const tw_trace_rules *rules, tw_network *network, size_t *spring_count);

/* Hills, basins and escarpments beside a sea at 0, with no regard for drainage. */
bool tw_paths_terrain(tw_job *job, uint32_t seed, tw_grid grid, int threads, tw_terrain *terrain);

/* The steps of finding. */
bool tw_paths_measure_to_sea(tw_pathfinder *finder);
bool tw_paths_search(tw_pathfinder *finder, uint32_t spring);
bool tw_paths_lay(tw_pathfinder *finder);

/* Whether a river that reaches this cell has arrived. */
static inline bool tw_paths_ends_at(const tw_pathfinder *finder, uint32_t cell)
{
    return finder->routing.marks[cell] & (TW_IS_SEA | TW_IS_LAKE | TW_IS_STREAM |
                                          (finder->to_edge ? TW_IS_BORDER | TW_IS_VOID : 0));
}
