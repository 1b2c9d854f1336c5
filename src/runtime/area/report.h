/* Looking up a key of an area's report, at any depth, with no JSON parser. Quotes inside a JSON
 * string are escaped, so only a key can match. */
#pragma once

#include "runtime/base/number.h"

#include <math.h>
#include <string.h>

/* The text from the value on, or "" if there is none. `key` has its quotes and its colon. */
static inline const char *tw_report_value(const char *report, const char *key)
{
    const char *text = strstr(report, key);
    return text ? text + strlen(key) + strspn(text + strlen(key), " ") : "";
}

/* The value, or `otherwise` if it is missing or no number. */
static inline double tw_report_number(const char *report, const char *key, double otherwise)
{
    const char *text = tw_report_value(report, key);
    double value;
    return tw_parse_number(text, strspn(text, "+-.0123456789eE"), &value) ? value : otherwise;
}
