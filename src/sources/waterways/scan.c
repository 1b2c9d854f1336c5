#include "sources/waterways/scan.h"

#include "runtime/base/number.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum {
    WORD_ROOM = 48,
    MESSAGE_ROOM = 400
};

bool tw_scan_fail(const tw_scanner *s, const char *format, ...)
{
    char cause[MESSAGE_ROOM] = "the file is cut short. Fix it, or export it again.";
    va_list arguments;
    va_start(arguments, format);
    if (s->stream.at < s->stream.end)
        vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    char whose[WORD_ROOM] = "";
    if (s->id && s->id->given)
        snprintf(whose, sizeof whose, ", in %s %" PRId64, s->noun, s->id->value);
    else if (s->noun)
        snprintf(whose, sizeof whose, ", in a %s", s->noun);
    size_t line = 1;
    for (const char *c = s->stream.start; c < s->stream.at; c++)
        line += *c == '\n';
    return tw_fail(s->stream.job, TW_ERROR_FORMAT, "%s: line %zu%s: %s", s->stream.path, line,
                   whose, cause);
}

static bool is_well(const tw_scanner *s)
{
    return s->stream.job->error.status == TW_OK;
}

static bool must_be(const tw_scanner *s, const char *what)
{
    return tw_scan_fail(s, "\"%s\" must be %s.", s->key, what);
}

static char peek(tw_scanner *s)
{
    while (*s->stream.at == ' ' || *s->stream.at == '\n' || *s->stream.at == '\r' ||
           *s->stream.at == '\t')
        s->stream.at++;
    return *s->stream.at;
}

static bool take_mark(tw_scanner *s, char mark)
{
    bool found = peek(s) == mark;
    s->stream.at += found;
    return found;
}

static bool take_literal(tw_scanner *s, const char *word)
{
    bool found = peek(s) == word[0] && strncmp(s->stream.at, word, strlen(word)) == 0;
    s->stream.at += found ? strlen(word) : 0;
    return found;
}

/* Steps to the next item. False after the last, or on an error. */
static bool has_item(tw_scanner *s, size_t index, char close)
{
    if (take_mark(s, close))
        return false;
    if (index > 0 && !take_mark(s, ','))
        return tw_scan_fail(s, "a ',' or a '%c' is missing before this.", close);
    return peek(s) != close || tw_scan_fail(s, "take out the ',' before this '%c'.", close);
}

static size_t number_length(tw_scanner *s)
{
    peek(s);
    const char *c = s->stream.at;
    while ((*c >= '0' && *c <= '9') || *c == '.' || *c == '-' || *c == '+' || (*c | ' ') == 'e')
        c++;
    return (size_t)(c - s->stream.at);
}

static bool take_number(tw_scanner *s, double *value)
{
    size_t length = number_length(s);
    bool ok = tw_parse_number(s->stream.at, length, value);
    s->stream.at += ok ? length : 0;
    return ok;
}

bool tw_scan_number(tw_scanner *s, void *target)
{
    return take_number(s, target) || must_be(s, "a number, with no quotes");
}

bool tw_scan_exact(tw_scanner *s, void *target)
{
    json_t *value = tw_json_take(&s->stream);
    bool is_number = json_is_number(value);
    *(double *)target = json_number_value(value);
    json_decref(value);
    return is_number || must_be(s, "a number, with no quotes");
}

/* An id may have more digits than a double holds. Some programs write 7 as 7.0. */
bool tw_scan_id(tw_scanner *s, void *target)
{
    size_t length = number_length(s);
    char *end;
    errno = 0;
    int64_t value = strtoll(s->stream.at, &end, 10);
    double real;
    if (length > 0 && end == s->stream.at + length && errno == 0)
        s->stream.at = end;
    else if (take_number(s, &real) && real == floor(real) && fabs(real) < 0x1p53)
        value = (int64_t)real;
    else
        return tw_scan_fail(s, "\"%s\" takes only whole numbers, with no quotes.", s->key);
    *(tw_id *)target = (tw_id){value, true};
    return true;
}

bool tw_scan_truth(tw_scanner *s, void *target)
{
    *(bool *)target = take_literal(s, "true");
    return *(bool *)target || take_literal(s, "false") || must_be(s, "true or false");
}

