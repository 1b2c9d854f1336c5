/* What the steps of cutting a scene from a world share. */
#pragma once

#include "runtime/area/area.h"
#include "sources/cut/cut.h"

/* One area's share. */
typedef struct {
    const tw_area *area;
    tw_box box;           /* of degrees: its cell, as far as that is wanted */
    uint32_t *segment_of; /* by the area's segment: the scene's, or TW_NO_SEGMENT */
} tw_cut_part;

typedef struct {
    tw_job *job;
    const char *name;
    tw_frame frame; /* the scene's */
    tw_box window;  /* of degrees: the scene and its surroundings */
    tw_cut_part parts[TW_MOST_CUT_AREAS];
    size_t part_count;
    tw_network *network;
} tw_cutter;

/* From an area's metres to degrees whose longitude is near the scene's. */
static inline tw_vec tw_cut_degrees(const tw_cutter *c, const tw_cut_part *part, tw_vec metres)
{
    tw_vec at = tw_frame_unproject(&part->area->frame, metres);
    return (tw_vec){tw_longitude_near(at.x, c->frame.center.x), at.y};
}

/* The part whose box holds a place, or else is nearest to it. */
const tw_cut_part *tw_cut_part_at(const tw_cutter *c, tw_vec degrees);

/* Turns a flow at a point of an area into the scene's frame, whose north differs a little. */
void tw_cut_turn_flow(const tw_cutter *c, const tw_cut_part *part, tw_vec metres, float *x_mps,
                      float *y_mps);

/* The reaches and their links, joined up across the borders. Fills in each part's `segment_of`. */
bool tw_cut_lines(tw_cutter *c);

/* Then the shores, united across the borders, with their banks and lakes. */
bool tw_cut_shores(tw_cutter *c);
