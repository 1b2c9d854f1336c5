#include "sources/rivers/irregular.h"

#define COUNT(name, warning)                                                                       \
    {                                                                                              \
#name, warning, offsetof(tw_irregularities, name)                                          \
    }

const tw_irregularity TW_IRREGULARITIES[] = {
    COUNT(linked_by_ends, "are joined by their shared ends, for want of HYRIV_ID and NEXT_DOWN"),
    COUNT(estimated_discharge, "have no discharge, so it is estimated from ORD_FLOW or UPLAND_SKM, "
                               "and their widths are rough; see `discharge_field`"),
    COUNT(no_discharge, "have an empty or negative discharge, taken as 0"),
    COUNT(zero_discharge, NULL),
    COUNT(no_line, "have no line, and leave gaps"),
    COUNT(duplicates, NULL),
    COUNT(pieces, NULL),
    COUNT(reversed, "seem to be drawn upstream, and were turned round"),
    COUNT(splits, NULL),
    COUNT(cycles, "close a circle, so each ends as a sink"),
    COUNT(unjoined, "end on the side of another, and may not meet it once smoothed; split the "
                    "lines at their junctions"),
    COUNT(multipart, NULL),
    COUNT(bridged, "have a gap of over a kilometre, crossed by a straight channel; if their parts "
                   "are separate rivers, remove NEXT_DOWN"),
    {NULL, NULL, 0},
};

size_t tw_irregularity_count(const tw_irregularities *found, const tw_irregularity *which)
{
    return *(const size_t *)(const void *)((const char *)found + which->offset);
}

bool tw_warn_of_irregularities(tw_job *job, const tw_irregularities *found)
{
    for (const tw_irregularity *which = TW_IRREGULARITIES; which->key; which++) {
        size_t count = tw_irregularity_count(found, which);
        if (count > 0 && which->warning &&
            !tw_warn(job, "%zu of the reaches %s", count, which->warning))
            return false;
    }
    return true;
}
