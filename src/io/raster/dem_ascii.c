/* An ESRI ASCII grid: a header of keywords and numbers, then the heights, north row first. Line
 * ends mean nothing. */
#include "io/raster/dem_reader.h"

#include "io/text/csv.h"
#include "runtime/base/number.h"

#include <string.h>

enum {
    NCOLS,
    NROWS,
    XLLCORNER,
    YLLCORNER,
    XLLCENTER,
    YLLCENTER,
    CELLSIZE,
    DX,
    DY,
    NODATA,
    KEY_COUNT
};

static const struct {
    const char *name;
    int key;
} KEYWORDS[] = {{"ncols", NCOLS},
                {"nrows", NROWS},
                {"xllcorner", XLLCORNER},
                {"yllcorner", YLLCORNER},
                {"xllcenter", XLLCENTER},
                {"yllcenter", YLLCENTER},
                {"xllcentre", XLLCENTER},
                {"yllcentre", YLLCENTER},
                {"cellsize", CELLSIZE},
                {"dx", DX},
                {"dy", DY},
                {"nodata_value", NODATA},
                {"nodata", NODATA}};

/* As C, R, GRASS and Microsoft's runtime print what isn't a number. */
static const char *const VOID_WORDS[] = {"nan", "nan(ind)", "inf",    "infinity", "na",     "null",
                                         "*",   "1.#inf",   "1.#ind", "1.#qnan",  "1.#snan"};

typedef struct {
    tw_dem_reader *reader;
    const char *start, *end;
    tw_slice word; /* empty at the end */
    bool seen_point, seen_comma;
} scanner;

/* A spreadsheet leaves semicolons and quotes. */
static bool is_gap(char c)
{
    return (unsigned char)c <= ' ' || c == ';' || c == '"';
}

static void advance(scanner *s)
{
    const char *at = s->word.text + s->word.length;
    while (at < s->end && is_gap(*at))
        at++;
    s->word.text = at;
    while (at < s->end && !is_gap(*at))
        at++;
    s->word.length = (size_t)(at - s->word.text);
}

static bool is_word(tw_slice word, const char *name)
{
    return word.length == strlen(name) && strncasecmp(word.text, name, word.length) == 0;
}

