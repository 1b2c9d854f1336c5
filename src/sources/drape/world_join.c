/* Joining the cells' pieces into one network, and setting its heights. */
#include "runtime/base/search.h"
#include "runtime/base/sets.h"
#include "runtime/base/sort.h"
#include "runtime/network/topology.h"
#include "sources/drape/world.h"

/* Two cells' marks of one place are this near. A surveyed river's line may differ by more, within
 * half of its width. */
static const double SAME_PLACE_M = 5;

/* A piece bends to meet the next over this many times the gap between them. */
static const double BEND_GAPS = 8;

/* Rivers give this many spot heights in a cell's width. */
static const double RIVER_SPOTS = 32;

/* A mark of any cell, whose item is counted in the world. */
typedef struct {
    double latitude, longitude; /* in this order, for sorting */
    uint32_t cell, item;
} world_mark;

typedef TW_LIST(world_mark) world_marks;

typedef struct {
    tw_job *job, *scratch;
    tw_laid_world *world;
    TW_LIST(tw_sounding) soundings;
    TW_LIST(tw_still) stills;
    TW_LIST(float) sea_levels_m; /* by reach */
    world_marks entries, shores;
    uint32_t *lake_of; /* by still water: the one that stands for all of its lake */
} joiner;

/* All the ocean has the level that most of its cells show, and so has all of an inland sea. */
static bool agree_on_sea(const joiner *j, bool is_inland)
{
    TW_LIST(float) levels = {0};
    tw_laid_cell *end = j->world->cells.items + j->world->cells.count;
    for (const tw_laid_cell *cell = j->world->cells.items; cell < end; cell++)
        if (cell->has_sea && cell->is_inland == is_inland &&
            !TW_PUSH(j->scratch, &levels, cell->sea_level_m))
            return false;
    TW_SORT(&levels, tw_float_compare);
    for (tw_laid_cell *cell = j->world->cells.items; levels.count && cell < end; cell++)
        if (cell->is_inland == is_inland)
            cell->sea_level_m = levels.items[(levels.count - 1) / 2];
    return true;
}

static bool add_marks(const joiner *j, uint32_t cell, const tw_laid_marks *marks, uint32_t first,
                      world_marks *all)
{
    for (size_t i = 0; i < marks->count; i++) {
        tw_laid_mark m = marks->items[i];
        if (m.item != TW_IN_SEA &&
            !TW_PUSH(j->scratch, all, (world_mark){m.degrees.y, m.degrees.x, cell, first + m.item}))
            return false;
    }
    return true;
}

/* A mouth in a void is known to be at the sea's level, so its river runs evenly down to that. */
static bool add_points(joiner *j, const tw_laid_cell *cell)
{
    for (size_t i = 0; i < cell->pieces.points.count; i++) {
        tw_point point = cell->pieces.points.items[i];
        tw_sounding sounding = cell->soundings.items[i];
        point.reach += cell->first_reach;
        sounding.water += sounding.water < cell->stills.count ? cell->first_still : 0;
        if (sounding.water == TW_IN_SEA && isnan(sounding.ground_m))
            sounding.ground_m = cell->sea_level_m;
        if (!TW_PUSH(j->job, &j->world->network.points, point) ||
            !TW_PUSH(j->scratch, &j->soundings, sounding))
            return false;
    }
    return true;
}

static bool add_cell(joiner *j, uint32_t index)
{
    tw_laid_cell *cell = &j->world->cells.items[index];
    tw_network *network = &j->world->network;
    const tw_network *pieces = &cell->pieces;
    uint32_t first = cell->first_reach = (uint32_t)network->reaches.count;
    cell->first_still = (uint32_t)j->stills.count;
    if (cell->job.error.status != TW_OK)
        return true;
    if (network->points.count + pieces->points.count >= UINT32_MAX)
        return tw_fail(j->job, TW_ERROR_LIMIT,
                       "the world's rivers are too long to lay on its heights at once. Raise "
                       "`min_width_m`, or bake it in parts.");
    cell->reach_count = (uint32_t)pieces->reaches.count;
    bool ok = true;
    for (size_t i = 0; ok && i < pieces->reaches.count; i++) {
        tw_reach reach = pieces->reaches.items[i];
        reach.first += (uint32_t)network->points.count;
        ok = TW_PUSH(j->job, &network->reaches, reach) &&
             TW_PUSH(j->scratch, &j->sea_levels_m, cell->sea_level_m);
    }
    for (size_t i = 0; ok && i < pieces->links.count; i++) {
        tw_link link = pieces->links.items[i];
        ok = TW_PUSH(j->job, &network->links, (tw_link){first + link.from, first + link.to});
    }
    for (size_t i = 0; ok && i < cell->stills.count; i++)
        ok = TW_PUSH(j->scratch, &j->stills, cell->stills.items[i]);
    ok = ok && add_points(j, cell) && add_marks(j, index, &cell->entries, first, &j->entries) &&
         add_marks(j, index, &cell->shores, cell->first_still, &j->shores);
    tw_release(&cell->job, cell->pieces.points.items);
    tw_release(&cell->job, cell->soundings.items);
    cell->pieces.points.items = NULL;
    cell->soundings.items = NULL;
    return ok;
}

