/* An ESRI ASCII grid, respelled for GDAL. Its driver knows neither UTF-16 nor a spreadsheet's
 * quotes, and reads any word that isn't a number as a height of 0. */
#include "io/raster/raster.h"
#include "io/text/csv.h"
#include "runtime/area/format.h"
#include "runtime/base/number.h"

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

static const char *const KEYWORDS[KEY_COUNT][2] = {{"ncols"},
                                                   {"nrows"},
                                                   {"xllcorner"},
                                                   {"yllcorner"},
                                                   {"xllcenter", "xllcentre"},
                                                   {"yllcenter", "yllcentre"},
                                                   {"cellsize"},
                                                   {"dx"},
                                                   {"dy"},
                                                   {"nodata_value", "nodata"}};

/* As C, R, GRASS and Microsoft's runtime print what isn't a number. */
static const char *const VOID_WORDS[] = {"nan", "nan(ind)", "inf",    "infinity", "na",     "null",
                                         "*",   "1.#inf",   "1.#ind", "1.#qnan",  "1.#snan"};

/* Nothing is this high, so it is read as no data. */
static const tw_slice VOID_NUMBER = {"1e9", 3};

typedef struct {
    tw_job *job;
    const char *path;
    const char *start, *end;
    tw_slice word; /* empty at the end */
    TW_LIST(char) tidy;
} scanner;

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

static bool is_any(tw_slice word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && word.length == strlen(names[i]) &&
            strncasecmp(word.text, names[i], word.length) == 0)
            return true;
    return false;
}

