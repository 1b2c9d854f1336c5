#include "sources/waterways/build.h"

#include "sources/finish.h"

#include <stdarg.h>

enum {
    MESSAGE_ROOM = 400
};

bool tw_refuse_reach(const tw_builder *b, uint32_t reach, const char *format, ...)
{
    char fault[MESSAGE_ROOM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    return tw_fail(b->job, TW_ERROR_FORMAT, "%s: reach %" PRId64 " %s", b->table->path,
                   b->network->reaches.items[reach].id, fault);
}

bool tw_refuse_water(const tw_builder *b, uint32_t water, const char *format, ...)
{
    char fault[MESSAGE_ROOM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    if (water == TW_THE_SEA)
        return tw_fail(b->job, TW_ERROR_FORMAT, "%s: the sea %s", b->table->path, fault);
    return tw_fail(b->job, TW_ERROR_FORMAT, "%s: %s %" PRId64 " %s", b->table->path,
                   tw_water_noun(b, water), b->table->lakes.items[water].id.value, fault);
}

static bool index_names(tw_builder *b)
{
    if (!tw_names_of_reaches(b->job, b->network, &b->reach_names))
        return false;
    for (uint32_t i = 0; i < b->table->lakes.count; i++)
        if (!TW_PUSH(b->job, &b->lake_names, (tw_named){b->table->lakes.items[i].id.value, i}))
            return false;
    const tw_named *reach = tw_names_sort(&b->reach_names);
    const tw_named *lake = tw_names_sort(&b->lake_names);
    return (!reach || tw_refuse_reach(b, reach->index, "is listed twice. Give each its own id.")) &&
           (!lake || tw_refuse_water(b, lake->index, "is listed twice. Give each its own id."));
}

static bool check_row(const tw_builder *b, const tw_point *p, uint32_t row)
{
    /* As wide as a river from any other source may be. */
    const double max_width_m = 50e3;
    if (p->width_m <= 0 || p->width_m > max_width_m)
        return tw_refuse_reach(b, p->reach,
                               "is %g m wide at row %u of its line. Make that more than 0, and at "
                               "most %g.",
                               p->width_m, row, max_width_m);
    if (p->depth_m < 0 || p->discharge_m3s < 0)
        return tw_refuse_reach(
            b, p->reach,
            "has a negative depth or discharge at row %u of its line. Make it 0 or more.", row);
    if (fabsf(p->height_m) > TW_MAX_HEIGHT_M)
        return tw_refuse_reach(b, p->reach,
                               "is at a height of %g at row %u of its line. Give it in metres.",
                               p->height_m, row);
    return row == 1 || p->height_m <= p[-1].height_m ||
           tw_refuse_reach(
               b, p->reach,
               "runs uphill at row %u of its line, from %.7g to %.7g m. Lower that row, "
               "or list the rows from the head downstream.",
               row, p[-1].height_m, p->height_m);
}

static bool place_lines(const tw_builder *b)
{
    for (uint32_t i = 0; i < b->network->points.count; i++) {
        tw_point *p = &b->network->points.items[i];
        p->at = tw_table_to_frame(b->half, p->at);
        if (!check_row(b, p, i - b->network->reaches.items[p->reach].first + 1))
            return false;
    }
    return true;
}

static void tag_shores(const tw_builder *b)
{
    for (size_t i = 0; i < b->network->shores.rings.count; i++) {
        tw_ring *ring = &b->network->shores.rings.items[i];
        ring->tag = tw_kind_of_water(b, ring->tag);
    }
}

/* What the table gives outranks what was worked out. */
static void restore_given(const tw_builder *b)
{
    for (size_t i = 0; i < b->table->currents.count; i++) {
        tw_table_current given = b->table->currents.items[i];
        tw_point *p = &b->network->points.items[given.point];
        p->flow_x_mps = given.flow_x_mps;
        p->flow_y_mps = given.flow_y_mps;
        p->blend = given.blend;
    }
    for (size_t i = 0; i < b->table->reaches.count; i++)
        if (b->table->reaches.items[i].source_id.given)
            b->network->reaches.items[i].id = b->table->reaches.items[i].source_id.value;
}

static bool mark_those_in_area(const tw_builder *b)
{
    bool any = b->network->reaches.count == 0;
    for (uint32_t i = 0; i < b->network->reaches.count; i++) {
        tw_reach *reach = &b->network->reaches.items[i];
        reach->in_area =
            tw_points_meet_box(tw_reach_head(b->network, i), reach->count, tw_grid_box(b->grid), 0);
        any |= reach->in_area;
    }
    return any || tw_warn(b->job, "no reach touches the area: x and y are metres east and south "
                                  "of its north-west corner");
}

/* What is left for the checker to find is a cycle, or an end that is far from its water. */
static bool check_the_rest(const tw_builder *b)
{
    tw_job job = tw_job_child(b->job);
    tw_error error;
    tw_network_check(&job, b->network, b->table->path);
    if (tw_job_end(&job, &error))
        return true;
    bool is_broken = error.status == TW_ERROR_DAMAGED;
    return tw_fail(b->job, is_broken ? TW_ERROR_FORMAT : error.status, "%s%s", error.message,
                   is_broken ? " Move its ends, or change its \"from\" or \"to\"." : "");
}

bool tw_table_to_network(tw_table *table, const tw_grid *grid, tw_network *network)
{
    *network = table->network;
    tw_builder b = {table->job, table, network, grid, .half = tw_grid_box(grid).max};
    if (!index_names(&b) || !place_lines(&b) || !tw_build_shores(&b) || !tw_build_joins(&b))
        return false;
    tag_shores(&b);
    if (!tw_build_falls(&b) || !tw_network_finish(b.job, network) || !mark_those_in_area(&b) ||
        !check_the_rest(&b))
        return false;
    restore_given(&b);
    return true;
}
