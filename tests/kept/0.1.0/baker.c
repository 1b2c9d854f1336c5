/* A tool of release 0.1.0, which passes every struct of bake.h: baker RIVERS GLEN.raw RECIPE
 *
 * It prints a checksum of each area that it makes. */
#include "fenced.h"

#include <thalweg/bake.h>

static tw_error error;

/* Frees `baked`, and returns what is at its centre. */
static tw_kind expect(tw_baked *baked, uint32_t columns)
{
    if (!baked)
        give_up(error.message);
    tw_baked_info *file = FENCED(tw_baked_info);
    tw_baked_describe(baked, file);
    uint32_t sum = 0;
    for (size_t i = 0; i < file->byte_count; i++)
        sum = sum * 31 + ((const uint8_t *)file->bytes)[i];
    printf("%zu bytes, %08x\n", file->byte_count, sum);

    tw_area *area = tw_area_open_memory(file->bytes, file->byte_count, NULL, NULL);
    CHECK(area);
    tw_area_info *info = FENCED(tw_area_info);
    tw_area_describe(area, info);
    CHECK(columns == 0 || info->columns == columns);
    tw_kind kind = tw_kind_at(area, 0, 0);
    tw_area_close(area);
    tw_baked_free(baked);
    return kind;
}

static void bake(const char *rivers)
{
    tw_bake_options *options = FENCED(tw_bake_options);
    *options = tw_bake_defaults();
    options->rivers = rivers;
    options->center_lat = 47;
    options->center_lon = 75;
    options->size_m = 20000;
    options->resolution = 128;
    options->no_sea = true;
    options->backend = TW_BACKEND_CPU;
    CHECK(expect(tw_bake(options, &error), 128) == TW_RIVER);

    static const char TABLE[] =
        "{\"reaches\": [{\"id\": 1, \"line\": [[50, 0, 9, 6, 1, 2], [50, 100, 0, 6, 1, 2]]}]}";
    *options = tw_bake_defaults();
    options->files = &(tw_memory_file){"table.json", TABLE, sizeof TABLE - 1};
    options->file_count = 1;
    options->waterways = "table.json";
    options->waterways_size_m = 100;
    options->waterways_resolution = 50;
    options->backend = TW_BACKEND_CPU;
    CHECK(expect(tw_bake(options, &error), 50) == TW_RIVER);
}

static void trace(const char *path)
{
    tw_heightmap *glen = FENCED(tw_heightmap);
    /* NOLINTNEXTLINE(clang-diagnostic-missing-field-initializers): as the release had them */
    *glen = (tw_heightmap){sizeof *glen, path, 800, 0, 65535, 21, 40};
    tw_trace_rules *rules = FENCED(tw_trace_rules);
    *rules = tw_trace_default_rules();
    rules->sea_level_m = 2;
    tw_trace_options *options = FENCED(tw_trace_options);
    *options = tw_trace_defaults();
    options->heightmap = glen;
    options->rules = rules;
    options->backend = TW_BACKEND_CPU;
    expect(tw_trace(options, &error), 0);
}

static void generate(const char *recipe)
{
    tw_generate_options *options = FENCED(tw_generate_options);
    options->seed = 1;
    options->backend = TW_BACKEND_CPU;

    tw_island *island = FENCED(tw_island);
    island->recipe = recipe;
    expect(tw_generate_island(options, island, &error), 0);

    tw_paths *paths = FENCED(tw_paths);
    paths->sources = 5;
    paths->resolution = 64;
    expect(tw_generate_paths(options, paths, &error), 0);

    tw_drainage *drainage = FENCED(tw_drainage);
    drainage->tiles = 2048;
    drainage->levels_left_out = 5;
    expect(tw_generate_drainage(options, drainage, &error), 0);

    tw_landform *fan = FENCED(tw_landform);
    fan->kind = TW_LANDFORM_FAN;
    expect(tw_generate_landform(options, fan, &error), 96);
    tw_tile_map *map = tw_generate_tiles(options, fan, &error);
    CHECK(map);
    tw_tile_map_info *tiles = FENCED(tw_tile_map_info);
    tw_tile_map_describe(map, tiles);
    CHECK(tiles->columns == 96 && tiles->rows == 64);
    tw_tile_map_free(map);
}

int main(int argc, char **argv)
{
    CHECK(argc == 4);
    bake(argv[1]);
    trace(argv[2]);
    generate(argv[3]);
    return 0;
}
