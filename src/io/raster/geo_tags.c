#include "io/raster/geo_tags.h"

#include <string.h>

tw_geo_tags tw_geo_tags_of_wgs84(tw_placement placement)
{
    static const tw_geokey keys[] = {{GTModelTypeGeoKey, 0, 1, ModelTypeGeographic},
                                     {GTRasterTypeGeoKey, 0, 1, RasterPixelIsArea},
                                     {GeographicTypeGeoKey, 0, 1, GCS_WGS_84}};
    return (tw_geo_tags){placement, keys, .key_count = TW_COUNT(keys)};
}

double tw_geo_tags_number(const tw_geo_tags *tags, geokey_t id)
{
    for (size_t i = 0; i < tags->key_count; i++) {
        tw_geokey key = tags->keys[i];
        if (key.id == id && key.home == TIFFTAG_GEODOUBLEPARAMS && key.value < tags->number_count)
            return tags->numbers[key.value];
    }
    return NAN;
}

/* ArcGIS's way to store any system, which GDAL reads too. */
bool tw_geo_tags_of_wkt(tw_job *job, const char *wkt, tw_geo_tags *tags)
{
    const char *text = tw_format(job, "ESRI PE String = %s|", wkt);
    const tw_geokey wanted[] = {
        {GTModelTypeGeoKey, 0, 1, KvUserDefined},
        {GTRasterTypeGeoKey, 0, 1, RasterPixelIsArea},
        {PCSCitationGeoKey, TIFFTAG_GEOASCIIPARAMS, (uint16_t)(text ? strlen(text) : 0), 0}};
    tw_geokey *keys = TW_NEW(job, tw_geokey, TW_COUNT(wanted));
    if (!text || !keys)
        return false;
    memcpy(keys, wanted, sizeof wanted);
    *tags = (tw_geo_tags){tags->placement, keys, TW_COUNT(wanted), .text = text};
    return true;
}

static bool copy_numbers(tw_job *job, const tw_tiff_reader *reader, tw_geo_tags *tags)
{
    const double *from =
        tw_tiff_values(reader, TIFFTAG_GEODOUBLEPARAMS, TIFF_DOUBLE, 1, &tags->number_count);
    double *numbers = TW_NEW(job, double, tags->number_count);
    if (from && numbers)
        memcpy(numbers, from, tags->number_count * sizeof *numbers);
    tags->numbers = numbers;
    return numbers != NULL;
}

bool tw_geo_tags_copy(tw_job *job, const tw_tiff_reader *reader, bool keeps_vertical,
                      tw_geo_tags *tags)
{
    size_t shorts;
    const tw_geokey *directory =
        tw_tiff_values(reader, TIFFTAG_GEOKEYDIRECTORY, TIFF_SHORT, 4, &shorts);
    if (!directory)
        return true;
    /* The header has the shape of a key: version, major and minor revision, number of keys. */
    size_t count = (size_t)tw_min(directory->value, floor((double)shorts / 4) - 1);
    tw_geokey *keys = TW_NEW(job, tw_geokey, count);
    *tags = (tw_geo_tags){tags->placement, keys, .revision = directory->count,
                          .text = tw_tiff_text(job, reader, TIFFTAG_GEOASCIIPARAMS)};
    for (size_t i = 1; keys && i <= count; i++) {
        tw_geokey key = directory[i];
        /* A placement is always that of the corners. */
        if (key.id == GTRasterTypeGeoKey)
            key.value = RasterPixelIsArea;
        if (keeps_vertical || key.id < VerticalCSTypeGeoKey || key.id > VerticalUnitsGeoKey)
            keys[tags->key_count++] = key;
    }
    return keys && tags->text && copy_numbers(job, reader, tags);
}
