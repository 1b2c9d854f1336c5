#include "app/cli/answers.h"
#include "app/cli/flags.h"
#include "io/text/points.h"
#include "runtime/base/number.h"

#include <inttypes.h>
#include <string.h>

static const char *const ADDED_COLUMNS[] = {"kind", "bank_m", "ground_m", "level_m", "depth_m"};

/* These two stand in for printf, which would take most of a large table's time. */
static void put_text(const char *text)
{
    while (*text)
        putchar_unlocked(*text++);
}

static void put_number(const char *before, double value, int decimals)
{
    char text[TW_NUMBER_ROOM];
    put_text(before);
    put_text(tw_format_fixed(text, value, decimals));
}

static void print_bank_json(const tw_water *water)
{
    put_number(", \"bank_m\": ", water->bank_m, 3);
    put_number(", \"to_bank\": [", water->bank_x, 3);
    put_number(", ", water->bank_y, 3);
    put_number("], \"flow_mps\": [", water->flow_x_mps, 3);
    put_number(", ", water->flow_y_mps, 3);
    put_number("], \"blend\": ", water->blend, 3);
}

static void print_reach_json(const tw_water *water)
{
    printf(", \"reach\": %" PRId64, water->reach_id);
    put_number(", \"width_m\": ", water->width_m, 2);
    put_number(", \"discharge_m3s\": ", water->discharge_m3s, 3);
}

static void put_number_or_null(const char *before, double metres)
{
    put_text(before);
    if (isnan(metres))
        put_text("null");
    else
        put_number("", metres, 3);
}

static void print_levels_json(const tw_levels *levels)
{
    put_number_or_null(", \"ground_m\": ", levels->ground_m);
    put_number_or_null(", \"level_m\": ", levels->level_m);
    put_number_or_null(", \"depth_m\": ", levels->depth_m);
}

static void print_json(const tw_answer *answer)
{
    const tw_water *water = &answer->water;
    put_text("{\"kind\": \"");
    put_text(tw_kind_name(water->kind));
    put_text("\"");
    if (water->kind == TW_OUTSIDE)
        put_text(", \"bank_m\": null");
    else
        print_bank_json(water);
    if (water->reach >= 0)
        print_reach_json(water);
    if (answer->has_levels)
        print_levels_json(&answer->levels);
    if (*answer->area)
        printf(", \"area\": \"%s\"", answer->area);
    put_text("}\n");
}

static void print_levels_words(const tw_levels *levels)
{
    if (isnan(levels->ground_m))
        fputs("; no height is known", stdout);
    else
        printf("; ground at %.2f m", levels->ground_m);
    if (!isnan(levels->level_m))
        printf(", water at %.2f m, %.2f m deep", levels->level_m, levels->depth_m);
}

static void print_words(const char *typed, const tw_answer *answer)
{
    const tw_water *water = &answer->water;
    int decimals = answer->has_levels; /* a traced stream may be under a metre wide */
    printf("%s: %s", typed, tw_kind_name(water->kind));
    if (water->kind != TW_OUTSIDE)
        printf(", %s%.1f m from the bank", answer->past_clamp ? "over " : "", fabs(water->bank_m));
    if (water->kind == TW_RIVER && water->discharge_m3s == 0)
        printf(" (reach %" PRId64 ", %.*f m wide)", water->reach_id, decimals, water->width_m);
    else if (water->kind == TW_RIVER)
        printf(" (reach %" PRId64 ", %.*f m wide, %.*f m3/s)", water->reach_id, decimals,
               water->width_m, 2 * decimals, water->discharge_m3s);
    if (answer->has_levels && water->kind != TW_OUTSIDE)
        print_levels_words(&answer->levels);
    putchar('\n');
}

/* An area answers each point as it comes. A world answers them all first. */
typedef struct {
    tw_cli *cli;
    bool in_metres, in_full, has_levels;
    const tw_answer *from_world;
    tw_error world_error;
} asker;

