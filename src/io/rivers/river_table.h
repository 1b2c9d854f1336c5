/* The reaches of all the files of rivers, without their lines. */
#pragma once

#include "runtime/geo/vec.h"

/* HydroRIVERS' grid is of 15 arc-seconds. */
#define TW_HYDRORIVERS_STAIR_M 460

/* Eight times the Amazon's. Anything wider is a mistake in the data or the settings. */
#define TW_MAX_RIVER_WIDTH_M 50e3

/* What a row's `next` means. */
typedef enum {
    TW_NEXT_ID,      /* an id, or 0 at a mouth or a sink */
    TW_NEXT_UNKNOWN, /* nothing: the file doesn't say */
    TW_NEXT_ROW,     /* an index of the table */
    TW_NEXT_EDGE,    /* nothing: the data ends here */
} tw_next_meaning;

typedef struct {
    int64_t id;
    int64_t next;         /* the main way down */
    double discharge_m3s; /* NaN if the file gives none; never worked out from a width */
    float width_m;        /* as the file gives it, or NaN */
    uint32_t record;      /* of its line, counted through all the files */
    bool endorheic;
    bool reversed;      /* its line was drawn upstream */
    bool covered;       /* a tunnel or a culvert, which links its neighbours but is no water */
    bool uncut;         /* it is kept however narrow, unless the caller gives a least width */
    bool continues : 1; /* the next row is the next piece of this reach */
    bool cut_above : 1; /* it begins on the edge of a clip */
    uint8_t meaning;    /* a tw_next_meaning */
    /* The step of the grid that its line is a staircase on; 0 for a surveyed line. A reader gives
     * TW_HYDRORIVERS_STAIR_M if the file has any of HydroRIVERS' columns, and else 0. */
    uint16_t stair_m;
} tw_river_row;

/* A further way down from a reach that splits. */
typedef struct {
    int64_t from_id, to_id;
} tw_branch;

/* What was irregular in the data. docs/rivers.md says how each is treated. */
typedef struct {
    size_t linked_by_ends, estimated_discharge, no_discharge, zero_discharge, no_line;
    size_t duplicates, pieces, reversed, splits, cycles, unjoined, multipart, bridged, no_width;
    size_t covered, gaps_closed, added_m, dead_ends, cut_off; /* in the area */
    tw_vec cut_off_at;                                        /* the last of those, in degrees */
    bool has_waterways; /* so culverts, dead ends and small gaps are to be expected */
    bool lacks_sinks;   /* a file had no ENDORHEIC, and that hasn't been warned of */
} tw_irregularities;

/* A branch that leaves the junction at which a larger one, its twin, begins. Both are rows. */
typedef struct {
    uint32_t branch, twin;
} tw_fork;

typedef struct {
    const char *path; /* for messages; NULL if no file went into it */
    tw_box extent;    /* of its files */
    /* It is OpenStreetMap's, beside a survey. Then it may be empty, and what is usual there, such
     * as lines with no width or no end, is no cause for a warning. */
    bool is_waterways;
    TW_LIST(tw_river_row) rows;
    TW_LIST(tw_branch) branches; /* in any order */
    TW_LIST(tw_fork) forks;
    tw_irregularities found;
    double stray_m; /* how far the roughest file's lines may lie from their valleys */
} tw_river_table;