/* Begins a walk over sorted marks. It ends at the first that is past `latitude + *within_deg`. */
static size_t first_mark_near(const world_marks *marks, double latitude, double within_m,
                              double *within_deg)
{
    *within_deg = within_m / tw_metres_per_degree(latitude).y;
    size_t first;
    TW_SEARCH(first, marks->count, marks->items[first].latitude < latitude - *within_deg);
    return first;
}

static double distance_to_mark(tw_vec degrees, const world_mark *mark)
{
    return tw_earth_distance(
        degrees, (tw_vec){tw_longitude_near(mark->longitude, degrees.x), mark->latitude});
}

/* The piece that goes on from one that leaves a cell: the same reach if it can be, and otherwise
 * the nearest. NULL if there is none. */
static const world_mark *find_entry(const joiner *j, uint32_t cell, tw_vec degrees, uint32_t piece)
{
    const tw_network *network = &j->world->network;
    double within_m = SAME_PLACE_M + tw_reach_tail(network, piece)->width_m / 2;
    double within_deg;
    const world_mark *best = NULL;
    double least_m = INFINITY;
    for (size_t i = first_mark_near(&j->entries, degrees.y, within_m, &within_deg);
         i < j->entries.count && j->entries.items[i].latitude <= degrees.y + within_deg; i++) {
        const world_mark *entry = &j->entries.items[i];
        double away_m = distance_to_mark(degrees, entry);
        bool is_same = network->reaches.items[entry->item].id == network->reaches.items[piece].id;
        double rank_m = away_m + (is_same ? 0 : SAME_PLACE_M);
        if (entry->cell != cell && away_m <= within_m && rank_m < least_m) {
            least_m = rank_m;
            best = entry;
        }
    }
    return best;
}

/* The two cells sought the line on lattices of their own, so the pieces may not meet. */
static void bend_to(tw_point *points, uint32_t count, tw_vec end)
{
    tw_vec gap = tw_sub(end, points[count - 1].at);
    double bend_m = tw_min(BEND_GAPS * tw_length(gap), tw_points_length_m(points, count));
    double left_m = 0;
    for (uint32_t i = count - 1; i > 0 && left_m <= bend_m; i--) {
        double share = left_m > 0 ? tw_smoothstep(bend_m, 0, left_m) : 1;
        left_m += tw_distance(points[i - 1].at, points[i].at);
        points[i].at = tw_add(points[i].at, tw_scale(gap, share));
    }
}

static bool link_exits(const joiner *j, uint32_t index)
{
    tw_network *network = &j->world->network;
    const tw_laid_cell *cell = &j->world->cells.items[index];
    for (size_t i = 0; cell->reach_count > 0 && i < cell->exits.count; i++) {
        uint32_t piece = cell->first_reach + cell->exits.items[i].item;
        const world_mark *entry = find_entry(j, index, cell->exits.items[i].degrees, piece);
        if (!entry)
            continue;
        tw_vec head = tw_frame_unproject(&j->world->cells.items[entry->cell].frame,
                                         tw_reach_head(network, entry->item)->at);
        bend_to(tw_reach_head(network, piece), network->reaches.items[piece].count,
                tw_frame_project(&cell->frame, head));
        if (!TW_PUSH(j->job, &network->links, (tw_link){piece, entry->item}))
            return false;
    }
    return true;
}

static int by_ends(const void *a, const void *b)
{
    const tw_link *one = a;
    const tw_link *other = b;
    return one->from != other->from ? TW_COMPARE(one->from, other->from)
                                    : TW_COMPARE(one->to, other->to);
}

/* Neighbours might disagree on the way that an arm runs, and so close a circle across their border.
 */
static bool cut_circles(const joiner *j)
{
    tw_network *network = &j->world->network;
    TW_SORT(&network->links, by_ends);
    tw_indices sorted;
    bool *is_sorted = TW_NEW(j->scratch, bool, network->reaches.count);
    if (!is_sorted || !tw_network_sort_downstream(j->scratch, network, &sorted))
        return false;
    for (size_t i = 0; i < sorted.count; i++)
        is_sorted[sorted.items[i]] = true;
    size_t kept = 0;
    for (size_t i = 0; i < network->links.count; i++) {
        tw_link link = network->links.items[i];
        if (is_sorted[link.from] ||
            tw_equal(tw_reach_tail(network, link.from)->at, tw_reach_head(network, link.to)->at))
            network->links.items[kept++] = link;
    }
    network->links.count = kept;
    return true;
}

