#include "runtime/area/map_features.h"

#include "runtime/area/area.h"

static const double MAX_ROAD_WIDTH_M = 1000;

static bool load_sections(tw_job *job, const tw_container *file, tw_setting *setting)
{
    size_t count;
    const tw_ground_header *ground = tw_container_load(job, file, "GRND", sizeof *ground, &count);
    if (!ground)
        return false;
    setting->ground = *ground;
    return TW_LOAD_LIST(job, file, "GPIX", &setting->pixels) &&
           TW_LOAD_LIST(job, file, "TOWN", &setting->towns) &&
           TW_LOAD_LIST(job, file, "TWPT", &setting->town_outlines.points) &&
           TW_LOAD_LIST(job, file, "TWRG", &setting->town_outlines.rings) &&
           TW_LOAD_LIST(job, file, "ROAD", &setting->roads);
}

static bool is_sound(const tw_setting *setting)
{
    tw_ground_header ground = setting->ground;
    bool ok = ground.columns <= TW_MAX_GROUND_SIDE && ground.rows <= TW_MAX_GROUND_SIDE &&
              (size_t)ground.columns * ground.rows == setting->pixels.count &&
              tw_rings_are_sound(&setting->town_outlines);
    for (size_t i = 0; ok && i < setting->towns.count; i++) {
        const tw_town *town = &setting->towns.items[i];
        ok = tw_is_position(town->at) && town->population >= 0 &&
             town->population <= TW_MAX_POPULATION;
    }
    for (size_t i = 0; ok && i < setting->roads.count; i++) {
        const tw_road *road = &setting->roads.items[i];
        ok = tw_is_position(road->from) && tw_is_position(road->to) && road->width_m > 0 &&
             road->width_m <= MAX_ROAD_WIDTH_M;
    }
    return ok;
}

bool tw_area_load_setting(tw_job *job, const tw_area *area, tw_setting *setting)
{
    *setting = (tw_setting){0};
    return load_sections(job, &area->file, setting) &&
           (is_sound(setting) ||
            tw_container_damaged(job, &area->file, "its ground, towns or roads are impossible"));
}
