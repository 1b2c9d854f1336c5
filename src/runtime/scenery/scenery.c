#include "runtime/scenery/given.h"

#include "runtime/terrain/ground.h"

/* 15 degrees, about the steepest that is ploughed. */
static const double DEFAULT_MAX_SLOPE = 0.27;

static const uint32_t FIRST_KINDS = (1U << TW_THING_QUAY) - 1;

/* A program that asks for all kinds, or for all but some, may know only the first. */
static uint32_t kinds_meant(uint32_t kinds)
{
    if (kinds == 0)
        return FIRST_KINDS;
    return kinds >> (TW_THING_BOAT + 1) ? kinds & FIRST_KINDS : kinds;
}

static bool check_options(tw_job *job, const tw_area *area, const tw_scenery_options *options)
{
    if (options->shared && !area->header.on_earth)
        return tw_fail(job, TW_ERROR_ARGUMENT,
                       "an area with no place on Earth can't share its scenery.");
    if (options->ground && options->ground->area != area)
        return tw_fail(job, TW_ERROR_ARGUMENT, "the scenery's ground is another area's.");
    if ((unsigned)options->settlement > TW_WILD)
        return tw_fail(job, TW_ERROR_ARGUMENT, "settlement is %u, which is no tw_settlement.",
                       (unsigned)options->settlement);
    return options->max_slope >= 0 ||
           tw_fail(job, TW_ERROR_ARGUMENT,
                   "max_slope is %g. Give a rise over run above 0, or 0 for the default.",
                   options->max_slope);
}

tw_scenery *tw_scenery_open_with(const tw_area *area, const tw_scenery_options *options,
                                 tw_error *error)
{
    tw_job job = tw_job_child(&area->job);
    tw_scenery_options o = {.size = sizeof o};
    tw_copy_sized(&o, options);
    bool ok = tw_check_size(&job, options, "TW_INIT(tw_scenery_options)") &&
              check_options(&job, area, &o);
    tw_scenery *scenery = ok ? TW_NEW(&job, tw_scenery, 1) : NULL;
    if (scenery) {
        *scenery = (tw_scenery){.job = job,
                                .area = area,
                                .ground = o.ground,
                                .max_slope = o.max_slope == 0 ? DEFAULT_MAX_SLOPE : o.max_slope,
                                .box = tw_grid_box(&area->header.grid),
                                .seed = tw_hash(o.seed, 0),
                                .shared = o.shared,
                                .has_undergrowth = o.undergrowth};
        tw_graticule_build(scenery);
        tw_climate_adopt(scenery, o.settlement);
        tw_map_features *map_features = &scenery->map_features;
        if (tw_area_load_map_features(&scenery->job, area, map_features) &&
            tw_ring_index_build(&scenery->job, &map_features->town_outlines,
                                &scenery->town_outlines) &&
            tw_given_roads_open(scenery) && tw_given_buildings_open(scenery) &&
            tw_boats_open(scenery) && tw_cover_build(scenery))
            return scenery;
        job = scenery->job;
    }
    tw_job_end(&job, error);
    return NULL;
}

tw_scenery *tw_scenery_open(const tw_area *area, uint32_t seed, tw_error *error)
{
    tw_scenery_options options =
        TW_INIT_WITH(tw_scenery_options, .seed = seed, .settlement = TW_SETTLED);
    return tw_scenery_open_with(area, &options, error);
}

tw_scenery *tw_scenery_open_shared(const tw_area *area, uint32_t seed, tw_error *error)
{
    tw_scenery_options options =
        TW_INIT_WITH(tw_scenery_options, .seed = seed, .settlement = TW_SETTLED, .shared = true);
    return tw_scenery_open_with(area, &options, error);
}

tw_scenery *tw_scenery_open_on(const tw_ground *ground, uint32_t seed, double max_slope,
                               tw_error *error)
{
    tw_scenery_options options = TW_INIT_WITH(tw_scenery_options, .seed = seed, .ground = ground,
                                              .max_slope = max_slope, .settlement = TW_SETTLED);
    return tw_scenery_open_with(ground->area, &options, error);
}

void tw_scenery_close(tw_scenery *scenery)
{
    if (!scenery)
        return;
    tw_job job = scenery->job;
    tw_job_end(&job, NULL);
}

void tw_scenery_describe(const tw_scenery *scenery, tw_scenery_info *info)
{
    tw_scenery_info full = {.size = sizeof full,
                            .given_building_count = scenery->building_count,
                            .wet_building_count = scenery->wet_building_count,
                            .is_wild = scenery->is_wild};
    tw_copy_sized(info, &full);
}

void tw_visit_emit(tw_visit *visit, tw_thing thing, const tw_quad *quad, tw_color color)
{
    if (!tw_visit_wants(visit, thing.kind) || !tw_visit_meets(visit, quad, 0))
        return;
    tw_vec middle = tw_quad_at(quad, 0.5, 0.5);
    if (thing.kind == TW_THING_ROAD || thing.kind == TW_THING_FIELD || thing.kind == TW_THING_YARD)
        thing.base_m = tw_base_at(visit->scenery, middle);
    if (isnan(thing.base_m))
        return;
    thing.size = sizeof thing;
    thing.x_m = middle.x;
    thing.y_m = middle.y;
    for (int i = 0; i < 4; i++) {
        thing.corners[i][0] = quad->corners[i].x;
        thing.corners[i][1] = quad->corners[i].y;
    }
    thing.color[0] = (float)tw_min(color.r, 1);
    thing.color[1] = (float)tw_min(color.g, 1);
    thing.color[2] = (float)tw_min(color.b, 1);
    thing.strength = thing.strength > 0 ? thing.strength : 1;
    visit->stopped = !visit->visitor(visit->user, &thing);
}

bool tw_scenery_visit(const tw_scenery *scenery, const tw_scenery_request *request,
                      tw_thing_visitor *visit, void *user)
{
    tw_scenery_request r = {.size = sizeof r};
    if (!tw_copy_sized(&r, request))
        return false;
    tw_box box = {{r.min_x_m, r.min_y_m}, {r.max_x_m, r.max_y_m}};
    if (tw_box_is_empty(box) || !tw_boxes_meet(scenery->box, box))
        return true;
    tw_visit v = {.scenery = scenery,
                  .box = tw_box_overlap(box, scenery->box),
                  .least_m = tw_max(r.least_extent_m, 0),
                  .kinds = kinds_meant(r.kinds),
                  .time_s = isfinite(r.time_s) ? r.time_s : 0,
                  .visitor = visit,
                  .user = user};
    if (v.kinds & FIRST_KINDS) {
        tw_visit_districts(&v);
        tw_visit_given_roads(&v);
        tw_visit_given_buildings(&v);
    }
    tw_visit_quays(&v);
    tw_visit_boats(&v);
    return !v.stopped;
}
