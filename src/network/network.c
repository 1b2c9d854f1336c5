#include "network/network.h"

const tw_link *tw_network_link_from(const tw_network *network, uint32_t reach)
{
    size_t low = 0;
    for (size_t high = network->links.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (network->links.items[middle].from < reach)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < network->links.count && network->links.items[low].from == reach;
    return found ? &network->links.items[low] : NULL;
}
