/* docs/vectors.md describes this table. */
#include "io/vector/datasets.h"

#include <string.h>

/* ---- Classes. The first prefix that fits is taken. ------------------------------------------ */

#define CLASS(name, typical)                                                                       \
    {                                                                                              \
        .prefix = (name), .size = (typical)                                                        \
    }
#define MAIN(name, width_m)                                                                        \
    {                                                                                              \
        .prefix = (name), .size = (width_m), .is_main = true                                       \
    }
#define COVERED(name)                                                                              \
    {                                                                                              \
        .prefix = (name), .size = 1, .is_covered = true                                            \
    }
#define WATER(name, kind)                                                                          \
    {                                                                                              \
        .prefix = (name), .size = 1, .hint = TW_HINT_##kind                                        \
    }
#define USE(name, kind)                                                                            \
    {                                                                                              \
        .prefix = (name), .size = 1, .use = TW_USE_##kind                                          \
    }
#define TRACK(name, width_m, kind)                                                                 \
    {                                                                                              \
        .prefix = (name), .size = (width_m), .sort = TW_##kind                                     \
    }
#define DISUSED(name)                                                                              \
    {                                                                                              \
        .prefix = (name), .size = 4, .is_disused = true, .sort = TW_RAILWAY                        \
    }
#define NOT(name)                                                                                  \
    {                                                                                              \
        .prefix = (name)                                                                           \
    }

/* clang-format off */

/* OpenStreetMap's, and Natural Earth's from "major highway" to "road". Lanes are about 3.5 m. */
static const tw_class ROADS[] = {
    MAIN("motorway", 24), MAIN("trunk", 18), MAIN("primary", 14), MAIN("secondary", 11),
    MAIN("major highway", 24), MAIN("beltway", 18), MAIN("bypass", 14), CLASS("road", 7),
    CLASS("tertiary", 9), CLASS("unclassified", 7), CLASS("residential", 7), CLASS("minor", 7),
    CLASS("unknown", 7), CLASS("busway", 7), CLASS("living_street", 6), CLASS("service", 5),
    CLASS("track", 4),
    NOT("footway"), NOT("path"), NOT("pedestrian"), NOT("steps"), NOT("cycleway"), NOT("bridleway"),
    NOT("corridor"), NOT("platform"), NOT("elevator"), NOT("proposed"), NOT("construction"),
    NOT("abandoned"), NOT("razed"), NOT("bus_stop"), NOT("rest_area"), NOT("via_ferrata"),
    NOT("ferry"), NOT("rail"), {0}};

/* Trams, pavements and crossings are parts of their streets. */
static const tw_class OSM_TRACKS[] = {
    TRACK("rail", 4, RAILWAY), TRACK("light_rail", 3.5F, RAILWAY), TRACK("subway", 3.5F, RAILWAY),
    TRACK("narrow_gauge", 3, RAILWAY), TRACK("monorail", 2, RAILWAY),
    TRACK("funicular", 3, RAILWAY), TRACK("preserved", 4, RAILWAY),
    TRACK("pedestrian", 4, PATH), TRACK("cycleway", 2.5F, PATH), TRACK("footway", 2, PATH),
    TRACK("steps", 2, PATH), TRACK("bridleway", 2, PATH), TRACK("path", 1.5F, PATH),
    DISUSED("disused"), NOT("sidewalk"), NOT("crossing"), {0}};

/* These have outlines, but no walls. */
static const tw_class NON_BUILDINGS[] = {
    NOT("no"), NOT("roof"), NOT("canopy"), NOT("carport"), NOT("bridge"), NOT("demolished"),
    NOT("proposed"), {0}};

/* OpenStreetMap calls it a stream if one can jump across. Dams and the like are waterways too. */
static const tw_class OSM_WATERWAYS[] = {
    NOT("riverbank"), CLASS("river", 20), CLASS("tidal_channel", 10), CLASS("canal", 10),
    CLASS("flowline", 3), CLASS("stream", 3), CLASS("brook", 3), CLASS("drain", 2),
    CLASS("ditch", 1), CLASS("fish_pass", 1), COVERED("pressurised"),
    NOT("dam"), NOT("weir"), NOT("lock_gate"), NOT("sluice_gate"), NOT("waterfall"), NOT("dock"),
    NOT("boatyard"), NOT("fairway"), NOT("link"), NOT("derelict"), {0}};

