/* With no NEXT_DOWN, lines that share an end are joined there. */
#include "runtime/base/search.h"
#include "runtime/geo/frame.h"
#include "sources/rivers/link.h"

#include <stdlib.h>

/* Ends are one junction if they round to the same 100,000th of a degree, about a metre, or the
 * next. */
static const double STEPS_PER_DEGREE = 1e5;

/* A clip cuts lines along the edge of the data, to within this. */
static const double ON_EDGE_DEG = 1e-4;

/* Of a clip's n lines, about 0.6 times the root of n cross each side. This allows for sea. */
static const double CUTS_PER_ROOT_OF_LINES = 0.06;

/* A reach carries at most this many times what flows into it, and a headwater at most this much. */
static const double MOST_GAIN = 1.5;
static const double MOST_HEADWATER_M3S = 10;

/* Fewer splits than this may be a delta, however few joins there are. */
enum {
    SPLITS_OF_A_REVERSED_BASIN = 3
};

#define NONE UINT32_MAX

/* Tip 2 * row is the start of that row's line as drawn, and 2 * row + 1 its end. */
typedef struct {
    uint64_t place;
    uint32_t tip;
} tip_place;

typedef struct {
    tw_job *job;
    tw_river_table *table;
    tw_outline *outlines; /* by row */
    tip_place *tips;      /* sorted by place, so that a junction is a run of them */
    size_t tip_count;
    uint32_t *junction_of; /* by tip: the first of its run; NONE for a row that takes no part */
} graph;

static uint64_t place_of(tw_vec p)
{
    int64_t turn = (int64_t)(360 * STEPS_PER_DEGREE);
    int64_t x = (llround(p.x * STEPS_PER_DEGREE) % turn + turn) % turn;
    return (uint64_t)x << 32 | (uint64_t)llround((p.y + 90) * STEPS_PER_DEGREE);
}

static int by_place(const void *a, const void *b)
{
    const tip_place *first = a;
    const tip_place *second = b;
    if (first->place != second->place)
        return first->place > second->place ? 1 : -1;
    return (first->tip > second->tip) - (first->tip < second->tip);
}

static bool read_outlines(graph *g, tw_river_files *files)
{
    tw_line scratch = {0};
    for (size_t row = 0; row < g->table->rows.count; row++)
        if (!tw_outline_read(files, g->table->rows.items[row].record, &scratch, &g->outlines[row]))
            return false;
    return true;
}

/* The first of the sorted tips that is at `place` or past it. */
static size_t first_from(const graph *g, uint64_t place)
{
    size_t i;
    TW_SEARCH(i, g->tip_count, g->tips[i].place < place);
    return i;
}

/* Two ends may be a hair apart and still round differently. Each tip takes the place of an earlier
 * one in the square below or in the three to the west, which `junction_of` holds meanwhile. */
static void snap_neighbours(graph *g)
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
    for (uint32_t i = 0; i < g->tip_count; i++) {
        g->tips[i].place = g->tips[g->junction_of[i]].place;
        g->junction_of[i] = NONE;
    }
}

static void find_junctions(graph *g)
{
    g->tip_count = 0;
    for (uint32_t tip = 0; tip < 2 * g->table->rows.count; tip++) {
        const tw_outline *outline = &g->outlines[tip / 2];
        g->junction_of[tip] = NONE;
        if (outline->length > 0)
            g->tips[g->tip_count++] =
                (tip_place){place_of(tip % 2 ? outline->ends.end : outline->ends.start), tip};
    }
    qsort(g->tips, g->tip_count, sizeof *g->tips, by_place);
    snap_neighbours(g);
    qsort(g->tips, g->tip_count, sizeof *g->tips, by_place);
    for (uint32_t i = 0, first = 0; i < g->tip_count; i++) {
        first = g->tips[i].place == g->tips[first].place ? first : i;
        g->junction_of[g->tips[i].tip] = first;
    }
}

/* Whether the sorted tip at `i` belongs to the junction that begins at `junction`. */
static bool is_at(const graph *g, uint32_t junction, uint32_t i)
{
    return i < g->tip_count && g->tips[i].place == g->tips[junction].place;
}

static tw_river_row *row_of(const graph *g, uint32_t tip)
{
    return &g->table->rows.items[tip / 2];
}

static bool flows_out(const graph *g, uint32_t tip)
{
    return tip % 2 == row_of(g, tip)->reversed;
}

/* Two lines of one length and middle between the same two junctions are one line. A junction of
 * more lines than a reach has pieces is not searched to its end. */
static bool is_duplicate(const graph *g, uint32_t row)
{
    const tw_outline *own = &g->outlines[row];
    uint32_t junction = g->junction_of[2 * (size_t)row];
    for (uint32_t i = junction;
         is_at(g, junction, i) && i - junction < TW_MAX_CHAINED && g->tips[i].tip / 2 < row; i++) {
        uint32_t tip = g->tips[i].tip;
        const tw_outline *other = &g->outlines[tip / 2];
        if (g->junction_of[tip ^ 1] == g->junction_of[2 * (size_t)row + 1] &&
            fabs(other->length - own->length) < 0.01 * own->length &&
            tw_distance(other->middle, own->middle) < 2 / STEPS_PER_DEGREE)
            return true;
    }
    return false;
}

