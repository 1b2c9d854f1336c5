/* What the steps of making rivers natural share. */
#pragma once

#include "runtime/network/shore_index.h"
#include "sources/natural/natural.h"

/* A narrower river's shapes are those of one this wide, or they would fall between transects. */
#define TW_NATURAL_LEAST_SIZE_M 60.0

/* A cut across a river. Its lengths are in the frame's metres, which grow away from the middle of
 * the area, so that a shape drawn in them is the same on the ground in every frame. */
typedef struct {
    tw_vec at, left; /* the line, and the unit vector to its left */
    tw_vec move;     /* of the line, from where it was drawn */
    double along_m;
    double earth_m[3]; /* from the Earth's centre to where it was drawn */
    double stretch;    /* the frame's metres in one on the ground */
    double width_m;    /* the law's */
    double size_m;     /* the scale of its shapes: that width, within limits */
    double turn;       /* radians to the left, over the bend that it is in */

    /* How far a bank may move out. The second takes no heed of the sea. */
    double room_m, inland_room_m;
    double shift_m, widening_m; /* of the channel: to the left, and over the law's width */

    uint32_t point; /* of the network: it lies `share` of the way from that to the next */
    float share;
    uint32_t island;   /* that lies between it and the next transect, plus one */
    uint32_t mouth_on; /* the stem that it is about to join, plus one */
    bool is_ruled;     /* nothing but the rule gave the river its shape here */
    bool is_fixed;     /* a line begins or ends here, and can't follow if it moves */
    bool is_junction;  /* a tributary ends here */
} tw_transect;

/* What its banks move by shares of: its width, or its size if that is less. */
static inline double tw_transect_unit_m(const tw_transect *t)
{
    return tw_min(t->width_m, t->size_m);
}

/* Of its water. */
static inline tw_vec tw_transect_middle(const tw_transect *t)
{
    return tw_add(t->at, tw_scale(t->left, t->shift_m));
}

/* Transects that follow one another downstream. */
typedef struct {
    tw_transect *items;
    size_t count;
} tw_transects;

/* Reaches that follow one another along the larger discharge. Two that meet share a transect. */
typedef struct {
    uint32_t first, count; /* of the transects */
    uint32_t last_reach;   /* TW_NO_REACH for a line that is only in the way */
    uint32_t host;         /* the reach at whose head it ends, or TW_NO_REACH */
    bool is_ruled;         /* any of it */
} tw_natural_stem;

/* Of a reach of the network. */
typedef struct {
    const tw_river *river; /* NULL unless it is the rule's */
    uint32_t stem;
    uint32_t head, tail; /* its transects */
} tw_natural_reach;

/* An island or a bar. */
typedef struct {
    double from_m, to_m;  /* of its dry land, along the stem */
    double lead_m;        /* over which the arms part above that, and meet below it */
    double breadth_m;     /* at most */
    double left_share;    /* of the water */
    double left_bulge;    /* the left bank's share in making room for it */
    double rank;          /* of two that overlap, the higher stays */
    uint32_t first, last; /* the transects where the arms part and meet */
    bool is_bar;
} tw_islet;

/* One ribbon's cut at a transect. */
typedef struct {
    double shift_m, width_m;
    double wet_m; /* the width of all the water abreast */
} tw_lane;

typedef struct {
    tw_job *job; /* for working memory */
    const tw_natural_input *input;
    const tw_network *network;
    tw_natural_reach *reaches;
    TW_LIST(tw_natural_stem) stems;
    TW_LIST(tw_transect) transects;
    TW_LIST(tw_islet) islands;
    tw_box_tree lines; /* of the transects that begin a segment */
    tw_shore_index shores;
    double *series[4]; /* for any step's own use: each has room for the longest stem */
    tw_natural_counts *counts;
} tw_shaper;

static inline tw_transects tw_stem_transects(const tw_shaper *s, const tw_natural_stem *stem)
{
    return (tw_transects){&s->transects.items[stem->first], stem->count};
}

/* ---- Along a line ---------------------------------------------------------------------------- */

/* Lists the stems and their transects. */
bool tw_shaper_cut_transects(tw_shaper *s);

/* Makes each transect's move, and measures `along_m`, `left` and `turn` afresh. */
void tw_transects_settle(tw_transects line);

/* The place that is so far along, counted in transects and held to the line's ends. The search
 * begins at the place `near`. */
double tw_transects_find(tw_transects line, double along_m, double near);

/* The line at such a place; and a series that has a value for each transect. */
tw_vec tw_transects_at(tw_transects line, double place);
double tw_series_at(const double *series, double place);

/* Replaces each value with the mean of those within `sizes` of it. It uses the last series. */
void tw_series_blur(const tw_shaper *s, tw_transects line, double sizes, double *series);

/* Two noises that are fixed to the Earth, each with a deviation of about 1. The finest of their
 * octaves has cells `sizes` across, and each of the others is coarser and stronger. */
tw_vec tw_transect_noise(const tw_transect *t, uint32_t seed, double sizes, int octaves);

/* ---- Room ------------------------------------------------------------------------------------ */

/* Puts the lines, as they now lie, in their tree. */
bool tw_shaper_index_lines(tw_shaper *s);

/* Sets the room of part of a stem, up to `most_sizes`, as if `ignored` weren't there. */
void tw_measure_room(const tw_shaper *s, const tw_natural_stem *stem, tw_transects part,
                     tw_transects ignored, double most_sizes);

/* Does so with nothing ignored, and lowers it until it changes gently. */
void tw_find_room(const tw_shaper *s, const tw_natural_stem *stem, tw_transects line,
                  double most_sizes);

/* ---- The shapes, in order -------------------------------------------------------------------- */

/* Frees the junction at a stem's end to wander with its host, or else fixes it. */
void tw_mark_junction(const tw_shaper *s, const tw_natural_stem *stem);

/* These two set moves, which are then settled. */
void tw_meander_to_sea(const tw_shaper *s, const tw_natural_stem *stem);
void tw_turn_into_host(const tw_shaper *s, const tw_natural_stem *stem);

/* These need the room to be found, and each takes what it uses. */
bool tw_place_islands(tw_shaper *s, const tw_natural_stem *stem);
void tw_wander(const tw_shaper *s, const tw_natural_stem *stem);
void tw_flare_into_sea(const tw_shaper *s, const tw_natural_stem *stem);

/* Brings the end of a tributary to where its host now lies. */
void tw_follow_host(const tw_shaper *s, const tw_natural_stem *stem);

/* Fills in the corners between the two. */
void tw_round_junction(const tw_shaper *s, const tw_natural_stem *stem);

/* One of an island's arms. */
tw_lane tw_islet_lane(const tw_islet *island, const tw_transect *t, bool is_left);

/* Adds to the input's `islets`, in `keeper`. */
bool tw_outline_islets(const tw_shaper *s, tw_job *keeper);

/* Makes the new network, in `keeper`. */
bool tw_shaper_redraw(const tw_shaper *s, tw_job *keeper, tw_network *made);
