/* One text, given to each small parser: numbers, positions, world files and tables of points. */
#include "fuzz.h"

#include "io/raster/world_file.h"
#include "io/text/points.h"
#include "runtime/base/number.h"

#include <string.h>

static bool is_degrees(tw_vec at)
{
    return fabs(at.x) <= 360 && fabs(at.y) <= 90;
}

static bool parse_values(tw_bytes input, const char *text)
{
    double number;
    tw_vec at;
    char room[TW_NUMBER_ROOM];
    bool is_number = tw_parse_number((const char *)input.data, input.size, &number);
    if (is_number)
        fuzz_require(isfinite(number) && *tw_format_fixed(room, number, 9), "a number is finite");
    if (tw_parse_pair(text, 'x', &at))
        fuzz_require(isfinite(at.x) && isfinite(at.y), "a pair is finite");
    bool is_position = tw_parse_position(text, &at);
    fuzz_require(!is_position || is_degrees(at), "a position is on Earth");
    return is_number || is_position;
}

static bool parse_world_file(tw_bytes input)
{
    tw_job job = tw_job_begin(NULL);
    tw_inputs inputs = {&(tw_memory_file){"fuzz:a.pgw", input.data, input.size}, 1, NULL};
    tw_world_file_read(&job, &inputs, "fuzz:a.png", &(tw_placement){0});
    return tw_job_end(&job, NULL);
}

static bool parse_table(tw_job *job, tw_bytes bytes)
{
    tw_slice text;
    tw_points points;
    if (!tw_text_decode(job, "a.csv", bytes, &text) ||
        !tw_points_parse(job, "a.csv", text, &points))
        return false;
    for (tw_csv_row row = {0}; tw_csv_next(job, &points.csv, &row);) {
        tw_vec at;
        fuzz_require(tw_points_position(&points, &row, &at) || is_degrees(at), "a row is on Earth");
    }
    return true;
}

bool fuzz_target(tw_job *job, tw_bytes input)
{
    /* As from a file, a zero follows the bytes. */
    uint8_t *text = TW_NEW(job, uint8_t, input.size + 1);
    if (!text)
        return false;
    memcpy(text, input.data, input.size);
    return parse_values(input, (const char *)text) || parse_world_file(input) ||
           parse_table(job, (tw_bytes){text, input.size});
}
