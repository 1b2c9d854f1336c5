/* Kirchhoff's laws on a sparse network: the potential at each node, where some are held fixed. */
#pragma once

#include "runtime/base/heap.h"

typedef struct {
    uint32_t to, next; /* `next` is the same node's next wire, or 0 */
    double conductance;
} tw_wire;

typedef struct {
    double grounding; /* the conductance to all that is fixed */
    double feed;      /* the same, with each part weighted by its potential */
    double potential; /* once it is solved */
    uint32_t first_wire, degree;
    uint32_t wire_here; /* while another node's wires are merged: the one that leads to this */
    bool is_eliminated;
} tw_terminal;

/* Zero is an empty one, and its memory serves one network after another. */
typedef struct {
    TW_LIST(tw_terminal) nodes;
    TW_LIST(tw_wire) wires;
    tw_heap by_degree;
    tw_indices order;
} tw_circuit;

/* Makes it `count` nodes with no wires. */
bool tw_circuit_reset(tw_job *job, tw_circuit *circuit, size_t count);

/* Lays one direction of a wire. The caller lays the other, with the same conductance. */
bool tw_circuit_wire(tw_job *job, tw_circuit *circuit, uint32_t from, uint32_t to,
                     double conductance);

/* Wires a node to a fixed potential. */
static inline void tw_circuit_ground(tw_circuit *circuit, uint32_t node, double conductance,
                                     double potential)
{
    circuit->nodes.items[node].grounding += conductance;
    circuit->nodes.items[node].feed += conductance * potential;
}

/* Sets each node's potential, and uses up the wires. Each node must have a way to a fixed one. */
bool tw_circuit_solve(tw_job *job, tw_circuit *circuit);
