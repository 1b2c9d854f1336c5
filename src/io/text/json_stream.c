#include "io/text/json_stream.h"

#include <string.h>

static const size_t FLAGS = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL |
                            JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL;

/* jansson takes some ten times a value's length in memory. */
static const size_t MAX_VALUE_BYTES = (size_t)128 << 20;

static bool fail_at(const tw_json_stream *stream, const char *at, const char *cause)
{
    size_t line = 1;
    for (const char *c = stream->start; c < at; c++)
        line += *c == '\n';
    return tw_fail(stream->job, TW_ERROR_FORMAT,
                   "%s: line %zu isn't valid JSON (%s). Fix it, or export the file again.",
                   stream->path, line, at >= stream->end ? "the file is cut short" : cause);
}

bool tw_json_skip(tw_json_stream *stream, char mark)
{
    /* With the record separator of JSON sequences, and DOS's end of file. */
    stream->at += strspn(stream->at, " \t\r\n\x1E\x1A");
    bool found = stream->at < stream->end && *stream->at == mark;
    stream->at += found;
    return found;
}

bool tw_json_expect(tw_json_stream *stream, char mark)
{
    char cause[] = "'?' expected";
    cause[1] = mark;
    return tw_json_skip(stream, mark) || fail_at(stream, stream->at, cause);
}

/* Old exports spell names in Latin-1 and the like. No name is needed, so they are no obstacle. */
static void make_ascii(const tw_json_stream *stream)
{
    for (char *c = (char *)stream->at; c < stream->end; c++)
        *c = (char)(*c & 0x80 ? '?' : *c);
}

/* Follows only brackets and quotes: whether it is JSON is for jansson to say. */
static bool value_ends_before(const char *at, const char *limit)
{
    long depth = 0;
    for (bool quoted = false; at < limit; at++) {
        if (quoted && *at == '\\')
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted && (*at == '[' || *at == '{'))
            depth++;
        else if (!quoted && (*at == ']' || *at == '}'))
            depth--;
        if (!quoted && depth <= 0 && strchr("]}\",", *at))
            return true;
    }
    return false;
}

json_t *tw_json_take(tw_json_stream *stream)
{
    size_t length = (size_t)(stream->end - stream->at);
    if (length > MAX_VALUE_BYTES && !value_ends_before(stream->at, stream->at + MAX_VALUE_BYTES))
        return tw_fail_null(stream->job, TW_ERROR_LIMIT,
                            "%s: one feature is over the limit of %zu MiB. Clip or simplify it, or "
                            "convert the file to a shapefile.",
                            stream->path, MAX_VALUE_BYTES >> 20);
    json_error_t error;
    json_t *value = json_loadb(stream->at, length, FLAGS, &error);
    if (!value && json_error_code(&error) == json_error_invalid_utf8) {
        make_ascii(stream);
        value = json_loadb(stream->at, length, FLAGS, &error);
    }
    stream->at += error.position;
    if (!value)
        fail_at(stream, stream->at, error.text);
    return value;
}