static bool fail_at_word(const scanner *s, const char *complaint)
{
    size_t line = 1;
    for (const char *c = s->start; c < s->word.text; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return tw_fail(s->job, TW_ERROR_FORMAT, "%s, line %zu: \"%.*s\" %s", s->path, line,
                   (int)tw_min((double)s->word.length, 24), s->word.text, complaint);
}

static bool put(scanner *s, tw_slice word, char gap)
{
    if (!TW_RESERVE(s->job, &s->tidy, word.length + 1))
        return false;
    memcpy(s->tidy.items + s->tidy.count, word.text, word.length);
    s->tidy.count += word.length;
    s->tidy.items[s->tidy.count++] = gap;
    return true;
}

/* Takes the next word, which must be a number or stand for none. */
static bool take_number(scanner *s, tw_slice *word, double *value)
{
    *word = s->word;
    if (word->length == 0)
        return tw_raster_fail_cut_short(s->job, s->path);
    if (!tw_parse_number(word->text, word->length, value)) {
        size_t sign = *word->text == '-' || *word->text == '+';
        if (!is_any((tw_slice){word->text + sign, word->length - sign}, VOID_WORDS,
                    TW_COUNT(VOID_WORDS)))
            return fail_at_word(s, "is neither a number nor a keyword of ESRI ASCII. Fix or remove "
                                   "it; words and numbers are parted by spaces.");
        *word = VOID_NUMBER;
        *value = NAN;
    }
    advance(s);
    return true;
}

/* Each axis may give a corner or a centre, and GDAL takes no mixture. */
static bool put_header(scanner *s, const tw_slice *words, const double *h)
{
    tw_vec cell = {h[DX] > 0 ? h[DX] : h[CELLSIZE], h[DY] > 0 ? h[DY] : h[CELLSIZE]};
    const char *header = tw_format(
        s->job,
        "ncols %.0f\nnrows %.0f\nxllcorner %.17g\nyllcorner %.17g\ndx %.17g\ndy "
        "%.17g\nnodata_value",
        h[NCOLS], h[NROWS], words[XLLCORNER].text ? h[XLLCORNER] : h[XLLCENTER] - cell.x / 2,
        words[YLLCORNER].text ? h[YLLCORNER] : h[YLLCENTER] - cell.y / 2, cell.x, cell.y);
    return header && put(s, (tw_slice){header, strlen(header)}, ' ') &&
           put(s, words[NODATA].text ? words[NODATA] : VOID_NUMBER, '\n');
}

/* Its lines may come in any order, and GDAL's may not. */
static bool tidy_header(scanner *s, double *cell_count)
{
    tw_slice words[KEY_COUNT] = {0};
    double h[KEY_COUNT] = {0};
    for (int key = 0; key < KEY_COUNT; key++) {
        if (!is_any(s->word, KEYWORDS[key], 2))
            continue;
        if (words[key].text)
            return fail_at_word(s, "is in the header twice. Remove one.");
        advance(s);
        if (!take_number(s, &words[key], &h[key]))
            return false;
        key = -1;
    }
    scanner ahead = *s;
    if (s->word.length > 0 && !take_number(&ahead, &(tw_slice){0}, &(double){0}))
        return false;
    *cell_count = h[NCOLS] * h[NROWS];
    bool is_placed = (words[XLLCORNER].text || words[XLLCENTER].text) &&
                     (words[YLLCORNER].text || words[YLLCENTER].text);
    const char *need =
        !(*cell_count > 0) || h[NCOLS] != floor(h[NCOLS]) || h[NROWS] != floor(h[NROWS])
            ? "ncols and nrows, as whole numbers"
        : !(h[CELLSIZE] > 0 || (h[DX] > 0 && h[DY] > 0)) ? "a cellsize, or dx and dy, above 0"
        : !is_placed ? "xllcorner and yllcorner, or xllcenter and yllcenter"
                     : NULL;
    if (need)
        return tw_fail(s->job, TW_ERROR_FORMAT, "%s: its header needs %s. Fix it.", s->path, need);
    if (tw_max(h[NCOLS], h[NROWS]) > TW_MAX_RESOLUTION)
        return tw_fail(s->job, TW_ERROR_LIMIT,
                       "%s: at %.10g by %.10g cells it is too large; the limit for text is %d a "
                       "side. Crop or shrink it with gdal_translate.",
                       s->path, h[NCOLS], h[NROWS], TW_MAX_RESOLUTION);
    return put_header(s, words, h);
}

static bool tidy_cells(scanner *s, double count)
{
    bool seen_point = false;
    bool seen_comma = false;
    for (uint64_t i = 0; (double)i < count; i++) {
        /* Beside 987.5, the comma of 1,234 would part thousands. */
        seen_point = seen_point || memchr(s->word.text, '.', s->word.length);
        seen_comma =
            seen_comma || (s->word.length > 0 && memchr(s->word.text, ',', s->word.length - 1));
        if (seen_point && seen_comma)
            return fail_at_word(s,
                                "leaves both points and commas among the heights. Use one as the "
                                "decimal mark, and part numbers by spaces.");
        tw_slice word;
        if (!take_number(s, &word, &(double){0}) || !put(s, word, ' '))
            return false;
    }
    return s->word.length == 0 ||
           fail_at_word(s, "follows the last cell. Remove it, or fix ncols and nrows.");
}

bool tw_ascii_grid_tidy(tw_job *job, const char *path, tw_bytes content, size_t size,
                        tw_bytes *tidy)
{
    /* GDAL takes nothing shorter for a grid. */
    static const char FIRST_CELL[] = "0                                        ";
    tw_slice text;
    if (!tw_text_decode(job, path, content, &text))
        return false;
    scanner s = {job, path, text.text, text.text + text.length, .word = {text.text, 0}};
    advance(&s);
    double count = 0;
    bool ok = TW_RESERVE(job, &s.tidy, text.length + sizeof FIRST_CELL) &&
              tidy_header(&s, &count) &&
              ((double)size >= 2 * count || tw_raster_fail_cut_short(job, path)) &&
              (content.size == size ? tidy_cells(&s, count)
                                    : put(&s, (tw_slice){FIRST_CELL, strlen(FIRST_CELL)}, '\n'));
    *tidy = (tw_bytes){(const uint8_t *)s.tidy.items, s.tidy.count};
    return ok;
}