static bool fail_at_word(const scanner *s, const char *complaint)
{
    size_t line = 1;
    for (const char *c = s->start; c < s->word.text; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return tw_fail(s->reader->job, TW_ERROR_FORMAT, "%s, line %zu: \"%.*s\" %s",
                   s->reader->dem->path, line, (int)tw_min((double)s->word.length, 24),
                   s->word.text, complaint);
}

static bool parse(tw_slice word, double *value)
{
    if (tw_parse_number(word.text, word.length, value))
        return true;
    if (word.length > 0 && (*word.text == '-' || *word.text == '+'))
        word = (tw_slice){word.text + 1, word.length - 1};
    *value = NAN;
    for (size_t i = 0; i < TW_COUNT(VOID_WORDS); i++)
        if (is_word(word, VOID_WORDS[i]))
            return true;
    return false;
}

static bool take_number(scanner *s, double *value)
{
    if (s->word.length == 0)
        return tw_dem_fail_cut_short(s->reader);
    if (!parse(s->word, value))
        return fail_at_word(s, "isn't a number. Mend it; numbers are parted by spaces.");
    advance(s);
    return true;
}

static int key_of(tw_slice word)
{
    for (size_t i = 0; i < TW_COUNT(KEYWORDS); i++)
        if (is_word(word, KEYWORDS[i].name))
            return KEYWORDS[i].key;
    return KEY_COUNT;
}

static bool read_header(scanner *s, double header[KEY_COUNT])
{
    for (int key = 0; key < KEY_COUNT; key++)
        header[key] = NAN;
    for (int key; (key = key_of(s->word)) != KEY_COUNT;) {
        if (!isnan(header[key]))
            return fail_at_word(s, "is in the header twice. Remove one.");
        advance(s);
        if (!take_number(s, &header[key]))
            return false;
    }
    return s->word.length == 0 || parse(s->word, &(double){0}) ||
           fail_at_word(s, "is neither a keyword of ESRI ASCII nor a number. Mend or remove it; "
                           "words and numbers are parted by spaces.");
}

static bool fail_header(const tw_dem_reader *reader, const char *need)
{
    return tw_fail(reader->job, TW_ERROR_FORMAT, "%s: its header needs %s. Mend it.",
                   reader->dem->path, need);
}

static double either(double first, double second)
{
    return isnan(first) ? second : first;
}

static bool take_header(tw_dem_reader *reader, const double h[KEY_COUNT])
{
    tw_vec cell = {either(h[CELLSIZE], h[DX]), either(h[CELLSIZE], h[DY])};
    tw_vec corner = {either(h[XLLCORNER], h[XLLCENTER] - cell.x / 2),
                     either(h[YLLCORNER], h[YLLCENTER] - cell.y / 2) + h[NROWS] * cell.y};
    reader->tags->placement = (tw_placement){corner, {cell.x, 0}, {0, -cell.y}};
    if (h[NCOLS] != floor(h[NCOLS]) || h[NROWS] != floor(h[NROWS]))
        return fail_header(reader, "ncols and nrows, as whole numbers");
    if (!(cell.x > 0 && cell.y > 0 && isnormal(cell.x * cell.y)))
        return fail_header(reader, "a cellsize, or dx and dy, above 0");
    if (!tw_is_position(corner))
        return fail_header(reader, "xllcorner and yllcorner, or xllcenter and yllcenter");
    return tw_dem_set_size(reader, h[NCOLS], h[NROWS]);
}

/* Beside 987.5, the comma of 1,234 would part thousands. */
static bool check_decimal_mark(scanner *s)
{
    s->seen_point = s->seen_point || memchr(s->word.text, '.', s->word.length);
    s->seen_comma =
        s->seen_comma || (s->word.length > 0 && memchr(s->word.text, ',', s->word.length - 1));
    return !(s->seen_point && s->seen_comma) ||
           fail_at_word(s, "leaves both points and commas among the heights. Use one as the "
                           "decimal mark, and part numbers by spaces.");
}

/* The header may spell nodata with more digits than the cells do. */
static bool read_heights(scanner *s, double nodata)
{
    const tw_dem *dem = s->reader->dem;
    size_t count = (size_t)dem->columns * dem->rows;
    if ((size_t)(s->end - s->word.text) < 2 * count - 1)
        return tw_dem_fail_cut_short(s->reader);
    if (!tw_dem_allocate(s->reader))
        return false;
    float void_height = tw_dem_decode(&TW_DEM_METRES, nodata);
    for (size_t i = 0; i < count; i++) {
        double value = NAN;
        if (!check_decimal_mark(s) || !take_number(s, &value))
            return false;
        float height = tw_dem_decode(&TW_DEM_METRES, value);
        dem->heights[i] = height == void_height ? NAN : height;
    }
    return s->word.length == 0 ||
           fail_at_word(s, "follows the last cell. Remove it, or mend ncols and nrows.");
}

static bool read_bytes(const tw_dem_reader *reader, tw_bytes *bytes)
{
    if (reader->size > TW_DEM_MAX_WHOLE_BYTES)
        return tw_fail(
            reader->job, TW_ERROR_LIMIT,
            "%s: it is over the limit of 2 GiB for text. Convert it: gdal_translate '%s' "
            "heights.tif",
            reader->dem->path, reader->dem->path);
    uint8_t *data = TW_NEW(reader->job, uint8_t, reader->size + 1);
    *bytes = (tw_bytes){data, reader->size};
    return data && (fread(data, 1, reader->size, reader->stream) == reader->size ||
                    tw_dem_fail_cut_short(reader));
}

static bool read_text(tw_dem_reader *reader, tw_slice text)
{
    scanner s = {reader, text.text, text.text + text.length, .word = {text.text, 0}};
    double header[KEY_COUNT];
    advance(&s);
    return read_header(&s, header) && take_header(reader, header) &&
           read_heights(&s, header[NODATA]);
}

bool tw_dem_read_ascii(tw_dem_reader *reader)
{
    tw_bytes bytes = {0};
    tw_slice text;
    tw_job decoding = tw_job_child(reader->job);
    bool ok = read_bytes(reader, &bytes) &&
              tw_text_decode(&decoding, reader->dem->path, bytes, &text) && read_text(reader, text);
    tw_job_end_child(&decoding, reader->job);
    tw_release(reader->job, (void *)bytes.data);
    return ok && tw_dem_read_prj(reader);
}
