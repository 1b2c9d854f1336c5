/* The rules that turn real river data into a network: size, keep, chain, extend, smooth.
 *
 * All of it is done in degrees, with lengths measured on the ground, and projected last. So a river
 * has one shape, whichever area it is baked into. */
#pragma once

#include "io/vector/river_files.h"
#include "runtime/geo/box_index.h"
#include "runtime/geo/frame.h"
#include "runtime/network/network.h"

#define TW_NO_RIVER TW_NO_REACH

/* How far above the shore a river begins to take on the sea's look. */
#define TW_BLEND_LENGTH_M 2500.0

typedef struct {
    double width_coefficient, min_width_m, max_extension_m, smooth_m;
} tw_river_rules;

typedef struct {
    uint32_t first, count;
} tw_point_span;

/* A reach that is kept. */
typedef struct {
    int64_t id;
    double discharge_m3s, width_m;
    uint32_t record;
    uint32_t next;       /* the river it flows into */
    uint32_t main;       /* the largest that flows into it, which is the same stem */
    uint32_t twin;       /* if it branches off where a larger river begins, that one */
    bool reversed;       /* its line was drawn upstream */
    bool endorheic;      /* its data says that its basin drains to no ocean */
    bool bridged;        /* its parts lie far apart */
    tw_end end;          /* a mouth is TW_END_STRANDED until it is carried to the sea */
    tw_point_span drawn; /* in tw_rivers.drawn; empty unless it is near the area */
    tw_point_span course;
} tw_river;

typedef struct {
    tw_vec at;
    double width_m;
    double to_sea_m; /* along the water to the nearest shore; 0 in the sea */
} tw_course_point;

typedef struct {
    TW_LIST(tw_river) kept;
    double widest_m;
    tw_line drawn;                    /* the source's lines, with the mouths' extensions */
    TW_LIST(tw_course_point) courses; /* the smoothed lines */
    TW_LIST(tw_mouth) mouths;         /* in degrees; `reach` is an index of `kept` */
} tw_rivers;

/* Every kept river, with the lines of those that meet a window as their files have them. */
typedef struct {
    size_t read_count;
    tw_irregularities found;
    tw_box extent; /* of the files */
    tw_box window;
    tw_rivers rivers;
    tw_indices loaded; /* those that have their lines */
    tw_boxes boxes;    /* of these, in the same order */
    tw_box_index index;
} tw_catalogue;

/* The river's own index, if it is one whose line has been read; else TW_NO_RIVER. */
static inline uint32_t tw_river_if_drawn(const tw_rivers *rivers, uint32_t index)
{
    return index != TW_NO_RIVER && rivers->kept.items[index].drawn.count ? index : TW_NO_RIVER;
}

/* Sizes every row, and keeps those that are wide enough with all that lies downstream of them.
 * The table must be linked: see sources/rivers/link.h. */
bool tw_rivers_keep(tw_job *job, tw_river_table *table, const tw_river_rules *rules,
                    tw_rivers *rivers);

/* Reads the lines of the catalogue's rivers that meet its window. */
bool tw_catalogue_load(tw_river_files *files, tw_catalogue *catalogue);

/* Copies those whose boxes meet a window. Their lines are still the catalogue's. */
bool tw_catalogue_choose(tw_job *job, const tw_catalogue *catalogue, tw_box window,
                         tw_rivers *rivers);

/* Takes the rivers that meet the window, and makes each run downstream into the next. */
bool tw_rivers_draw(tw_job *job, const tw_catalogue *catalogue, tw_box window, tw_rivers *rivers,
                    tw_irregularities *found);

/* Carries each mouth inside the window on to the nearest sea, if that is near enough. */
bool tw_rivers_extend(tw_job *job, tw_rivers *rivers, const tw_ring_index *sea, tw_box window,
                      const tw_river_rules *rules);

/* Carries the end of each inland basin on to an inland sea or a lake, but never to the ocean.
 * `shores` were clipped to `sea_window`. */
bool tw_rivers_extend_sinks(tw_job *job, tw_rivers *rivers, const tw_rings *shores, tw_box window,
                            tw_box sea_window, const tw_river_rules *rules);

/* How far along a river its smoothed shape can depend on its line. */
double tw_smoothing_reach_m(const tw_river_rules *rules, double widest_m);

/* Gives each drawn river its course. */
bool tw_rivers_smooth(tw_job *job, tw_rivers *rivers, const tw_ring_index *sea,
                      const tw_river_rules *rules);

/* Projects the sea, and the lakes and rivers that come within `margin_m` of the area. */
bool tw_rivers_to_network(tw_job *job, const tw_rivers *rivers, const tw_rings *shores,
                          const tw_frame *frame, tw_box area, double margin_m, tw_network *network);
