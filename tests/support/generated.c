#include "support/generated.h"

static tw_baked_info info_of(const tw_baked *baked)
{
    assert_non_null(baked);
    tw_baked_info info = {.size = sizeof info};
    tw_baked_describe(baked, &info);
    return info;
}

tw_area *open_baked(tw_job *job, tw_baked *baked, const tw_error *error)
{
    assert_ok(baked, *error);
    tw_baked_info info = info_of(baked);
    void *copy = memcpy(tw_alloc(job, info.byte_count, 1), info.bytes, info.byte_count);
    tw_baked_free(baked);
    tw_area *area = tw_area_open_memory(copy, info.byte_count, NULL, &job->error);
    assert_ok(area, job->error);
    return area;
}

bool same_bytes(tw_baked *a, tw_baked *b)
{
    tw_baked_info one = info_of(a);
    tw_baked_info other = info_of(b);
    bool same =
        one.byte_count == other.byte_count && memcmp(one.bytes, other.bytes, one.byte_count) == 0;
    tw_baked_free(a);
    tw_baked_free(b);
    return same;
}

static uint32_t reach_below(const tw_network *network, uint32_t reach)
{
    tw_links links = tw_network_links_from(network, reach);
    const tw_lake *lake = tw_network_lake_below(network, reach);
    return links.count ? links.items->to : lake ? lake->outflow : TW_NO_REACH;
}

static void follow(const tw_network *network, uint32_t index, tw_end end)
{
    float level_m = INFINITY;
    const tw_reach *reach = &network->reaches.items[index];
    for (size_t hops = 0; index != TW_NO_REACH; index = reach_below(network, index), hops++) {
        assert_true(hops < network->reaches.count);
        reach = &network->reaches.items[index];
        for (uint32_t i = reach->first; i < reach->first + reach->count; i++) {
            assert_true(network->points.items[i].height_m <= level_m);
            level_m = network->points.items[i].height_m;
        }
    }
    assert_int_equal(reach->end, end);
}

void assert_all_runs_down_to(const tw_network *network, tw_end end)
{
    assert_true(network->reaches.count > 0);
    for (uint32_t i = 0; i < network->reaches.count; i++)
        follow(network, i, end);
}
