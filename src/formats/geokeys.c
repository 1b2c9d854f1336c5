#include "formats/geokeys.h"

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

/* 0 if there is no such key. */
static unsigned key_value(const tw_tiff_reader *reader, geokey_t id)
{
    size_t count;
    const uint16_t *keys = tw_tiff_values(reader, TIFFTAG_GEOKEYDIRECTORY, TIFF_SHORT, 1, &count);
    for (size_t i = KEY_SHORTS; keys && i + KEY_SHORTS <= count; i += KEY_SHORTS)
        if (keys[i] == id && keys[i + 1] == 0)
            return keys[i + 3];
    return 0;
}

static bool find_placement(const tw_tiff_reader *reader, tw_placement *p)
{
    size_t count;
    const double *m = tw_tiff_values(reader, TIFFTAG_GEOTRANSMATRIX, TIFF_DOUBLE, 16, &count);
    const double *scale = tw_tiff_values(reader, TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE, 2, &count);
    const double *tie = tw_tiff_values(reader, TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE, 6, &count);
    if (scale && tie)
        *p = (tw_placement){{tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]},
                            {scale[0], 0},
                            {0, -scale[1]}};
    else if (m)
        *p = (tw_placement){{m[3], m[7]}, {m[0], m[4]}, {m[1], m[5]}};
    else
        return false;
    if (key_value(reader, GTRasterTypeGeoKey) == RasterPixelIsPoint)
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

bool tw_geokeys_read(tw_job *job, tw_tiff_reader *reader, tw_placement *placement,
                     tw_projection *projection)
{
    if (!find_placement(reader, placement))
        return true;
    unsigned model = key_value(reader, GTModelTypeGeoKey);
    unsigned code = key_value(reader, ProjectedCSTypeGeoKey);
    bool in_degrees = model == ModelTypeGeographic || (model == 0 && code == 0);
    if (in_degrees)
        code = key_value(reader, GeographicTypeGeoKey);
    bool has_code = code != 0 && code != KvUserDefined;
    if (in_degrees && (!has_code || code == GCS_WGS_84))
        return true;
    const char *system =
        has_code ? tw_format(job, "EPSG:%u", code) : spelled_out_system(job, reader, projection);
    return system && tw_projection_open(job, reader->path, system, projection);
}
