#include "sources/rules.h"

#include <math.h>

/* The three laws are the usual ones of hydraulic geometry, fitted to small upland streams. */
const tw_trace_rules TW_TRACE_RULES = {
    .size = sizeof TW_TRACE_RULES,
    .sea_level_m = NAN,
    .stream_area_km2 = 0.05,
    .stream_cells = 50,
    .area_scale = 1,
    .discharge_coefficient = 0.42,
    .discharge_exponent = 0.69,
    .width_coefficient = 1.5,
    .width_exponent = 0.7,
    .min_width_m = 0.8,
    .max_width_m = 40,
    .depth_coefficient = 0.25,
    .depth_exponent = 0.4,
    .min_depth_m = 0.1,
    .max_depth_m = 3,
    .lake_area_ha = 1,
    .lake_depth_m = 1,
    .fall_drop_m = 3,
    .fall_slope_deg = 30,
};
