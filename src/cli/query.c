#include "base/number.h"
#include "cli/flags.h"
#include "formats/points.h"

#include <inttypes.h>

enum {
    BAD_ROWS_SHOWN = 20
};

static tw_vec in_frame(const tw_area *area, tw_vec position, bool in_metres)
{
    if (!in_metres)
        tw_area_to_xy(area, position.y, position.x, &position.x, &position.y);
    return position;
}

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

static void print_json(const tw_area *area, tw_vec at)
{
    tw_water water = {.size = sizeof water};
    put_text("{\"kind\": \"");
    put_text(tw_kind_name(tw_water_at(area, at.x, at.y, &water)));
    put_text("\"");
    if (water.kind == TW_OUTSIDE)
        put_text(", \"bank_m\": null");
    else
        print_bank_json(&water);
    if (water.reach >= 0)
        print_reach_json(&water);
    put_text("}\n");
}

static void print_words(const tw_area *area, const char *typed, tw_vec at)
{
    tw_area_info info = {.size = sizeof info};
    tw_water water = {.size = sizeof water};
    tw_area_describe(area, &info);
    printf("%s: %s", typed, tw_kind_name(tw_water_at(area, at.x, at.y, &water)));
    if (water.kind != TW_OUTSIDE)
        printf(", %s%.1f m from the bank", fabs(water.bank_m) >= info.clamp_m ? "over " : "",
               fabs(water.bank_m));
    if (water.kind == TW_RIVER)
        printf(" (reach %" PRId64 ", %.0f m wide, %.0f m3/s)", water.reach_id, water.width_m,
               water.discharge_m3s);
    putchar('\n');
}

static bool answer_arguments(tw_cli *cli, bool in_metres)
{
    size_t count = cli->arguments.count - 1;
    const char **words = cli->arguments.items + 1;
    tw_vec *positions = TW_NEW(&cli->job, tw_vec, count);
    bool ok = positions != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = tw_cli_value(cli, "query", in_metres ? &TW_METRES : &TW_POSITION, words[i],
                          &positions[i]);
    ok = ok && tw_cli_open_area(cli, cli->arguments.items[0]);
    for (size_t i = 0; ok && i < count; i++) {
        tw_vec at = in_frame(cli->area, positions[i], in_metres);
        if (cli->json)
            print_json(cli->area, at);
        else
            print_words(cli->area, words[i], at);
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
static void put_metres(double metres, char decimal_mark)
{
    char room[TW_NUMBER_ROOM];
    for (const char *c = tw_format_fixed(room, metres, 3); *c; c++)
        putchar_unlocked(*c == '.' ? decimal_mark : *c);
}

static void answer_row(const tw_cli *cli, const tw_points *points, const tw_csv_row *row, tw_vec at,
                       char decimal_mark)
{
    if (cli->json) {
        print_json(cli->area, at);
        return;
    }
    tw_kind kind = tw_kind_at(cli->area, at.x, at.y);
    echo_row(points, row);
    putchar_unlocked(points->csv.delimiter);
    put_text(tw_kind_name(kind));
    putchar_unlocked(points->csv.delimiter);
    if (kind != TW_OUTSIDE)
        put_metres(tw_bank_at(cli->area, at.x, at.y), decimal_mark);
    putchar_unlocked('\n');
}

/* It keeps its place in the output, so that answers still line up with rows. */
static void pass_over_row(const tw_cli *cli, const tw_points *points, const tw_csv_row *row)
{
    if (cli->json) {
        printf("{\"kind\": null, \"bank_m\": null, \"bad_line\": %zu}\n", row->line);
        return;
    }
    echo_row(points, row);
    printf("%c%c\n", points->csv.delimiter, points->csv.delimiter);
}

static bool answer_table(tw_cli *cli, const char *path, bool in_metres)
{
    tw_points points;
    if (!tw_cli_open_area(cli, cli->arguments.items[0]) ||
        !tw_points_open(&cli->job, path, in_metres, &points))
        return false;
    if (!cli->json) {
        echo_row(&points, &points.header);
        printf("%ckind%cbank_m\n", points.csv.delimiter, points.csv.delimiter);
    }
    char decimal_mark = tw_points_decimal_mark(&cli->job, &points);
    size_t bad_rows = 0;
    for (tw_csv_row row = {0};
         !ferror_unlocked(stdout) && tw_csv_next(&cli->job, &points.csv, &row);) {
        tw_vec position;
        const char *fault = tw_points_position(&points, &row, &position);
        if (!fault)
            answer_row(cli, &points, &row, in_frame(cli->area, position, in_metres), decimal_mark);
        else
            pass_over_row(cli, &points, &row);
        if (fault && bad_rows++ < BAD_ROWS_SHOWN)
            tw_cli_warn("%s, line %zu: %s", path, row.line, fault);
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
    return table ? answer_table(cli, table, in_metres) : answer_arguments(cli, in_metres);
}

const tw_command tw_query_command = {"query", "Ask whether places are water",
                                     "AREA LAT,LON...  or  AREA --points FILE.csv",
                                     "bangkok.thalweg 13.3,100.6 13.75,100.6", run};
