#include "sources/trace/trace.h"

#include "runtime/base/range.h"
#include "sources/falls.h"
#include "sources/finish.h"

bool tw_trace_rules_check(tw_job *job, const tw_trace_rules *rules)
{
    const tw_trace_rules *r = rules;
    const tw_allowed_range ranges[] = {
        {"`sea_level_m`", " m", isnan(r->sea_level_m) ? 0 : r->sea_level_m, -TW_MAX_HEIGHT_M,
         TW_MAX_HEIGHT_M},
        {"`stream_area_km2`", " km2", r->stream_area_km2, 0, 1e7},
        {"`stream_cells`", "", r->stream_cells, 2, 1e9},
        {"`area_scale`", "", r->area_scale, 1e-3, 1e6},
        {"`discharge_coefficient`", "", r->discharge_coefficient, 1e-6, 1000},
        {"`discharge_exponent`", "", r->discharge_exponent, 0, 2},
        {"`width_coefficient`", "", r->width_coefficient, 1e-3, 1000},
        {"`width_exponent`", "", r->width_exponent, 0, 2},
        {"`min_width_m`", " m", r->min_width_m, 0.01, 50e3},
        {"`max_width_m`", " m", r->max_width_m, r->min_width_m, 50e3},
        {"`depth_coefficient`", "", r->depth_coefficient, 1e-3, 1000},
        {"`depth_exponent`", "", r->depth_exponent, 0, 2},
        {"`min_depth_m`", " m", r->min_depth_m, 0.01, 1000},
        {"`max_depth_m`", " m", r->max_depth_m, r->min_depth_m, 1000},
        {"`step_m`", " m", r->step_m == 0 ? 1 : r->step_m, 0.1, 10e3},
        {"`lake_area_ha`", " ha", r->lake_area_ha, 0, 1e12},
        {"`lake_depth_m`", " m", r->lake_depth_m, 0, TW_MAX_HEIGHT_M},
        {"`fall_drop_m`", " m", r->fall_drop_m, 0, TW_MAX_HEIGHT_M},
        {"`fall_slope_deg`", " degrees", r->fall_slope_deg, 1, 89},
    };
    if (r->no_sea && !isnan(r->sea_level_m))
        return tw_fail(job, TW_ERROR_ARGUMENT, "give only one of `sea_level_m` and `no_sea`.");
    return tw_check_ranges(job, ranges, TW_COUNT(ranges));
}

bool tw_trace_network(tw_routing *routing, tw_network *network)
{
    tw_job *job = routing->job;
    double cell_m = tw_site_cell_m(routing->site);
    tw_streams streams;
    *network = (tw_network){0};
    if (!tw_trace_shores(routing, network) || !tw_trace_streams(routing, &streams))
        return false;
    tw_routing_release(routing);
    bool ok = tw_trace_courses(job, &streams, routing->rules, cell_m, network);
    tw_release(job, streams.knots.items);
    tw_release(job, streams.streams.items);
    return ok && tw_network_find_falls(job, network, routing->rules, tw_fall_near_m(cell_m)) &&
           tw_network_finish(job, network);
}
