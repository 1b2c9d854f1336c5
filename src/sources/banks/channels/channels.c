#include "sources/banks/channels/stems.h"

static bool follow(tw_stems *stems, tw_job *job, tw_network *network, tw_channels *channels)
{
    const tw_waters *waters = stems->input->waters;
    uint32_t *owner = tw_owners_new(stems->job, &waters->axis);
    if (!owner || !tw_stems_build(stems) ||
        (stems->input->merges_lines &&
         !tw_stems_merge_lines(stems, owner, &channels->counts.merged)) ||
        !tw_stems_match(stems, waters, &waters->axis, false, owner) ||
        !tw_stems_adopt_bends(stems, owner) || !tw_stems_meet(stems, owner))
        return false;
    tw_stems_inscribe(stems);
    return tw_stems_blend(stems) && tw_stems_cut(stems, job, network, channels);
}

bool tw_channels_follow(tw_job *job, const tw_channel_input *input, tw_network *network,
                        tw_channels *channels)
{
    size_t node_count = input->waters->axis.nodes.count;
    *channels = (tw_channels){.point_of = TW_NEW(job, uint32_t, node_count)};
    if (!channels->point_of)
        return false;
    for (size_t i = 0; i < node_count; i++)
        channels->point_of[i] = TW_NO_NODE;

    const tw_network drawn = *network;
    *network = (tw_network){.shores = drawn.shores, .banks = drawn.banks};
    tw_job scratch = tw_job_child(job);
    tw_stems stems = {.job = &scratch, .input = input, .drawn = &drawn};
    bool ok = follow(&stems, job, network, channels);
    tw_release(job, drawn.points.items);
    return tw_job_end_child(&scratch, job) && ok;
}
