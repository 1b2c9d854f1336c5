#include "bake/report.h"

#include "sources/rivers/irregular.h"

size_t tw_reaches_in_area(const tw_network *network)
{
    size_t count = 0;
    for (size_t i = 0; i < network->reaches.count; i++)
        count += network->reaches.items[i].in_area;
    return count;
}

static json_t *lat_lon_json(tw_vec degrees, int decimals)
{
    return tw_json_pair((tw_vec){degrees.y, tw_longitude_near(degrees.x, 0)}, decimals);
}

/* `frame` is NULL for an area with no place on Earth. */
static json_t *mouths_json(const tw_frame *frame, tw_box area, const tw_network *network)
{
    json_t *list = json_array();
    for (size_t i = 0; i < network->mouths.count; i++) {
        const tw_mouth *mouth = &network->mouths.items[i];
        if (!tw_box_holds(area, mouth->at))
            continue;
        list = tw_json_append(
            list,
            json_pack("{sI so so sb}", "reach", (json_int_t)network->reaches.items[mouth->reach].id,
                      "at",
                      frame ? lat_lon_json(tw_frame_unproject(frame, mouth->at), 6) : json_null(),
                      "extended_m", tw_json_number(mouth->extended_m, 0), "reaches_sea",
                      mouth->reaches_sea));
    }
    return list;
}

static json_t *irregular_json(const tw_irregularities *found)
{
    json_t *counts = json_object();
    for (const tw_irregularity *which = TW_IRREGULARITIES; which->key; which++)
        json_object_set_new(counts, which->key,
                            json_integer((json_int_t)tw_irregularity_count(found, which)));
    return counts;
}

static json_t *settings_json(const tw_river_rules *rules)
{
    return json_pack(
        "{so so so so}", "width_coefficient", tw_json_number(rules->width_coefficient, 6),
        "min_width_m", tw_json_number(rules->min_width_m, 6), "max_extension_m",
        tw_json_number(rules->max_extension_m, 6), "smooth_m", tw_json_number(rules->smooth_m, 6));
}

static json_t *tally_json(tw_length_stat tally, double length_m)
{
    return json_pack("{so so}", "mean",
                     tw_json_number(length_m > 0 ? tally.sum_m2 / length_m : 0, 1), "max",
                     tw_json_number(tally.most_m, 1));
}

static json_t *terrain_json(const tw_drape_input *drape_input, const tw_network *network)
{
    const tw_draped *draped = &drape_input->draped;
    // clang-format off
    return json_pack("{so so so so so so so sI sI}",
        "texel_m", tw_json_number(drape_input->terrain.grid.texel_m, 3),
        "corridor_m", tw_json_number(drape_input->corridor_m, 6),
        "rivers_m", tw_json_number(draped->length_m, 0),
        "without_heights_m", tw_json_number(draped->length_m - draped->covered_m, 0),
        "moved_m", tally_json(draped->moved, draped->length_m),
        "cut_m", tally_json(draped->cut, draped->covered_m),
        "levee_m", tally_json(draped->levee, draped->covered_m),
        "lakes", (json_int_t)network->lakes.count,
        "falls", (json_int_t)network->falls.count);
    // clang-format on
}

const char *tw_report_json(tw_job *job, const tw_draft *draft, const tw_field *field)
{
    const tw_import *import = &draft->import;
    const tw_imported *imported = &draft->imported;
    const tw_network *network = field->bins.network;
    const tw_grid *grid = &field->bins.grid;
    json_t *terrain =
        draft->drape_input.terrain.heights ? terrain_json(&draft->drape_input, network) : NULL;
    // clang-format off
    return tw_json_print(job, json_pack("{so so si so ss so* s{sI sI sI} so so so* so so}",
        "center", lat_lon_json(import->frame.center, 9),
        "size_m", tw_json_number(grid->texel_m * grid->columns, 6),
        "resolution", (int)grid->columns,
        "texel_m", tw_json_number(grid->texel_m, 9),
        "backend", field->gpu_name ? "gpu" : "cpu",
        "gpu", field->gpu_name ? tw_json_text(field->gpu_name) : NULL,
        "reaches",
            "read", (json_int_t)imported->read_count,
            "kept_in_file", (json_int_t)imported->kept_count,
            "kept", (json_int_t)tw_reaches_in_area(network),
        "irregular", irregular_json(&imported->found),
        "mouths", mouths_json(&import->frame, import->area, network),
        "terrain", terrain,
        "settings", settings_json(&import->rules),
        "warnings", tw_json_texts(&job->warnings)));
    // clang-format on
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

const char *tw_scene_report_json(tw_job *job, const tw_vec *center, const tw_field *field,
                                 json_t *more)
{
    const tw_network *network = field->bins.network;
    const tw_grid *grid = &field->bins.grid;
    tw_frame frame = tw_frame_at(center ? *center : (tw_vec){0, 0});
    uint32_t longer = grid->columns > grid->rows ? grid->columns : grid->rows;
    json_int_t reaches = (json_int_t)network->reaches.count;
    // clang-format off
    json_t *report = json_pack("{so so si si si so ss so* s{sI sI sI} sI sI sI so so}",
        "center", center ? lat_lon_json(*center, 9) : json_null(),
        "size_m", tw_json_number(grid->texel_m * longer, 6),
        "resolution", (int)longer,
        "columns", (int)grid->columns,
        "rows", (int)grid->rows,
        "texel_m", tw_json_number(grid->texel_m, 9),
        "backend", field->gpu_name ? "gpu" : "cpu",
        "gpu", field->gpu_name ? tw_json_text(field->gpu_name) : NULL,
        "reaches", "read", reaches, "kept_in_file", reaches, "kept", reaches,
        "confluences", (json_int_t)count_confluences(job, network),
        "lakes", (json_int_t)network->lakes.count,
        "falls", (json_int_t)network->falls.count,
        "mouths", mouths_json(center ? &frame : NULL, tw_grid_box(grid), network),
        "warnings", tw_json_texts(&job->warnings));
    // clang-format on
    if (more)
        json_object_update_new(report, more);
    return tw_json_print(job, report);
}
