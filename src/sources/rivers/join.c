/* People draw a tributary up to the side of its river, or to its bank, and leave out culverts. */
#include "runtime/base/search.h"
#include "runtime/base/sets.h"
#include "runtime/base/sort.h"
#include "runtime/geo/frame.h"
#include "sources/hydraulics.h"
#include "sources/rivers/junctions.h"

static const double TOUCHING_M = 2;

/* A gap is small if it is no longer than a culvert under a motorway, or than the river is wide. It
 * is measured to the other's bank. */
static const double SMALL_GAP_M = 50, LARGEST_GAP_M = 500;

#define NO_HOST UINT32_MAX

/* A junction that lacks an inflow or an outflow, and the nearest line that it may join. */
typedef struct {
    tw_vec at, metres_per_degree;
    uint32_t junction;
    uint32_t host;  /* a row */
    uint32_t after; /* the host's first point past `target`; 0 if that is one of its tips */
    tw_vec target;
    double along, gap_m; /* `along` orders the targets on one host */
    bool cuts;           /* it is the first at its place on the host's side */
} loose_end;

typedef struct {
    tw_junctions *g;
    tw_join_rule rule;
    TW_LIST(loose_end) loose; /* from west to east */
    uint32_t *basins;         /* the sets of junctions that lines connect */
    tw_line line;             /* of the host in hand */
} joiner;

static double rough_width_m(const tw_river_row *row)
{
    return row->width_m > 0 ? row->width_m : TW_USUAL_WIDTH_COEFFICIENT * sqrt(tw_row_rank(row));
}

static bool must_touch(const joiner *j)
{
    return j->rule == TW_JOIN_TOUCHING || j->rule == TW_JOIN_BRANCHING;
}

static int by_longitude(const void *first, const void *second)
{
    const loose_end *a = first;
    const loose_end *b = second;
    return a->at.x != b->at.x ? TW_COMPARE(a->at.x, b->at.x) : TW_COMPARE(a->junction, b->junction);
}

static int by_gap(const void *first, const void *second)
{
    const loose_end *a = first;
    const loose_end *b = second;
    return a->gap_m != b->gap_m ? TW_COMPARE(a->gap_m, b->gap_m) : by_longitude(a, b);
}

static int by_host(const void *first, const void *second)
{
    const loose_end *a = first;
    const loose_end *b = second;
    if (a->host != b->host)
        return TW_COMPARE(a->host, b->host);
    return a->along != b->along ? TW_COMPARE(a->along, b->along) : by_longitude(a, b);
}

static void sort_loose(const joiner *j, int (*order)(const void *, const void *))
{
    TW_SORT(&j->loose, order);
}

/* A line that begins on another's side is a branch, but one that begins near it is a spring. */
static bool list_loose(joiner *j)
{
    const tw_junctions *g = j->g;
    for (uint32_t i = 0; i < g->tip_count; i++) {
        if (!tw_is_junction(g, i) ||
            (j->rule == TW_JOIN_NEAR && (tw_is_in_sea(g, i) || tw_is_settled(g, i))))
            continue;
        tw_junction_flows flows = tw_flows_at(g, i);
        if (flows.outflows > 0 && (flows.inflows > 0 || j->rule != TW_JOIN_BRANCHING))
            continue;
        tw_vec at = tw_tip_at(g, g->tips[i].tip);
        loose_end end = {at, tw_metres_per_degree(at.y), i, NO_HOST, .gap_m = INFINITY};
        if (!TW_PUSH(g->job, &j->loose, end))
            return false;
    }
    sort_loose(j, by_longitude);
    return true;
}

/* The first loose end that is not west of `x`. */
static size_t first_from(const joiner *j, double x)
{
    size_t low;
    TW_SEARCH(low, j->loose.count, j->loose.items[low].at.x < x);
    return low;
}

static uint32_t basin_of(const joiner *j, uint32_t row)
{
    return tw_set_of(j->basins, j->g->junction_of[2 * (size_t)row]);
}

static bool may_join(const joiner *j, const loose_end *end, uint32_t host)
{
    const tw_junctions *g = j->g;
    const tw_river_row *own = tw_row_of(g, g->tips[end->junction].tip);
    const tw_river_row *other = &g->table->rows.items[host];
    /* The pieces of one reach may overlap, and are linked already. */
    if (g->junction_of[2 * (size_t)host] == end->junction ||
        g->junction_of[2 * (size_t)host + 1] == end->junction || own->continues ||
        (other->continues && other->id == own->id))
        return false;
    return j->rule != TW_JOIN_NAMED || (own->meaning == TW_NEXT_ROW && own->next == host);
}

static double metres_to(const loose_end *end, tw_vec at)
{
    return tw_length(tw_mul(tw_sub(at, end->at), end->metres_per_degree));
}

/* An end may lie near the lines above it, so within its own basin it goes only to a head that lies
 * ahead: the far side of a gap in one arm of a braid. */
