#include "io/vector/theme.h"

#include <string.h>

/* "lines", "multipolygons" and "points" are the layers that GDAL makes of OpenStreetMap's files. */
const tw_theme_info TW_THEMES[] = {
    [TW_THEME_RIVERS] = {"Rivers", TW_LINES,
                         "rivers must be lines (polygons of water go in `water`)",
                         TW_NAMES("=rivers", "flowline_network", "=NetworkNHDFlowline", "flowline",
                                  "waterway", "watercourse", "river", "reach", "stream", "=lines")},
    [TW_THEME_LAKES] = {"Lakes", TW_POLYGONS, "lakes must be polygons",
                        TW_NAMES("=lakes", "lake", "waterbod", "=water", "water_a", "=natural",
                                 "=multipolygons")},
    [TW_THEME_LAND] = {"Coast", TW_POLYGONS, "land must be polygons",
                       TW_NAMES("=land", "land_polygons")},
    [TW_THEME_SEA] = {"Coast", TW_POLYGONS, "the sea must be polygons",
                      TW_NAMES("=sea", "ocean", "water_polygons")},
    [TW_THEME_ROADS] = {"Roads", TW_LINES, "roads must be lines",
                        TW_NAMES("=roads", "_roads", "highway", "street", "roadlink", "=lines")},
    [TW_THEME_TOWNS] = {"Towns", TW_POINTS | TW_POLYGONS, "towns must be points or polygons",
                        TW_NAMES("=towns", "places_free", "town", "cities", "place", "settlement",
                                 "=points")},
    [TW_THEME_WATER] = {"Water", TW_POLYGONS,
                        "surveyed water must be polygons or a mask (lines go in `rivers`)",
                        TW_NAMES("=water", "water_a", "=NHDArea", "bank", "waterbod", "lake",
                                 "=natural", "water", "=multipolygons")},
    [TW_THEME_COVER] = {"Land use", TW_POLYGONS, "land use must be polygons or a raster of classes",
                        TW_NAMES("=landuse", "landuse_a", "land_use", "landuse", "cover", "clc",
                                 "=multipolygons")},
    [TW_THEME_BUILDINGS] = {"Buildings", TW_POLYGONS, "buildings must be polygons",
                            TW_NAMES("=buildings", "=building", "building", "footprint",
                                     "=multipolygons")},
    [TW_THEME_TRACKS] = {"Roads", TW_LINES, "railways and paths must be lines", TW_NAMES("=lines")},
};

size_t tw_theme_choose(tw_theme theme, const tw_strings *names)
{
    if (names->count == 1)
        return 0;
    for (const char *const *hint = TW_THEMES[theme].hints; *hint; hint++) {
        size_t chosen = 0;
        size_t count = 0;
        for (size_t i = 0; i < names->count; i++)
            if (**hint == '=' ? strcasecmp(names->items[i], *hint + 1) == 0
                              : strcasestr(names->items[i], *hint) != NULL) {
                chosen = i;
                count++;
            }
        if (count > 0)
            return count == 1 ? chosen : SIZE_MAX;
    }
    return SIZE_MAX;
}

const char *tw_names_text(tw_job *job, const tw_strings *names, size_t most)
{
    const char *text = names->count ? "" : "none";
    for (size_t i = 0; text && i < names->count; i++) {
        if (i == most)
            return tw_format(job, "%s and %zu more", text, names->count - i);
        text = tw_format(job, "%s%s%s", text, i ? ", " : "", names->items[i]);
    }
    return text;
}
