/* Towns: points with a population, or outlines. */
#include "base/number.h"
#include "formats/features.h"
#include "shape/setting.h"

/* The suburbs of the largest cities reach about this far from their centres. */
static const double TOWN_REACH_M = 50e3;

/* A small market town. */
static const double DEFAULT_POPULATION = 10e3;

static const char *const POPULATION_NAMES[] = {"population", "pop", "pop_max", NULL};

typedef struct {
    tw_job *job;
    const tw_import *import;
    const char *path;
    tw_setting *setting;
} town_reader;

static bool add_town(void *context, const tw_feature *feature)
{
    town_reader *r = context;
    tw_slice text = feature->properties[0].text;
    tw_town town = {tw_frame_project(&r->import->frame, feature->points.items[0]), 0};
    if (!tw_parse_number(text.text, text.length, &town.population))
        town.population = DEFAULT_POPULATION;
    return !tw_box_holds(tw_box_grow(r->import->area, TOWN_REACH_M), town.at) ||
           TW_PUSH(r->job, &r->setting->towns, town);
}

bool tw_import_towns(tw_job *job, const tw_import *import, const char *path, tw_setting *setting)
{
    town_reader reader = {job, import, path, setting};
    tw_feature_query query = {.path = path,
                              .sorts = TW_POINTS,
                              .names = {POPULATION_NAMES},
                              .visit = add_town,
                              .context = &reader};
    tw_box extent;
    tw_frame_window(&import->frame, import->area.max.x + TOWN_REACH_M, &query.window);
    return tw_features_read(job, &import->inputs, &query, &extent);
}