static bool open_source(asker *a)
{
    bool ok = tw_cli_open_area_or_world(a->cli, a->cli->arguments.items[0]) &&
              tw_cli_require(a->cli, !a->cli->world || !a->in_metres,
                             "degrees, and not --xy, to ask a world") &&
              (a->cli->world || tw_cli_open_ground(a->cli, false));
    a->has_levels =
        ok && (a->cli->world ? tw_world_has_heights(a->cli->world) : a->cli->ground != NULL);
    return ok;
}

static bool ask_world(asker *a, const tw_line *positions)
{
    a->from_world =
        tw_answers_in_world(&a->cli->job, a->cli->world, positions, a->in_full, &a->world_error);
    return a->from_world != NULL;
}

static tw_answer next_answer(asker *a, tw_vec position)
{
    return a->from_world ? *a->from_world++
                         : tw_answer_in_area(a->cli->area, a->cli->ground, position, a->in_metres,
                                             a->in_full);
}

static bool answer_arguments(asker *a)
{
    tw_cli *cli = a->cli;
    const char **words = cli->arguments.items + 1;
    tw_line positions = {0};
    bool ok = TW_RESERVE(&cli->job, &positions, cli->arguments.count);
    for (; ok && positions.count + 1 < cli->arguments.count; positions.count++)
        ok = tw_cli_value(cli, "query", a->in_metres ? &TW_METRES : &TW_POSITION,
                          words[positions.count], &positions.items[positions.count]);
    ok = ok && open_source(a) && (!cli->world || ask_world(a, &positions));
    for (size_t i = 0; ok && i < positions.count; i++) {
        tw_answer answer = next_answer(a, positions.items[i]);
        if (cli->json)
            print_json(&answer);
        else
            print_words(words[i], &answer);
    }
    return ok;
}

/* The row as it was written, padded or trimmed of empty cells to the header's length. */
static void echo_row(const tw_points *points, const tw_csv_row *row)
{
    size_t wanted = points->header.cells.count;
    size_t length = row->raw.length;
    for (size_t cells = row->cells.count;
         cells > wanted && row->raw.text[length - 1] == points->csv.delimiter; cells--)
        length--;
    fwrite_unlocked(row->raw.text, 1, length, stdout);
    for (size_t cells = row->cells.count; cells < wanted; cells++)
        putchar(points->csv.delimiter);
}

/* A spreadsheet that writes decimal commas would read "187.300" as thousands. */
static void put_cell(char delimiter, double metres, char decimal_mark)
{
    putchar_unlocked(delimiter);
    if (isnan(metres))
        return;
    char room[TW_NUMBER_ROOM];
    for (const char *c = tw_format_fixed(room, metres, 3); *c; c++)
        putchar_unlocked(*c == '.' ? decimal_mark : *c);
}

static void answer_row(const tw_cli *cli, const tw_points *points, const tw_csv_row *row,
                       tw_answer answer, char decimal_mark)
{
    if (cli->json) {
        print_json(&answer);
        return;
    }
    char delimiter = points->csv.delimiter;
    echo_row(points, row);
    putchar_unlocked(delimiter);
    put_text(tw_kind_name(answer.water.kind));
    put_cell(delimiter, answer.water.bank_m, decimal_mark);
    if (answer.has_levels) {
        put_cell(delimiter, answer.levels.ground_m, decimal_mark);
        put_cell(delimiter, answer.levels.level_m, decimal_mark);
        put_cell(delimiter, answer.levels.depth_m, decimal_mark);
    }
    putchar_unlocked('\n');
}

static size_t added_count(const asker *a)
{
    return a->has_levels ? TW_COUNT(ADDED_COLUMNS) : 2;
}

static bool has_column(const tw_points *points, const char *name)
{
    for (size_t i = 0; i < points->header.cells.count; i++) {
        tw_slice heading = points->header.cells.items[i];
        if (heading.length == strlen(name) && strncasecmp(heading.text, name, heading.length) == 0)
            return true;
    }
    return false;
}

