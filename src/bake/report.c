#include "bake/report.h"

#include "io/text/json.h"
#include "runtime/geo/frame.h"

static json_t *lat_lon_json(tw_vec degrees, int decimals)
{
    return tw_json_pair((tw_vec){degrees.y, tw_longitude_near(degrees.x, 0)}, decimals);
}

static json_t *mouths_json(const tw_scene *scene)
{
    const tw_network *network = &scene->network;
    tw_frame frame = tw_frame_at(scene->center);
    json_t *list = json_array();
    for (size_t i = 0; i < network->mouths.count; i++) {
        const tw_mouth *mouth = &network->mouths.items[i];
        if (!tw_box_holds(tw_grid_box(&scene->grid), mouth->at))
            continue;
        json_t *at =
            scene->on_earth ? lat_lon_json(tw_frame_unproject(&frame, mouth->at), 6) : json_null();
        list = tw_json_append(list,
                              json_pack("{sI so so sb}", "reach",
                                        (json_int_t)network->reaches.items[mouth->reach].id, "at",
                                        at, "extended_m", tw_json_number(mouth->extended_m, 0),
                                        "reaches_sea", mouth->reaches_sea));
    }
    return list;
}

static size_t count_confluences(tw_job *job, const tw_network *network)
{
    uint8_t *inflows = TW_NEW(job, uint8_t, network->reaches.count);
    size_t count = 0;
    for (size_t i = 0; inflows && i < network->links.count; i++) {
        uint8_t *met = &inflows[network->links.items[i].to];
        count += *met == 1;
        *met = *met ? 2 : 1;
    }
    return count;
}

/* An excerpt's network runs on past the area, so its totals would mislead. Takes `all`. */
static json_t *without_totals(json_t *all, json_t *own)
{
    static const char *const KEYS[] = {"center",  "size_m",  "resolution", "texel_m",
                                       "backend", "gpu",     "reaches",    "irregular",
                                       "mouths",  "terrain", "settings",   "warnings"};
    json_t *report = all ? json_object() : NULL;
    for (size_t i = 0; i < TW_COUNT(KEYS); i++) {
        json_t *value = json_object_get(all, KEYS[i]);
        json_object_set(report, KEYS[i], value ? value : json_object_get(own, KEYS[i]));
    }
    json_decref(all);
    return report;
}

const char *tw_report_json(tw_job *job, const tw_scene *scene, const char *gpu_name)
{
    const tw_network *network = &scene->network;
    const tw_grid *grid = &scene->grid;
    uint32_t longer = grid->columns > grid->rows ? grid->columns : grid->rows;
    // clang-format off
    json_t *report = json_pack("{so so si si si so ss so* s{sI sI sI} sI sI sI so so}",
        "center", scene->on_earth ? lat_lon_json(scene->center, 9) : json_null(),
        "size_m", tw_json_number(grid->texel_m * longer, 6),
        "resolution", (int)longer,
        "columns", (int)grid->columns,
        "rows", (int)grid->rows,
        "texel_m", tw_json_number(grid->texel_m, 9),
        "backend", gpu_name ? "gpu" : "cpu",
        "gpu", gpu_name ? tw_json_text(gpu_name) : NULL,
        "reaches",
            "read", (json_int_t)network->reaches.count,
            "kept_in_file", (json_int_t)network->reaches.count,
            "kept", (json_int_t)tw_reaches_in_area(network),
        "confluences", (json_int_t)count_confluences(job, network),
        "lakes", (json_int_t)network->lakes.count,
        "falls", (json_int_t)network->falls.count,
        "mouths", mouths_json(scene),
        "warnings", tw_json_texts(&job->warnings));
    // clang-format on
    if (scene->is_excerpt)
        report = without_totals(report, scene->report);
    json_object_update(report, scene->report);
    if (scene->climate.is_dry)
        json_object_set_new(report, "climate", json_string("dry"));
    return tw_json_print(job, report);
}