static bool drop_duplicates(graph *g)
{
    tw_river_table *table = g->table;
    bool *dropped = TW_NEW(g->job, bool, table->rows.count);
    if (!dropped)
        return false;
    for (uint32_t row = 0; row < table->rows.count; row++)
        dropped[row] = g->outlines[row].length > 0 && is_duplicate(g, row);
    size_t kept = 0;
    for (size_t row = 0; row < table->rows.count; row++) {
        table->rows.items[kept] = table->rows.items[row];
        g->outlines[kept] = g->outlines[row];
        kept += !dropped[row];
    }
    table->found.duplicates += table->rows.count - kept;
    table->rows.count = kept;
    return true;
}

typedef struct {
    uint32_t inflows, outflows;
    double inflow_m3s;
    uint32_t largest_outflow; /* a row */
} junction_flows;

static junction_flows flows_at(const graph *g, uint32_t junction)
{
    junction_flows flows = {.largest_outflow = NONE};
    for (uint32_t i = junction; is_at(g, junction, i); i++) {
        uint32_t tip = g->tips[i].tip;
        double discharge_m3s = row_of(g, tip)->discharge_m3s;
        if (!flows_out(g, tip)) {
            flows.inflows++;
            flows.inflow_m3s += discharge_m3s;
        } else if (g->junction_of[tip ^ 1] == junction) {
            continue; /* a loop, or a sliver of a line, leads nowhere */
        } else if (flows.outflows++ == 0 ||
                   discharge_m3s > g->table->rows.items[flows.largest_outflow].discharge_m3s) {
            flows.largest_outflow = tip / 2;
        }
    }
    return flows;
}

/* Lists the junctions that can be reached from one, nearest first, marking each with `mark`. With
 * `drain`, it turns every line to flow towards that one. */
static bool explore(const graph *g, uint32_t from, uint8_t *marks, uint8_t mark, bool drain,
                    tw_indices *found)
{
    found->count = 0;
    marks[from] = mark;
    bool ok = TW_PUSH(g->job, found, from);
    for (size_t next = 0; ok && next < found->count; next++) {
        uint32_t junction = found->items[next];
        for (uint32_t i = junction; ok && is_at(g, junction, i); i++) {
            uint32_t tip = g->tips[i].tip;
            uint32_t beyond = g->junction_of[tip ^ 1];
            if (marks[beyond] == mark)
                continue;
            marks[beyond] = mark;
            if (drain)
                row_of(g, tip)->reversed = tip % 2 == 0;
            ok = TW_PUSH(g->job, found, beyond);
        }
    }
    return ok;
}

static bool has_free_far_end(const graph *g, uint32_t tip)
{
    uint32_t beyond = g->junction_of[tip ^ 1];
    return !is_at(g, beyond, beyond + 1);
}

/* Where nothing flows out, a lone line that carries a little more than a branched river brings is
 * that river's outlet. */
static bool hides_outlet(const graph *g, uint32_t junction, junction_flows flows)
{
    bool lone = false;
    bool branched = false;
    for (uint32_t i = junction; flows.outflows == 0 && is_at(g, junction, i); i++) {
        uint32_t tip = g->tips[i].tip;
        double own_m3s = row_of(g, tip)->discharge_m3s;
        double others_m3s = flows.inflow_m3s - own_m3s;
        bool is_free = has_free_far_end(g, tip);
        lone |= is_free && own_m3s > tw_max(others_m3s, MOST_HEADWATER_M3S) &&
                own_m3s < MOST_GAIN * others_m3s;
        branched |= !is_free;
    }
    return lone && branched;
}

typedef struct {
    size_t lines, joins, splits;
    bool impossible; /* a split gives out more in one branch than it takes in, or the like */
} basin_shape;

static basin_shape shape_of(const graph *g, const tw_indices *junctions)
{
    basin_shape shape = {0};
    for (size_t i = 0; i < junctions->count; i++) {
        junction_flows f = flows_at(g, junctions->items[i]);
        shape.lines += f.outflows;
        shape.joins += f.inflows > 1;
        shape.splits += f.outflows > 1;
        shape.impossible |=
            f.outflows > 1 && g->table->rows.items[f.largest_outflow].discharge_m3s > f.inflow_m3s;
        shape.impossible |= hides_outlet(g, junctions->items[i], f);
    }
    return shape;
}

/* The free end of the largest line. Between equals, one that is an outlet as the basin is drawn. */
static uint32_t outlet_of(const graph *g, const tw_indices *junctions, bool drawn_upstream)
{
    uint32_t best = junctions->items[0];
    double most = -1;
    for (size_t i = 0; i < junctions->count; i++) {
        uint32_t junction = junctions->items[i];
        uint32_t tip = g->tips[junction].tip;
        double rank =
            row_of(g, tip)->discharge_m3s * (flows_out(g, tip) == drawn_upstream ? 1.01 : 1);
        if (!is_at(g, junction, junction + 1) && rank > most) {
            most = rank;
            best = junction;
        }
    }
    return best;
}

