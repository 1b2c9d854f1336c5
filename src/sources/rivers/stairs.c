/* A path through a grid's cells turns only by multiples of 45 degrees, and many of its runs are one
 * cell long. The grid may be of degrees, or of metres in any conformal projection. */
#include "sources/rivers/stairs.h"

#include "runtime/base/sort.h"
#include "runtime/geo/frame.h"

enum {
    SAMPLED_LINES = 64,
    MOST_SAMPLED_POINTS = 1000, /* of each */
    LEAST_TURNS = 8,
};

/* Room for positions that were rounded to a metre. One surveyed turn in nine passes by chance. */
static const double TURN_TOLERANCE = 2.5 * TW_RADIANS_PER_DEGREE;
static const double LEAST_SHARE_ON_GRID = 0.8;

/* Runs this alike are of one length, and one cell is the least length that so many of them have. */
static const double SAME_LENGTH = 1.04, LEAST_SHARE_OF_ONE_CELL = 0.15;

/* HydroRIVERS may have been simplified until no stair is left, but its points never lie this close.
 */
static const double SURVEYED_SPACING_M = 150;

/* HydroRIVERS' lines can lie 2 km from their valleys: about this many of its stairs. */
static const double MOST_STRAY_M = 2000, STRAY_STAIRS = 4.4;

typedef TW_LIST(double) lengths;

typedef struct {
    size_t turns, turns_on_grid;
    lengths runs; /* between turns */
} tally;

/* A grid of degrees has known axes, so a diagonal run's length counts its cells too. */
static bool add_turns(tw_job *job, const tw_vec *points, size_t count, bool in_degrees, tally *t)
{
    tw_vec run = {0, 0};
    for (size_t i = 1; i < count; i++) {
        tw_vec step = tw_sub(points[i], points[i - 1]);
        step = in_degrees ? step : tw_mul(step, tw_metres_per_degree(points[i].y));
        double turn = fabs(atan2(tw_cross(run, step), tw_dot(run, step)));
        if (turn > TURN_TOLERANCE && tw_length(run) > 0 && tw_length(step) > 0) {
            t->turns++;
            t->turns_on_grid += fabs(remainder(turn, M_PI / 4)) < TURN_TOLERANCE;
            if (!TW_PUSH(job, &t->runs,
                         in_degrees ? tw_max(fabs(run.x), fabs(run.y)) : tw_length(run)))
                return false;
            run = (tw_vec){0, 0};
        }
        run = tw_add(run, step);
    }
    return true;
}

/* The length of a cell, or 0 if the lines are on no such grid. */
static double cell_of(const tally *t)
{
    if (t->turns < LEAST_TURNS || (double)t->turns_on_grid < LEAST_SHARE_ON_GRID * (double)t->turns)
        return 0;
    TW_SORT(&t->runs, tw_double_compare);
    const double *runs = t->runs.items;
    size_t span = (size_t)tw_max(LEAST_SHARE_OF_ONE_CELL * (double)t->runs.count, 2);
    for (size_t i = 0; i + span < t->runs.count; i++)
        if (runs[i + span] < SAME_LENGTH * runs[i])
            return runs[i + span / 2];
    return 0;
}

typedef struct {
    tally degrees, metres;
    lengths steps_m;
} sample;

static bool sample_line(tw_river_files *files, uint32_t record, tw_line *scratch, sample *s)
{
    scratch->count = 0;
    if (!tw_river_line(files, record, scratch))
        return false;
    size_t left = MOST_SAMPLED_POINTS;
    for (size_t i = 0; i < files->parts.parts.count && left > 0; i++) {
        tw_ring part = files->parts.parts.items[i];
        const tw_vec *points = &files->parts.points.items[part.first];
        size_t count = part.count < left ? part.count : left;
        left -= count;
        bool ok = add_turns(files->job, points, count, true, &s->degrees) &&
                  add_turns(files->job, points, count, false, &s->metres);
        for (size_t k = 1; ok && k < count; k++)
            ok = tw_equal(points[k - 1], points[k]) ||
                 TW_PUSH(files->job, &s->steps_m, tw_earth_distance(points[k - 1], points[k]));
        if (!ok)
            return false;
    }
    return true;
}

static bool judge_file(tw_river_files *files, tw_river_table *table, size_t first, size_t count,
                       bool *all_stairs)
{
    tw_river_row *rows = table->rows.items + first;
    sample s = {0};
    tw_line scratch = {0};
    for (size_t i = 0; i < count; i += count / SAMPLED_LINES + 1)
        if (!sample_line(files, rows[i].record, &scratch, &s))
            return false;
    double seconds = cell_of(&s.degrees) * 3600;
    double stair_m =
        seconds > 0 ? tw_max(round(seconds), 1) / 15 * TW_HYDRORIVERS_STAIR_M : cell_of(&s.metres);
    *all_stairs &= stair_m > 0;
    double stray_m = rows->stair_m > 0 ? MOST_STRAY_M : round(STRAY_STAIRS * stair_m);
    table->stray_m = tw_clamp(stray_m, table->stray_m, MOST_STRAY_M);
    TW_SORT(&s.steps_m, tw_double_compare);
    bool is_dense =
        s.steps_m.count > LEAST_TURNS && s.steps_m.items[s.steps_m.count / 2] < SURVEYED_SPACING_M;
    if (rows->stair_m > 0 && (stair_m > 0 ? stair_m >= SURVEYED_SPACING_M : !is_dense))
        return true;
    for (size_t i = 0; i < count; i++)
        rows[i].stair_m = (uint16_t)tw_min(round(stair_m), 10e3);
    return true;
}

bool tw_table_find_stairs(tw_river_files *files, tw_river_table *table, bool *all_stairs)
{
    *all_stairs = true;
    size_t end = table->rows.count;
    for (size_t i = files->files.count; i-- > 0;) {
        size_t first = i > 0 ? end : 0;
        while (first > 0 &&
               table->rows.items[first - 1].record >= files->files.items[i].first_record)
            first--;
        if (first < end && !judge_file(files, table, first, end - first, all_stairs))
            return false;
        end = first;
    }
    return true;
}
