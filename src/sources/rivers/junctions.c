#include "sources/rivers/junctions.h"

#include "runtime/base/search.h"
#include "runtime/base/sort.h"
#include "runtime/geo/frame.h"

/* Ends are one junction if they round to the same 100,000th of a degree, about a metre, or the
 * next. */
static const double STEPS_PER_DEGREE = 1e5;

bool tw_outline_read(tw_river_files *files, uint32_t record, tw_line *line, tw_outline *outline)
{
    line->count = 0;
    *outline = (tw_outline){.box = TW_EMPTY_BOX};
    if (!tw_river_line(files, record, line))
        return false;
    if (line->count < 2)
        return true;
    tw_vec *points = line->items;
    for (size_t i = 0; i < line->count; i++) {
        points[i].x = tw_longitude_near(points[i].x, i ? points[i - 1].x : 0);
        tw_vec before = points[i ? i - 1 : 0];
        double step = tw_distance(before, points[i]);
        outline->length += step;
        if (step > 0)
            outline->middle =
                tw_lerp(outline->middle, tw_lerp(before, points[i], 0.5), step / outline->length);
    }
    outline->tips[0] = points[0];
    outline->tips[1] = points[line->count - 1];
    outline->box = tw_box_of(points, line->count);
    return true;
}

static uint64_t place_of(tw_vec p)
{
    int64_t turn = (int64_t)(360 * STEPS_PER_DEGREE);
    int64_t x = (llround(p.x * STEPS_PER_DEGREE) % turn + turn) % turn;
    return (uint64_t)x << 32 | (uint64_t)llround((p.y + 90) * STEPS_PER_DEGREE);
}

static int by_place(const void *a, const void *b)
{
    const tw_placed_tip *first = a;
    const tw_placed_tip *second = b;
    if (first->place != second->place)
        return TW_COMPARE(first->place, second->place);
    return TW_COMPARE(first->tip, second->tip);
}

/* The first of the sorted tips that is at `place` or past it. */
static size_t first_from(const tw_junctions *g, uint64_t place)
{
    size_t i;
    TW_SEARCH(i, g->tip_count, g->tips[i].place < place);
    return i;
}

/* Two ends may be a hair apart and still round differently. Each tip takes the place of an earlier
 * one in the square below or in the three to the west, which `junction_of` holds meanwhile.
 * Returns whether any moved. */
static bool snap_neighbours(tw_junctions *g)
{
    const uint64_t column = (uint64_t)1 << 32;
    for (uint32_t i = 0; i < g->tip_count; i++) {
        uint64_t place = g->tips[i].place;
        size_t west = first_from(g, place - column - 1);
        if (i > 0 && place - g->tips[i - 1].place <= 1)
            g->junction_of[i] = g->junction_of[i - 1];
        else if (west < i && g->tips[west].place <= place - column + 1)
            g->junction_of[i] = g->junction_of[west];
        else
            g->junction_of[i] = i;
    }
    bool moved = false;
    for (uint32_t i = 0; i < g->tip_count; i++) {
        moved |= g->tips[i].place != g->tips[g->junction_of[i]].place;
        g->tips[i].place = g->tips[g->junction_of[i]].place;
        g->junction_of[i] = TW_NO_JUNCTION;
    }
    return moved;
}

bool tw_junctions_find(tw_junctions *g)
{
    size_t count = 2 * g->table->rows.count;
    tw_release(g->job, g->tips);
    tw_release(g->job, g->junction_of);
    g->tips = TW_NEW(g->job, tw_placed_tip, count);
    g->junction_of = TW_NEW(g->job, uint32_t, count);
    g->tip_count = 0;
    if (!g->tips || !g->junction_of)
        return false;
    for (uint32_t tip = 0; tip < count; tip++) {
        g->junction_of[tip] = TW_NO_JUNCTION;
        if (g->outlines.items[tip / 2].length > 0)
            g->tips[g->tip_count++] = (tw_placed_tip){place_of(tw_tip_at(g, tip)), tip};
    }
    qsort(g->tips, g->tip_count, sizeof *g->tips, by_place);
    if (snap_neighbours(g))
        qsort(g->tips, g->tip_count, sizeof *g->tips, by_place);
    for (uint32_t i = 0, first = 0; i < g->tip_count; i++) {
        first = g->tips[i].place == g->tips[first].place ? first : i;
        g->junction_of[g->tips[i].tip] = first;
    }
    return true;
}

bool tw_junctions_open(tw_river_files *files, tw_river_table *table, tw_junctions *g)
{
    *g = (tw_junctions){.job = files->job, .files = files, .table = table};
    tw_line scratch = {0};
    bool ok = TW_RESERVE(g->job, &g->outlines, table->rows.count);
    for (size_t row = 0; ok && row < table->rows.count; row++)
        ok = tw_outline_read(files, table->rows.items[row].record, &scratch,
                             &g->outlines.items[g->outlines.count++]);
    return ok && tw_junctions_find(g);
}

void tw_junctions_close(tw_junctions *g)
{
    tw_release(g->job, g->outlines.items);
    tw_release(g->job, g->tips);
    tw_release(g->job, g->junction_of);
}

tw_junction_flows tw_flows_at(const tw_junctions *g, uint32_t junction)
{
    tw_junction_flows flows = {0};
    for (uint32_t i = junction; tw_is_at(g, junction, i); i++) {
        uint32_t tip = g->tips[i].tip;
        double rank = tw_row_rank(tw_row_of(g, tip));
        if (!tw_flows_out(g, tip)) {
            flows.inflows++;
            flows.inflow_rank += rank;
        } else if (g->junction_of[tip ^ 1] != junction &&
                   (flows.outflows++ == 0 ||
                    rank > tw_row_rank(&g->table->rows.items[flows.largest_outflow]))) {
            flows.largest_outflow = tip / 2;
        }
    }
    return flows;
}
