/* What the models are made with: faces and boxes, in the frame of the thing in hand. */
#pragma once

#include "render/models/things.h"

typedef struct {
    tw_job *job;
    tw_models *models;
    const tw_model_site *site;
    const tw_thing *thing;
    tw_vertex pen; /* the next vertex, but for where it is and which way it faces */
    TW_LIST(double) cuts;
    TW_LIST(tw_vec) crossings;
} tw_modeller;

/* A box over part of a thing. */
typedef struct {
    tw_vec3 low[4], high[4];
} tw_prism;

/* The height is over the thing's base. */
static inline tw_vec3 tw_raised(tw_vec at, double height_m)
{
    return (tw_vec3){at.x, at.y, height_m};
}

/* Sets the colour and the material of the faces to come. */
void tw_dip_pen(tw_modeller *b, const float color[3], tw_material material);

/* A tile's mesh may lie below the true ground, and then a foot reaches on down to it. */
double tw_footing_m(const tw_modeller *b, tw_vec at, double height_m);

/* A flat quad, anticlockwise from outside. Two of its corners may be one. Returns its vertices; or
 * NULL if it has no size, or on a failure, which is left in the job. */
tw_vertex *tw_add_face(tw_modeller *b, const tw_vec3 p[4]);

/* Heights are given at the start (x) and end (y) of the thing's first edge. */
tw_prism tw_prism_of(const tw_thing *thing, tw_box uv, tw_vec bottom_m, tw_vec top_m);

/* A `step` of 2 leaves out the two ends. */
void tw_add_sides(tw_modeller *b, const tw_prism *p, int step);
void tw_add_underside(tw_modeller *b, const tw_prism *p);

/* Each adds the thing in hand. */
void tw_add_building(tw_modeller *b);
void tw_add_span(tw_modeller *b);
void tw_add_quay(tw_modeller *b);
void tw_add_boat(tw_modeller *b);

/* Broken water behind something that wide at a place, which the water leaves at that velocity. */
void tw_add_wake(tw_modeller *b, tw_vec at, double width_m, tw_vec away_mps);
