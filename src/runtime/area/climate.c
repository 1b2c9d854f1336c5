/* An area's climate: what it was baked with, and otherwise what its place on Earth suggests. */
#include "runtime/area/area.h"
#include "runtime/area/report.h"

/* A rough fit to the Earth's: 5000 m in the tropics, 2750 m in the Alps and 1100 m at Oslo. The
 * south is mostly ocean, and has cooler summers: 2200 m in New Zealand and 1200 m in Patagonia. */
static const double TROPICAL_SNOW_LINE_M = 5000, TROPICS_DEG = 18;
static const double ARCTIC_DEG = 78, ANTARCTIC_DEG = 65;

static const double ALPINE_SNOW_LINE_M = 2900, SNOW_LOWER_ON_RIDGES_M = 50;

/* Of the snow line's height above the sea. In the Alps, woods thin out round 1950 m. */
static const double TREE_LINE_SHARE = 0.71;

/* A file with no CLIM has it in its report, where only real rivers count what was irregular. */
static tw_stored_climate reported_climate(const tw_area *area)
{
    static const char DRY[] = "\"dry\"";
    const char *report = area->report;
    double snow_line_m = tw_report_number(report, "\"snow_line_m\":", NAN);
    return (tw_stored_climate){
        .snow_line_m = snow_line_m,
        .snow_lower_on_ridges_m =
            tw_report_number(report, "\"snow_lower_on_ridges_m\":", SNOW_LOWER_ON_RIDGES_M),
        .has_snow_line = fabs(snow_line_m) <= TW_MAX_HEIGHT_M,
        .is_dry = strncmp(tw_report_value(report, "\"climate\":"), DRY, strlen(DRY)) == 0,
        .is_wild = area->terrain.heights && !*tw_report_value(report, "\"irregular\":")};
}

bool tw_area_load_climate(tw_area *area)
{
    size_t count;
    const tw_stored_climate *stored =
        tw_container_load(&area->job, &area->file, "CLIM", sizeof *stored, &count);
    if (!stored)
        return false;
    area->climate = count > 0 ? *stored : reported_climate(area);
    return (count <= 1 && fabs(stored->snow_line_m) <= TW_MAX_HEIGHT_M &&
            fabs(stored->snow_lower_on_ridges_m) <= TW_MAX_HEIGHT_M) ||
           tw_container_damaged(&area->job, &area->file, "its climate is impossible");
}

/* Off the Earth, and off the frame, it is `otherwise_m`. */
static double snow_line_at(const tw_area *area, tw_vec at, double otherwise_m)
{
    if (area->climate.has_snow_line)
        return area->climate.snow_line_m;
    double lat;
    double lon;
    tw_area_to_lat_lon(area, at.x, at.y, &lat, &lon);
    double polar_deg = lat < 0 ? ANTARCTIC_DEG : ARCTIC_DEG;
    return isnan(lat) ? otherwise_m
                      : TROPICAL_SNOW_LINE_M * tw_smoothstep(polar_deg, TROPICS_DEG, fabs(lat));
}

double tw_snow_line_m(const tw_area *area)
{
    return snow_line_at(area, (tw_vec){0, 0}, INFINITY);
}

void tw_climate_at(const tw_area *area, double x_m, double y_m, tw_climate *climate)
{
    const tw_stored_climate *stored = &area->climate;
    double snow_line_m = snow_line_at(area, (tw_vec){x_m, y_m}, ALPINE_SNOW_LINE_M);
    tw_climate full = {
        .size = sizeof full,
        .snow_line_m = snow_line_m,
        .snow_lower_on_ridges_m =
            stored->has_snow_line ? stored->snow_lower_on_ridges_m : SNOW_LOWER_ON_RIDGES_M,
        .tree_line_m = tw_mix(area->network.sea_level_m, snow_line_m, TREE_LINE_SHARE),
        .is_dry = stored->is_dry,
        .is_wild = stored->is_wild};
    tw_copy_sized(climate, &full);
}
