#include "app/cli/answers.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    tw_vec center; /* of its cell */
    size_t point;
} errand;

bool tw_cli_open_ground(tw_cli *cli, bool needed)
{
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(cli->area, &info);
    if (!info.has_heights && !needed)
        return true;
    cli->ground = tw_ground_open(cli->area, NULL, &cli->job.error);
    return cli->ground != NULL;
}

bool tw_cli_locate(tw_cli *cli, const char *what, const char *text, bool in_metres, tw_vec *at)
{
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(cli->area, &info);
    if (!in_metres && !info.on_earth)
        return tw_fail(&cli->job, TW_ERROR_ARGUMENT,
                       "%s %s is in degrees, and the area has no place on Earth. Give metres from "
                       "its centre, with --xy.",
                       what, text);
    if (!in_metres)
        tw_area_to_xy(cli->area, at->y, at->x, &at->x, &at->y);
    return tw_kind_at(cli->area, at->x, at->y) != TW_OUTSIDE ||
           tw_fail(&cli->job, TW_ERROR_ARGUMENT,
                   "%s %s is outside the area. 'thalweg info' says where the area lies.", what,
                   text);
}

tw_answer tw_answer_in_area(const tw_area *area, const tw_ground *ground, tw_vec position,
                            bool in_metres, bool in_full)
{
    tw_answer answer = {.water.size = sizeof answer.water,
                        .has_levels = ground != NULL,
                        .levels.size = sizeof answer.levels};
    if (!in_metres)
        tw_area_to_xy(area, position.y, position.x, &position.x, &position.y);
    if (ground)
        tw_levels_at(ground, position.x, position.y, &answer.levels);
    if (!in_full) {
        answer.water.kind = tw_kind_at(area, position.x, position.y);
        answer.water.bank_m = tw_bank_at(area, position.x, position.y);
        return answer;
    }
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(area, &info);
    tw_water_at(area, position.x, position.y, &answer.water);
    answer.past_clamp = fabs(answer.water.bank_m) >= info.clamp_m;
    return answer;
}

static int by_cell(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(tw_vec));
}

/* Makes every answer "outside", and lists the points that a cell may say more of. */
static size_t list_errands(const tw_world *world, const tw_line *degrees, tw_answer *answers,
                           errand *errands)
{
    size_t count = 0;
    for (size_t i = 0; i < degrees->count; i++) {
        tw_cell_info cell = {.size = sizeof cell};
        answers[i].water = (tw_water){.kind = TW_OUTSIDE, .bank_m = NAN, .reach = -1};
        if (tw_world_cell_at(world, degrees->items[i].y, degrees->items[i].x, &cell) &&
            cell.state != TW_CELL_OUTSIDE)
            errands[count++] = (errand){{cell.center_lon, cell.center_lat}, i};
    }
    qsort(errands, count, sizeof *errands, by_cell);
    return count;
}

/* Goes by its first area, so that the form of an answer doesn't depend on what was asked. */
bool tw_world_has_heights(tw_world *world)
{
    tw_cell_info cell = {.size = sizeof cell};
    for (size_t i = 0; tw_world_cell(world, i, &cell); i++) {
        const tw_area *area = cell.state == TW_CELL_BAKED
                                  ? tw_world_take(world, cell.center_lat, cell.center_lon, NULL)
                                  : NULL;
        if (!area)
            continue;
        tw_area_info info = {.size = sizeof info};
        tw_area_describe(area, &info);
        tw_world_give_back(world, area);
        return info.has_heights;
    }
    return false;
}

/* Open sea has no file, and so no bed. */
static void give_all_levels(tw_answer *answers, size_t count)
{
    for (tw_answer *a = answers; a < answers + count; a++) {
        if (!a->has_levels)
            a->levels =
                (tw_levels){sizeof a->levels, NAN, NAN, a->water.kind == TW_SEA ? 0 : NAN, NAN};
        a->has_levels = true;
    }
}

tw_answer *tw_answers_in_world(tw_job *job, tw_world *world, const tw_line *degrees, bool in_full,
                               tw_error *error)
{
    tw_answer *answers = TW_NEW(job, tw_answer, degrees->count);
    errand *errands = TW_NEW(job, errand, degrees->count);
    if (!answers || !errands)
        return NULL;
    const errand *end = errands + list_errands(world, degrees, answers, errands);
    for (const errand *e = errands; e < end;) {
        tw_vec center = e->center;
        tw_cell_info cell = {.size = sizeof cell};
        tw_world_cell_at(world, center.y, center.x, &cell);
        const tw_area *area = tw_world_take(world, center.y, center.x, error);
        tw_area_info info = {.size = sizeof info};
        if (area)
            tw_area_describe(area, &info);
        tw_ground *ground = info.has_heights ? tw_ground_open(area, NULL, error) : NULL;
        for (; e < end && tw_equal(e->center, center); e++) {
            if (area)
                answers[e->point] =
                    tw_answer_in_area(area, ground, degrees->items[e->point], false, in_full);
            memcpy(answers[e->point].area, cell.name, sizeof cell.name);
        }
        tw_ground_close(ground);
        tw_world_give_back(world, area);
    }
    if (tw_world_has_heights(world))
        give_all_levels(answers, degrees->count);
    return answers;
}
