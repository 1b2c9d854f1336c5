/* From heights to a network: route the water, outline what stands, follow what runs. */
#pragma once

#include "runtime/network/network.h"
#include "sources/rules.h"
#include "sources/trace/routing.h"

/* A cell that a stream passes through. */
typedef struct {
    tw_vec at; /* in the area's frame */
    float height_m, catchment_m2;
} tw_knot;

/* The cells from one junction to the next. One that leaves or enters still water has a knot in it.
 */
typedef struct {
    uint32_t first, count; /* its knots */
    uint32_t next, main;   /* the stream it joins, and the largest that joins it; or TW_NO_REACH */
    uint32_t from_lake, to_lake;
    tw_end end;
} tw_stream;

/* No stream comes before one that flows into it. */
typedef struct {
    TW_LIST(tw_stream) streams;
    TW_LIST(tw_knot) knots;
} tw_streams;

#define TW_NO_LAKE UINT32_MAX

/* Fails, naming the field, if one is out of range. */
bool tw_trace_rules_check(tw_job *job, const tw_trace_rules *rules);

/* For heights that may have been measured. Makes voids of a value that plainly stands for no data.
 * If the rules don't say where the sea is, sets its level from what lies along the edge. */
bool tw_trace_read_edge(tw_job *job, const tw_site *site, float *heights, tw_trace_rules *rules);

/* From a routing to its network. It releases the routing as soon as it can. */
bool tw_trace_network(tw_routing *routing, tw_network *network);

/* Its steps, in order. */
bool tw_trace_shores(const tw_routing *routing, tw_network *network);
bool tw_trace_streams(const tw_routing *routing, tw_streams *streams);
bool tw_trace_courses(tw_job *job, const tw_streams *streams, const tw_trace_rules *rules,
                      double cell_m, tw_network *network);
