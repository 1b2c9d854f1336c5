/* The steps in order. First the lines move, and then their banks. */
#include "sources/natural/shaper.h"

/* The widest island, with the wandering of the banks beside it. */
static const double BANK_ROOM_SIZES = 1.5;

typedef void stem_step(const tw_shaper *s, const tw_natural_stem *stem);

static void for_each_ruled(const tw_shaper *s, stem_step *step)
{
    for (size_t i = 0; i < s->stems.count; i++)
        if (s->stems.items[i].is_ruled)
            step(s, &s->stems.items[i]);
}

static void settle(const tw_shaper *s, const tw_natural_stem *stem)
{
    tw_transects_settle(tw_stem_transects(s, stem));
}

static bool move_lines(tw_shaper *s)
{
    for (size_t i = 0; i < s->stems.count; i++)
        tw_mark_junction(s, &s->stems.items[i]);
    if (!tw_shaper_index_lines(s))
        return false;
    for_each_ruled(s, tw_meander_to_sea);
    for_each_ruled(s, tw_turn_into_host);
    for_each_ruled(s, settle);
    return true;
}

static bool shape_banks(tw_shaper *s)
{
    if (!tw_shaper_index_lines(s))
        return false;
    for (size_t i = 0; i < s->stems.count; i++) {
        const tw_natural_stem *stem = &s->stems.items[i];
        if (!stem->is_ruled)
            continue;
        tw_find_room(s, stem, tw_stem_transects(s, stem), BANK_ROOM_SIZES);
        if (!tw_place_islands(s, stem))
            return false;
    }
    for_each_ruled(s, tw_wander);
    for_each_ruled(s, tw_flare_into_sea);
    for_each_ruled(s, tw_follow_host);
    for_each_ruled(s, tw_round_junction);
    for_each_ruled(s, tw_follow_host); /* which a fillet has shifted */
    return true;
}

static bool shape(tw_shaper *s, tw_job *keeper, tw_network *network)
{
    if (!tw_shaper_cut_transects(s))
        return false;
    size_t longest = 0;
    for (size_t i = 0; i < s->stems.count; i++)
        if (s->stems.items[i].is_ruled && s->stems.items[i].count > longest)
            longest = s->stems.items[i].count;
    if (longest == 0)
        return true;
    for (size_t i = 0; i < TW_COUNT(s->series); i++)
        if (!(s->series[i] = TW_NEW(s->job, double, longest)))
            return false;
    tw_network made;
    if (!tw_shore_index_build(s->job, network, &s->shores) ||
        (network->banks.count == 0 &&
         !tw_edge_tree_build(s->job, &network->shores, &s->shores.edges)) ||
        !move_lines(s) || !shape_banks(s) || !tw_outline_islets(s, keeper) ||
        !tw_shaper_redraw(s, keeper, &made))
        return false;
    tw_release(keeper, network->points.items);
    *network = made;
    return true;
}

bool tw_network_make_natural(tw_job *job, const tw_natural_input *input, tw_network *network,
                             tw_natural_counts *counts)
{
    *counts = (tw_natural_counts){0};
    tw_job scratch = tw_job_child(job);
    tw_shaper s = {.job = &scratch, .input = input, .network = network, .counts = counts};
    bool ok = shape(&s, job, network);
    return tw_job_end_child(&scratch, job) && ok;
}
