/* The outlines of the lakes and the sea: round their cells, with the stairs eased, and then two
 * rounds of Chaikin's corner cutting. The centre of every wet cell stays wet, and of every dry one
 * dry. Cells that touch at a corner are joined by a neck. */
#include "runtime/geo/contour.h"
#include "runtime/geo/polyline.h"
#include "sources/trace/trace.h"

/* Where the sea meets the map's edge it runs on, until its outline can't sway the field. */
static const double OFFING_CELLS = 2 * TW_CLAMP_TEXELS, OFFING_SHARE = 0.1;

typedef struct {
    const tw_routing *routing;
    tw_network *network;
    uint8_t mark;
    tw_contour contour;
    tw_line line, eased;
} outliner;

static bool is_wet(const outliner *o, int x, int y)
{
    const tw_site *site = o->routing->site;
    return (uint32_t)x < site->columns && (uint32_t)y < site->rows &&
           (o->routing->marks[(size_t)y * site->columns + (size_t)x] & o->mark);
}

/* Water outweighs land, and so is joined at every corner. */
static double wetness_at(const void *o, tw_grid_node cell)
{
    return is_wet(o, cell.x, cell.y) ? 2 : -1;
}

/* Lists the corners of cells, with the water on its left, from the north-west one of `start`. */
static bool walk(outliner *o, tw_grid_node start)
{
    const tw_routing *r = o->routing;
    o->line.count = 0;
    bool ok = tw_contour_follow(r->job, &o->contour, start, (tw_grid_node){start.x - 1, start.y});
    for (size_t i = 0; ok && i < o->contour.crossings.count; i++) {
        tw_crossing c = o->contour.crossings.items[i];
        if (c.out.x < c.in.x)
            r->marks[(size_t)c.in.y * r->site->columns + (size_t)c.in.x] |= TW_IS_OUTLINED;
        tw_vec half = {(c.out.x - c.in.x) * 0.5, (c.out.y - c.in.y) * 0.5};
        ok = TW_PUSH(r->job, &o->line,
                     tw_add((tw_vec){c.in.x, c.in.y}, tw_add(half, tw_left(half))));
    }
    return ok;
}

static tw_vec point_at(const tw_line *line, size_t i)
{
    return line->items[i % line->count];
}

/* Of the corner after point `i`. */
static double turn_after(const tw_line *line, size_t i)
{
    return tw_cross(tw_sub(point_at(line, i + 1), point_at(line, i)),
                    tw_sub(point_at(line, i + 2), point_at(line, i + 1)));
}

static double outward(double at, uint32_t cells)
{
    return at < 0 ? at - 1 : at > cells - 1 ? at + 1 : at;
}

/* Only once corners are cut: on edges this long, a cut would take whole cells of the map. */
static void stretch_offing(const tw_site *site, tw_line *line)
{
    double offing = OFFING_CELLS + OFFING_SHARE * tw_max(site->columns, site->rows);
    tw_box map = {{-0.5, -0.5}, {site->columns - 0.5, site->rows - 0.5}};
    for (tw_vec *p = line->items; p < line->items + line->count; p++)
        *p = tw_lerp(tw_box_nearest(map, *p), *p, offing);
}

/* Corner cutting alone would leave a diagonal shore scalloped. */
static tw_vec eased_after(const outliner *o, size_t i)
{
    const tw_site *site = o->routing->site;
    const tw_line *line = &o->line;
    tw_vec at = point_at(line, i + 1);
    tw_vec beyond = {outward(at.x, site->columns), outward(at.y, site->rows)};
    double turn = turn_after(line, i);
    bool is_stair =
        turn * turn_after(line, i + 1) < 0 || turn * turn_after(line, i + line->count - 1) < 0;
    if (!tw_equal(beyond, at) || !is_stair)
        return beyond;
    return tw_lerp(at, tw_lerp(point_at(line, i), point_at(line, i + 2), 0.5), 0.5);
}

static bool is_mirrored(const tw_site *site)
{
    tw_vec origin = tw_site_metres(site, (tw_vec){0, 0});
    return tw_cross(tw_sub(tw_site_metres(site, (tw_vec){1, 0}), origin),
                    tw_sub(tw_site_metres(site, (tw_vec){0, 1}), origin)) > 0;
}

/* Points in the middle of a straight are left out, but for a few that let it bend with the map. */
static bool add_ring(outliner *o)
{
    const tw_routing *r = o->routing;
    const tw_line *line = &o->eased;
    tw_rings *shores = &o->network->shores;
    bool backward = is_mirrored(r->site);
    for (size_t k = 0; k < line->count; k++) {
        size_t i = backward ? line->count - 1 - k : k;
        if ((turn_after(line, i) != 0 || i % 64 == 0) &&
            !TW_PUSH(r->job, &shores->points,
                     tw_network_round(tw_site_metres(r->site, point_at(line, i + 1)))))
            return false;
    }
    return tw_rings_close(r->job, shores, o->mark == TW_IS_SEA ? TW_SEA : TW_LAKE);
}

static bool outline_from(outliner *o, uint32_t cell)
{
    const tw_routing *r = o->routing;
    tw_vec at = tw_cell_position(r, cell);
    tw_grid_node start = {(int)at.x, (int)at.y};
    if ((r->marks[cell] & TW_IS_OUTLINED) || is_wet(o, start.x - 1, start.y))
        return true;
    o->eased.count = 0;
    if (!walk(o, start) || !TW_RESERVE(r->job, &o->eased, o->line.count))
        return false;
    for (size_t i = 0; i < o->line.count; i++)
        o->eased.items[o->eased.count++] = eased_after(o, i);
    if (!tw_line_round_corners(r->job, &o->eased))
        return false;
    stretch_offing(r->site, &o->eased);
    return add_ring(o);
}

/* The outer shore comes first, since it passes the lake's first cell. */
static bool outline_lake(outliner *o, const tw_basin *basin)
{
    const tw_routing *r = o->routing;
    const uint32_t *cells = r->lake_cells.items + basin->first;
    tw_network *network = o->network;
    tw_lake lake = {.id = (int64_t)network->lakes.count + 1,
                    .area_m2 = round(basin->area_m2 * 100) / 100,
                    .level_m = basin->level_m,
                    .max_depth_m = basin->max_depth_m,
                    .first_ring = (uint32_t)network->shores.rings.count,
                    .outflow = TW_NO_REACH};
    uint32_t first = cells[0];
    for (uint32_t i = 0; i < basin->count; i++)
        first = cells[i] < first ? cells[i] : first;
    bool ok = outline_from(o, first);
    for (uint32_t i = 0; ok && i < basin->count; i++)
        ok = outline_from(o, cells[i]);
    lake.ring_count = (uint32_t)network->shores.rings.count - lake.first_ring;
    return ok && TW_PUSH(r->job, &network->lakes, lake);
}

bool tw_trace_shores(const tw_routing *routing, tw_network *network)
{
    outliner o = {routing, network, .mark = TW_IS_SEA,
                  .contour = {.value_at = wetness_at, .grid = &o, .joins_saddles = true}};
    bool ok = true;
    for (uint32_t cell = 0; ok && !isnan(routing->sea_level_m) && cell < routing->count; cell++)
        ok = !(routing->marks[cell] & TW_IS_SEA) || outline_from(&o, cell);
    network->sea_level_m = network->shores.rings.count > 0 ? (float)routing->sea_level_m : 0;
    o.mark = TW_IS_LAKE;
    for (size_t i = 0; ok && i < routing->lakes.count; i++)
        ok = outline_lake(&o, &routing->lakes.items[i]);
    return ok;
}