/* Also Overture's, Natural Earth's, and the words that other files use. A bay is only a name for a
 * part of the sea, and its outline is rough. */
static const tw_class WATERS[] = {
    NOT("waterfall"), NOT("waterway"), NOT("water_park"), NOT("water_point"), NOT("water_tower"),
    NOT("water_well"), NOT("water_works"), NOT("watering"), NOT("riverbed"), NOT("seamark"),
    NOT("seasonal"), NOT("seating"),
    WATER("water", NONE), WATER("dock", NONE), WATER("estuary", NONE),
    WATER("river", RIVER), WATER("canal", RIVER), WATER("stream", RIVER), WATER("rapids", RIVER),
    WATER("tidal_channel", RIVER), WATER("lake", LAKE), WATER("alkaline lake", LAKE),
    WATER("reservoir", LAKE), WATER("pond", LAKE), WATER("fishpond", LAKE), WATER("lagoon", LAKE),
    WATER("oxbow", LAKE), WATER("moat", LAKE), WATER("ocean", SEA), WATER("sea", SEA),
    NOT("swimming"), NOT("paddling"), NOT("reflecting"), NOT("pool"), NOT("fountain"),
    NOT("wastewater"), NOT("sewage"), NOT("wetland"), NOT("marsh"), NOT("swamp"), NOT("mangrove"),
    NOT("playa"), NOT("glacier"), NOT("bay"), NOT("strait"), NOT("cape"), NOT("shoal"), NOT("reef"),
    NOT("park"), NOT("forest"), NOT("wood"), NOT("grass"), NOT("scrub"), NOT("beach"), NOT("sand"),
    NOT("island"), NOT("islet"), {0}};

/* A suburb's people are counted in its city already. The last four are outlines. */
static const tw_class OSM_PLACES[] = {
    NOT("city_block"), CLASS("national_capital", 1e6F), CLASS("city", 1e5F), CLASS("town", 1e4F),
    CLASS("village", 1000), CLASS("hamlet", 100), CLASS("residential", 1000),
    CLASS("commercial", 1000), CLASS("retail", 1000), CLASS("industrial", 1000), {0}};

/* A feature type is a word in one release, and its number in another. */
static const tw_class NHD_FLOWLINES[] = {
    NOT("Coastline"), NOT("566"), COVERED("Pipeline"), COVERED("428"), COVERED("Underground"),
    COVERED("420"), {0}};

static const tw_class NHD_WATERS[] = {
    WATER("LakePond", LAKE), WATER("390", LAKE), WATER("Reservoir", LAKE), WATER("436", LAKE),
    WATER("Estuary", NONE), WATER("493", NONE), WATER("StreamRiver", RIVER), WATER("460", RIVER),
    WATER("CanalDitch", RIVER), WATER("336", RIVER), WATER("BayInlet", SEA), WATER("312", SEA),
    WATER("SeaOcean", SEA), WATER("445", SEA), WATER("Rapids", RIVER), WATER("431", RIVER),
    WATER("Lock", RIVER), WATER("398", RIVER), {0}};

