/* One text, given to each small parser: numbers, positions, tiles' names and tables of points. */
#include "fuzz.h"

#include "io/raster/raster_list.h"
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

static bool parse_tile_name(tw_job *job, const char *text)
{
    tw_placement p;
    bool is_tile = tw_place_of_web_tile(job, &(tw_inputs){0}, text, 256, 256, &p) ||
                   tw_place_of_srtm_tile(text, 1201, 1201, &p);
    fuzz_require(!is_tile || (tw_placement_has_area(&p) && tw_is_position(p.corner)),
                 "a tile has a place");
    return is_tile;
}

static bool parse_table(tw_job *job, tw_bytes bytes)
{
    tw_slice text;
    tw_points points;
    if (!tw_text_decode(job, "a.csv", bytes, &text) ||
        !tw_points_parse(job, "a.csv", text, false, &points))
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
    return parse_values(input, (const char *)text) || parse_tile_name(job, (const char *)text) ||
           parse_table(job, (tw_bytes){text, input.size});
}
