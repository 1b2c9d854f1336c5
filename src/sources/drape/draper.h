/* What the steps of draping share. */
#pragma once

#include "runtime/geo/edge_tree.h"
#include "sources/drape/drape.h"

/* What lies at a place: one of these, or the index of a still water. */
#define TW_ON_LAND UINT32_MAX
#define TW_IN_SEA (UINT32_MAX - 1)
#define TW_IN_CHANNEL (UINT32_MAX - 2) /* of a surveyed river */

#define TW_NOWHERE UINT32_MAX

/* A lake. The first are the network's own; the rest share their shores with a river or the sea. */
typedef struct {
    float level_m;    /* NaN if there are no heights */
    float floor_m;    /* the least of those in it */
    uint32_t samples; /* of the heights, from which those were taken */
} tw_still;

/* What the heights say of the water at one point of the network. */
typedef struct {
    float ground_m; /* NaN in a void */
    float doubt_m;  /* by which the walls of a gorge may have raised that */
    uint32_t water;
} tw_sounding;

/* A point of a stem's drawn line. They are at most a cell apart. */
typedef struct {
    tw_vec at;
    double along_m;
    float width_m;
    float ground_m; /* NaN where the heights say nothing of a river: in voids and still water */
    float floor_m;  /* the least cost of the cells nearest to it */
    float upper_floor_m; /* the greatest of those within a corridor upstream */
    float slack_m;       /* how far the line may move here: less near a pin, or off the heights */
    uint32_t point;      /* of the network, or TW_NOWHERE between two */
    bool is_pinned;      /* surveyed water holds it in place */
} tw_station;

/* A point of a stem's new line. */
typedef struct {
    tw_vec at;
    uint32_t station; /* the nearest */
    double drawn_m;   /* of that, along the stem */
    uint32_t pin;     /* the point of the network that it is, if it is pinned; else TW_NOWHERE */
    float width_m, moved_m;
    bool is_free; /* it has left the drawn line, or is near one that has */
    bool is_pinned;
} tw_waypoint;

/* Reaches that follow one another along the larger discharge. */
typedef struct {
    uint32_t first, count; /* in tw_draper.members, downstream */
    uint32_t joins;        /* the member at whose head it ends, or TW_NOWHERE */
    uint32_t start, end;   /* its first and last waypoints */
    tw_box box;            /* of those */
} tw_stem;

typedef struct {
    uint32_t reach, stem;
    uint32_t station, waypoint; /* at which it begins */
    double drawn_m;             /* of that station, along the stem */
    uint32_t twin;              /* the reach from whose head it branches off, or TW_NO_REACH */
    bool is_fixed;              /* that is pinned, or a tributary ends there */
} tw_stem_reach;

typedef struct {
    tw_job *job; /* for working memory */
    tw_network *network;
    const tw_terrain *terrain;
    tw_box area;
    double corridor_m, cell_m;
    tw_ring_index shores;
    tw_box_tree edges;  /* of the shores, if they have banks */
    uint32_t *water_of; /* by edge */
    TW_LIST(tw_still) stills;
    TW_LIST(tw_stem) stems; /* a host comes before those that join it, and else the larger first */
    TW_LIST(tw_stem_reach) members;
    uint32_t *member_of;          /* by reach */
    TW_LIST(tw_station) stations; /* of the stem in hand */
    TW_LIST(tw_waypoint) waypoints;
    TW_LIST(float) drawn_m; /* by new point: how far along its drawn reach it is abreast of */
    tw_sounding *soundings; /* likewise */
    float *sea_levels_m;    /* by reach, if they don't all have the network's */
    tw_draped *draped;
} tw_draper;