/* OpenStreetMap's words, with those of Overture's land cover and some plain ones. */
static const tw_class LAND_USES[] = {
    USE("forest", FOREST), USE("wood", FOREST), USE("tree", FOREST), USE("orchard", FOREST),
    USE("mangrove", FOREST), USE("scrub", SHRUB), USE("shrub", SHRUB), USE("heath", SHRUB),
    USE("grass", GRASS), USE("meadow", GRASS), USE("pasture", GRASS), USE("greenfield", GRASS),
    USE("brownfield", GRASS), USE("pitch", GRASS), USE("golf_course", GRASS),
    USE("farmyard", TOWN), USE("farm", FARM), USE("crop", FARM), USE("agricultur", FARM),
    USE("vineyard", FARM), USE("allotments", FARM), USE("greenhouse", FARM),
    USE("plant_nursery", FARM), USE("residential", TOWN), USE("commercial", TOWN),
    USE("retail", TOWN), USE("urban", TOWN), USE("built", TOWN), USE("town", TOWN),
    USE("industr", INDUSTRY), USE("port", INDUSTRY), USE("depot", INDUSTRY),
    NOT("parking"), USE("park", PARK), USE("garden", PARK), USE("cemetery", PARK),
    USE("recreation_ground", PARK), USE("village_green", PARK),
    USE("desert", DESERT), USE("sand", DESERT), USE("beach", DESERT), USE("dune", DESERT),
    USE("bare", DESERT), USE("barren", DESERT), USE("scree", DESERT), USE("shingle", DESERT),
    USE("quarry", DESERT), USE("glacier", ICE), NOT("ice_rink"), USE("ice", ICE), USE("snow", ICE),
    USE("wetland", WETLAND), USE("marsh", WETLAND), USE("swamp", WETLAND),
    USE("tundra", TUNDRA), USE("fell", TUNDRA), USE("moss", TUNDRA), {0}};

/* CORINE's codes, and the Urban Atlas's, which begin alike. */
static const tw_class CORINE_USES[] = {
    USE("11", TOWN), USE("121", INDUSTRY), USE("123", INDUSTRY), USE("124", GRASS),
    USE("131", DESERT), USE("14", PARK), USE("23", GRASS), USE("2", FARM), USE("31", FOREST),
    USE("321", GRASS), USE("32", SHRUB), USE("333", TUNDRA), USE("335", ICE), USE("33", DESERT),
    USE("4", WETLAND), {0}};

/* clang-format on */

/* ---- Credits -------------------------------------------------------------------------------- */

/* The notice is Exhibit B of the HydroSHEDS version 1 licence, which leaves a product's name to be
 * filled in. */
static const char HYDRORIVERS[] =
    "HydroRIVERS, www.hydrosheds.org (Lehner and Grill 2013, Hydrological Processes 27(15), "
    "2171-2186).\n"
    "Notice: This product incorporates data from the HydroSHEDS version 1 database which is \u00A9 "
    "World Wildlife Fund, Inc. (2006-2022) and has been used herein under license. WWF has not "
    "evaluated the data as altered and incorporated within this product, and therefore gives no "
    "warranty regarding its accuracy, completeness, currency or suitability for any particular "
    "purpose. Portions of the HydroSHEDS v1 database incorporate data which are the intellectual "
    "property rights of \u00A9 USGS (2006-2008), NASA (2000-2005), ESRI (1992-1998), CIAT "
    "(2004-2006), UNEP-WCMC (1993), WWF (2004), Commonwealth of Australia (2007), and Her Royal "
    "Majesty and the British Crown and are used under license. The HydroSHEDS v1 database and more "
    "information are available at https://www.hydrosheds.org.\n"
    "Notice: For HydroSHEDS, see Lehner, Verdin and Jarvis (2008), Eos 89(10), 93-94.";
static const char RIVERATLAS[] =
    "RiverATLAS, www.hydrosheds.org (Linke et al. 2019, Scientific Data 6, 283), CC BY 4.0.";
static const char HYDROLAKES[] = "HydroLAKES, www.hydrosheds.org (Messager et al. 2016, Nature "
                                 "Communications 7, 13603), CC BY 4.0.";
static const char SWORD[] =
    "SWORD, the SWOT River Database (Altenau et al. 2021, doi:10.1029/2021WR030054), CC BY 4.0.";
static const char MERIT[] = "MERIT-Basins (Lin et al. 2019, doi:10.1029/2019WR025287), from MERIT "
                            "Hydro (Yamazaki et al. 2019), ODbL 1.0 or CC BY-NC 4.0.";
static const char NHD[] = "NHDPlus and the National Hydrography Dataset, by the US EPA and the US "
                          "Geological Survey (public domain).";
static const char GRIT[] = "GRIT, Global River Topology (Wortmann et al.), CC BY-NC 4.0: not for "
                           "commercial use.";
