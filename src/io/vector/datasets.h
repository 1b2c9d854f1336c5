/* The datasets that are known by their columns: what those mean, and whom to credit. */
#pragma once

#include "io/vector/theme.h"
#include "runtime/area/map_features.h"

#define TW_OSM_CREDIT "\u00A9 OpenStreetMap contributors, ODbL (openstreetmap.org/copyright)."

typedef enum {
    TW_COLUMN_CLASS,
    TW_COLUMN_DETAIL, /* a finer class, which overrules the first if it is a known one */
    TW_COLUMN_TUNNEL,
    TW_COLUMN_LOCATION, /* may say "underground" */
    TW_COLUMN_POPULATION,

    TW_COLUMN_BRIDGE,
    TW_COLUMN_LANES,
    TW_COLUMN_ONE_WAY,
    TW_COLUMN_HEIGHT,
    TW_COLUMN_STOREYS, /* leaving out those in the roof */
    TW_COLUMN_ROOF,    /* its shape */

    TW_COLUMN_ID,
    TW_COLUMN_NEXT,      /* the reach or reaches downstream */
    TW_COLUMN_BRANCH,    /* one more of them */
    TW_COLUMN_KEY,       /* what those two refer to, where it isn't the id */
    TW_COLUMN_TERMINAL,  /* 1 at a river's end, whatever the next reach is said to be */
    TW_COLUMN_ENDORHEIC, /* 1 if it ends inland */
    TW_COLUMN_DIRECTION, /* whether the line is drawn with the flow or against it */
    TW_COLUMN_WIDTH,
    TW_COLUMN_DISCHARGE,
    TW_COLUMN_FLOW_CLASS, /* counts down the powers of ten: class 4 is 100 to 1,000 m3/s */
    TW_COLUMN_CATCHMENT,  /* km2 */
    TW_COLUMN_COUNT,
} tw_column;

typedef struct {
    const char *prefix; /* so "primary" also takes "primary_link"; NULL ends a list */
    float size;         /* a typical width in metres, or population; 0 if it isn't of the theme */
    bool is_main;       /* a road that bridges rivers */
    bool is_covered;    /* a river that runs underground */
    bool is_disused;    /* a railway of which only the bridges are left */
    tw_road_sort sort;
    tw_water_hint hint;
    tw_land_use use;
} tw_class;

/* Which features belong to the theme, in a file that may hold others. */
typedef enum {
    TW_TAKE_ANY,     /* all but those of a class whose size is 0 */
    TW_TAKE_CLASSED, /* and they must have a class, known or not */
    TW_TAKE_KNOWN,   /* and it must be known */
} tw_intake;

typedef struct {
    unsigned themes; /* a bit for each tw_theme */
    /* Any one of these shows it. "a+b" is two columns; "=a" must be in that case; "~a" is a part of
     * the file's or the layer's name. NULL fits any file. */
    const char *const *signs;
    const char *credit; /* NULL to credit the file by its name */

    /* The names that each may have. A row's first cell of them that isn't empty counts. */
    const char *const *names[TW_COLUMN_COUNT];
    const tw_class *classes;
    tw_intake intake;
    tw_water_hint hint; /* for water of no known class */

    double discharge_unit_m3s; /* 0 for 1 */
    double km2_per_reach;      /* if not 0, a missing catchment is told from the reaches above */
    double typical_width_m;    /* for a river with no size and no class */
    bool drawn_upstream;
    bool blank_next_is_end; /* otherwise a blank says nothing */
    bool is_free_text;      /* its cells are typed by people, so none is an error */
    bool is_uncut;          /* see tw_river_row */
} tw_dataset;

/* Whether a file's column has that name, in any case. A shapefile cuts names to ten letters. */
bool tw_column_is_named(const char *column, const char *name, size_t name_length);

/* The first dataset that fits a layer. One always does. */
const tw_dataset *tw_dataset_recognise(tw_theme theme, const char *layer_name,
                                       const tw_strings *columns);
