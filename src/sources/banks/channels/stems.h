/* A network as whole stems, each with one line that can be redrawn. Where its reaches begin and end
 * on that line is settled last. */
#pragma once

#include "sources/banks/channels/channels.h"

#define TW_NO_STEM UINT32_MAX
#define TW_NO_POINT UINT32_MAX

/* OpenStreetMap's canals and streams are taken to be narrower than this, and its rivers wider. */
#define TW_LEAST_RIVER_M 15.0

typedef struct {
    tw_vec at;
    double along_m; /* the place on the stem's first line that it stands for; it never falls */
    float width_m;
    float across_m; /* from bank to bank, on the axis; 0 on a ribbon */
    float moved_m;
    float blend;
    uint32_t point;                  /* of the drawn network, if it is just as there */
    uint32_t first_claim, end_claim; /* its nodes, in tw_stems.claims */
    bool is_exact;                   /* it lies on a line that is no rough one */
    bool is_bridge;                  /* it lies in a gap of the survey */
} tw_stem_point;

typedef TW_LIST(tw_stem_point) tw_stem_points;

/* A place on a line is the index of a vertex, and the share of the way to the next. */
typedef double tw_place;

/* Where one end of a stem lies on another. */
typedef struct {
    uint32_t stem;  /* TW_NO_STEM if the end is free */
    uint32_t reach; /* the one that begins there; TW_NO_REACH if the data had no such junction */
    tw_place place; /* once it is settled */
} tw_meeting;

typedef struct {
    uint32_t first, count; /* in tw_stems.reaches */
    tw_stem_points line;   /* empty if other stems have replaced it */
    tw_box_tree index;     /* of its segments; empty until it is needed */
    tw_meeting head, tail;
    tw_end end;
    double stray_m;  /* see tw_channel_input */
    double size_m3s; /* its discharge, or a usual one for its width */
    bool is_minor;   /* a canal or a stream, by its width and its lack of a discharge */
    bool has_split;
    bool is_braided; /* its water has passed a split, so a new junction could close a circle */
    bool is_changed;
    bool is_matched;    /* to the waters, with its line as it now is */
    bool is_near_water; /* that has an axis */
} tw_channel_stem;

typedef struct {
    tw_job *job;
    const tw_channel_input *input;
    const tw_network *drawn;
    tw_indices reaches;   /* stem by stem, downstream */
    double *head_along_m; /* by reach: where on its stem it begins */
    TW_LIST(tw_channel_stem) all;
    tw_indices order;  /* rough before exact, large before small, and each after the one it joins */
    tw_indices claims; /* the nodes that stems run over */
} tw_stems;

/* A rough line may lie anywhere in its valley. An exact one is in its channel, or beside it. */
static inline bool tw_stray_is_rough(double stray_m)
{
    return stray_m >= 60;
}

/* Whether it was drawn so, though it may since have been moved on to exact lines. */
static inline bool tw_stem_is_rough(const tw_channel_stem *stem)
{
    return tw_stray_is_rough(stem->stray_m);
}

/* The vertex at its lower end. */
static inline tw_stem_point *tw_stem_tail(const tw_channel_stem *stem)
{
    return &stem->line.items[stem->line.count - 1];
}

/* Puts a list in the opposite order. */
static inline void tw_indices_reverse(const tw_indices *list)
{
    for (size_t i = 0; i < list->count / 2; i++) {
        uint32_t first = list->items[i];
        list->items[i] = list->items[list->count - 1 - i];
        list->items[list->count - 1 - i] = first;
    }
}

/* Chains the drawn network's reaches along the larger water. */
bool tw_stems_build(tw_stems *stems);

/* Fills `order` afresh. */
bool tw_stems_sort(tw_stems *stems);

/* Whether a stem may end in another without closing a circle. */
bool tw_stem_may_join(const tw_stems *stems, uint32_t from, uint32_t to);

/* Makes it do so. */
void tw_stem_join(tw_stems *stems, uint32_t from, uint32_t to);

/* Builds the index of its line, unless it has one. */
bool tw_stem_index(tw_job *job, tw_channel_stem *stem);

/* Says that its line was changed. */
void tw_stem_changed(tw_job *job, tw_channel_stem *stem);

/* From p to the nearest place on an indexed stem; infinite if none is within `reach_m`. */
double tw_stem_nearest(const tw_channel_stem *stem, tw_vec p, double reach_m, tw_place *place);

/* How far p is outside an indexed stem's water, or negative inside; and the nearest place on it. */
double tw_stem_gap(const tw_channel_stem *stem, tw_vec p, tw_stem_point *nearest);

/* The vertex at a place: the line's own if it has one there, or else a new one with no nodes. */
tw_stem_point tw_stem_point_at(const tw_stem_points *line, tw_place place);

/* Appends the vertices between two ends, along the cubic that leaves and arrives on these headings.
 * They are a ribbon's, whose other values pass evenly from one end's to the other's. */
bool tw_stem_add_curve(tw_job *job, tw_stem_points *line, tw_stem_point from, tw_vec leaving,
                       tw_stem_point to, tw_vec arriving);

/* The steps of tw_channels_follow, in order. `owner` gives by node the stem that runs over it. */

/* A new one, in which no node has any. */
uint32_t *tw_owners_new(tw_job *job, const tw_axis *axis);

/* Moves each rough stem on to the exact lines of the same river, and drops what it covers. */
bool tw_stems_merge_lines(tw_stems *stems, uint32_t *owner, size_t *merged);

/* Moves each stem on to the waters' axis, unless it is there already; or with no `waters`, on to
 * one that is made of lines. */
bool tw_stems_match(tw_stems *stems, const tw_waters *waters, const tw_axis *axis, bool only_rough,
                    uint32_t *owner);

/* Leads rough stems round the bends that a survey shows apart from the rest of their rivers. */
bool tw_stems_adopt_bends(tw_stems *stems, uint32_t *owner);

/* Brings each end of a stem on to the line that it meets. */
bool tw_stems_meet(tw_stems *stems, const uint32_t *owner);

/* Narrows each ribbon that still lies in a river or a lake until it is between the banks. */
void tw_stems_inscribe(tw_stems *stems);

/* Measures the blend afresh where the line or the sea has moved. */
bool tw_stems_blend(tw_stems *stems);

/* Cuts the stems into the reaches of a network that has none, in `job`'s memory. */
bool tw_stems_cut(tw_stems *stems, tw_job *job, tw_network *network, tw_channels *channels);
