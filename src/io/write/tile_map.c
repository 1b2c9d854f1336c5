#include "io/write/tile_map.h"

#include "io/text/json.h"
#include "io/write/scanlines.h"
#include "runtime/base/noise.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    char letter;
    uint8_t color[3];
    uint8_t grain; /* how far a pixel of the tile set may stray from that colour */
} LOOKS[] = {
    [TW_TILE_EMPTY] = {"empty", ' ', {24, 22, 26}, 0},
    [TW_TILE_FLOOR] = {"floor", '.', {176, 148, 104}, 6},
    [TW_TILE_WALL] = {"wall", '#', {84, 62, 52}, 5},
    [TW_TILE_ROUGH_WALL] = {"rough wall", '%', {124, 94, 70}, 22},
    [TW_TILE_SAND] = {"sand", ':', {236, 216, 160}, 9},
    [TW_TILE_WATER] = {"water", '~', {52, 124, 176}, 4},
};

enum {
    /* A picture's tiles are as large as fit in the first, up to the second; and at least 1. */
    PICTURE_PIXELS = 1024,
    MOST_TILE_PIXELS = 8,

    /* Tiled's own 0 means no tile, so the set leaves out the empty one. */
    SET_TILES = TW_COUNT(LOOKS) - 1,
    SET_TILE_PIXELS = 16,
};

typedef bool writer(tw_job *job, const tw_tile_map_info *map, const char *path);

static bool write_text(tw_job *job, const tw_tile_map_info *map, const char *path)
{
    char *text = tw_alloc(job, map->rows, map->columns + 1);
    if (!text)
        return false;
    char *end = text;
    for (size_t row = 0; row < map->rows; row++) {
        for (size_t column = 0; column < map->columns; column++)
            *end++ = LOOKS[map->tiles[row * map->columns + column]].letter;
        *end++ = '\n';
    }
    return tw_file_write(job, path, text, (size_t)(end - text));
}

static uint32_t tile_pixels(const tw_tile_map_info *map)
{
    return (uint32_t)tw_clamp(PICTURE_PIXELS / tw_max(map->columns, map->rows), 1,
                              MOST_TILE_PIXELS);
}

static void read_picture(const void *source, uint32_t row, uint16_t *samples)
{
    const tw_tile_map_info *map = source;
    uint32_t pixels = tile_pixels(map);
    const uint8_t *tiles = map->tiles + (size_t)(row / pixels) * map->columns;
    for (uint32_t x = 0; x < map->columns * pixels; x++)
        for (int channel = 0; channel < 3; channel++)
            *samples++ = LOOKS[tiles[x / pixels]].color[channel];
}

static bool write_picture(tw_job *job, const tw_tile_map_info *map, const char *path)
{
    uint32_t pixels = tile_pixels(map);
    tw_scanlines image = {map->columns * pixels, map->rows * pixels, 3, 8, read_picture, map, NULL};
    tw_output output;
    if (!tw_output_open(job, path, &output))
        return false;
    tw_scanlines_to_png(job, &image, &output);
    return tw_output_close(job, &output);
}

static void read_tile_set(const void *source, uint32_t row, uint16_t *samples)
{
    (void)source;
    for (uint32_t x = 0; x < SET_TILES * SET_TILE_PIXELS; x++) {
        uint32_t tile = 1 + x / SET_TILE_PIXELS;
        double shade = LOOKS[tile].grain * (2 * tw_random(x / 2, row / 2) - 1);
        for (int channel = 0; channel < 3; channel++)
            *samples++ = tw_to_byte(LOOKS[tile].color[channel] + shade);
    }
}

const char *tw_tile_set_path(tw_job *job, const char *map_path)
{
    return tw_format(job, "%.*s.tiles.png", (int)(tw_path_extension(map_path) - map_path),
                     map_path);
}

