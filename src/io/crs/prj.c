#include "io/crs/prj.h"

#include "io/file/gdal.h"
#include "io/text/csv.h"
#include "runtime/base/number.h"

#include <cpl_string.h>
#include <ogr_srs_api.h>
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

#define CALLS(X)                                                                                   \
    X(CSLDestroy)                                                                                  \
    X(CSLTokenizeString2)                                                                          \
    X(OSRExportToWkt)                                                                              \
    X(OSRImportFromESRI)                                                                           \
    X(OSRNewSpatialReference)                                                                      \
    X(OSRRelease)                                                                                  \
    X(VSIFree)

/* ArcInfo's older form is lines such as "Projection UTM" and "Zone 11". Text that GDAL can't turn
 * into WKT is left for PROJ to refuse. */
static bool translate_keywords(tw_job *job, tw_gdal *gdal, void *context)
{
    (void)gdal;
    const char **text = context;
    struct {
        CALLS(TW_CALL_POINTER)
    } calls;
    if (!tw_gdal_bind(job, CALLS(TW_CALL_NAME), &calls))
        return false;
    char **lines = calls.CSLTokenizeString2(*text, "\r\n", CSLT_STRIPLEADSPACES);
    OGRSpatialReferenceH system = calls.OSRNewSpatialReference(NULL);
    char *wkt = NULL;
    if (calls.OSRImportFromESRI(system, lines) == OGRERR_NONE &&
        calls.OSRExportToWkt(system, &wkt) == OGRERR_NONE && *wkt)
        *text = tw_format(job, "%s", wkt);
    calls.VSIFree(wkt);
    calls.OSRRelease(system);
    calls.CSLDestroy(lines);
    return *text != NULL;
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
    bool has_keywords = trimmed && !strchr(trimmed, '[') && strcasestr(trimmed, "Projection");
    return !has_keywords || tw_gdal_run(job, inputs, translate_keywords, &trimmed) ? trimmed : NULL;
}

bool tw_prj_open(tw_job *job, const char *path, const char *text, tw_projection *projection)
{
    if (!*text || names_wgs84(text))
        return true;
    return tw_projection_open(job, path, text, projection);
}
