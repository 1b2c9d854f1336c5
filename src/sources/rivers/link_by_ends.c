/* With no column that says which reach is next, lines are linked where their ends meet. */
#include "runtime/base/sort.h"
#include "runtime/geo/frame.h"
#include "sources/rivers/junctions.h"

/* About two metres. */
static const double SAME_MIDDLE_DEG = 2e-5;

/* A clip cuts lines along the edge of the data, to within this. */
static const double ON_EDGE_DEG = 1e-4;

/* Of a clip's n lines, about 0.6 times the root of n cross each side. This allows for sea. */
static const double CUTS_PER_ROOT_OF_LINES = 0.06;

/* Two lines of one length and middle between the same two junctions are one line. A junction of
 * more lines than a reach has pieces is not searched to its end. */
static bool is_duplicate(const tw_junctions *g, uint32_t row)
{
    const tw_outline *own = &g->outlines.items[row];
    uint32_t junction = g->junction_of[2 * (size_t)row];
    for (uint32_t i = junction;
         tw_is_at(g, junction, i) && i - junction < TW_MAX_CHAINED && g->tips[i].tip / 2 < row;
         i++) {
        uint32_t tip = g->tips[i].tip;
        const tw_outline *other = &g->outlines.items[tip / 2];
        if (g->junction_of[tip ^ 1] == g->junction_of[2 * (size_t)row + 1] &&
            fabs(other->length - own->length) < 0.01 * own->length &&
            tw_distance(other->middle, own->middle) < SAME_MIDDLE_DEG)
            return true;
    }
    return false;
}

static bool drop_duplicates(tw_junctions *g)
{
    tw_river_table *table = g->table;
    bool *dropped = TW_NEW(g->job, bool, table->rows.count);
    if (!dropped)
        return false;
    for (uint32_t row = 0; row < table->rows.count; row++)
        dropped[row] = g->outlines.items[row].length > 0 && is_duplicate(g, row);
    size_t kept = 0;
    for (size_t row = 0; row < table->rows.count; row++) {
        table->rows.items[kept] = table->rows.items[row];
        g->outlines.items[kept] = g->outlines.items[row];
        kept += !dropped[row];
    }
    size_t count = table->rows.count - kept;
    table->found.duplicates += count;
    table->rows.count = g->outlines.count = kept;
    return count == 0 || tw_junctions_find(g);
}

static int by_longitude(const void *a, const void *b)
{
    return TW_COMPARE(((const tw_sea_probe *)a)->at.x, ((const tw_sea_probe *)b)->at.x);
}

static bool find_tips_in_sea(const tw_junctions *g, const tw_sea_finder *sea)
{
    tw_sea_probe *probes = TW_NEW(g->job, tw_sea_probe, g->tip_count);
    if (!probes)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < g->tip_count; i++) {
        tw_vec at = tw_tip_at(g, g->tips[i].tip);
        if (tw_is_junction(g, i) && !tw_is_settled(g, i))
            probes[count++] = (tw_sea_probe){{tw_longitude_near(at.x, 0), at.y}, i, false};
    }
    qsort(probes, count, sizeof *probes, by_longitude);
    if (count > 0 && !sea->find(g->job, sea->context, probes, count))
        return false;
    for (const tw_sea_probe *probe = probes; probe < probes + count; probe++)
        for (uint32_t i = probe->owner; tw_is_at(g, probe->owner, i); i++)
            g->outlines.items[g->tips[i].tip / 2].in_sea[g->tips[i].tip % 2] = probe->in_sea;
    tw_release(g->job, probes);
    return true;
}

/* A bit for each side of the box that the point is on. */
static unsigned sides_at(tw_box box, tw_vec p)
{
    const double gaps[] = {tw_longitude_near(p.x - box.min.x, 0),
                           tw_longitude_near(p.x - box.max.x, 0), p.y - box.min.y, p.y - box.max.y};
    unsigned sides = 0;
    for (unsigned i = 0; i < 4; i++)
        sides |= (fabs(gaps[i]) < ON_EDGE_DEG ? 1U : 0) << i;
    return sides;
}

/* Something lies on each side of the data's box, and on a grid several things may. It is a clip's
 * edge if more lines run up to it and stop than by chance. */