static const char OSM[] = TW_OSM_CREDIT;
static const char OVERTURE[] = "Overture Maps Foundation, and " TW_OSM_CREDIT;
static const char NATURAL_EARTH[] = "Natural Earth (public domain).";
static const char CORINE[] = "the European Union's Copernicus Land Monitoring Service.";
static const char GSHHG[] = "GSHHG (Wessel and Smith 1996), LGPL.";

/* ---- Datasets ------------------------------------------------------------------------------- */

enum {
    RIVERS = 1 << TW_THEME_RIVERS,
    SURVEY = 1 << TW_THEME_WATER,
    LAKES = 1 << TW_THEME_LAKES,
    COAST = 1 << TW_THEME_LAND | 1 << TW_THEME_SEA,
    STREETS = 1 << TW_THEME_ROADS,
    TOWNS = 1 << TW_THEME_TOWNS,
    COVER = 1 << TW_THEME_COVER,
    BUILDINGS = 1 << TW_THEME_BUILDINGS,
    TRACKS = 1 << TW_THEME_TRACKS,
};

#define TUNNELS [TW_COLUMN_TUNNEL] = TW_NAMES("tunnel", "brunnel")
#define BRIDGES [TW_COLUMN_BRIDGE] = TW_NAMES("bridge", "brunnel")
#define ROAD_COLUMNS                                                                               \
    TUNNELS, BRIDGES, [TW_COLUMN_CLASS] = TW_NAMES("highway", "fclass", "class", "type")
#define OSM_ROAD_COLUMNS                                                                           \
    ROAD_COLUMNS, [TW_COLUMN_WIDTH] = TW_NAMES("width"), [TW_COLUMN_LANES] = TW_NAMES("lanes"),    \
                  [TW_COLUMN_ONE_WAY] = TW_NAMES("oneway")
#define BUILDING_COLUMNS                                                                           \
    [TW_COLUMN_TUNNEL] = TW_NAMES("is_underground"), [TW_COLUMN_LOCATION] = TW_NAMES("location"),  \
    [TW_COLUMN_HEIGHT] = TW_NAMES("height", "height_m", "building:height", "building_height",      \
                                  "measuredHeight", "render_height", "est_height"),                \
    [TW_COLUMN_STOREYS] = TW_NAMES("building:levels", "building_levels", "num_floors", "levels",   \
                                   "floors", "storeys", "stories", "storeysAboveGround"),          \
    [TW_COLUMN_ROOF] = TW_NAMES("roof:shape", "roof_shape")
#define TOWN_COLUMNS                                                                               \
    [TW_COLUMN_POPULATION] = TW_NAMES("population", "pop", "pop_max", "pop_est", "pop_total",      \
                                      "total_pop", "inhabitants")
#define COVER_COLUMNS                                                                              \
    [TW_COLUMN_CLASS] = TW_NAMES("leisure", "natural", "landuse", "landcover", "fclass", "class",  \
                                 "subtype", "type")
#define HYDROSHEDS_COLUMNS                                                                         \
    TUNNELS, [TW_COLUMN_ID] = TW_NAMES("HYRIV_ID"), [TW_COLUMN_NEXT] = TW_NAMES("NEXT_DOWN"),      \
             [TW_COLUMN_ENDORHEIC] = TW_NAMES("ENDORHEIC"),                                        \
             [TW_COLUMN_DISCHARGE] = TW_NAMES("DIS_AV_CMS"),                                       \
             [TW_COLUMN_FLOW_CLASS] = TW_NAMES("ORD_FLOW"),                                        \
             [TW_COLUMN_CATCHMENT] = TW_NAMES("UPLAND_SKM")

#define OSM_RIVER_COLUMNS                                                                          \
    TUNNELS, [TW_COLUMN_CLASS] = TW_NAMES("waterway", "fclass", "class", "type"),                  \
             [TW_COLUMN_ID] = TW_NAMES("osm_id"),                                                  \
             [TW_COLUMN_WIDTH] = TW_NAMES("width", "est_width")
