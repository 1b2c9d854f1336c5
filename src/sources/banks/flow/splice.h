/* Arms, made into reaches of a network that has only its drawn rivers. */
#pragma once

#include "runtime/geo/frame.h"
#include "sources/banks/flow/arms.h"

/* The ids of arms begin here, above those of any dataset, and still fit a double. */
#define TW_FIRST_ARM_ID INT64_C(1000000000000000)

/* A reach, as the sharing of discharge sees it. */
typedef struct {
    uint32_t head, tail; /* its junctions */
    const tw_arm *arm;   /* NULL for a piece of a drawn reach */
    double given_m3s;    /* that reach's discharge, or what stands for it where none is known */
} tw_span;

typedef struct {
    tw_span *spans;               /* by reach */
    tw_buckets leaving, arriving; /* by junction: reaches */
} tw_spliced;

/* Cuts the drawn reaches where arms leave and join them; each piece keeps its reach's id. Adds the
 * arms, with no discharge yet, and points each running node of `arms` at its line. */
bool tw_arms_splice(tw_job *job, const tw_waters *waters, const tw_frame *frame, tw_arms *arms,
                    tw_network *network, tw_spliced *junctions);

/* Shares out the water at each junction, from the springs down, and sets depths and speeds. */
bool tw_discharge_share(tw_job *job, const tw_waters *waters, const tw_spliced *junctions,
                        tw_network *network);
