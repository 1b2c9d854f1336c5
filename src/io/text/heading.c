#include "io/text/heading.h"

#include <math.h>
#include <string.h>

enum {
    ANGLES = 1 << TW_LONGITUDES | 1 << TW_LATITUDES,
    LENGTHS = 1 << TW_EASTINGS | 1 << TW_NORTHINGS,
    EASTWARD = 1 << TW_LONGITUDES | 1 << TW_EASTINGS,
    NORTHWARD = 1 << TW_LATITUDES | 1 << TW_NORTHINGS,
    PEOPLE = 1 << TW_PEOPLE,
    WORD_ROOM = 24,
};

/* A word is a unit, a direction, or neither. Each may also end in "s". */
static const struct {
    const char *words;
    unsigned quantities;
    double unit;
    int direction;
} WORDS[] = {
    {" deg degree dd ddd dddd ddddd dddddd dec decimal ", ANGLES, .unit = 1},
    {" rad radian ", ANGLES, .unit = 180 / M_PI},
    {" m metre meter ", LENGTHS, .unit = 1},
    {" km kilometre kilometer ", LENGTHS, .unit = 1000},
    {" cm ", LENGTHS, .unit = 0.01},
    {" mm ", LENGTHS, .unit = 0.001},
    {" ft feet foot ", LENGTHS, .unit = 0.3048},
    {" mi mile ", LENGTHS, .unit = 1609.344},
    {" thousand k 000 1000 x1000 ", PEOPLE, .unit = 1e3},
    {" million mn mio 1000000 ", PEOPLE, .unit = 1e6},
    {" e east dege ", EASTWARD, .direction = 1},
    {" w west degw ", EASTWARD, .direction = -1},
    {" n north degn ", NORTHWARD, .direction = 1},
    {" s south ", NORTHWARD, .direction = -1},
    {" x ", EASTWARD | PEOPLE, .unit = 0},
    {" y ", NORTHWARD, .unit = 0},
    {" in approx unit generated ", ANGLES | LENGTHS | PEOPLE, .unit = 0},
    /* These datums all lie within 2 m of each other. */
    {" wgs wgs84 wgs-84 wgs1984 84 1984 epsg 4326 gps nad83 etrs89 gda94 gda2020 ", ANGLES,
     .unit = 0},
    {" of people person inhabitant resident total est estimate estimated census city town urban "
     "metro ",
     PEOPLE, .unit = 0},
};

static char lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static const char *note_of(tw_slice heading)
{
    const char *at = heading.text;
    while (at < heading.text + heading.length && *at != '(' && *at != '[')
        at++;
    return at;
}

bool tw_heading_is(tw_slice heading, const char *name)
{
    for (const char *at = heading.text, *end = note_of(heading); at < end; at++) {
        if (*at == ' ' || *at == '\t' || *at == '_' || *at == '@')
            continue;
        name += *name == '_';
        if (*name == '\0' || lower(*at) != *name++)
            return false;
    }
    return *name == '\0';
}

/* How many bytes of punctuation the text opens with. Signs of degrees are in UTF-8 or Latin-1. */
static size_t gap_length(const char *at, const char *end)
{
    static const char *const SIGNS[] = {"\u00B0", "\u00BA", "\u00D7", "\u2019", "\xB0", "\xBA"};
    for (size_t i = 0; i < TW_COUNT(SIGNS); i++)
        if (strlen(SIGNS[i]) <= (size_t)(end - at) && memcmp(at, SIGNS[i], strlen(SIGNS[i])) == 0)
            return strlen(SIGNS[i]);
    return *at != '\0' && strchr(" \t()[],.;:/_'\"=+", *at);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Copies the next word of a note, in lower case and with a space each side. False at the end. */
static bool take_word(const char **at, const char *end, char word[WORD_ROOM])
{
    while (*at < end && gap_length(*at, end))
        *at += gap_length(*at, end);
    size_t length = 0;
    word[length++] = ' ';
    for (; *at < end; ++*at) {
        bool marks_thousands = **at == ',' && is_digit(word[length - 1]) && end - *at > 3 &&
                               memcmp(*at, ",000", 4) == 0;
        if (!marks_thousands && gap_length(*at, end))
            break;
        if (!marks_thousands && length < WORD_ROOM - 2)
            word[length++] = lower(**at);
    }
    memcpy(word + length, " ", 2);
    return length > 1;
}

/* Its row of WORDS, or SIZE_MAX. */
static size_t look_up(char word[WORD_ROOM], tw_quantity quantity)
{
    for (size_t i = 0; i < TW_COUNT(WORDS); i++)
        if (WORDS[i].quantities & 1U << quantity && strstr(WORDS[i].words, word))
            return i;
    size_t length = strlen(word);
    if (length < 5 || word[length - 2] != 's')
        return SIZE_MAX;
    memcpy(word + length - 2, " ", 2);
    return look_up(word, quantity);
}

static bool is_year(const char *word)
{
    return strlen(word) == 6 && is_digit(word[3]) && is_digit(word[4]) && strcmp(word, " 17") > 0 &&
           strcmp(word, " 21") < 0;
}

double tw_heading_factor(tw_slice heading, tw_quantity quantity)
{
    double unit = 0;
    bool is_forward = false;
    bool is_backward = false;
    char word[WORD_ROOM];
    for (const char *at = note_of(heading); take_word(&at, heading.text + heading.length, word);) {
        if (quantity == TW_PEOPLE && is_year(word))
            continue;
        size_t i = look_up(word, quantity);
        if (i == SIZE_MAX || (WORDS[i].unit != 0 && unit != 0 && WORDS[i].unit != unit))
            return NAN;
        unit = WORDS[i].unit != 0 ? WORDS[i].unit : unit;
        is_forward |= WORDS[i].direction > 0;
        is_backward |= WORDS[i].direction < 0;
    }
    /* "N/S" leaves it to each cell. */
    return (unit != 0 ? unit : 1) * (is_backward && !is_forward ? -1 : 1);
}

bool tw_heading_is_part_of_angle(tw_slice heading)
{
    char word[WORD_ROOM];
    const char *at = note_of(heading);
    return take_word(&at, heading.text + heading.length, word) &&
           strstr(" min mins minute minutes sec secs second seconds ", word);
}
