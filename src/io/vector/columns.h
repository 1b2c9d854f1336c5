/* A layer's columns, by what they mean. Its reader gives their names, and a way to the cells of the
 * row in hand. */
#pragma once

#include "io/text/csv.h"
#include "io/vector/datasets.h"

enum {
    TW_MAX_NAMESAKES = 8 /* columns that mean one thing */
};

typedef struct {
    tw_slice text; /* empty if the cell is; without blanks round it, unless it is a number */
    double number; /* NaN unless the file stores it as a number rather than as text */
} tw_cell_value;

#define TW_EMPTY_CELL ((tw_cell_value){{"", 0}, NAN})

typedef struct {
    size_t column;
    const char *tag; /* if not NULL, the column lists OpenStreetMap's tags, and this one is meant */
} tw_cell_place;

typedef struct {
    const char *name; /* for messages: the first that was found, or else the first sought */
    size_t count;
    tw_cell_place places[TW_MAX_NAMESAKES];
} tw_bound_column;

typedef struct {
    tw_strings names;
    tw_cell_value (*read)(void *row, size_t column); /* the text lasts until the next call */
    void *row;

    const tw_dataset *dataset;
    tw_bound_column bound[TW_COLUMN_COUNT];
} tw_columns;

/* Recognises the dataset and finds its columns. `given` is NULL, or by tw_column the name that the
 * caller gave in place of the dataset's, if any. */
void tw_columns_bind(tw_columns *columns, tw_theme theme, const char *layer_name,
                     const char *const *given);

/* The cell of the row in hand. */
tw_cell_value tw_columns_cell(const tw_columns *columns, tw_column column);

/* Whether the row in hand is of the theme. `class` is NULL if it has none that is known. */
bool tw_columns_classify(const tw_columns *columns, const tw_class **class);

/* Whether the row in hand is in a tunnel or a culvert. */
bool tw_columns_say_tunnel(const tw_columns *columns);

/* What a row says of a road or a building. A number that it doesn't give is 0. */
typedef struct {
    float width_m, lanes;
    float height_m, storeys;
    tw_roof roof;
    bool is_bridge, is_one_way;
    bool is_unclear; /* it gives a height that no building has */
} tw_structure;

/* Of the row in hand. */
tw_structure tw_columns_structure(const tw_columns *columns);

/* Whether the text begins with one of the words, in any case. */
bool tw_begins_with_any(tw_slice text, const char *const *words);