/* A square of the lattice on which a stem's line is sought. Costs are in metres of height. */
typedef struct {
    int32_t x, y;
    uint32_t station;
    uint32_t from; /* the square before it on its cheapest path */
    uint32_t goal; /* the host's waypoint that the stem may end at from here, or TW_NOWHERE */
    float away_m;  /* from its station */
    float ground_m;
    float low_m, crest_m;    /* the least ground on the way out, and the greatest since that */
    float ridge_m, hollow_m; /* the highest that was crossed, and the least ground before it */
    float cost_m, crowding_m;
    float total_m2; /* of the cheapest path to it */
    bool is_done;
} tw_lattice_square;

/* The squares near one stem. Pages of their indices are made as they are needed. */
typedef struct {
    tw_job *job;
    const tw_draper *draper;
    tw_vec origin;
    int32_t columns, rows;
    uint32_t **pages;
    TW_LIST(tw_lattice_square) squares;
    double end_slack_m; /* how far from the drawn line a path may begin, or end on no host */
} tw_corridor;

/* NaN in a void. */
static inline double tw_draper_ground_m(const tw_draper *d, tw_vec at)
{
    return tw_terrain_sample(d->terrain, tw_grid_from_metres(&d->terrain->grid, at));
}

/* Its middle. */
static inline tw_vec tw_lattice_square_at(const tw_corridor *c, const tw_lattice_square *square)
{
    return tw_add(c->origin, tw_scale((tw_vec){square->x, square->y}, c->draper->cell_m));
}

/* Wherever a line runs, it has an unbroken row of squares this near to its stations. */
static inline bool tw_lattice_square_is_on_line(const tw_corridor *c,
                                                const tw_lattice_square *square)
{
    return square->away_m <= 0.9 * c->draper->cell_m;
}

/* Counts a value that holds over that length. */
static inline void tw_length_stat_add(tw_length_stat *stat, double value_m, double length_m)
{
    stat->sum_m2 += value_m * length_m;
    stat->most_m = tw_max(stat->most_m, value_m);
}

/* One that works in `job`, and has taken no step. */
tw_draper tw_draper_begin(tw_job *job, tw_network *network, const tw_terrain *terrain, tw_box area,
                          double corridor_m, tw_draped *draped);

/* The steps, in order. What outlasts the draping is made in `keeper`. Those that take a stem or
 * set heights need the stems to be listed; setting heights needs no terrain and no shores. */
bool tw_draper_list_stills(tw_draper *d, tw_job *keeper);
bool tw_draper_list_stems(tw_draper *d);
bool tw_draper_move_stem(tw_draper *d, tw_stem *stem);
bool tw_draper_redraw(tw_draper *d, tw_job *keeper);
bool tw_draper_sound(tw_draper *d);
bool tw_draper_set_heights(tw_draper *d);
bool tw_draper_level_banks(tw_draper *d);

/* Those steps up to the sounding; and those after the heights, with the lakes' records and falls.
 */
bool tw_draper_lay_lines(tw_draper *d, tw_job *keeper);
bool tw_draper_finish(tw_draper *d, tw_job *keeper);

/* Raises each point that is under one downstream of it, as the water itself would back up. */
bool tw_draper_back_up(const tw_draper *d);

/* TW_ON_LAND, TW_IN_SEA, TW_IN_CHANNEL or the index of a still water. */
uint32_t tw_draper_water_at(const tw_draper *d, tw_vec at);

/* The parts of moving a stem. Seeking adds its waypoints, and may set where it ends on its host. */
bool tw_corridor_price(tw_job *job, const tw_draper *d, const tw_stem *stem, tw_corridor *c);
bool tw_corridor_seek(tw_corridor *c, tw_draper *d, const tw_stem *stem, uint32_t *junction);

/* NULL outside the corridor. */
tw_lattice_square *tw_corridor_square(const tw_corridor *c, int32_t x, int32_t y);

/* Calls `visit` for the squares whose middles are within `radius_m` of a waypoint. */
typedef void tw_lattice_square_visitor(const tw_corridor *c, tw_lattice_square *square,
                                       uint32_t waypoint);
void tw_corridor_visit(const tw_corridor *c, uint32_t waypoint, double radius_m,
                       tw_lattice_square_visitor *visit);