static bool is_head_ahead(const joiner *j, const loose_end *end, uint32_t host)
{
    const tw_junctions *g = j->g;
    tw_vec heading = tw_sub(end->at, g->outlines.items[g->tips[end->junction].tip / 2].middle);
    return tw_flows_at(g, g->junction_of[2 * (size_t)host]).inflows == 0 &&
           tw_dot(heading, tw_sub(tw_tip_at(g, 2 * host), end->at)) > 0;
}

/* Makes the segment that ends at a host's point `after` the end's target, if it is the best yet. */
static void try_segment(const joiner *j, loose_end *end, uint32_t host, uint32_t after)
{
    const tw_junctions *g = j->g;
    const tw_vec *points = &j->line.items[after - 1];
    double t = tw_nearest_along(tw_mul(tw_sub(points[0], end->at), end->metres_per_degree),
                                tw_mul(tw_sub(points[1], end->at), end->metres_per_degree),
                                (tw_vec){0, 0});
    tw_vec target = tw_lerp(points[0], points[1], t);
    double gap_m = metres_to(end, target);
    double own_m = rough_width_m(tw_row_of(g, g->tips[end->junction].tip));
    double small_m = tw_max(SMALL_GAP_M, own_m) + rough_width_m(&g->table->rows.items[host]) / 2;
    double limit_m = must_touch(j) ? TOUCHING_M : tw_min(small_m, LARGEST_GAP_M);
    if (gap_m > limit_m || gap_m >= end->gap_m)
        return;
    /* A tip that is nearly as close does as well, and leaves no sliver. */
    double slack_m = j->rule == TW_JOIN_NAMED ? 2 * gap_m + small_m : 1.5 * gap_m + TOUCHING_M;
    bool at_start = metres_to(end, tw_tip_at(g, 2 * host)) <= slack_m;
    bool at_end = !at_start && metres_to(end, tw_tip_at(g, 2 * host + 1)) <= slack_m;
    if (j->rule != TW_JOIN_NEAR) {
        if (at_start || at_end)
            return;
    } else if (tw_set_of(j->basins, end->junction) == basin_of(j, host)) {
        if (!at_start || !is_head_ahead(j, end, host))
            return;
    } else if (at_end && tw_flows_at(g, g->junction_of[2 * (size_t)host + 1]).outflows == 0) {
        return;
    }
    end->host = host;
    end->gap_m = gap_m;
    end->after = at_start || at_end ? 0 : after;
    end->target = at_start || at_end ? tw_tip_at(g, 2 * host + at_end) : target;
    end->along = after + t;
}

static bool meets_any(const joiner *j, tw_box box, uint32_t host)
{
    for (size_t i = first_from(j, box.min.x);
         i < j->loose.count && j->loose.items[i].at.x <= box.max.x; i++)
        if (tw_box_holds(box, j->loose.items[i].at) && may_join(j, &j->loose.items[i], host))
            return true;
    return false;
}

/* Tries a line on the loose ends near it. Most have none, and aren't read. */
static bool try_host(joiner *j, uint32_t host)
{
    tw_junctions *g = j->g;
    tw_outline outline = g->outlines.items[host];
    double latitude = tw_min(tw_max(fabs(outline.box.min.y), fabs(outline.box.max.y)), 89);
    double margin = (must_touch(j) ? TOUCHING_M : LARGEST_GAP_M) /
                    (110e3 * cos(latitude * TW_RADIANS_PER_DEGREE));
    if (outline.length == 0 || !meets_any(j, tw_box_grow(outline.box, margin), host))
        return true;
    if (!tw_outline_read(g->files, g->table->rows.items[host].record, &j->line, &outline))
        return false;
    for (uint32_t after = 1; after < j->line.count; after++) {
        tw_box box = tw_box_grow(tw_box_of(&j->line.items[after - 1], 2), margin);
        for (size_t i = first_from(j, box.min.x);
             i < j->loose.count && j->loose.items[i].at.x <= box.max.x; i++)
            if (tw_box_holds(box, j->loose.items[i].at) && may_join(j, &j->loose.items[i], host))
                try_segment(j, &j->loose.items[i], host, after);
    }
    return true;
}

/* Keeps those that found a host. Two basins are joined only once, by the least gap, or each might
 * flow into the other. */
static void choose_joins(joiner *j)
{
    sort_loose(j, by_gap);
    size_t kept = 0;
    for (size_t k = 0; k < j->loose.count && j->loose.items[k].host != NO_HOST; k++) {
        loose_end end = j->loose.items[k];
        uint32_t basin = tw_set_of(j->basins, end.junction);
        if (j->rule == TW_JOIN_NEAR && basin == basin_of(j, end.host) &&
            (end.after > 0 || !is_head_ahead(j, &end, end.host)))
            continue;
        j->basins[basin] = basin_of(j, end.host);
        j->loose.items[kept++] = end;
    }
    j->loose.count = kept;
    sort_loose(j, by_host);
}

