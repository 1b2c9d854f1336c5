#include "io/rivers/river_cells.h"

#include "runtime/base/number.h"

#include <math.h>
#include <string.h>

/* How a number is spelt: with no mark, or with one that may or can't part thousands. */
enum {
    BARE = 1,
    CLEAR_POINT = 2,
    CLEAR_COMMA = 4,
    DOUBTFUL_POINT = 8,
    DOUBTFUL_COMMA = 16,
    POINTS = CLEAR_POINT | DOUBTFUL_POINT,
};

#define FOOT_M 0.3048

static unsigned spelling_of(tw_slice text)
{
    const char *comma = memchr(text.text, ',', text.length);
    const char *mark = comma ? comma : memchr(text.text, '.', text.length);
    if (!mark)
        return text.text[0] >= '1' && text.text[0] <= '9' ? BARE : 0;
    if (text.text[0] < '1' || text.text[0] > '9' || mark - text.text > 3 ||
        text.text + text.length - mark != 4)
        return comma ? CLEAR_COMMA : CLEAR_POINT;
    return comma ? DOUBTFUL_COMMA : DOUBTFUL_POINT;
}

bool tw_spellings_note(tw_spellings *spellings, tw_slice text)
{
    unsigned spelling = text.length ? spelling_of(text) : 0;
    bool is_new = !(spellings->seen & spelling);
    spellings->seen |= spelling;
    return is_new && (spelling == DOUBTFUL_COMMA ||
                      (spelling == DOUBTFUL_POINT && !(spellings->seen & DOUBTFUL_COMMA)));
}

/* "1,200" is a decimal if the rest of its column has decimal commas, and "1.200" unless it has. */
bool tw_spellings_are_in_doubt(const tw_spellings *spellings)
{
    unsigned seen = spellings->seen;
    bool comma_in_doubt =
        (seen & DOUBTFUL_COMMA) && ((seen & POINTS) || ((seen & BARE) && !(seen & CLEAR_COMMA)));
    return comma_in_doubt || ((seen & DOUBTFUL_POINT) && (seen & CLEAR_COMMA));
}

/* Takes the start of the text, for as long as it is (or isn't) made of those characters. */
static tw_slice take_span(tw_slice *text, const char *characters, bool of_them)
{
    size_t length = 0;
    while (length < text->length && (strchr(characters, text->text[length]) != NULL) == of_them)
        length++;
    *text = (tw_slice){text->text + length, text->length - length};
    return (tw_slice){text->text - length, length};
}

static double take_number(tw_slice *text, tw_slice *digits)
{
    *digits = take_span(text, "0123456789.,", true);
    take_span(text, " \xC2\xA0", true);
    double value;
    return tw_parse_number(digits->text, digits->length, &value) ? value : NAN;
}

double tw_parse_width(tw_slice text, tw_slice *digits)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"", 1},
                 {"m", 1},
                 {"m.", 1},
                 {"meter", 1},
                 {"meters", 1},
                 {"metre", 1},
                 {"metres", 1},
                 {"cm", 0.01},
                 {"km", 1000},
                 {"ft", FOOT_M},
                 {"feet", FOOT_M},
                 {"yd", 3 * FOOT_M},
                 {"mi", 5280 * FOOT_M}};
    double value;
    *digits = text;
    if (tw_parse_number(text.text, text.length, &value))
        return value;
    take_span(&text, "~<>ca. ", true);
    value = take_number(&text, digits);
    tw_slice others;
    if (take_span(&text, "-; ", true).length > 0)
        value = (value + take_number(&text, &others)) / 2;
    if (take_span(&text, "' ", true).length > 0) {
        double inches = text.length > 0 ? take_number(&text, &others) : 0;
        take_span(&text, "\\\"", true);
        return text.length == 0 ? (value + inches / 12) * FOOT_M : NAN;
    }
    for (size_t i = 0; i < TW_COUNT(units); i++)
        if (text.length == strlen(units[i].name) &&
            strncasecmp(text.text, units[i].name, text.length) == 0)
            return value * units[i].metres;
    return NAN;
}

static bool is_padding(tw_slice word)
{
    const char *const *words = TW_NAMES("no_data", "nan", "na", "n/a", "none", "null", "<null>");
    for (; *words; words++)
        if (word.length == strlen(*words) && strncasecmp(word.text, *words, word.length) == 0)
            return true;
    return false;
}

bool tw_next_listed(tw_slice *list, tw_slice *word)
{
    static const char separators[] = " ,;|[]'\"";
    do {
        take_span(list, separators, true);
        *word = take_span(list, separators, false);
    } while (is_padding(*word));
    return word->length > 0;
}

/* NHD writes "Against Digitized", INSPIRE "inOppositeDirection", and BD TOPO "Sens inverse". */
bool tw_says_upstream(tw_cell_value cell)
{
    return cell.number < 0 ||
           tw_begins_with_any(cell.text,
                              TW_NAMES("-1", "up", "against", "back", "reverse", "opposite",
                                       "in opposite", "inOpposite", "inverse", "sens inverse"));
}
