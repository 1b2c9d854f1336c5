/* The rules that turn real river data into a network: size, keep, chain, extend, smooth.
 *
 * All of it is done in degrees, with lengths measured on the ground, and projected last. So a river
 * has one shape, whichever area it is baked into. */
#pragma once

#include "io/rivers/river_files.h"
#include "runtime/geo/box_index.h"
#include "runtime/geo/frame.h"
#include "runtime/network/network.h"
#include "sources/hydraulics.h"

#define TW_NO_RIVER TW_NO_REACH

/* Lines on a grid this coarse are like HydroRIVERS', whose ends may lie far from the true coast. */
#define TW_COARSE_STAIR_M 400

/* A natural river's shapes are as large as it is wide, up to the first of these. Each depends on
 * the water within so many times that size. */
#define TW_NATURAL_MOST_SIZE_M 3000.0
#define TW_NATURAL_REACH_SIZES 24

typedef struct {
    double width_coefficient, min_width_m, max_extension_m, smooth_m;
    double fall_back_width_m; /* for rows with neither a width nor a discharge; 0 for none */
    bool min_width_is_given;  /* so it holds for uncut rows too */
    bool smooth_is_given;     /* so it holds for every line, in place of its own stair */
    bool is_natural;          /* see sources/natural */
} tw_river_rules;

typedef struct {
    uint32_t first, count;
} tw_point_span;

/* A reach that is kept. */
typedef struct {
    int64_t id;
    double discharge_m3s; /* 0 if it isn't known */
    double width_m;
    uint32_t record;
    uint32_t next;       /* the river it flows into; of a split, the largest arm */
    uint32_t main;       /* the largest that flows into it, which is the same stem */
    uint32_t twin;       /* if it branches off where a larger river begins, that one */
    float gap_m;         /* that was added to its line, to meet the next */
    uint16_t stair_m;    /* see tw_river_row */
    bool is_measured;    /* its width was given, and doesn't come of its discharge */
    bool is_waterway;    /* it is OpenStreetMap's, beside a survey */
    bool covered;        /* it is shaped like the rest, and then left out */
    bool cut_above;      /* it begins on the edge of a clip */
    bool is_dead_end;    /* it stops for no known reason, and is no mouth */
    bool reversed;       /* its line was drawn upstream */
    bool endorheic;      /* its data says that its basin drains to no ocean */
    bool bridged;        /* its parts lie far apart */
    tw_end end;          /* a mouth is TW_END_STRANDED until it is carried to the sea */
    tw_point_span drawn; /* in tw_rivers.drawn; empty unless it is near the area */
    tw_point_span course;
    uint32_t reach; /* once it is projected: its index in the network, or TW_NO_REACH */
} tw_river;

typedef struct {
    tw_vec at;
    double width_m;
    double to_sea_m; /* along the water to the nearest shore; 0 in the sea */
} tw_course_point;

typedef struct {
    TW_LIST(tw_river) kept;
    double widest_m, most_smooth_m;   /* of all that are kept, near the area or not */
    bool linked_by_ends;              /* of all but the waterways */
    tw_box extent;                    /* of the files */
    tw_line drawn;                    /* the source's lines, with the mouths' extensions */
    TW_LIST(tw_course_point) courses; /* the smoothed lines */
    TW_LIST(tw_mouth) mouths;         /* in degrees; `reach` is an index of `kept` */
} tw_rivers;

/* Every kept river, with the lines of those that meet a window as their files have them. */
typedef struct {
    size_t read_count;
    double stray_m; /* see tw_river_table */
    tw_irregularities found, found_in_waterways;
    tw_strings credits; /* of the files */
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

/* Whether it is a lesser arm of a split, and no mere loop back to where it began. */
static inline bool tw_river_is_arm(const tw_river *river)
{
    return river->twin != TW_NO_RIVER && river->twin != river->next;
}

/* Whether HydroRIVERS' rules suit its line. */
static inline bool tw_river_is_coarse(const tw_river *river)
{
    return river->stair_m >= TW_COARSE_STAIR_M;
}

/* Whether its data didn't say which ends are mouths. */
static inline bool tw_river_is_linked_by_ends(const tw_rivers *rivers, const tw_river *river)
{
    return river->is_waterway || rivers->linked_by_ends;
}

/* The sigma that its line is smoothed with: one stair, unless the rules say otherwise. */
static inline double tw_river_smooth_m(const tw_river_rules *rules, const tw_river *river)
{
    return rules->smooth_is_given ? rules->smooth_m : river->stair_m;
}

/* How far its line may lie from the river itself: 0 if it was surveyed. It must be drawn. */
float tw_river_stray_m(const tw_rivers *rivers, const tw_river *river);

/* Sizes every row, and keeps those that are wide enough with all that lies downstream of them.
 * The table must be linked: see sources/rivers/link.h. */
bool tw_rivers_keep(tw_job *job, tw_river_table *table, const tw_river_rules *rules,
                    tw_rivers *rivers);

/* The part of that which cuts the circles that arms make, and shares out the discharge. */
bool tw_rivers_share_splits(tw_job *job, tw_rivers *rivers, tw_irregularities *found);

/* Appends rivers that were kept from another table, and frees them. */
bool tw_catalogue_add(tw_job *job, tw_catalogue *catalogue, tw_rivers *more);

/* Reads the lines of the catalogue's rivers that meet its window. */
bool tw_catalogue_load(tw_river_files *files, tw_catalogue *catalogue);

/* Copies those whose boxes meet a window. Their lines are still the catalogue's. */
bool tw_catalogue_choose(tw_job *job, const tw_catalogue *catalogue, tw_box window,
                         tw_rivers *rivers);

/* Takes the rivers that meet the window, and makes each run downstream into the next. */
bool tw_rivers_draw(tw_job *job, const tw_catalogue *catalogue, tw_box window, tw_rivers *rivers,
                    tw_irregularities *found);

/* Where ids link the rivers, one of a single reach has no neighbour to show which way it runs.
 * Turns those surveyed ones that begin in the sea and end on land, and returns how many. */
size_t tw_rivers_turn_from_sea(tw_rivers *rivers, const tw_ring_index *sea);

/* Carries each mouth inside the window on to the nearest sea, if that is near enough. The end of
 * a line that isn't coarse is a mouth only if it looks like one. */
bool tw_rivers_extend(tw_job *job, tw_rivers *rivers, const tw_ring_index *sea, tw_box window,
                      const tw_river_rules *rules);

/* Carries the end of each inland basin on to an inland sea or a lake, but never to the ocean.
 * `shores` were clipped to `sea_window`. */
bool tw_rivers_extend_sinks(tw_job *job, tw_rivers *rivers, const tw_rings *shores, tw_box window,
                            tw_box sea_window, const tw_river_rules *rules);

/* How far along a river its smoothed shape can depend on its line. */
double tw_smoothing_reach_m(double smooth_m, double widest_m);

/* Gives each drawn river its course. */
bool tw_rivers_smooth(tw_job *job, tw_rivers *rivers, const tw_ring_index *sea,
                      const tw_river_rules *rules);

/* Projects the rivers that come within `margin_m` of the area, beside shores that are in its frame.
 * It counts in `found` what was added to the area's rivers, and what is missing from them. */
bool tw_rivers_to_network(tw_job *job, tw_rivers *rivers, const tw_rings *shores,
                          const tw_frame *frame, tw_box area, double margin_m, tw_network *network,
                          tw_irregularities *found);
