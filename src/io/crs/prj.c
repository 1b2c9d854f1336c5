#include "io/crs/prj.h"

#include "io/text/csv.h"
#include "runtime/base/number.h"

#include <string.h>

enum {
    MAX_PRJ_BYTES = 1 << 20
};

/* Other datums lie up to hundreds of metres off, but these are within two of WGS 84. A projected or
 * bound system names one of them too, but doesn't begin as a geographic one. */
static bool names_wgs84(const char *wkt)
{
    static const char *const datums[] = {
        "D_WGS_1984", "DATUM[\"WGS_1984", "DATUM[\"WGS84", "World Geodetic System 1984",
        "ETRS_1989",  "ETRS89",           "NAD83",         "North_American_1983"};
    if (strncasecmp(wkt, "GEOGC", strlen("GEOGC")) != 0 || !strcasestr(wkt, "Greenwich") ||
        !strcasestr(wkt, "\"degree") || strcasestr(wkt, "BASEGEOG"))
        return false;
    for (size_t i = 0; i < TW_COUNT(datums); i++)
        if (strcasestr(wkt, datums[i]))
            return true;
    return false;
}

/* The word after a keyword that begins a line; an empty one if there is no such line. */
static tw_slice keyword_value(const char *text, const char *keyword)
{
    for (const char *line = text; *line; line += strspn(line, " \t\r\n")) {
        if (strncasecmp(line, keyword, strlen(keyword)) == 0) {
            line += strlen(keyword);
            line += strspn(line, " \t");
            return (tw_slice){line, strcspn(line, " \t\r\n")};
        }
        line += strcspn(line, "\r\n");
    }
    return (tw_slice){"", 0};
}

static bool keyword_is(const char *text, const char *keyword, const char *value)
{
    tw_slice word = keyword_value(text, keyword);
    return word.length == strlen(value) && strncasecmp(word.text, value, word.length) == 0;
}

static const char *geographic_wkt(tw_job *job, const char *keywords)
{
    static const struct {
        const char *keyword, *name, *spheroid;
    } datums[] = {{"WGS84", "WGS_1984", "\"WGS_1984\",6378137.0,298.257223563"},
                  {"NAD83", "North_American_1983", "\"GRS_1980\",6378137.0,298.257222101"},
                  {"NAD27", "North_American_1927", "\"Clarke_1866\",6378206.4,294.9786982"}};
    for (size_t i = 0; i < TW_COUNT(datums); i++)
        if (keyword_is(keywords, "Datum", datums[i].keyword))
            return tw_format(
                job,
                "GEOGCS[\"GCS_%s\",DATUM[\"D_%s\",SPHEROID[%s]],PRIMEM[\"Greenwich\",0.0],"
                "UNIT[\"Degree\",0.0174532925199433]]",
                datums[i].name, datums[i].name, datums[i].spheroid);
    return NULL;
}

/* ArcInfo's older form is lines such as "Projection UTM" and "Zone 11". Its usual cases become WKT,
 * and any other text is returned as it is. */
static const char *as_wkt(tw_job *job, const char *text)
{
    const char *degrees = geographic_wkt(job, text);
    if (degrees && keyword_is(text, "Projection", "GEOGRAPHIC") && keyword_is(text, "Units", "DD"))
        return degrees;
    tw_slice word = keyword_value(text, "Zone");
    double zone;
    if (!degrees || !keyword_is(text, "Projection", "UTM") ||
        !keyword_is(text, "Units", "METERS") || !tw_parse_number(word.text, word.length, &zone) ||
        fabs(zone) < 1 || fabs(zone) > 60)
        return job->error.status == TW_OK ? text : NULL;
    word = keyword_value(text, "Yshift");
    double northing_m;
    if (!tw_parse_number(word.text, word.length, &northing_m))
        northing_m = 0;
    return tw_format(job,
                     "PROJCS[\"UTM\",%s,PROJECTION[\"Transverse_Mercator\"],"
                     "PARAMETER[\"False_Easting\",500000.0],PARAMETER[\"False_Northing\",%.0f],"
                     "PARAMETER[\"Central_Meridian\",%.0f],PARAMETER[\"Scale_Factor\",0.9996],"
                     "PARAMETER[\"Latitude_Of_Origin\",0.0],UNIT[\"Meter\",1.0]]",
                     degrees, northing_m + (zone < 0 ? 1e7 : 0), 6 * fabs(zone) - 183);
}

const char *tw_prj_read(tw_job *job, const tw_inputs *inputs, const char *path)
{
    path = tw_input_sibling(job, inputs, path, ".prj");
    if (!path || !tw_input_exists(inputs, path))
        return path ? "" : NULL;
    tw_bytes bytes;
    tw_slice text;
    if (!tw_input_read(job, inputs, path, MAX_PRJ_BYTES, &bytes) ||
        !tw_text_decode(job, path, bytes, &text))
        return NULL;
    tw_trim(&text.text, &text.length);
    const char *trimmed = tw_format(job, "%.*s", (int)text.length, text.text);
    return trimmed ? as_wkt(job, trimmed) : NULL;
}

bool tw_prj_open(tw_job *job, const char *path, const char *text, tw_projection *projection)
{
    if (!*text || names_wgs84(text))
        return true;
    return tw_projection_open(job, path, text, projection);
}