#define WATER_COLUMNS                                                                              \
    [TW_COLUMN_TUNNEL] = TW_NAMES("tunnel", "brunnel", "covered"),                                 \
    [TW_COLUMN_LOCATION] = TW_NAMES("location"),                                                   \
    [TW_COLUMN_CLASS] = TW_NAMES("natural", "waterway", "landuse", "fclass", "class", "subtype",   \
                                 "type", "featurecla"),                                            \
    [TW_COLUMN_DETAIL] = TW_NAMES("water", "waterway", "leisure", "amenity")

/* As GDAL, Geofabrik, BBBike, Overpass Turbo, OSMnx and Overture write it. Each theme has a row for
 * files that mix it with other things, and one for those that someone has sorted already. */
#define OSM_SIGNS                                                                                  \
    "osm_id", "osm_way_id", "osm_way", "other_tags", "@id", "osmid", "subtype+class+sources"
#define NHD_SIGNS "COMID+FTYPE", "REACHCODE+FCODE", "Permanent_Identifier+FCODE", "NHDPlusID"

static const tw_dataset DATASETS[] = {
    {RIVERS, TW_NAMES("HYRIV_ID+dis_m3_pyr", "HYRIV_ID+~riveratlas", "HYRIV_ID+~hydroatlas"),
     RIVERATLAS, .names = {HYDROSHEDS_COLUMNS}},
    {RIVERS, TW_NAMES("HYRIV_ID", "DIS_AV_CMS", "ORD_FLOW", "UPLAND_SKM"), HYDRORIVERS,
     .names = {HYDROSHEDS_COLUMNS}},
    {RIVERS, TW_NAMES("reach_id+rch_id_dn", "reach_id+p_width", "reach_id+facc"), SWORD,
     /* A SWOT product's `width` is that of one pass, and often missing. */
     .names = {[TW_COLUMN_ID] = TW_NAMES("reach_id"),
               [TW_COLUMN_NEXT] = TW_NAMES("rch_id_dn"),
               [TW_COLUMN_WIDTH] = TW_NAMES("p_width", "width"),
               [TW_COLUMN_CATCHMENT] = TW_NAMES("facc")},
     .drawn_upstream = true, .blank_next_is_end = true, .is_uncut = true},
    {RIVERS, TW_NAMES("COMID+NextDownID"), MERIT,
     .names = {[TW_COLUMN_ID] = TW_NAMES("COMID"),
               [TW_COLUMN_NEXT] = TW_NAMES("NextDownID"),
               [TW_COLUMN_CATCHMENT] = TW_NAMES("uparea")},
     /* Its 2.94 million reaches drain the 134 million km2 of land outside Antarctica. */
     .km2_per_reach = 45, .drawn_upstream = true, .is_uncut = true},
    {RIVERS, TW_NAMES("Hydroseq+DnHydroseq", "COMID+QE_MA", NHD_SIGNS), NHD,
     .names = {[TW_COLUMN_CLASS] = TW_NAMES("FTYPE", "FCODE"),
               [TW_COLUMN_ID] = TW_NAMES("COMID", "NHDPlusID", "Hydroseq"),
               [TW_COLUMN_NEXT] = TW_NAMES("DnHydroseq"),
               [TW_COLUMN_BRANCH] = TW_NAMES("DnMinorHyd"),
               [TW_COLUMN_KEY] = TW_NAMES("Hydroseq"),
               [TW_COLUMN_TERMINAL] = TW_NAMES("TerminalFl"),
               [TW_COLUMN_DIRECTION] = TW_NAMES("FLOWDIR"),
               [TW_COLUMN_DISCHARGE] = TW_NAMES("QE_MA", "Q0001E", "QEMA"),
               [TW_COLUMN_CATCHMENT] = TW_NAMES("DivDASqKM", "TotDASqKM")},
     .classes = NHD_FLOWLINES, .discharge_unit_m3s = 0.028316846592 /* a cubic foot */,
     .typical_width_m = 3, .is_uncut = true},
    {RIVERS, TW_NAMES("global_id+downstream_line_ids"), GRIT,
     .names = {[TW_COLUMN_ID] = TW_NAMES("global_id"),
               [TW_COLUMN_NEXT] = TW_NAMES("downstream_line_ids"),
               [TW_COLUMN_WIDTH] = TW_NAMES("width_adjusted"),
               [TW_COLUMN_CATCHMENT] = TW_NAMES("drainage_area_out")},
     .blank_next_is_end = true, .is_uncut = true},
    {RIVERS, TW_NAMES("other_tags", "=waterway+=highway", "=waterway+=building"), OSM,
     .names = {OSM_RIVER_COLUMNS}, .classes = OSM_WATERWAYS, .intake = TW_TAKE_KNOWN,
     .typical_width_m = 20, .is_free_text = true, .is_uncut = true},
    {RIVERS, TW_NAMES(OSM_SIGNS, "=waterway"), OSM, .names = {OSM_RIVER_COLUMNS},
     .classes = OSM_WATERWAYS, .typical_width_m = 20, .is_free_text = true, .is_uncut = true},
    /* What RivGraph traces from a mask of water. The mask is the user's, and so is the credit. */
    {RIVERS, TW_NAMES("wid_adj+len_adj"), .names = {[TW_COLUMN_WIDTH] = TW_NAMES("wid_adj")},
     .is_uncut = true},
    {RIVERS, TW_NAMES("featurecla"), NATURAL_EARTH, .names = {HYDROSHEDS_COLUMNS}},
    {RIVERS, .names = {HYDROSHEDS_COLUMNS}},

    {LAKES | SURVEY, TW_NAMES("Hylak_id"), .credit = HYDROLAKES, .hint = TW_HINT_LAKE},
    {LAKES | SURVEY, TW_NAMES(NHD_SIGNS), NHD,
     .names = {[TW_COLUMN_CLASS] = TW_NAMES("FTYPE", "FCODE")}, .classes = NHD_WATERS,
     .intake = TW_TAKE_KNOWN},
    {LAKES | SURVEY, TW_NAMES("other_tags", "=natural", "osm_id+fclass", "osm_id+type+~natural"),
     OSM, .names = {WATER_COLUMNS}, .classes = WATERS, .intake = TW_TAKE_KNOWN},
    {LAKES | SURVEY, TW_NAMES(OSM_SIGNS, "=waterway"), OSM, .names = {WATER_COLUMNS},
     .classes = WATERS},
    {SURVEY, TW_NAMES("x+y+~water_polygons"), .credit = OSM, .hint = TW_HINT_SEA},
    {SURVEY, TW_NAMES("featurecla"), NATURAL_EARTH, .names = {WATER_COLUMNS}, .classes = WATERS},
    {SURVEY, .names = {WATER_COLUMNS}, .classes = WATERS},
    {COAST, TW_NAMES(OSM_SIGNS, "x+y+~land_polygons", "x+y+~water_polygons", "FID+~land_polygons"),
     .credit = OSM},
    {LAKES | COAST, TW_NAMES("featurecla"), .credit = NATURAL_EARTH},
    {LAKES | COAST, TW_NAMES("parent_id+sibling_id"), .credit = GSHHG},

    {STREETS,
     TW_NAMES("other_tags", "=highway+=waterway", "=highway+=railway", "=highway+=building"), OSM,
     .names = {OSM_ROAD_COLUMNS}, .classes = ROADS, .intake = TW_TAKE_CLASSED},
    {STREETS, TW_NAMES(OSM_SIGNS, "=highway"), OSM, .names = {OSM_ROAD_COLUMNS}, .classes = ROADS},
    {STREETS, TW_NAMES("featurecla"), NATURAL_EARTH, .names = {ROAD_COLUMNS}, .classes = ROADS},
    {STREETS, .names = {ROAD_COLUMNS}, .classes = ROADS},
    {TRACKS, .credit = OSM,
     .names =
         {TUNNELS, BRIDGES, [TW_COLUMN_CLASS] = TW_NAMES("railway", "highway"),
          [TW_COLUMN_DETAIL] = TW_NAMES("footway"), [TW_COLUMN_LOCATION] = TW_NAMES("location")},
     .classes = OSM_TRACKS, .intake = TW_TAKE_KNOWN},

    {BUILDINGS, TW_NAMES("other_tags", "=building+=landuse+=natural"), OSM,
     .names = {BUILDING_COLUMNS, [TW_COLUMN_CLASS] = TW_NAMES("building")},
     .classes = NON_BUILDINGS, .intake = TW_TAKE_CLASSED},
    {BUILDINGS, TW_NAMES("version+sources", "has_parts+sources"), OVERTURE,
     .names = {BUILDING_COLUMNS, [TW_COLUMN_CLASS] = TW_NAMES("class")}, .classes = NON_BUILDINGS},
    {BUILDINGS, TW_NAMES(OSM_SIGNS), OSM,
     .names = {BUILDING_COLUMNS, [TW_COLUMN_CLASS] = TW_NAMES("building", "type")},
     .classes = NON_BUILDINGS},
    {BUILDINGS, .names = {BUILDING_COLUMNS}},

    {TOWNS,
     TW_NAMES("other_tags", "osm_id+=place", "@id+=place", "osmid+=place", "osm_id+fclass",
              "osm_id+type+~places"),
     OSM,
     .names = {TOWN_COLUMNS, [TW_COLUMN_CLASS] = TW_NAMES("place", "landuse", "fclass", "type")},
     .classes = OSM_PLACES, .intake = TW_TAKE_KNOWN, .is_free_text = true},
    {TOWNS, TW_NAMES(OSM_SIGNS), OSM, .names = {TOWN_COLUMNS}},
    {TOWNS, TW_NAMES("featurecla"), NATURAL_EARTH, .names = {TOWN_COLUMNS}},
    {TOWNS, .names = {TOWN_COLUMNS}},

    {COVER, TW_NAMES("code_18", "code_12", "code_2018"), CORINE,
     .names = {[TW_COLUMN_CLASS] = TW_NAMES("code_18", "code_12", "code_2018")},
     .classes = CORINE_USES, .intake = TW_TAKE_KNOWN},
    {COVER, TW_NAMES(OSM_SIGNS), OSM, .names = {COVER_COLUMNS}, .classes = LAND_USES,
     .intake = TW_TAKE_KNOWN},
    {COVER, .names = {COVER_COLUMNS}, .classes = LAND_USES, .intake = TW_TAKE_KNOWN},

    {.themes = LAKES | COAST},
};

