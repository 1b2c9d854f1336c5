/* Map matching of one stem at a time: its line is the guide, and the axis is the map. */
#pragma once

#include "runtime/base/heap.h"
#include "sources/banks/channels/stems.h"

/* From a bend, a ribbon is back on the guide after this share of its distance from it. */
#define TW_BEND_RETURN_OFFSETS 0.5

/* How a node lies to the guide. */
typedef struct {
    uint32_t turn; /* of the matcher, in which it was seen */
    tw_place place;
    double down_m; /* of that place, from the guide's head */
    float off_m;
    float expected_m; /* the guide's width there */
    float corridor_m; /* likewise */
    float price;      /* of a metre of this channel, where a ribbon's is 1; 0 if it is no match */
    uint32_t next;    /* the next match that lies beside the same segment */
    bool is_exact;    /* the guide is, there */
    bool is_tip;      /* the matching water ends here */
} tw_abreast;

/* A step of a search for the cheapest way. */
typedef struct {
    uint32_t search; /* which one reached it */
    uint32_t from;
    float cost;
} tw_search_step;

/* A stretch of the stem that follows the axis. Ribbon lies between one and the next. */
typedef struct {
    tw_indices nodes;
    bool goes_on[2]; /* past its head, and past its tail: its channel doesn't end there */
    bool is_bend;    /* that the guide skips, so the guide is right where it is */
} tw_run;

typedef struct {
    tw_job *job;
    tw_stems *stems;
    const tw_waters *waters; /* NULL if the axis is made of lines */
    const tw_axis *axis;
    uint32_t *owner;
    tw_abreast *sightings;  /* by node */
    tw_search_step *visits; /* by node, and then by vertex of the guide */
    uint32_t search;
    tw_heap heap;

    uint32_t turn;  /* counts the stems that it has taken */
    uint32_t index; /* of the stem in hand */
    tw_channel_stem *stem;
    TW_LIST(double) down_m; /* by vertex of the guide */
    double scale;           /* of its channel's width to the guide's, typically */
    tw_indices path;        /* its nodes, with TW_NO_NODE between runs */
    TW_LIST(tw_run) runs;
    bool ends_in_estuary; /* the guide does, in which no other stem runs */
    bool is_complete;     /* the last run ends in the sea, or at a stem that this one joins */
} tw_matcher;

/* Makes one that has no stem in hand. Its memory is the stems' job's. */
bool tw_matcher_begin(tw_stems *stems, const tw_waters *waters, const tw_axis *axis,
                      uint32_t *owner, tw_matcher *m);

/* Gives that memory back. */
void tw_matcher_end(tw_matcher *m);

/* Takes a stem in hand, with no path and no runs. */
bool tw_matcher_take(tw_matcher *m, uint32_t index);

/* How far from a vertex of the guide its channel is looked for. */
double tw_corridor_m(const tw_matcher *m, const tw_stem_point *vertex);

/* How a node lies to the guide in hand. */
tw_abreast *tw_abreast_of(tw_matcher *m, uint32_t node);

/* The width that the river usually has in the survey, where it is abreast of a node. */
static inline double tw_usual_m(tw_matcher *m, uint32_t node)
{
    return m->scale * tw_abreast_of(m, node)->expected_m;
}

/* In a straight line between two nodes. */
static inline double tw_apart_m(const tw_matcher *m, uint32_t a, uint32_t b)
{
    return tw_distance(m->axis->nodes.items[a].at, m->axis->nodes.items[b].at);
}

/* What a link costs a river of that width: its length, and far more if it is narrow. */
double tw_resistance(tw_matcher *m, uint32_t from, uint32_t to, double width_m);

/* The width of the water at a node. */
double tw_across_m(tw_matcher *m, uint32_t node);

/* Whether a node of a line lies outside the surveyed banks that the guide is between. */
bool tw_is_outside_banks(tw_matcher *m, uint32_t node);

/* Whether a node is in a river, or in a part of a lake that is no wider than this one might be. */
bool tw_is_channel(tw_matcher *m, uint32_t node);

/* Whether the water narrows from a node to its neighbour as fast as it does into a corner. */
static inline bool tw_tapers(const tw_axis_node *from, const tw_axis_node *to)
{
    return from->radius_m - to->radius_m > 0.3 * tw_distance(from->at, to->at);
}

/* Dijkstra's search: begins one, offers a way to a step, and takes the cheapest step that is left.
 * The last gives TW_NO_NODE when there is none. */
bool tw_search_begin(tw_matcher *m, uint32_t start);
bool tw_search_offer(tw_matcher *m, uint32_t from, uint32_t to, double cost);
uint32_t tw_search_next(tw_matcher *m);

/* Appends the steps after the search's start, up to and including one that it has reached. */
bool tw_search_trace(tw_matcher *m, uint32_t last, tw_indices *steps);

/* Fills `path` with the channels that best stand for the guide. */
bool tw_match_path(tw_matcher *m);

/* Gives the path again, by wider water at each of its gaps and narrows, where there is some. */
bool tw_match_widen(tw_matcher *m, tw_indices *way);

/* Makes `runs` of the path, that keep to the wide water and go on to its ends, and claims them. */
bool tw_match_runs(tw_matcher *m);

/* Along its nodes. */
double tw_run_length_m(const tw_matcher *m, const tw_run *run);

/* Gives the stem a new line, along the runs and by ribbons between them. */
bool tw_match_redraw(tw_matcher *m);