/* Lines are trusted to run downstream, unless a basin with no loop in it can't be drawn that way.
 */
static bool turn_downstream(const graph *g)
{
    enum {
        UNSEEN,
        SEEN,
        DRAINED
    };
    uint8_t *marks = TW_NEW(g->job, uint8_t, g->tip_count);
    tw_indices basin = {0};
    for (uint32_t i = 0; marks && i < g->tip_count; i++) {
        if (g->junction_of[g->tips[i].tip] != i || marks[i] != UNSEEN)
            continue;
        if (!explore(g, i, marks, SEEN, false, &basin))
            return false;
        basin_shape shape = shape_of(g, &basin);
        bool drawn_upstream =
            shape.splits >= SPLITS_OF_A_REVERSED_BASIN && shape.splits > 2 * shape.joins;
        if (shape.lines + 1 == basin.count && (shape.impossible || drawn_upstream) &&
            !explore(g, outlet_of(g, &basin, drawn_upstream), marks, DRAINED, true, &basin))
            return false;
    }
    return marks != NULL;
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
 * edge if more lines stop there than by chance. */
static unsigned clipped_sides(const graph *g, tw_box extent)
{
    double least = tw_max(2, CUTS_PER_ROOT_OF_LINES * sqrt((double)g->table->rows.count));
    uint32_t cuts[4] = {0};
    unsigned clipped = 0;
    for (uint32_t i = 0; i < g->tip_count; i++) {
        uint32_t tip = g->tips[i].tip;
        const tw_ends *ends = &g->outlines[tip / 2].ends;
        bool is_free = g->junction_of[tip] == i && !is_at(g, i, i + 1);
        unsigned sides = is_free ? sides_at(extent, tip % 2 ? ends->end : ends->start) : 0;
        for (unsigned k = 0; k < TW_COUNT(cuts); k++)
            if ((sides >> k & 1) && ++cuts[k] >= least)
                clipped |= 1U << k;
    }
    return clipped;
}

/* Water goes on down the largest branch. The others begin afresh at the same place. */
static bool link_junction(const graph *g, uint32_t junction, tw_box extent, unsigned clipped)
{
    tw_river_table *table = g->table;
    uint32_t onward = flows_at(g, junction).largest_outflow;
    for (uint32_t i = junction; is_at(g, junction, i); i++) {
        uint32_t tip = g->tips[i].tip;
        tw_river_row *row = row_of(g, tip);
        const tw_ends *ends = &g->outlines[tip / 2].ends;
        if (flows_out(g, tip)) {
            table->found.reversed += row->reversed;
            if (tip / 2 != onward && onward != NONE &&
                !TW_PUSH(g->job, &table->forks, (tw_fork){tip / 2, onward}))
                return false;
        } else if (onward != NONE) {
            row->meaning = TW_NEXT_ROW;
            row->next = onward;
        } else if (g->junction_of[tip ^ 1] == junction) {
            row->meaning = TW_NEXT_ROW;
            row->next = tip / 2;
        } else if (row->continues && !row->reversed && tip / 2 + 1 < table->rows.count &&
                   row[1].id == row->id) {
            row->meaning = TW_NEXT_ROW;
            row->next = tip / 2 + 1;
        } else if (!(sides_at(extent, tip % 2 ? ends->end : ends->start) & clipped)) {
            row->meaning = TW_NEXT_ID;
        }
    }
    return true;
}

bool tw_table_link_by_ends(tw_river_files *files, tw_river_table *table)
{
    size_t count = table->rows.count;
    graph g = {.job = files->job,
               .table = table,
               .outlines = TW_NEW(files->job, tw_outline, count),
               .tips = TW_NEW(files->job, tip_place, 2 * count),
               .junction_of = TW_NEW(files->job, uint32_t, 2 * count)};
    if (!g.outlines || !g.tips || !g.junction_of || !read_outlines(&g, files))
        return false;
    find_junctions(&g);
    bool ok = drop_duplicates(&g);
    if (table->rows.count < count)
        find_junctions(&g);
    for (size_t row = 0; row < table->rows.count; row++) {
        table->rows.items[row].meaning = TW_NEXT_EDGE;
        table->rows.items[row].next = 0;
    }
    ok = ok && turn_downstream(&g);
    unsigned clipped = clipped_sides(&g, files->extent);
    for (uint32_t i = 0; ok && i < g.tip_count; i++)
        ok = g.junction_of[g.tips[i].tip] != i || link_junction(&g, i, files->extent, clipped);
    table->found.linked_by_ends = table->rows.count;
    table->found.splits = table->forks.count;
    tw_release(g.job, g.outlines);
    tw_release(g.job, g.tips);
    tw_release(g.job, g.junction_of);
    return ok;
}