static unsigned clipped_sides(const tw_junctions *g, tw_box extent)
{
    double least = tw_max(2, CUTS_PER_ROOT_OF_LINES * sqrt((double)g->table->rows.count));
    uint32_t cuts[4] = {0};
    unsigned clipped = 0;
    for (uint32_t row = 0; row < g->table->rows.count; row++) {
        const tw_outline *outline = &g->outlines.items[row];
        unsigned sides = 0;
        for (uint32_t tip = 2 * row; outline->length > 0 && tip < 2 * row + 2; tip++)
            if (!tw_is_at(g, g->junction_of[tip], g->junction_of[tip] + 1))
                sides |= sides_at(extent, tw_tip_at(g, tip));
        if (sides)
            sides &= ~(sides_at(extent, outline->box.min) & sides_at(extent, outline->box.max));
        for (unsigned k = 0; k < TW_COUNT(cuts); k++)
            if ((sides >> k & 1) && ++cuts[k] >= least)
                clipped |= 1U << k;
    }
    return clipped;
}

/* Water goes on down the largest arm, and the others are its forks. */
static bool link_junction(const tw_junctions *g, uint32_t junction, unsigned clipped)
{
    tw_river_table *table = g->table;
    tw_junction_flows flows = tw_flows_at(g, junction);
    uint32_t onward = flows.largest_outflow;
    bool is_cut = (flows.inflows == 0 || flows.outflows == 0) &&
                  sides_at(table->extent, tw_tip_at(g, g->tips[junction].tip)) & clipped;
    for (uint32_t i = junction; tw_is_at(g, junction, i); i++) {
        uint32_t tip = g->tips[i].tip;
        tw_river_row *row = tw_row_of(g, tip);
        if (tw_flows_out(g, tip)) {
            table->found.reversed += row->reversed;
            row->cut_above = is_cut;
            if (flows.outflows > 0 && tip / 2 != onward &&
                !TW_PUSH(g->job, &table->forks, (tw_fork){tip / 2, onward}))
                return false;
        } else if (flows.outflows > 0) {
            row->meaning = TW_NEXT_ROW;
            row->next = onward;
        } else if (g->junction_of[tip ^ 1] == junction) {
            row->meaning = TW_NEXT_ROW;
            row->next = tip / 2;
        } else if (row->continues && !row->reversed && tip / 2 + 1 < table->rows.count &&
                   row[1].id == row->id) {
            row->meaning = TW_NEXT_ROW;
            row->next = tip / 2 + 1;
        } else {
            /* One that names the reach below it is no mouth, though others name none. */
            bool flows_on = row->meaning == TW_NEXT_ID && row->next != 0;
            row->meaning = is_cut || flows_on ? TW_NEXT_EDGE : TW_NEXT_ID;
            row->next = 0;
        }
    }
    return true;
}

bool tw_table_link_by_ends(tw_river_files *files, tw_river_table *table, const tw_sea_finder *sea,
                           bool all_stairs)
{
    tw_junctions g;
    if (!tw_junctions_open(files, table, &g) || !drop_duplicates(&g))
        return false;
    table->found.linked_by_ends = table->rows.count;
    if ((sea && !all_stairs && !find_tips_in_sea(&g, sea)) ||
        !tw_junctions_join(&g, all_stairs ? TW_JOIN_TOUCHING : TW_JOIN_BRANCHING) ||
        (!all_stairs && !tw_junctions_join(&g, TW_JOIN_NEAR)) || !tw_junctions_turn_downstream(&g))
        return false;
    for (size_t row = 0; row < table->rows.count; row++) {
        if (g.junction_of[2 * row] != TW_NO_JUNCTION)
            continue;
        table->rows.items[row].meaning = TW_NEXT_EDGE;
        table->rows.items[row].next = 0;
    }
    unsigned clipped = table->is_waterways ? 0 : clipped_sides(&g, table->extent);
    for (uint32_t i = 0; i < g.tip_count; i++)
        if (tw_is_junction(&g, i) && !link_junction(&g, i, clipped))
            return false;
    tw_junctions_close(&g);
    return true;
}
