/* Steps through the outer levels of a JSON text and lets jansson parse one value at a time, since a
 * whole document takes many times its size in memory. */
#pragma once

#include "io/text/csv.h"
#include "io/text/json.h"

/* A zero follows the text. Bytes that aren't UTF-8 are overwritten with '?'. */
typedef struct {
    tw_job *job;
    const char *path;
    const char *start, *at, *end;
} tw_json_stream;

/* Passes blanks, and then `mark` if that comes next. */
bool tw_json_skip(tw_json_stream *stream, char mark);

/* The same, but it is an error if the mark isn't there. */
bool tw_json_expect(tw_json_stream *stream, char mark);

/* The next whole value, which the caller frees; NULL on failure. Every number is a real. */
json_t *tw_json_take(tw_json_stream *stream);
