#include "io/raster/geokeys.h"

#include <geo_normalize.h>
#include <string.h>

#define DEFINITION_CALLS(X)                                                                        \
    X(XTIFFClientOpen)                                                                             \
    X(GTIFNewEx)                                                                                   \
    X(GTIFFree)                                                                                    \
    X(GTIFAttachPROJContext)                                                                       \
    X(GTIFGetDefn)                                                                                 \
    X(GTIFGetProj4Defn)                                                                            \
    X(GTIFFreeMemory)

typedef struct {
    DEFINITION_CALLS(TW_CALL_POINTER)
} definition_calls;

/* The directory is a header and then the keys, each four shorts: id, home, count and value. */
enum {
    KEY_SHORTS = 4
};

unsigned tw_geokeys_value(const tw_tiff_reader *reader, geokey_t id)
{
    size_t count;
    const uint16_t *keys = tw_tiff_values(reader, TIFFTAG_GEOKEYDIRECTORY, TIFF_SHORT, 1, &count);
    for (size_t i = KEY_SHORTS; keys && i + KEY_SHORTS <= count; i += KEY_SHORTS)
        if (keys[i] == id && keys[i + 1] == 0)
            return keys[i + 3];
    return 0;
}

bool tw_geokeys_placement(const tw_tiff_reader *reader, tw_placement *p)
{
    size_t count;
    const double *m = tw_tiff_values(reader, TIFFTAG_GEOTRANSMATRIX, TIFF_DOUBLE, 16, &count);
    const double *scale = tw_tiff_values(reader, TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE, 2, &count);
    const double *tie = tw_tiff_values(reader, TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE, 6, &count);
    /* Some writers give a north-up raster a negative scale, so like GDAL we drop the sign. */
    if (scale && tie)
        *p = (tw_placement){{tie[3] - tie[0] * scale[0], tie[4] + tie[1] * fabs(scale[1])},
                            {scale[0], 0},
                            {0, -fabs(scale[1])}};
    else if (m)
        *p = (tw_placement){{m[3], m[7]}, {m[0], m[4]}, {m[1], m[5]}};
    else
        return false;
    if (tw_geokeys_value(reader, GTRasterTypeGeoKey) == RasterPixelIsPoint)
        p->corner = tw_sub(p->corner, tw_scale(tw_add(p->across, p->down), 0.5));
    return true;
}

static void stay_silent(GTIF *keys, int level, const char *format, ...)
{
    (void)keys, (void)level, (void)format;
}

static const char *describe(tw_job *job, const definition_calls *calls, TIFF *file,
                            PJ_CONTEXT *context)
{
    GTIF *keys = calls->GTIFNewEx(file, stay_silent, NULL);
    if (!keys)
        return "unreadable keys";
    GTIFDefn definition;
    calls->GTIFAttachPROJContext(keys, context);
    char *text =
        calls->GTIFGetDefn(keys, &definition) ? calls->GTIFGetProj4Defn(&definition) : NULL;
    const char *system = text ? tw_format(job, "%s +type=crs", text) : "unreadable keys";
    calls->GTIFFreeMemory(text);
    calls->GTIFFree(keys);
    return system;
}

/* A projection with no EPSG code is spelled out in keys or, by ArcGIS, as WKT in a citation. */
static const char *spelled_out_system(tw_job *job, tw_tiff_reader *reader,
                                      tw_projection *projection)
{
    char *citations = tw_tiff_text(job, reader, TIFFTAG_GEOASCIIPARAMS);
    char *wkt = citations ? strstr(citations, "PROJCS[") : NULL;
    if (citations && !wkt && tw_geokeys_value(reader, GTModelTypeGeoKey) == KvUserDefined)
        wkt = strstr(citations, "GEOGCS[");
    if (wkt) {
        wkt[strcspn(wkt, "|")] = '\0';
        return wkt;
    }
    definition_calls calls;
    bool ok = citations && tw_projection_load(job, projection) &&
              tw_library_load(job, TW_GEOTIFF_LIBRARY, "libgeotiff5",
                              DEFINITION_CALLS(TW_CALL_NAME), &calls) &&
              tw_tiff_reader_reopen(job, reader, calls.XTIFFClientOpen);
    return ok ? describe(job, &calls, reader->file, projection->context) : NULL;
}

bool tw_geokeys_have_system(const tw_tiff_reader *reader)
{
    size_t length;
    const char *citations = tw_tiff_values(reader, TIFFTAG_GEOASCIIPARAMS, TIFF_ASCII, 1, &length);
    unsigned model = tw_geokeys_value(reader, GTModelTypeGeoKey);
    unsigned code = tw_geokeys_value(reader, ProjectedCSTypeGeoKey);
    return model == ModelTypeGeographic || (code != 0 && code != KvUserDefined) ||
           (model == 0 && tw_geokeys_value(reader, GeographicTypeGeoKey)) ||
           tw_geokeys_value(reader, ProjectionGeoKey) ||
           tw_geokeys_value(reader, ProjCoordTransGeoKey) ||
           (citations && memmem(citations, length, "GEOGCS[", strlen("GEOGCS[")));
}

bool tw_geokeys_system(tw_job *job, tw_tiff_reader *reader, tw_projection *projection)
{
    unsigned model = tw_geokeys_value(reader, GTModelTypeGeoKey);
    unsigned code = tw_geokeys_value(reader, ProjectedCSTypeGeoKey);
    bool in_degrees = model == ModelTypeGeographic || (model == 0 && code == 0);
    if (in_degrees)
        code = tw_geokeys_value(reader, GeographicTypeGeoKey);
    bool has_code = code != 0 && code != KvUserDefined;
    if (in_degrees && (!has_code || code == GCS_WGS_84))
        return true;
    const char *system =
        has_code ? tw_format(job, "EPSG:%u", code) : spelled_out_system(job, reader, projection);
    return system && tw_projection_open(job, reader->path, system, projection);
}

bool tw_geokeys_read(tw_job *job, tw_tiff_reader *reader, tw_placement *placement,
                     tw_projection *projection)
{
    return !tw_geokeys_placement(reader, placement) || tw_geokeys_system(job, reader, projection);
}
