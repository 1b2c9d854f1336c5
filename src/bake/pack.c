#include "bake/pack.h"

#include "runtime/field/codec.h"

#include <string.h>

enum {
    TILES_AT_ONCE = 4096 /* of heights: a whole number of frames, enough to share among threads */
};

static void encode_fields(tw_tile_field *fields, size_t count, int threads)
{
#pragma omp parallel for num_threads(threads)
    for (size_t i = 0; i < count; i++)
        tw_field_pack(&fields[i], (tw_packed_field *)&fields[i]);
}

typedef TW_LIST(tw_section_source) section_list;

/* An area has no sections for the optional things that it lacks. */
static bool add_any(tw_job *job, const tw_section_source *optional, size_t count,
                    section_list *sections)
{
    for (size_t i = 0; i < count; i++)
        if (optional[i].record_count > 0 && !TW_PUSH(job, sections, optional[i]))
            return false;
    return true;
}

static bool add_levels(tw_job *job, const tw_network *network, section_list *sections)
{
    const tw_section_source optional[] = {
        TW_LIST_SECTION("LAKE", network->lakes),
        TW_LIST_SECTION("INFL", network->inflows),
        TW_LIST_SECTION("FALL", network->falls),
    };
    return add_any(job, optional, TW_COUNT(optional), sections);
}

bool tw_pack_terrain(tw_job *job, const tw_terrain *terrain, int threads,
                     tw_container_writer *writer)
{
    if (!terrain || !terrain->heights)
        return true;
    size_t all = tw_tile_count(&terrain->grid);
    tw_packed_heights *tiles =
        TW_NEW(job, tw_packed_heights, all < TILES_AT_ONCE ? all : TILES_AT_ONCE);
    const tw_section_source sections[] = {
        {"HGRD", &terrain->grid, sizeof terrain->grid, 1, 0},
        {"HGHT", tiles, sizeof *tiles, 0, 0},
    };
    bool ok = tiles && tw_container_add(job, writer, sections, TW_COUNT(sections), 1);
    for (size_t first = 0; ok && first < all; first += TILES_AT_ONCE) {
        size_t count = all - first < TILES_AT_ONCE ? all - first : TILES_AT_ONCE;
#pragma omp parallel for num_threads(threads)
        for (size_t i = 0; i < count; i++)
            tw_terrain_pack(terrain, (uint32_t)(first + i), &tiles[i]);
        ok = tw_container_extend(job, writer, tiles, count, threads);
    }
    tw_release(job, tiles);
    return ok;
}

static bool add_setting(tw_job *job, const tw_map_features *map_features, section_list *sections)
{
    const tw_section_source optional[] = {
        {"GRND", &map_features->ground, sizeof map_features->ground, map_features->pixels.count > 0,
         0},
        TW_LIST_SECTION("GPIX", map_features->pixels),
        TW_LIST_SECTION("TOWN", map_features->towns),
        TW_LIST_SECTION("TWPT", map_features->town_outlines.points),
        TW_LIST_SECTION("TWRG", map_features->town_outlines.rings),
        TW_LIST_SECTION("ROAD", map_features->roads),
    };
    return add_any(job, optional, TW_COUNT(optional), sections);
}

static bool add_all(tw_job *job, tw_field *field, const tw_labels *labels, int threads,
                    tw_container_writer *writer)
{
    const tw_bins *bins = &field->bins;
    const tw_field_canvas *canvas = &field->canvas;
    const tw_network *network = bins->network;
    tw_area_header header = {.grid = bins->grid,
                             .center = labels->center ? *labels->center : (tw_vec){0, 0},
                             .flow_step_mps = canvas->flow_step_mps,
                             .on_earth = labels->center != NULL,
                             .sea_level_m = network->sea_level_m};
    encode_fields(canvas->fields, bins->bins.count, threads);
    const tw_section_source water[] = {
        {"AREA", &header, sizeof header, 1, 0},
        {"CRED", labels->credits, 1, strlen(labels->credits), 0},
        {"RPRT", labels->report, 1, strlen(labels->report), 0},
        TW_LIST_SECTION("PNTS", network->points),
        TW_LIST_SECTION("RCHS", network->reaches),
        TW_LIST_SECTION("LINK", network->links),
        TW_LIST_SECTION("MOUT", network->mouths),
        TW_LIST_SECTION("SHPT", network->shores.points),
        TW_LIST_SECTION("SHRG", network->shores.rings),
        {"COVR", bins->covers, 1, tw_tile_count(&bins->grid), 0},
        TW_LIST_SECTION("BINS", bins->bins),
        TW_LIST_SECTION("LIST", bins->lists),
        {"DIST", canvas->fields, sizeof(tw_packed_field), bins->bins.count, 0},
        {"SURF", canvas->surfaces, sizeof(tw_tile_surface), bins->surface_starts[bins->bins.count],
         0},
    };
    section_list sections = {0};
    for (size_t i = 0; i < TW_COUNT(water); i++)
        if (!TW_PUSH(job, &sections, water[i]))
            return false;
    return add_levels(job, network, &sections) &&
           (!labels->map_features || add_setting(job, labels->map_features, &sections)) &&
           tw_container_add(job, writer, sections.items, sections.count, threads);
}

bool tw_pack_rest(tw_job *job, tw_field *field, const tw_labels *labels, int threads,
                  tw_container_writer *writer, tw_bytes *file)
{
    tw_release(job, field->bins.rivers);
    tw_release(job, field->bins.shores);
    tw_release(job, field->canvas.looks);
    if (!add_all(job, field, labels, threads, writer))
        return false;
    tw_release(job, field->bins.lists.items);
    tw_release(job, field->canvas.fields);
    tw_release(job, field->canvas.surfaces);
    return tw_container_finish(job, writer, file);
}

bool tw_pack_area(tw_job *job, tw_field *field, const tw_labels *labels, int threads,
                  tw_bytes *file)
{
    tw_container_writer writer = {0};
    return tw_pack_terrain(job, labels->terrain, threads, &writer) &&
           tw_pack_rest(job, field, labels, threads, &writer, file);
}
