/* What a measured heightmap's edge tells of it: a border that stands for no data, and a sea that
 * doesn't lie at exactly 0. Each guess comes with a warning that says how to overrule it. */
#include "sources/trace/trace.h"

/* As for a sea at exactly 0. */
static const double SHARE_OF_EDGE = 0.05;

/* What programs write for no data, without always saying so. Ground has other heights near them. */
static const float FILLS_M[] = {0, -99, -999, -9999};
static const float FILL_GAP_M = 50;

/* Under 0 by no more than this, ground may well be a polder. */
static const double POLDER_M = 10;

/* A map with no higher ground can't tell its coast from the rest. */
static const double LEAST_TOP_M = 20;

/* A noisy sea has this many times as many cells within its noise as within as much again. */
static const double NOISE_PEAK = 4, MOST_NOISE_M = 4;

/* The first cell with a height, going in from the map's side along a row or a column. */
typedef struct {
    float height_m;
    bool is_past_void;
} edge_cell;

typedef struct {
    tw_job *job;
    const tw_site *site;
    float *heights;
    size_t count;
    TW_LIST(edge_cell) edge; /* clockwise */
} outline;

static bool list_edge(outline *o)
{
    ptrdiff_t columns = o->site->columns;
    ptrdiff_t rows = o->site->rows;
    const struct {
        ptrdiff_t corner, along, length, inward, depth;
    } sides[] = {{0, 1, columns, columns, rows},
                 {columns - 1, columns, rows, -1, columns},
                 {columns * rows - 1, -1, columns, -columns, rows},
                 {columns * (rows - 1), -columns, rows, 1, columns}};
    o->edge.count = 0;
    for (size_t s = 0; s < TW_COUNT(sides); s++) {
        for (ptrdiff_t i = 0; i < sides[s].length; i++) {
            const float *first = o->heights + sides[s].corner + i * sides[s].along;
            ptrdiff_t k = 0;
            while (k < sides[s].depth && isnan(first[k * sides[s].inward]))
                k++;
            if (k < sides[s].depth &&
                !TW_PUSH(o->job, &o->edge, (edge_cell){first[k * sides[s].inward], k > 0}))
                return false;
        }
    }
    return true;
}

/* The share of the edge whose heights lie in a range, ends included. */
static double edge_share(const outline *o, double low_m, double high_m)
{
    size_t count = 0;
    for (size_t i = 0; i < o->edge.count; i++)
        count += o->edge.items[i].height_m >= low_m && o->edge.items[i].height_m <= high_m;
    return (double)count / tw_max((double)o->edge.count, 1);
}

/* Whether some height lies above the first of these, and at or below the second. */
static bool has_height(const outline *o, double above_m, double high_m)
{
    for (size_t cell = 0; cell < o->count; cell++)
        if (o->heights[cell] > above_m && o->heights[cell] <= high_m)
            return true;
    return false;
}

/* A 0 is left alone if the caller has said where the sea is. */
static bool clear_fill(outline *o, bool may_clear_zero)
{
    float lowest_m = INFINITY;
    for (size_t cell = 0; cell < o->count; cell++)
        lowest_m = o->heights[cell] < lowest_m ? o->heights[cell] : lowest_m;
    bool is_fill = false;
    for (size_t i = 0; i < TW_COUNT(FILLS_M); i++)
        is_fill |= lowest_m == FILLS_M[i];
    if (!is_fill || (lowest_m == 0 && (!may_clear_zero || edge_share(o, 0, 0) < SHARE_OF_EDGE)) ||
        has_height(o, lowest_m, lowest_m + FILL_GAP_M) || !has_height(o, lowest_m, INFINITY))
        return true;
    for (size_t cell = 0; cell < o->count; cell++)
        o->heights[cell] = o->heights[cell] == lowest_m ? NAN : o->heights[cell];
    return list_edge(o) &&
           tw_warn(o->job,
                   "no other height is within %g m of %g, which is taken for no data; give it as "
                   "`nodata` to say so%s",
                   FILL_GAP_M, lowest_m + 0.0F,
                   lowest_m == 0 ? ", or as `sea_level_m` for a sea" : "");
}

