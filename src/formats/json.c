#include "formats/json.h"

#include <math.h>
#include <string.h>

json_t *tw_json_number(double value, int decimals)
{
    double scale = pow(10, decimals);
    double rounded = round(value * scale) / scale;
    if (!isfinite(rounded))
        return json_null();
    bool whole = rounded == floor(rounded) && fabs(rounded) < 0x1p53;
    return whole ? json_integer((json_int_t)rounded) : json_real(rounded);
}

json_t *tw_json_text(const char *text)
{
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    if (!plain)
        return string;
    for (char *c = plain; *c; c++)
        *c = (char)(*c & 0x80 ? '?' : *c);
    string = json_string(plain);
    free(plain);
    return string;
}

const char *tw_json_print(tw_job *job, json_t *value)
{
    size_t size = value ? json_dumpb(value, NULL, 0, TW_JSON_STYLE) : 0;
    char *text = size ? TW_NEW(job, char, size + 1)
                      : tw_fail_null(job, TW_ERROR_MEMORY, "out of memory, while writing JSON");
    if (text)
        json_dumpb(value, text, size, TW_JSON_STYLE);
    json_decref(value);
    return text;
}
