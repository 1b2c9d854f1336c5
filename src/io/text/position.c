#include "io/text/position.h"

#include "runtime/base/number.h"

#include <string.h>

static bool strip_suffix(tw_slice *text, const char *suffix)
{
    size_t length = strlen(suffix);
    bool found =
        text->length >= length && memcmp(text->text + text->length - length, suffix, length) == 0;
    text->length -= found ? length : 0;
    tw_trim(&text->text, &text->length);
    return found;
}

/* Returns 1 or -1 for the axis's letter at either end, and 0 for none. */
static int strip_hemisphere(tw_slice *text, tw_coordinate axis)
{
    const char *letters = axis == TW_LATITUDE ? "NnSs" : "EeWw";
    for (int i = 0; i < 4 && text->length > 0; i++) {
        bool leads = text->text[0] == letters[i];
        if (leads || text->text[text->length - 1] == letters[i]) {
            *text = (tw_slice){text->text + leads, text->length - 1};
            tw_trim(&text->text, &text->length);
            return i < 2 ? 1 : -1;
        }
    }
    return 0;
}

bool tw_parse_angle(tw_slice text, tw_coordinate axis, double *number, int *hemisphere)
{
    tw_trim(&text.text, &text.length);
    *hemisphere = strip_hemisphere(&text, axis);
    if (!strip_suffix(&text, "\u00B0"))
        strip_suffix(&text, "\xB0"); /* as Excel saves it, in Latin-1 */
    return tw_parse_number(text.text, text.length, number) && (*hemisphere == 0 || *number >= 0);
}

bool tw_is_in_range(double degrees, tw_coordinate axis)
{
    return axis == TW_LATITUDE ? fabs(degrees) <= 90 : degrees >= -180 && degrees <= 360;
}

bool tw_parse_degrees(tw_slice text, tw_coordinate axis, double *degrees)
{
    int hemisphere;
    if (!tw_parse_angle(text, axis, degrees, &hemisphere))
        return false;
    *degrees *= hemisphere < 0 ? -1 : 1;
    return tw_is_in_range(*degrees, axis);
}

static bool split(const char *text, char separator, tw_slice *first, tw_slice *second)
{
    const char *at = strchr(text, separator);
    if (!at || strchr(at + 1, separator))
        return false;
    *first = (tw_slice){text, (size_t)(at - text)};
    *second = (tw_slice){at + 1, strlen(at + 1)};
    return true;
}

bool tw_parse_position(const char *text, tw_vec *degrees)
{
    tw_slice lat;
    tw_slice lon;
    if (!split(text, ',', &lat, &lon))
        return false;
    if (strpbrk(lon.text, "NnSs"))
        split(text, ',', &lon, &lat);
    return tw_parse_degrees(lat, TW_LATITUDE, &degrees->y) &&
           tw_parse_degrees(lon, TW_LONGITUDE, &degrees->x);
}

bool tw_parse_pair(const char *text, char separator, tw_vec *pair)
{
    tw_slice x;
    tw_slice y;
    return split(text, separator, &x, &y) && tw_parse_number(x.text, x.length, &pair->x) &&
           tw_parse_number(y.text, y.length, &pair->y);
}