/* Whether a long stretch of the edge lies past a void, and is mostly coast. `is_usual` if most of
 * what lies past any void is: otherwise the map may just be clipped to a basin or a border. */
static bool has_void_coast(const outline *o, bool *is_usual)
{
    const edge_cell *edge = o->edge.items;
    double coast_m = tw_min(tw_coast_m(o->site), POLDER_M);
    bool found = false;
    size_t all = 0;
    size_t all_coast = 0;
    for (size_t first = 0, past; first < o->edge.count; first = past + 1) {
        size_t coast = 0;
        for (past = first; past < o->edge.count && edge[past].is_past_void; past++)
            coast += fabsf(edge[past].height_m) <= coast_m;
        found |= 2 * coast > past - first && (double)coast >= SHARE_OF_EDGE * (double)o->edge.count;
        all += past - first;
        all_coast += coast;
    }
    *is_usual = 2 * all_coast > all;
    return found;
}

/* Whether much of the edge lies within `noise_m` of 0 but not at it, and so does a level expanse.
 */
static bool has_noisy_sea(const outline *o, double noise_m)
{
    double near = edge_share(o, -noise_m, noise_m);
    if (near < SHARE_OF_EDGE || edge_share(o, 0, 0) > 0.8 * near ||
        edge_share(o, -noise_m, noise_m / 4) < near / 4)
        return false;
    size_t counts[2] = {0, 0};
    for (size_t cell = 0; cell < o->count; cell++)
        if (fabsf(o->heights[cell]) <= 2 * noise_m)
            counts[fabsf(o->heights[cell]) > noise_m]++;
    return (double)counts[0] > NOISE_PEAK * (double)counts[1];
}

static bool take_for_sea(const outline *o, const char *reason, double level_m,
                         tw_trace_rules *rules)
{
    rules->sea_level_m = level_m;
    return tw_warn(o->job,
                   "much of the map's edge %s, so a sea is put at %g m; give `sea_level_m` or "
                   "`no_sea` to choose",
                   reason, level_m);
}

static bool guess_sea(const outline *o, tw_trace_rules *rules)
{
    bool has_hills = has_height(o, LEAST_TOP_M, INFINITY);
    for (int noise_m = 1; has_hills && noise_m <= MOST_NOISE_M; noise_m *= 2)
        if (has_noisy_sea(o, noise_m))
            return take_for_sea(o, "is noise round height 0", noise_m, rules);
    bool is_usual = false;
    bool may_be_sea = has_hills && has_void_coast(o, &is_usual);
    if (may_be_sea && is_usual)
        return take_for_sea(o, "is a low coast with no data beyond", 0, rules);
    if (edge_share(o, 0, 0) >= SHARE_OF_EDGE)
        return true; /* as the routing finds for itself */

    float lowest_m = 0;
    for (size_t i = 0; i < o->edge.count; i++)
        lowest_m = fminf(lowest_m, o->edge.items[i].height_m);
    if (lowest_m < 0 && edge_share(o, lowest_m, lowest_m) >= SHARE_OF_EDGE &&
        has_height(o, lowest_m, 0))
        return take_for_sea(o, "is level, below height 0", lowest_m, rules);
    if (edge_share(o, -INFINITY, -POLDER_M) >= SHARE_OF_EDGE && has_height(o, 0, INFINITY))
        return take_for_sea(o, "lies well below height 0", 0, rules);
    return (!may_be_sea && edge_share(o, -INFINITY, 0) < SHARE_OF_EDGE) ||
           tw_warn(o->job,
                   "much of the map's edge lies about height 0 or lower, but no sea is made; "
                   "give `sea_level_m` or `no_sea` to choose");
}

bool tw_trace_read_edge(tw_job *job, const tw_site *site, float *heights, tw_trace_rules *rules)
{
    outline o = {job, site, .count = (size_t)site->columns * site->rows};
    o.heights = heights;
    bool sea_is_unknown = isnan(rules->sea_level_m) && !rules->no_sea;
    bool ok = list_edge(&o) && clear_fill(&o, sea_is_unknown) &&
              (!sea_is_unknown || guess_sea(&o, rules));
    tw_release(job, o.edge.items);
    return ok;
}
