/* What the steps of telling the waters apart share. */
#pragma once

#include "runtime/base/heap.h"
#include "runtime/geo/polyline.h"
#include "sources/kinds/kinds.h"

/* Times a drawn river's width: water is a lake above the first, or above the second if it is long
 * and even. An estuary is sea above the third. */
static const double LAKE_WIDTHS = 3, LONG_LAKE_WIDTHS = 6, ESTUARY_WIDTHS = 8;

/* Water opens out where its radius grows by half within a radius and a half. */
static const double OPENING = 1.5;

/* Slenderness is the square of a part's extent over its area, or for a straight one its length in
 * widths. These are the least for: a stretch to be even; one that runs out of the survey both ways;
 * a channel whose end is cut square; an arm of still water to be a river; and a lone channel. */
static const double EVEN = 6, PASSING = 2.5, CUT_OFF = 9, ARM = 18, LONE = 30;

enum {
    MOST_ESTUARY_MOUTHS = 2
};

typedef struct {
    float length_m;      /* its share of its links, less what only leads into a corner */
    float drawn_m;       /* the width of the widest drawn river near it */
    float claim_m;       /* of the widest that takes it for its own water */
    float votes_m;       /* the length of line that does */
    float lake_radius_m; /* above which it is too wide for a river */
    float sea_radius_m;
    uint32_t across; /* the tip that carries its channel on past a bridge, or itself */
    bool is_gauged;  /* a river that takes it has a width that is no guess */
    bool is_braided;
    bool is_still;
    bool is_beyond; /* parts count their links to it */
} facts;

/* Sums over some connected nodes. */
typedef struct {
    tw_box box, claimed_box;
    double length_m, area_m2, most_radius_m;
    double claimed_m, claimed_area_m2, votes_m, claim_m;
    double near_width_m, too_wide_m, coastal_m, crowded_m, braided_m;
    uint32_t open_count, shore_count; /* of open nodes, and of links to the water beyond */
    uint32_t node_count, link_count;
    uint32_t wider_count; /* of links to a greater group */
    uint8_t marks;
    bool is_coast; /* no survey shows it */
    bool is_wide;  /* some of it is far too wide for a river */
    bool is_river;
} part;

typedef struct {
    tw_job *job;
    tw_axis *axis;
    tw_axis_node *nodes;
    uint32_t count, body_count;
    const uint8_t *marks;
    bool is_surveyed;
    facts *facts;
    uint32_t *group;   /* by node: linked nodes of one group make a part, unless it is 0 */
    uint32_t *part_of; /* by node that has a group */
    TW_LIST(part) parts;
    tw_heap heap;
} teller;

#define FOR_NEIGHBOURS(next, t, node)                                                              \
    for (uint32_t next, link_ = (t)->axis->links.starts[node];                                     \
         link_ < (t)->axis->links.starts[(node) + 1] &&                                            \
         ((next) = (t)->axis->links.members[link_], true);                                         \
         link_++)

static inline bool is_coastal(const teller *t, uint32_t n)
{
    return t->marks[n] & TW_MARKS_OF_SEA;
}

/* No survey of inland water shows it. */
static inline bool is_only_coast(const teller *t, uint32_t n)
{
    return !(t->marks[n] & (TW_MARK_UNTAGGED | TW_MARK_RIVER | TW_MARKS_OF_LAKE));
}

static inline bool is_tagged_river(const teller *t, uint32_t n)
{
    return t->marks[n] & TW_MARK_RIVER && !is_coastal(t, n);
}

static inline double link_m(const teller *t, uint32_t a, uint32_t b)
{
    return tw_distance(t->nodes[a].at, t->nodes[b].at);
}

static inline const part *part_at(const teller *t, uint32_t n)
{
    return t->group[n] ? &t->parts.items[t->part_of[n]] : NULL;
}

static inline double extent_m(tw_box box)
{
    return tw_box_is_empty(box) ? 0 : tw_distance(box.min, box.max);
}

/* The way out from a mouth to the open sea has an extent, but no length between banks. */
static inline double slenderness(const part *p)
{
    double reach_m = tw_min(extent_m(p->box), 1.5 * p->length_m);
    return p->area_m2 > 0 ? reach_m * reach_m / p->area_m2 : 0;
}

/* Finds the parts that the groups make, and sums them. */
bool tw_parts_find(teller *t);

/* The steps, in their order: see kinds.c. */
bool tw_limits_find(teller *t, const tw_drawn_segments *drawn);
bool tw_still_water_find(teller *t);
bool tw_channels_judge(teller *t);
bool tw_still_water_name(teller *t);
