#include "io/text/length.h"

#include "runtime/base/number.h"

#include <math.h>
#include <string.h>

#define FOOT_M 0.3048

tw_slice tw_take_span(tw_slice *text, const char *characters, bool of_them)
{
    size_t length = 0;
    while (length < text->length && (strchr(characters, text->text[length]) != NULL) == of_them)
        length++;
    *text = (tw_slice){text->text + length, text->length - length};
    return (tw_slice){text->text - length, length};
}

static double take_number(tw_slice *text, tw_slice *digits)
{
    *digits = tw_take_span(text, "0123456789.,", true);
    tw_take_span(text, " \xC2\xA0", true);
    double value;
    return tw_parse_number(digits->text, digits->length, &value) ? value : NAN;
}

double tw_parse_length(tw_slice text, tw_slice *digits)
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
    tw_take_span(&text, "~<>ca. ", true);
    value = take_number(&text, digits);
    tw_slice others;
    if (tw_take_span(&text, "-; ", true).length > 0)
        value = (value + take_number(&text, &others)) / 2;
    if (tw_take_span(&text, "' ", true).length > 0) {
        double inches = text.length > 0 ? take_number(&text, &others) : 0;
        tw_take_span(&text, "\\\"", true);
        return text.length == 0 ? (value + inches / 12) * FOOT_M : NAN;
    }
    for (size_t i = 0; i < TW_COUNT(units); i++)
        if (text.length == strlen(units[i].name) &&
            strncasecmp(text.text, units[i].name, text.length) == 0)
            return value * units[i].metres;
    return NAN;
}