/* Without its mark, Excel would take the answer for Latin-1. */
static bool put_header(const asker *a, const tw_points *points)
{
    tw_cli *cli = a->cli;
    put_text(points->has_byte_order_mark ? TW_UTF8_MARK : "");
    echo_row(points, &points->header);
    for (size_t i = 0; i < added_count(a); i++) {
        const char *name = ADDED_COLUMNS[i];
        for (size_t number = 2; name && has_column(points, name); number++)
            name = tw_format(&cli->job, "%s_%zu", ADDED_COLUMNS[i], number);
        if (!name || (name != ADDED_COLUMNS[i] &&
                      !tw_warn(&cli->job, "the table has a column %s, so the answer's is named %s",
                               ADDED_COLUMNS[i], name)))
            return false;
        printf("%c%s", points->csv.delimiter, name);
    }
    putchar('\n');
    return true;
}

/* It keeps its place in the output, so that answers still line up with rows. */
static void pass_over_row(const asker *a, const tw_points *points, const tw_csv_row *row)
{
    if (a->cli->json) {
        printf("{\"kind\": null, \"bank_m\": null, \"bad_line\": %zu}\n", row->line);
        return;
    }
    echo_row(points, row);
    for (size_t i = 0; i < added_count(a); i++)
        putchar(points->csv.delimiter);
    putchar('\n');
}

static bool ask_world_of_table(asker *a, const tw_points *points)
{
    tw_job *job = &a->cli->job;
    tw_line positions = {0};
    tw_csv csv = points->csv;
    tw_vec position;
    for (tw_csv_row row = {0}; tw_csv_next(job, &csv, &row);)
        if (!tw_points_position(points, &row, &position) && !TW_PUSH(job, &positions, position))
            return false;
    return job->error.status == TW_OK && ask_world(a, &positions);
}

static bool answer_table(asker *a, const char *path)
{
    tw_cli *cli = a->cli;
    tw_points points;
    if (!open_source(a) || !tw_points_open(&cli->job, path, a->in_metres, &points) ||
        (cli->world && !ask_world_of_table(a, &points)) || (!cli->json && !put_header(a, &points)))
        return false;
    char decimal_mark = tw_points_decimal_mark(&cli->job, &points);
    size_t bad_rows = 0;
    for (tw_csv_row row = {0};
         !ferror_unlocked(stdout) && tw_csv_next(&cli->job, &points.csv, &row);) {
        tw_vec position;
        const char *fault = tw_points_position(&points, &row, &position);
        if (!fault)
            answer_row(cli, &points, &row, next_answer(a, position), decimal_mark);
        else
            pass_over_row(a, &points, &row);
        bad_rows += fault != NULL;
        if (fault && !tw_warn(&cli->job, "%s, line %zu: %s", path, row.line, fault))
            return false;
    }
    return bad_rows == 0 ||
           tw_fail(&cli->job, TW_ERROR_FORMAT,
                   "%s: %zu of its rows had no position, and got no kind. Correct or remove them.",
                   path, bad_rows);
}

static bool run(tw_cli *cli)
{
    const char *table = NULL;
    bool in_metres = false;
    const tw_flag flags[] = {
        {"--points", &TW_FILE, &table, "a CSV file with lat and lon columns; - for standard input"},
        {"--xy", &TW_SWITCH, &in_metres, "positions are metres east and north of the centre"},
    };
    if (!tw_cli_parse(cli, flags, TW_COUNT(flags), 1, SIZE_MAX) ||
        !tw_cli_require(cli, (table != NULL) != (cli->arguments.count > 1),
                        "either positions or --points FILE, after the area"))
        return false;
    asker a = {cli, in_metres, .in_full = cli->json || !table};
    return (table ? answer_table(&a, table) : answer_arguments(&a)) &&
           (a.world_error.status == TW_OK ||
            tw_fail(&cli->job, a.world_error.status, "%s", a.world_error.message));
}

const tw_command tw_query_command = {"query", "Ask whether places are water",
                                     "AREA|WORLD LAT,LON...  or  AREA|WORLD --points FILE.csv",
                                     "bangkok.thalweg 13.3,100.6 13.75,100.6", run};
