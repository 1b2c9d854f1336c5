/* Star-mesh elimination, the node with the fewest wires first. It only adds positive numbers, so it
 * is exact to rounding however unlike the conductances are, where an iteration would crawl. Chains
 * and trees take linear time, and a river's axis is little else. */
#include "sources/banks/flow/potential.h"

#include <string.h>

bool tw_circuit_reset(tw_job *job, tw_circuit *circuit, size_t count)
{
    assert(count > 0);
    circuit->nodes.count = circuit->wires.count = circuit->order.count = 0;
    if (!TW_RESERVE(job, &circuit->nodes, count))
        return false;
    memset(circuit->nodes.items, 0, count * sizeof(tw_terminal));
    circuit->nodes.count = count;
    return TW_PUSH(job, &circuit->wires, (tw_wire){0}); /* so that 0 names none */
}

bool tw_circuit_wire(tw_job *job, tw_circuit *circuit, uint32_t from, uint32_t to,
                     double conductance)
{
    tw_terminal *node = &circuit->nodes.items[from];
    if (!TW_PUSH(job, &circuit->wires, (tw_wire){to, node->first_wire, conductance}))
        return false;
    node->first_wire = (uint32_t)circuit->wires.count - 1;
    node->degree++;
    return true;
}

static double total_conductance(const tw_circuit *circuit, const tw_terminal *node)
{
    double total = node->grounding;
    for (uint32_t w = node->first_wire; w; w = circuit->wires.items[w].next)
        total += circuit->wires.items[w].conductance;
    return total;
}

/* Replaces a node's wire to an eliminated star with `share` of each of the star's own. */
static bool bypass(tw_job *job, tw_circuit *circuit, uint32_t index, uint32_t star, double share)
{
    tw_terminal *nodes = circuit->nodes.items;
    tw_terminal *node = &nodes[index];
    node->grounding += share * nodes[star].grounding;
    node->feed += share * nodes[star].feed;
    for (uint32_t w = nodes[star].first_wire; w; w = circuit->wires.items[w].next)
        nodes[circuit->wires.items[w].to].wire_here = 0;
    for (uint32_t *link = &node->first_wire; *link;) {
        tw_wire *wire = &circuit->wires.items[*link];
        if (wire->to == star) {
            *link = wire->next;
            node->degree--;
        } else {
            nodes[wire->to].wire_here = *link;
            link = &wire->next;
        }
    }
    for (uint32_t w = nodes[star].first_wire; w; w = circuit->wires.items[w].next) {
        tw_wire ray = circuit->wires.items[w];
        if (ray.to == index)
            continue;
        if (nodes[ray.to].wire_here)
            circuit->wires.items[nodes[ray.to].wire_here].conductance += share * ray.conductance;
        else if (!tw_circuit_wire(job, circuit, index, ray.to, share * ray.conductance))
            return false;
    }
    return tw_heap_push(job, &circuit->by_degree, node->degree, index);
}

bool tw_circuit_solve(tw_job *job, tw_circuit *circuit)
{
    tw_terminal *nodes = circuit->nodes.items;
    for (uint32_t i = 0; i < circuit->nodes.count; i++)
        if (!tw_heap_push(job, &circuit->by_degree, nodes[i].degree, i))
            return false;
    while (circuit->by_degree.count > 0) {
        uint32_t degree;
        uint32_t star = tw_heap_pop(&circuit->by_degree, &degree);
        if (nodes[star].is_eliminated || nodes[star].degree != degree)
            continue;
        nodes[star].is_eliminated = true;
        double total = total_conductance(circuit, &nodes[star]);
        for (uint32_t w = nodes[star].first_wire; w; w = circuit->wires.items[w].next) {
            tw_wire ray = circuit->wires.items[w];
            if (!bypass(job, circuit, ray.to, star, ray.conductance / total))
                return false;
        }
        if (!TW_PUSH(job, &circuit->order, star))
            return false;
    }

    /* A star kept its wires, and they lead only to nodes that were eliminated after it. */
    for (size_t i = circuit->order.count; i-- > 0;) {
        tw_terminal *node = &nodes[circuit->order.items[i]];
        double feed = node->feed;
        for (uint32_t w = node->first_wire; w; w = circuit->wires.items[w].next)
            feed +=
                circuit->wires.items[w].conductance * nodes[circuit->wires.items[w].to].potential;
        node->potential = feed / total_conductance(circuit, node);
    }
    return true;
}
