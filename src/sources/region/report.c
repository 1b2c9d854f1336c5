/* What real rivers add to an area's report. */
#include "sources/region/region.h"
#include "sources/rivers/irregular.h"

static json_t *irregular_json(const tw_irregularities *found)
{
    json_t *counts = json_object();
    for (const tw_irregularity *which = TW_IRREGULARITIES; which->key; which++) {
        size_t count = tw_irregularity_count(found, which);
        if (count > 0 || which->is_always_listed)
            json_object_set_new(counts, which->key, json_integer((json_int_t)count));
    }
    return counts;
}

static json_t *settings_json(const tw_river_rules *rules, double smooth_m)
{
    return json_pack(
        "{so so so so}", "width_coefficient", tw_json_number(rules->width_coefficient, 6),
        "min_width_m", tw_json_number(rules->min_width_m, 6), "max_extension_m",
        tw_json_number(rules->max_extension_m, 6), "smooth_m", tw_json_number(smooth_m, 6));
}

static json_t *stat_json(tw_length_stat stat, double length_m)
{
    return json_pack("{so so}", "mean",
                     tw_json_number(length_m > 0 ? stat.sum_m2 / length_m : 0, 1), "max",
                     tw_json_number(stat.most_m, 1));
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
        "moved_m", stat_json(draped->moved, draped->length_m),
        "cut_m", stat_json(draped->cut, draped->covered_m),
        "levee_m", stat_json(draped->levee, draped->covered_m),
        "lakes", (json_int_t)network->lakes.count,
        "falls", (json_int_t)network->falls.count);
    // clang-format on
}

static json_t *surveyed_json(const tw_surveyed *surveyed)
{
    // clang-format off
    return json_pack("{sI sI sI}",
        "polygons", (json_int_t)surveyed->polygon_count,
        "repaired", (json_int_t)surveyed->repaired_count,
        "left_out", (json_int_t)surveyed->left_out_count);
    // clang-format on
}

static json_t *channels_json(const tw_channel_counts *counts)
{
    // clang-format off
    return json_pack("{so so so sI so sI}",
        "moved_m", tw_json_number(counts->moved_m, 0),
        "farthest_m", tw_json_number(counts->farthest_m, 0),
        "bridged_m", tw_json_number(counts->bridged_m, 0),
        "gaps", (json_int_t)counts->gaps,
        "left_m", tw_json_number(counts->left_m, 0),
        "merged", (json_int_t)counts->merged);
    // clang-format on
}

static json_t *natural_json(const tw_natural_counts *counts)
{
    // clang-format off
    return json_pack("{so sI sI sI}",
        "shaped_m", tw_json_number(counts->shaped_m, 0),
        "bars", (json_int_t)counts->bars,
        "islands", (json_int_t)counts->islands,
        "junctions", (json_int_t)counts->junctions);
    // clang-format on
}

json_t *tw_draft_report(const tw_draft *draft, const tw_network *network)
{
    const tw_imported *imported = &draft->imported;
    tw_irregularities found = imported->found;
    tw_irregularities_add(&found, &imported->found_in_waterways);
    const tw_drape_input *heights = &draft->drape_input;
    // clang-format off
    return json_pack("{s{sI sI sI} so so* so* so* so* so}",
        "reaches",
            "read", (json_int_t)imported->read_count,
            "kept_in_file", (json_int_t)imported->kept_count,
            "kept", (json_int_t)draft->reach_count,
        "irregular", irregular_json(&found),
        "surveyed", imported->surveyed.source ? surveyed_json(&imported->surveyed) : NULL,
        "channels", imported->channels.point_of ? channels_json(&imported->channels.counts) : NULL,
        "natural", draft->import.rules.is_natural ? natural_json(&draft->natural) : NULL,
        "terrain", heights->terrain.heights ? terrain_json(heights, network) : NULL,
        "settings", settings_json(&draft->import.rules, imported->rivers.most_smooth_m));
    // clang-format on
}

static json_t *buildings_json(const tw_map_features *map, const tw_building_counts *counts)
{
    json_int_t measured = 0;
    for (size_t i = 0; i < map->buildings.count; i++)
        measured += map->buildings.items[i].height_m > 0;
    // clang-format off
    return json_pack("{sI sI sI sI sI}",
        "kept", (json_int_t)map->buildings.count,
        "with_height", measured,
        "set_back", (json_int_t)counts->set_back,
        "in_water", (json_int_t)counts->in_water,
        "repeated", (json_int_t)counts->repeated);
    // clang-format on
}

static json_t *roads_json(const tw_map_features *map)
{
    double lengths_m[TW_PATH + 1] = {0};
    double bridges_m = 0;
    for (size_t i = 0; i < map->roads.count; i++) {
        const tw_road *road = &map->roads.items[i];
        double length_m = tw_distance(road->from, road->to);
        lengths_m[road->sort] += length_m;
        bridges_m += road->is_bridge ? length_m : 0;
    }
    // clang-format off
    return json_pack("{so so so so}",
        "streets_m", tw_json_number(lengths_m[TW_STREET], 0),
        "railways_m", tw_json_number(lengths_m[TW_RAILWAY], 0),
        "paths_m", tw_json_number(lengths_m[TW_PATH], 0),
        "bridges_m", tw_json_number(bridges_m, 0));
    // clang-format on
}

void tw_map_report(const tw_draft *draft, tw_scene *scene)
{
    const tw_map_features *map = &scene->map_features;
    if (draft->import.roads.count > 0)
        json_object_set_new(scene->report, "roads", roads_json(map));
    if (draft->import.buildings.count > 0)
        json_object_set_new(scene->report, "buildings",
                            buildings_json(map, &draft->building_counts));
}
