#include "io/rivers/river_cells.h"

#include "io/text/length.h"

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
        tw_take_span(list, separators, true);
        *word = tw_take_span(list, separators, false);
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