enum {
    DBF_NAME_LENGTH = 10
};

bool tw_column_is_named(const char *column, const char *name, size_t name_length)
{
    size_t length = strlen(column);
    return (length == name_length || (length == DBF_NAME_LENGTH && name_length > length)) &&
           strncasecmp(column, name, length) == 0;
}

static bool shows(const char *word, size_t length, const char *layer_name,
                  const tw_strings *columns)
{
    for (const char *at = layer_name; *word == '~' && *at; at++)
        if (strncasecmp(at, word + 1, length - 1) == 0)
            return true;
    for (size_t i = 0; i < columns->count; i++) {
        const char *column = columns->items[i];
        if (*word == '=' ? strncmp(column, word + 1, length - 1) == 0 && !column[length - 1]
                         : tw_column_is_named(column, word, length))
            return true;
    }
    return false;
}

static bool shows_all(const char *sign, const char *layer_name, const tw_strings *columns)
{
    for (size_t length; *sign; sign += length + (sign[length] == '+')) {
        length = strcspn(sign, "+");
        if (!shows(sign, length, layer_name, columns))
            return false;
    }
    return true;
}

const tw_dataset *tw_dataset_recognise(tw_theme theme, const char *layer_name,
                                       const tw_strings *columns)
{
    for (const tw_dataset *dataset = DATASETS;; dataset++) {
        if (!(dataset->themes >> theme & 1))
            continue;
        if (!dataset->signs)
            return dataset;
        for (const char *const *sign = dataset->signs; *sign; sign++)
            if (shows_all(*sign, layer_name, columns))
                return dataset;
    }
}