/* Moves each loose end's tips to its target, and links them to the piece that is to begin there. */
static void move_tips(const joiner *j)
{
    const tw_junctions *g = j->g;
    int64_t piece = (int64_t)g->table->rows.count - 1;
    const loose_end *cut = NULL;
    for (size_t k = 0; k < j->loose.count; k++) {
        loose_end *end = &j->loose.items[k];
        if (end->after > 0) {
            end->cuts = !cut || cut->host != end->host ||
                        tw_earth_distance(cut->target, end->target) > TOUCHING_M;
            cut = end->cuts ? end : cut;
            piece += end->cuts;
            end->target = cut->target;
        }
        for (uint32_t i = end->junction; tw_is_at(g, end->junction, i); i++) {
            uint32_t tip = g->tips[i].tip;
            g->outlines.items[tip / 2].tips[tip % 2] = end->target;
            g->table->found.unjoined += end->after > 0;
            if (j->rule == TW_JOIN_NAMED && tw_row_of(g, tip)->next == end->host)
                tw_row_of(g, tip)->next = piece;
        }
    }
}

/* Adds to the files' parts the stretch of the host's line between two cuts, either of which may be
 * NULL for its tip. */
static bool add_piece(const joiner *j, const loose_end *from, const loose_end *to)
{
    tw_job *job = j->g->job;
    tw_feature *pieces = &j->g->files->parts;
    uint32_t first = (uint32_t)pieces->points.count;
    tw_vec last = to ? to->target : j->line.items[j->line.count - 1];
    bool ok = TW_PUSH(job, &pieces->points, from ? from->target : j->line.items[0]);
    for (size_t i = from ? from->after : 1; ok && i < (to ? to->after : j->line.count - 1); i++)
        ok = tw_earth_distance(j->line.items[i], pieces->points.items[first]) < 0.01 ||
             tw_earth_distance(j->line.items[i], last) < 0.01 ||
             TW_PUSH(job, &pieces->points, j->line.items[i]);
    return ok && TW_PUSH(job, &pieces->points, last) &&
           TW_PUSH(job, &pieces->parts,
                   (tw_ring){first, (uint32_t)pieces->points.count - first, 0});
}

/* The host keeps its row and id for its first piece. Each of the others is a new reach. */
static bool cut_host(joiner *j, const loose_end *ends, size_t count)
{
    tw_junctions *g = j->g;
    tw_river_table *table = g->table;
    tw_feature *pieces = &g->files->parts;
    uint32_t row = ends->host;
    tw_river_row whole = table->rows.items[row];
    tw_outline outline;
    if (!tw_outline_read(g->files, whole.record, &j->line, &outline))
        return false;
    pieces->points.count = pieces->parts.count = 0;
    const loose_end *cut = NULL;
    for (const loose_end *end = ends; end < ends + count; end++) {
        if (end->cuts && !add_piece(j, cut, end))
            return false;
        cut = end->cuts ? end : cut;
    }
    if (!cut)
        return true;
    uint32_t record = g->files->record_count;
    if (!add_piece(j, cut, NULL) || !tw_river_files_split(g->files))
        return false;
    whole.continues = false;
    outline = g->outlines.items[row];
    for (;; record++) {
        tw_river_row *piece = &table->rows.items[row];
        tw_outline *own = &g->outlines.items[row];
        *piece = whole;
        piece->record = record;
        if (!tw_outline_read(g->files, record, &j->line, own))
            return false;
        bool is_last = record + 1 == g->files->record_count;
        if (row == ends->host || is_last) {
            own->tips[is_last] = outline.tips[is_last];
            own->in_sea[is_last] = outline.in_sea[is_last];
        }
        piece->id = row == ends->host ? whole.id : -1 - (int64_t)record;
        if (is_last)
            return true;
        row = (uint32_t)table->rows.count;
        piece->meaning = TW_NEXT_ROW;
        piece->next = row;
        if (!TW_PUSH(g->job, &table->rows, whole) || !TW_PUSH(g->job, &g->outlines, outline))
            return false;
    }
}

bool tw_junctions_join(tw_junctions *g, tw_join_rule rule)
{
    joiner j = {g, rule, .basins = tw_sets_new(g->job, g->tip_count)};
    bool ok = j.basins && list_loose(&j);
    for (uint32_t row = 0; ok && row < g->table->rows.count; row++)
        if (g->outlines.items[row].length > 0)
            j.basins[tw_set_of(j.basins, g->junction_of[2 * (size_t)row + 1])] = basin_of(&j, row);
    for (uint32_t row = 0; ok && row < g->table->rows.count; row++)
        ok = try_host(&j, row);
    if (!ok)
        return false;
    choose_joins(&j);
    move_tips(&j);
    const loose_end *ends = j.loose.items;
    for (size_t first = 0, past; ok && first < j.loose.count; first = past) {
        for (past = first; past < j.loose.count && ends[past].host == ends[first].host;)
            past++;
        ok = cut_host(&j, ends + first, past - first);
    }
    tw_release(g->job, j.basins);
    tw_release(g->job, j.loose.items);
    return ok && (j.loose.count == 0 || tw_junctions_find(g));
}
