#include "sources/banks/flow/flow.h"

#include "sources/banks/flow/bank_flow.h"
#include "sources/banks/flow/splice.h"
#include "sources/banks/flow/turns.h"

/* A guess about a channel under this share of the width of the area's river is let pass. */
static const float NOTABLE_SHARE = 0.25F;

/* Marks the reaches that pass through the area, and returns each one's index among those that come
 * within the margin, or TW_NO_REACH. */
static uint32_t *number_near_reaches(tw_job *job, const tw_flow_input *input, tw_network *network)
{
    uint32_t *numbers = TW_NEW(job, uint32_t, network->reaches.count);
    for (uint32_t i = 0, kept = 0; numbers && i < network->reaches.count; i++) {
        tw_reach *reach = &network->reaches.items[i];
        const tw_point *points = tw_reach_head(network, i);
        reach->in_area = reach->in_area || tw_points_meet_box(points, reach->count, input->area, 0);
        bool is_near = reach->in_area ||
                       tw_points_meet_box(points, reach->count, input->area, input->margin_m);
        numbers[i] = is_near ? kept++ : TW_NO_REACH;
    }
    return numbers;
}

static void renumber_links_and_mouths(tw_network *network, const uint32_t *numbers)
{
    size_t kept = 0;
    for (size_t i = 0; i < network->links.count; i++) {
        tw_link link = {numbers[network->links.items[i].from], numbers[network->links.items[i].to]};
        if (link.from != TW_NO_REACH && link.to != TW_NO_REACH)
            network->links.items[kept++] = link;
    }
    network->links.count = kept;
    kept = 0;
    for (size_t i = 0; i < network->mouths.count; i++) {
        tw_mouth mouth = network->mouths.items[i];
        mouth.reach = numbers[mouth.reach];
        if (mouth.reach != TW_NO_REACH)
            network->mouths.items[kept++] = mouth;
    }
    network->mouths.count = kept;
}

static bool drop_far_reaches(tw_job *job, const tw_flow_input *input, tw_network *network)
{
    uint32_t *numbers = number_near_reaches(job, input, network);
    uint32_t *moved_to = TW_NEW(job, uint32_t, network->points.count);
    if (!numbers || !moved_to)
        return false;
    renumber_links_and_mouths(network, numbers);
    size_t count = network->reaches.count;
    network->reaches.count = network->points.count = 0;
    for (size_t i = 0; i < count; i++) {
        tw_reach reach = network->reaches.items[i];
        uint32_t first = (uint32_t)network->points.count;
        for (uint32_t p = reach.first; p < reach.first + reach.count; p++) {
            moved_to[p] =
                numbers[i] == TW_NO_REACH ? TW_NO_SEGMENT : (uint32_t)network->points.count;
            network->points.items[p].reach = numbers[i];
            if (numbers[i] != TW_NO_REACH)
                network->points.items[network->points.count++] = network->points.items[p];
        }
        if (numbers[i] == TW_NO_REACH)
            continue;
        reach.first = first;
        network->reaches.items[network->reaches.count++] = reach;
        if (reach.end == TW_END_JOIN && tw_network_links_from(network, numbers[i]).count == 0)
            network->reaches.items[numbers[i]].end = TW_END_EDGE;
    }
    for (size_t i = 0; i < network->banks.count; i++)
        if (network->banks.items[i].segment != TW_NO_SEGMENT)
            network->banks.items[i].segment = moved_to[network->banks.items[i].segment];
    return true;
}

/* Names the largest of the channels in the area whose way was guessed. */
static bool warn_of_guesses(tw_job *job, const tw_flow_input *input, const tw_arms *arms)
{
    const tw_axis *axis = &input->waters->axis;
    bool *is_guessed = TW_NEW(job, bool, input->waters->shores.rings.count); /* by body */
    if (!is_guessed)
        return false;
    for (size_t i = 0; i < arms->guessed.count; i++)
        is_guessed[axis->nodes.items[arms->guessed.items[i]].body] = true;
    const tw_axis_node *widest = NULL;
    float most_radius_m = 0;
    for (uint32_t i = 0; i < axis->nodes.count; i++) {
        const tw_axis_node *node = &axis->nodes.items[i];
        if (arms->nodes[i].root != i || node->kind != TW_RIVER ||
            !tw_box_holds(input->area, node->at))
            continue;
        most_radius_m = fmaxf(most_radius_m, node->radius_m);
        if (is_guessed[node->body] && (!widest || node->radius_m > widest->radius_m))
            widest = node;
    }
    if (!widest || widest->radius_m < NOTABLE_SHARE * most_radius_m)
        return true;
    tw_vec at = tw_frame_unproject(input->frame, widest->at);
    return tw_warn(job,
                   "some surveyed channels meet neither the sea nor a river's line, so which way "
                   "they flow is a guess; the widest is at %.4f,%.4f. To settle it, give `rivers` "
                   "a line that runs down some of it",
                   at.y, tw_longitude_near(at.x, 0));
}

bool tw_flow_fill(tw_job *job, const tw_flow_input *input, tw_network *network)
{
    const tw_waters *waters = input->waters;
    tw_arms arms;
    tw_spliced junctions;
    return tw_arms_find(job, waters, network, input->point_of, input->terrain, &arms) &&
           tw_arms_splice(job, waters, input->frame, &arms, network, &junctions) &&
           tw_discharge_share(job, waters, &junctions, network) &&
           tw_turn_into_junctions(job, network, arms.nodes, waters->axis.nodes.count) &&
           tw_banks_set_flow(job, waters, arms.nodes, network) &&
           drop_far_reaches(job, input, network) && warn_of_guesses(job, input, &arms);
}
