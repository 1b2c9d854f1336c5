#include "sources/rivers/irregular.h"

#include "runtime/geo/frame.h"

// clang-format off
#define ROW(name, warning, ...) {#name, warning, offsetof(tw_irregularities, name), __VA_ARGS__}
#define COUNT(name, warning) ROW(name, warning, .is_always_listed = true)
#define IF_ANY(name, warning) ROW(name, warning, .in_area = false)
#define IN_AREA(name, warning) ROW(name, warning, .in_area = true)
// clang-format on

const tw_irregularity TW_IRREGULARITIES[] = {
    COUNT(linked_by_ends, "are joined by their shared ends, since not all name the reach below"),
    COUNT(estimated_discharge,
          "have no discharge, so it is estimated from their class of flow "
          "or their catchment, and their widths are rough; see `discharge_field`"),
    COUNT(no_discharge, "have an empty or negative discharge, taken as 0"),
    IF_ANY(no_width, "have no width; give `width_m` for those"),
    COUNT(zero_discharge, NULL),
    COUNT(no_line, "have no line, and leave gaps"),
    COUNT(duplicates, NULL),
    COUNT(pieces, NULL),
    COUNT(reversed, "seem to be drawn upstream, and were turned round"),
    COUNT(splits, NULL),
    COUNT(cycles, "close a circle, so each ends as a sink"),
    COUNT(unjoined, NULL),
    COUNT(multipart, NULL),
    COUNT(bridged, "have a gap of over a kilometre, crossed by a straight channel; if their parts "
                   "are separate rivers, remove NEXT_DOWN"),
    IN_AREA(covered, "run in tunnels or culverts, and are left out"),
    IN_AREA(gaps_closed, NULL),
    IN_AREA(added_m, NULL),
    IN_AREA(dead_ends, "stop on land, where no mouth is likely, and end there as sinks"),
    IN_AREA(cut_off, NULL),
    {0},
};

size_t tw_irregularity_count(const tw_irregularities *found, const tw_irregularity *which)
{
    return *(const size_t *)(const void *)((const char *)found + which->offset);
}

void tw_irregularities_add(tw_irregularities *found, const tw_irregularities *more)
{
    for (const tw_irregularity *which = TW_IRREGULARITIES; which->key; which++)
        *(size_t *)(void *)((char *)found + which->offset) += tw_irregularity_count(more, which);
}

bool tw_warn_of_irregularities(tw_job *job, const tw_irregularities *found, bool in_area)
{
    for (const tw_irregularity *which = TW_IRREGULARITIES; which->key; which++) {
        size_t count = tw_irregularity_count(found, which);
        bool is_expected =
            found->has_waterways &&
            (in_area || which->offset == offsetof(tw_irregularities, linked_by_ends));
        if (count > 0 && which->warning && which->in_area == in_area && !is_expected &&
            !tw_warn(job, "%zu of the reaches %s", count, which->warning))
            return false;
    }
    if (!in_area)
        return true;
    /* In a basin that is drawn upstream, every join is a split and every spring an end. */
    if (found->linked_by_ends > 0 && found->splits > found->linked_by_ends / 5 &&
        found->dead_ends > 2 &&
        !tw_warn(job, "the lines split and stop so often that they may be drawn upstream; if so, "
                      "give `drawn_upstream` or `direction_field`"))
        return false;
    if (found->cut_off > 0 &&
        !tw_warn(job,
                 "%zu of the reaches are cut off by the edge of the data inside the area, as at "
                 "%.4f,%.4f; give `rivers` that cover all of it",
                 found->cut_off, found->cut_off_at.y, tw_longitude_near(found->cut_off_at.x, 0)))
        return false;
    return found->added_m == 0 || found->has_waterways ||
           tw_warn(job,
                   "%zu m of channel was added to the data, to close gaps and to reach the sea",
                   found->added_m);
}
