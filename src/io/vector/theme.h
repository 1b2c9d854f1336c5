/* What a file of features is read for, and so which of its layers and shapes are meant. */
#pragma once

#include "runtime/base/job.h"

typedef enum {
    TW_POINTS = 1,
    TW_LINES = 2,
    TW_POLYGONS = 4,
} tw_shape_sort;

typedef enum {
    TW_THEME_RIVERS,
    TW_THEME_LAKES,
    TW_THEME_LAND,
    TW_THEME_SEA,
    TW_THEME_ROADS,
    TW_THEME_TOWNS,
    TW_THEME_WATER, /* of any kind */
    TW_THEME_COVER,
    TW_THEME_BUILDINGS,
    TW_THEME_TRACKS, /* railways and paths */
    TW_THEME_COUNT,
} tw_theme;

/* What a polygon's tags, or its class in a mask, say that it is. */
typedef enum {
    TW_HINT_NONE,
    TW_HINT_RIVER, /* or a canal */
    TW_HINT_LAKE,  /* or a reservoir or a pond */
    TW_HINT_SEA,
    TW_HINT_COUNT,
} tw_water_hint;

/* A list of names for a static table. It ends in NULL. */
#define TW_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *title;  /* in the credits: "Roads" */
    unsigned sorts;     /* its tw_shape_sorts; a file of none of them is refused */
    const char *demand; /* for that refusal: "roads must be lines" */
    /* Parts of the names that its layers and files usually have, the most telling first. One that
     * begins with "=" is a whole name. */
    const char *const *hints;
} tw_theme_info;

extern const tw_theme_info TW_THEMES[];

/* Which of several layers or files holds the theme, going by their names; SIZE_MAX if they don't
 * tell. One alone is taken whatever its name. */
size_t tw_theme_choose(tw_theme theme, const tw_strings *names);

/* For messages: "A, B, C", cut short after `most`. */
const char *tw_names_text(tw_job *job, const tw_strings *names, size_t most);
