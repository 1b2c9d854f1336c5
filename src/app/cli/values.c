/* The kinds of value that flags take. */
#include "app/cli/flags.h"
#include "io/raster/dem.h"
#include "io/text/position.h"
#include "runtime/base/number.h"
#include "thalweg/bake.h"

#include <string.h>

/* What any OpenGL 3.3 driver of the last fifteen years can draw into. */
enum {
    MAX_PIXELS = 8192
};

static bool parse_switch(const char *text, void *target)
{
    *(bool *)target = true;
    return text == NULL;
}

static bool parse_text(const char *text, void *target)
{
    *(const char **)target = text;
    return *text != '\0';
}

static bool parse_one_more(const char *text, void *target)
{
    tw_strings *list = target;
    return parse_text(text, &list->items[list->count++]);
}

/* A comma is refused: "1,500" could be either of two numbers. */
static bool parse_plain_number(const char *text, size_t length, double *value)
{
    return !memchr(text, ',', length) && tw_parse_number(text, length, value);
}

static bool parse_number(const char *text, void *target)
{
    return parse_plain_number(text, strlen(text), target);
}

static bool parse_height(const char *text, void *target)
{
    size_t length = strlen(text);
    bool in_km = length > 2 && strcasecmp(text + length - 2, "km") == 0;
    size_t unit_length = in_km ? 2 : length > 1 && text[length - 1] == 'm';
    double *metres = target;
    bool ok = parse_plain_number(text, length - unit_length, metres);
    *metres *= in_km ? 1000 : 1;
    return ok && isfinite(*metres);
}

static bool parse_length(const char *text, void *target)
{
    return parse_height(text, target) && *(double *)target >= 0;
}

static bool to_whole(double value, double least, double most, uint32_t *whole)
{
    *whole = value >= least && value <= most ? (uint32_t)value : 0;
    return value >= least && *whole == value;
}

static bool parse_whole(const char *text, void *target)
{
    double value;
    return parse_number(text, &value) && to_whole(value, 0, UINT32_MAX, target);
}

static bool parse_position(const char *text, void *target)
{
    return tw_parse_position(text, target);
}

static bool parse_bounds(const char *text, void *target)
{
    tw_box *box = target;
    double *const edges[] = {&box->min.y, &box->min.x, &box->max.y, &box->max.x};
    for (size_t i = 0; i < TW_COUNT(edges); i++) {
        tw_slice edge = {text, strcspn(text, ",")};
        bool is_last = text[edge.length] == '\0';
        if (is_last != (i + 1 == TW_COUNT(edges)) ||
            !tw_parse_degrees(edge, i % 2 ? TW_LONGITUDE : TW_LATITUDE, edges[i]))
            return false;
        text += edge.length + 1;
    }
    return true;
}

static bool parse_metres(const char *text, void *target)
{
    return tw_parse_pair(text, ',', target);
}

static bool parse_pixels(const char *text, void *target)
{
    uint32_t *pixels = target;
    tw_vec size;
    return tw_parse_pair(text, 'x', &size) && to_whole(size.x, 1, MAX_PIXELS, &pixels[0]) &&
           to_whole(size.y, 1, MAX_PIXELS, &pixels[1]);
}

static bool parse_color(const char *text, void *target)
{
    text += *text == '#';
    if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
        return false;
    unsigned long rgb = strtoul(text, NULL, 16);
    for (int i = 0; i < 3; i++)
        ((uint8_t *)target)[i] = (uint8_t)(rgb >> (16 - 8 * i));
    return true;
}

/* In a list that ends in NULL; -1 if it isn't there. */
static int index_of_name(const char *const *names, const char *text)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    return -1;
}

static bool parse_backend(const char *text, void *target)
{
    static const char *const names[] = {"auto", "gpu", "cpu", "cpu-portable", NULL};
    int index = index_of_name(names, text);
    *(tw_backend *)target = (tw_backend)index;
    return index >= 0;
}

static bool parse_height_range(const char *text, void *target)
{
    tw_heightmap *map = target;
    tw_vec range = {0, 0};
    bool ok = tw_parse_pair(text, ',', &range);
    map->low_m = range.x;
    map->high_m = range.y;
    return ok && range.x < range.y;
}

static bool parse_cells(const char *text, void *target)
{
    tw_heightmap *map = target;
    tw_vec size;
    return tw_parse_pair(text, 'x', &size) && to_whole(size.x, 1, UINT32_MAX, &map->columns) &&
           to_whole(size.y, 1, UINT32_MAX, &map->rows);
}

static bool parse_encoding(const char *text, void *target)
{
    int index = index_of_name(TW_ENCODING_NAMES, text);
    ((tw_heightmap *)target)->encoding = (tw_height_encoding)index;
    return index >= 0;
}

static bool parse_nodata(const char *text, void *target)
{
    tw_heightmap *map = target;
    map->has_nodata = true;
    return parse_number(text, &map->nodata);
}

const tw_value TW_SWITCH = {NULL, "no value", parse_switch};
const tw_value TW_FILE = {"PATH", "a path", parse_text};
const tw_value TW_OUTPUT = {"PATH", "a path", parse_text};
const tw_value TW_OUTPUT_FOLDER = {"PATH", "a path", parse_text};
const tw_value TW_FILES = {"PATH", "a path", parse_one_more};
const tw_value TW_NAME = {"NAME", "a name", parse_text};
const tw_value TW_NUMBER = {"NUMBER", "a number, such as 13.9", parse_number};
const tw_value TW_LENGTH = {"LENGTH", "a length, such as 60m or 2.5km", parse_length};
const tw_value TW_WHOLE = {"N", "a whole number", parse_whole};
const tw_value TW_POSITION = {"LAT,LON", "a latitude and then a longitude, such as 13.75,100.5",
                              parse_position};
const tw_value TW_BOUNDS = {"S,W,N,E", "south, west, north and east, such as 12.8,99.4,14.9,101.6",
                            parse_bounds};
const tw_value TW_METRES = {"X,Y", "metres east and north, such as -1200,350", parse_metres};
const tw_value TW_PIXELS = {"WxH", "a size of up to 8192x8192, such as 1280x720", parse_pixels};
const tw_value TW_COLOR = {"RRGGBB", "a colour in hex, such as 2a8f88", parse_color};
const tw_value TW_HEIGHT = {"HEIGHT", "a height, such as 0 or -12m", parse_height};
const tw_value TW_BACKEND = {"NAME", "auto, gpu, cpu or cpu-portable", parse_backend};
const tw_value TW_HEIGHT_RANGE = {"LOW,HIGH", "two rising heights in metres, such as 454,4810",
                                  parse_height_range};
const tw_value TW_CELLS = {"WxH", "columns and rows, such as 2048x1024", parse_cells};
const tw_value TW_ENCODING = {
    "NAME", "terrarium, terrain-rgb, uint8, or uint16, int16 or float32, with -be for big-endian",
    parse_encoding};
const tw_value TW_NODATA = {"NUMBER", "a number, such as -999", parse_nodata};
