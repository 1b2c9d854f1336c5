/* The four columns of a HydroRIVERS table that decide which rivers there are. */
#pragma once

#include "formats/input.h"

#define TW_HYDRORIVERS_CREDIT                                                                      \
    "Rivers: HydroRIVERS, www.hydrosheds.org (Lehner and Grill 2013, Hydrological Processes "      \
    "27(15), 2171-2186)."

typedef struct {
    int64_t id;
    int64_t next_id; /* 0 at a mouth or a sink */
    double discharge_m3s;
    uint32_t record; /* in the shapefile */
    bool endorheic;
} tw_river_row;

typedef struct {
    const char *path;
    TW_LIST(tw_river_row) rows;
    size_t record_count; /* deleted rows included */
} tw_river_table;

bool tw_hydrorivers_read(tw_job *job, const tw_inputs *inputs, const char *dbf_path,
                         tw_river_table *table);
