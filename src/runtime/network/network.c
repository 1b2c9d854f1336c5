#include "runtime/network/network.h"

static const tw_link *first_from(const tw_link *links, size_t count, uint32_t reach)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (links[middle].from < reach)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && links[low].from == reach ? &links[low] : NULL;
}

const tw_link *tw_network_link_from(const tw_network *network, uint32_t reach)
{
    return first_from(network->links.items, network->links.count, reach);
}

const tw_lake *tw_network_lake_below(const tw_network *network, uint32_t reach)
{
    const tw_link *inflow = first_from(network->inflows.items, network->inflows.count, reach);
    return inflow ? &network->lakes.items[inflow->to] : NULL;
}

const tw_lake *tw_network_lake_of_ring(const tw_network *network, uint32_t ring)
{
    for (size_t low = 0, high = network->lakes.count; low < high;) {
        size_t middle = (low + high) / 2;
        const tw_lake *lake = &network->lakes.items[middle];
        if (ring < lake->first_ring)
            high = middle;
        else if (ring - lake->first_ring >= lake->ring_count)
            low = middle + 1;
        else
            return lake;
    }
    return NULL;
}

double tw_points_length_m(const tw_point *points, size_t count)
{
    double length_m = 0;
    for (size_t i = 1; i < count; i++)
        length_m += tw_distance(points[i - 1].at, points[i].at);
    return length_m;
}