bool tw_scan_text(tw_scanner *s, void *target)
{
    json_t *value = peek(s) == '"' ? tw_json_take(&s->stream) : NULL;
    const char *text = value ? tw_format(s->stream.job, "%s", json_string_value(value)) : NULL;
    json_decref(value);
    *(const char **)target = text;
    return text || must_be(s, "text in quotes");
}

/* A long one is cut short. */
static bool take_word(tw_scanner *s, char word[WORD_ROOM])
{
    json_t *value = peek(s) == '"' ? tw_json_take(&s->stream) : NULL;
    if (!value)
        return false;
    snprintf(word, WORD_ROOM, "%s", json_string_value(value));
    for (char *c = word; *c; c++)
        *c = (char)(*c >= ' ' && *c <= '~' ? *c : '?');
    json_decref(value);
    return true;
}

bool tw_scan_choice(tw_scanner *s, const char *const *names, size_t count, size_t *index)
{
    char word[WORD_ROOM];
    bool is_word = take_word(s, word);
    for (*index = 0; is_word && *index < count; ++*index)
        if (strcasecmp(word, names[*index]) == 0)
            return true;
    const char *listed = "";
    for (size_t i = 0; listed && i < count; i++) {
        const char *joint = i + 1 < count ? ", " : " or ";
        listed = tw_format(s->stream.job, "%s%s\"%s\"", listed, i ? joint : "", names[i]);
    }
    return listed && must_be(s, listed);
}

bool tw_scan_row(tw_scanner *s, double *values, size_t least, size_t most, const char *form)
{
    bool ok = take_mark(s, '[');
    size_t count = 0;
    for (; ok && has_item(s, count, ']'); count++)
        ok = count < most && take_number(s, &values[count]);
    return (ok && count >= least && is_well(s)) ||
           tw_scan_fail(s, "\"%s\" takes %s, all plain numbers.", s->key, form);
}

bool tw_scan_list(tw_scanner *s, tw_scan *item, void *target)
{
    const char *key = s->key;
    if (!take_mark(s, '['))
        return must_be(s, "a list, in [ ]");
    for (size_t i = 0; has_item(s, i, ']'); i++) {
        if (!item(s, target))
            return false;
        s->key = key;
    }
    return is_well(s);
}

static bool pass_whole(tw_scanner *s, void *unused)
{
    (void)unused;
    json_t *value = tw_json_take(&s->stream);
    json_decref(value);
    return is_well(s);
}

static bool pass(tw_scanner *s)
{
    return peek(s) == '[' ? tw_scan_list(s, pass_whole, NULL) : pass_whole(s, NULL);
}

/* It may be a note of the writer's own, or a slip. */
static bool pass_unknown(tw_scanner *s, const char *key)
{
    bool is_first = !s->has_warned;
    s->has_warned = true;
    return (!is_first ||
            tw_warn(s->stream.job, "%s: the key \"%s\" is unknown; such keys are ignored",
                    s->stream.path, key)) &&
           pass(s);
}

static bool scan_member(tw_scanner *s, const tw_json_member *members, size_t count, uint32_t *seen)
{
    char key[WORD_ROOM];
    if (!take_word(s, key) || !take_mark(s, ':'))
        return tw_scan_fail(s, "a key in double quotes, and then a ':', must come here.");
    size_t i = 0;
    while (i < count && strcmp(members[i].key, key) != 0)
        i++;
    if (i == count)
        return pass_unknown(s, key);
    if (*seen >> i & 1)
        return tw_scan_fail(s, "\"%s\" is given twice. Take one out.", key);
    *seen |= 1U << i;
    s->key = members[i].key;
    return take_literal(s, "null") ||
           (members[i].scan ? members[i].scan(s, members[i].target) : pass(s));
}

bool tw_scan_object(tw_scanner *s, const tw_json_member *members, size_t count)
{
    if (!take_mark(s, '{'))
        return tw_scan_fail(s, "an object, in { }, must come here in \"%s\".", s->key);
    uint32_t seen = 0;
    for (size_t i = 0; has_item(s, i, '}'); i++)
        if (!scan_member(s, members, count, &seen))
            return false;
    return is_well(s);
}