static const char *describe_tile_set(tw_job *job, const char *picture_path)
{
    json_t *name = json_string(tw_path_name(picture_path));
    if (!name)
        return tw_fail_null(job, TW_ERROR_ARGUMENT,
                            "%s: a Tiled map can only name its tile set in UTF-8. Choose another "
                            "name.",
                            picture_path);
    json_t *tiles = json_array();
    for (int id = 0; id < SET_TILES; id++)
        tiles = tw_json_append(tiles, json_pack("{si ss}", "id", id, "type", LOOKS[id + 1].name));
    // clang-format off
    return tw_json_print(job, json_pack("{si ss so si si si si si si si si so}",
        "firstgid", 1, "name", "landform", "image", name,
        "imagewidth", SET_TILES * SET_TILE_PIXELS, "imageheight", SET_TILE_PIXELS,
        "tilewidth", SET_TILE_PIXELS, "tileheight", SET_TILE_PIXELS,
        "tilecount", SET_TILES, "columns", SET_TILES, "margin", 0, "spacing", 0, "tiles", tiles));
    // clang-format on
}

/* Not through jansson, which would take 40 bytes for each of millions of tiles. */
static void print_tiled_map(const tw_tile_map_info *map, const char *tile_set, FILE *stream)
{
    fprintf(stream,
            "{\"type\": \"map\", \"version\": \"1.8\", \"orientation\": \"orthogonal\", "
            "\"renderorder\": \"right-down\",\n"
            "\"width\": %u, \"height\": %u, \"tilewidth\": %d, \"tileheight\": %d, "
            "\"infinite\": false, \"nextlayerid\": 2, \"nextobjectid\": 1,\n"
            "\"tilesets\": [%s],\n"
            "\"layers\": [{\"type\": \"tilelayer\", \"id\": 1, \"name\": \"ground\", \"x\": 0, "
            "\"y\": 0, \"width\": %u, \"height\": %u, \"opacity\": 1, \"visible\": true, "
            "\"data\": [",
            map->columns, map->rows, SET_TILE_PIXELS, SET_TILE_PIXELS, tile_set, map->columns,
            map->rows);
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++) {
        if (i > 0)
            putc_unlocked(',', stream);
        if (i % map->columns == 0)
            putc_unlocked('\n', stream);
        putc_unlocked('0' + map->tiles[i], stream);
    }
    fputs("\n]}]}\n", stream);
}

static bool write_tiled(tw_job *job, const tw_tile_map_info *map, const char *path)
{
    const char *picture_path = tw_tile_set_path(job, path);
    const char *tile_set = picture_path ? describe_tile_set(job, picture_path) : NULL;
    tw_output outputs[2];
    if (!tile_set || !tw_output_open(job, path, &outputs[0]))
        return false;
    if (!tw_output_open(job, picture_path, &outputs[1]))
        return tw_output_close(job, &outputs[0]);
    tw_scanlines image = {
        SET_TILES * SET_TILE_PIXELS, SET_TILE_PIXELS, 3, 8, read_tile_set, NULL, NULL};
    print_tiled_map(map, tile_set, outputs[0].stream);
    if (tw_output_flush(job, &outputs[0]))
        tw_scanlines_to_png(job, &image, &outputs[1]);
    return tw_outputs_close(job, outputs, TW_COUNT(outputs));
}

static writer *writer_for(const char *path)
{
    const char *extension = tw_path_extension(path);
    if (strcasecmp(extension, ".png") == 0)
        return write_picture;
    if (strcasecmp(extension, ".tmj") == 0)
        return write_tiled;
    return strcasecmp(extension, ".txt") == 0 || strcmp(path, "/dev/stdout") == 0 ? write_text
                                                                                  : NULL;
}

bool tw_tiles_can_write(const char *path)
{
    return writer_for(path) != NULL;
}

bool tw_tiles_write(tw_job *job, const tw_tile_map_info *map, const char *path)
{
    writer *write = writer_for(path);
    return write ? write(job, map, path)
                 : tw_fail(job, TW_ERROR_ARGUMENT,
                           "%s: its extension names no format of tiles. Use .txt, .png or .tmj.",
                           path);
}
