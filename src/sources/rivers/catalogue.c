/* The kept rivers with their lines in memory, from which any area's can be cut. */
#include "runtime/geo/window.h"
#include "sources/rivers/rivers.h"

#include <stdlib.h>

static uint32_t moved(uint32_t index, uint32_t by)
{
    return index == TW_NO_RIVER ? index : index + by;
}

bool tw_catalogue_add(tw_job *job, tw_catalogue *catalogue, tw_rivers *more)
{
    tw_rivers *rivers = &catalogue->rivers;
    uint32_t first = (uint32_t)rivers->kept.count;
    for (size_t i = 0; i < more->kept.count; i++) {
        tw_river river = more->kept.items[i];
        river.next = moved(river.next, first);
        river.main = moved(river.main, first);
        river.twin = moved(river.twin, first);
        if (!TW_PUSH(job, &rivers->kept, river))
            return false;
    }
    rivers->widest_m = tw_max(rivers->widest_m, more->widest_m);
    rivers->most_smooth_m = tw_max(rivers->most_smooth_m, more->most_smooth_m);
    tw_release(job, more->kept.items);
    return true;
}

static bool load_line(tw_river_files *files, uint32_t index, tw_catalogue *catalogue)
{
    tw_river *river = &catalogue->rivers.kept.items[index];
    tw_line *lines = &catalogue->rivers.drawn;
    size_t first = lines->count;
    if (!tw_river_line(files, river->record, lines))
        return false;
    river->drawn = (tw_point_span){(uint32_t)first, (uint32_t)(lines->count - first)};
    river->bridged = files->gap_deg > TW_WIDE_GAP_DEG;
    return river->drawn.count < 2 || (TW_PUSH(files->job, &catalogue->loaded, index) &&
                                      TW_PUSH(files->job, &catalogue->boxes,
                                              tw_box_of(lines->items + first, river->drawn.count)));
}

bool tw_catalogue_load(tw_river_files *files, tw_catalogue *catalogue)
{
    for (uint32_t i = 0; i < catalogue->rivers.kept.count; i++) {
        tw_box box;
        if (!tw_river_box(files, catalogue->rivers.kept.items[i].record, &box) ||
            (tw_window_meets(catalogue->window, box) && !load_line(files, i, catalogue)))
            return false;
        catalogue->found.no_line += box.min.x > box.max.x;
    }
    return tw_box_index_build(files->job, &catalogue->boxes, &catalogue->index);
}

/* Every river that was left out becomes the one after the last. */
static uint32_t renumber(const tw_indices *chosen, uint32_t index)
{
    if (index == TW_NO_RIVER)
        return index;
    const uint32_t *found =
        bsearch(&index, chosen->items, chosen->count, sizeof index, tw_index_compare);
    return (uint32_t)(found ? (size_t)(found - chosen->items) : chosen->count);
}

bool tw_catalogue_choose(tw_job *job, const tw_catalogue *catalogue, tw_box window,
                         tw_rivers *rivers)
{
    *rivers = (tw_rivers){.widest_m = catalogue->rivers.widest_m,
                          .most_smooth_m = catalogue->rivers.most_smooth_m,
                          .linked_by_ends = catalogue->rivers.linked_by_ends,
                          .extent = catalogue->rivers.extent};
    tw_indices chosen = {0};
    if (!tw_box_index_find(job, &catalogue->index, window, &chosen) ||
        !TW_RESERVE(job, &rivers->kept, chosen.count + 1))
        return false;
    for (size_t i = 0; i < chosen.count; i++)
        chosen.items[i] = catalogue->loaded.items[chosen.items[i]];
    for (size_t i = 0; i < chosen.count; i++) {
        tw_river river = catalogue->rivers.kept.items[chosen.items[i]];
        river.next = renumber(&chosen, river.next);
        river.main = renumber(&chosen, river.main);
        river.twin = renumber(&chosen, river.twin);
        rivers->kept.items[rivers->kept.count++] = river;
    }
    rivers->kept.items[rivers->kept.count++] = (tw_river){
        .next = TW_NO_RIVER, .main = TW_NO_RIVER, .twin = TW_NO_RIVER, .end = TW_END_EDGE};
    return true;
}