/* A lake has the level that the cell measured which saw most of it. */
static bool unite_lakes(joiner *j)
{
    uint32_t *sets = j->lake_of = tw_sets_new(j->scratch, j->stills.count);
    if (!sets)
        return false;
    for (size_t i = 0; i < j->shores.count; i++) {
        const world_mark *mark = &j->shores.items[i];
        tw_vec degrees = {mark->longitude, mark->latitude};
        double within_deg;
        for (size_t k = first_mark_near(&j->shores, degrees.y, SAME_PLACE_M, &within_deg); k < i;
             k++) {
            const world_mark *other = &j->shores.items[k];
            if (other->cell == mark->cell || distance_to_mark(degrees, other) > SAME_PLACE_M)
                continue;
            uint32_t a = tw_set_of(sets, mark->item);
            uint32_t b = tw_set_of(sets, other->item);
            uint32_t better = j->stills.items[a].samples > j->stills.items[b].samples ? a : b;
            sets[a] = sets[b] = better;
        }
    }
    for (size_t i = 0; i < j->soundings.count; i++)
        if (j->soundings.items[i].water < j->stills.count)
            j->soundings.items[i].water = tw_set_of(sets, j->soundings.items[i].water);
    return true;
}

static bool set_heights(const joiner *j)
{
    tw_draper d = {.job = j->scratch,
                   .network = &j->world->network,
                   .stills = {j->stills.items, j->stills.count, j->stills.count},
                   .soundings = j->soundings.items,
                   .sea_levels_m = j->sea_levels_m.items};
    float *levels_m = j->world->still_levels_m = TW_NEW(j->job, float, j->stills.count);
    if (!levels_m || !tw_draper_list_stems(&d) || !tw_draper_set_heights(&d))
        return false;
    for (uint32_t i = 0; i < j->stills.count; i++)
        levels_m[i] = j->stills.items[tw_set_of(j->lake_of, i)].level_m;
    return true;
}

/* So that land which is made up for a void comes down to its water. */
static bool add_water_spots(const tw_laid_world *world, tw_laid_cell *cell)
{
    bool ok = true;
    for (size_t i = 0; ok && i < cell->shores.count; i++) {
        tw_laid_mark mark = cell->shores.items[i];
        float level_m = mark.item == TW_IN_SEA
                            ? cell->sea_level_m
                            : world->still_levels_m[cell->first_still + mark.item];
        ok = isnan(level_m) || i < cell->stills.count ||
             TW_PUSH(&cell->job, &cell->spots, (tw_spot_height){mark.degrees, level_m});
    }
    for (uint32_t reach = cell->first_reach; reach < cell->first_reach + cell->reach_count;
         reach++) {
        const tw_point *head = tw_reach_head(&world->network, reach);
        for (const tw_point *p = head, *last = head;
             ok && p <= tw_reach_tail(&world->network, reach); p++) {
            if (p > head && tw_distance(p->at, last->at) < world->grid.pitch_m / RIVER_SPOTS)
                continue;
            last = p;
            ok = TW_PUSH(&cell->job, &cell->spots,
                         (tw_spot_height){tw_frame_unproject(&cell->frame, p->at), p->height_m});
        }
    }
    return ok;
}

bool tw_laid_world_join(tw_job *job, tw_laid_world *world)
{
    tw_job scratch = tw_job_child(job);
    joiner j = {job, &scratch, .world = world};
    bool ok = agree_on_sea(&j, false) && agree_on_sea(&j, true);
    for (uint32_t i = 0; ok && i < world->cells.count; i++)
        ok = add_cell(&j, i);
    TW_SORT(&j.entries, tw_double_compare);
    TW_SORT(&j.shores, tw_double_compare);
    for (uint32_t i = 0; ok && i < world->cells.count; i++)
        ok = link_exits(&j, i);
    ok = ok && cut_circles(&j) && unite_lakes(&j) && set_heights(&j);
    for (tw_laid_cell *cell = world->cells.items;
         ok && cell < world->cells.items + world->cells.count; cell++)
        if (cell->job.error.status == TW_OK && !add_water_spots(world, cell))
            ok = tw_fail(job, TW_ERROR_MEMORY, "%s", cell->job.error.message);
    return tw_job_end_child(&scratch, job) && ok;
}
