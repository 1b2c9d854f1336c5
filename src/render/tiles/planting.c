/* What stands on a tile. Each layer has one chance in each square of a grid that is fixed to the
 * area, so every level of tile has the same things in the same places. */
#include "render/sky/sky.h"
#include "render/tiles/terrain_tile.h"
#include "runtime/base/noise.h"

#include <string.h>

/* Nothing stands on a slope of more than 56 degrees. */
static const double STEEPEST_FOOTING = 1.5;

/* The ground at a chance. */
typedef struct {
    const tw_terrain_view *terrain;
    uint32_t luck;
    double height_m, bank_m;
    double steepness; /* the sine of its slope */
    double forest;
} site;

typedef struct {
    double grid_m;
    double largest_tile_m; /* that has it; it can be seen from twice as far as that */
    double range_m;
    double clearance_m; /* from water */
    bool (*choose)(const site *s, tw_sprite *sprite);
} layer;

static double roll(const site *s, uint32_t draw)
{
    return tw_random(s->luck, draw + 2); /* the first two placed it */
}

static bool make(const site *s, tw_sprite_kind kind, double size_m, const uint8_t colors[2][3],
                 tw_sprite *sprite)
{
    *sprite =
        (tw_sprite){.size_m = (float)size_m, .kind = (uint8_t)kind, .variety = (uint8_t)s->luck};
    for (int c = 0; c < 3; c++)
        sprite->color[c] = tw_to_byte(tw_mix(colors[0][c], colors[1][c], roll(s, 9)));
    return true;
}

/* 0 up to the tree line, and 1 at the snow. */
static double bleakness(const site *s)
{
    return tw_smoothstep(s->terrain->tree_line_m, s->terrain->snow_line_m + 1, s->height_m);
}

static bool is_beach(const site *s)
{
    return s->terrain->has_sea && s->height_m < s->terrain->info.sea_level_m + 2.5;
}

/* Broad leaves give way to needles with height, and all are stunted near the tree line. */
static bool choose_tree(const site *s, tw_sprite *sprite)
{
    static const uint8_t NEEDLES[2][3] = {{52, 82, 52}, {84, 108, 52}};
    static const uint8_t LEAVES[2][3] = {{64, 98, 46}, {104, 124, 54}};
    double up = s->height_m / tw_max(s->terrain->tree_line_m, 1);
    double stray = up < 0.95 && s->steepness < 0.6 && !is_beach(s) ? 0.012 : 0;
    if (s->terrain->is_dry || roll(s, 0) > tw_smoothstep(0.2, 0.9, s->forest) * 0.9 + stray)
        return false;
    double size_m = tw_mix(11, 25, roll(s, 1)) * (1 - 0.5 * tw_smoothstep(0.8, 1.05, up));
    if (roll(s, 2) > tw_smoothstep(0.05, 0.65, up) * 0.85 + 0.12)
        return make(s, TW_SPRITE_BEECH, 0.8 * size_m, LEAVES, sprite);
    return make(s, roll(s, 3) < 0.6 ? TW_SPRITE_SPRUCE : TW_SPRITE_FIR, size_m, NEEDLES, sprite);
}

static bool choose_bush(const site *s, tw_sprite *sprite)
{
    static const uint8_t COLORS[2][2][3] = {{{66, 102, 48}, {112, 134, 58}},
                                            {{104, 112, 76}, {142, 134, 88}}};
    bool dry = s->terrain->is_dry;
    double odds = 0.025 + 0.22 * tw_smoothstep(12, 3, s->bank_m) + s->forest * (1 - s->forest);
    return roll(s, 0) < odds * (1 - bleakness(s)) && s->steepness < 0.72 && !is_beach(s) &&
           make(s, TW_SPRITE_BUSH, tw_mix(1, dry ? 1.8 : 3.4, roll(s, 1) * roll(s, 2)), COLORS[dry],
                sprite);
}

static const uint8_t STONE_COLORS[2][2][3] = {{{116, 118, 118}, {158, 154, 142}},
                                              {{150, 112, 86}, {184, 152, 116}}};

static bool choose_boulder(const site *s, tw_sprite *sprite)
{
    double odds = 0.012 + 0.12 * bleakness(s) + 0.1 * tw_smoothstep(0.45, 0.65, s->steepness) +
                  0.5 * tw_smoothstep(4, 1, s->bank_m);
    return roll(s, 0) < odds && s->steepness < 0.75 && s->height_m < s->terrain->snow_line_m &&
           make(s, TW_SPRITE_BOULDER, tw_mix(0.6, 3.2, pow(roll(s, 1), 4)),
                STONE_COLORS[s->terrain->is_dry], sprite);
}

static bool choose_cobbles(const site *s, tw_sprite *sprite)
{
    return roll(s, 0) < 0.004 + 0.75 * tw_smoothstep(1.5, 0.4, s->bank_m) && s->steepness < 0.7 &&
           !is_beach(s) &&
           make(s, roll(s, 2) < 0.35 ? TW_SPRITE_BOULDER : TW_SPRITE_COBBLES,
                tw_mix(0.35, 1.1, roll(s, 1) * roll(s, 3)), STONE_COLORS[s->terrain->is_dry],
                sprite);
}

static bool choose_grass(const site *s, tw_sprite *sprite)
{
    static const uint8_t BLADES[2][2][3] = {{{76, 110, 46}, {116, 130, 60}},
                                            {{160, 142, 92}, {190, 170, 112}}};
    static const uint8_t PETALS[2][3] = {{236, 214, 60}, {232, 236, 214}};
    bool dry = s->terrain->is_dry;
    double odds = (dry ? 0.03 : 0.85 - 0.5 * s->forest) * (1 - tw_min(1.3 * bleakness(s), 1)) *
                  tw_smoothstep(0.72, 0.55, s->steepness);
    bool flowers = !dry && roll(s, 2) < 0.05 * (1 - s->forest);
    return roll(s, 0) < odds && !is_beach(s) &&
           make(s, flowers ? TW_SPRITE_FLOWERS : TW_SPRITE_GRASS,
                tw_mix(0.4, flowers ? 0.6 : 0.95, roll(s, 1)), flowers ? PETALS : BLADES[dry],
                sprite);
}

/* Trees come first, so that the rest stand in their shadows. Ranges only fall. */
static const layer LAYERS[TW_SPRITE_LAYERS] = {
    {8, TW_PLANTED_TILE_M, UINT16_MAX, 6, choose_tree},
    {4, 128, 250, 2, choose_bush},
    {4, 128, 250, 0.5, choose_boulder},
    {1, 64, 110, 0.05, choose_cobbles},
    {0.5, 32, 45, 0.8, choose_grass},
};

static double side_of(const tw_terrain_tile_content *tile)
{
    return tile->box.max.x - tile->box.min.x;
}

/* `at` is in cells. */
static double between(const float values[][TW_TERRAIN_TILE_CELLS + 1], tw_vec at)
{
    int x = (int)tw_min(at.x, TW_TERRAIN_TILE_CELLS - 1);
    int y = (int)tw_min(at.y, TW_TERRAIN_TILE_CELLS - 1);
    return tw_mix(tw_mix(values[y][x], values[y][x + 1], at.x - x),
                  tw_mix(values[y + 1][x], values[y + 1][x + 1], at.x - x), at.y - y);
}

static const tw_terrain_tile_texel *texel_at(const tw_terrain_tile_content *tile, tw_vec in_cells)
{
    return &tile->map[lround(2 * in_cells.y)][lround(2 * in_cells.x)];
}

/* Of the mesh, which the map doesn't show where a cliff was carved. */
static double meshed_slope(const tw_terrain_tile_content *tile, tw_vec in_cells)
{
    int x = (int)tw_min(in_cells.x, TW_TERRAIN_TILE_CELLS - 1);
    int y = (int)tw_min(in_cells.y, TW_TERRAIN_TILE_CELLS - 1);
    double here_m = tile->heights[y][x];
    return hypot(tile->heights[y][x + 1] - here_m, tile->heights[y + 1][x] - here_m) *
           TW_TERRAIN_TILE_CELLS / side_of(tile);
}

static site site_within(const tw_terrain_view *terrain, const tw_terrain_tile_content *tile,
                        tw_vec in_cells)
{
    const tw_terrain_tile_texel *texel = texel_at(tile, in_cells);
    return (site){terrain, .height_m = between(tile->heights, in_cells),
                  .bank_m = between(tile->banks, in_cells),
                  .steepness =
                      tw_length((tw_vec){texel->normal_x - 128, texel->normal_y - 128}) / 127,
                  .forest = texel->forest / 255.0};
}

/* For a tree that only casts its shadow on the tile. */
static site site_beyond(const tw_terrain_view *terrain, tw_vec at)
{
    double height_m = tw_terrain_view_height_m(terrain, at);
    double slope = hypot(tw_terrain_view_height_m(terrain, (tw_vec){at.x + 1, at.y}) - height_m,
                         tw_terrain_view_height_m(terrain, (tw_vec){at.x, at.y + 1}) - height_m);
    return (site){terrain, .height_m = height_m, .steepness = slope / hypot(1, slope),
                  .forest = tw_terrain_view_forest(terrain, at, height_m, slope, 1)};
}

/* A shadow is a blot that tapers from the foot to where the top's falls. */
static void cast_shadow(tw_terrain_tile_content *tile, tw_vec3 sun, tw_vec at,
                        const tw_sprite *sprite)
{
    bool is_tall = sprite->kind <= TW_SPRITE_BEECH;
    double texel_m = side_of(tile) / (TW_TERRAIN_TILE_MAP_SIDE - 1);
    double radius = sprite->size_m * (sprite->kind < TW_SPRITE_BEECH ? 0.22 : 0.36) / texel_m;
    tw_vec length =
        tw_scale(tw_shadow_offset(sun, sprite->size_m), (is_tall ? 0.85 : 0.3) / texel_m);
    tw_vec foot = tw_scale(tw_sub(at, tile->box.min), 1 / texel_m);
    tw_vec ends[2] = {tw_add(foot, tw_scale(length, 0.2)), tw_add(foot, length)};
    tw_box box =
        tw_box_overlap(tw_box_grow(tw_box_of(ends, 2), radius + 1),
                       (tw_box){{0, 0}, {TW_TERRAIN_TILE_MAP_SIDE, TW_TERRAIN_TILE_MAP_SIDE}});
    /* On the largest tiles the trees are shrinking away, and their shadows go with them. */
    double darkest = tw_min(radius * radius, 0.85);
    double taper = sprite->kind < TW_SPRITE_BEECH ? 0.8 : 0.2;
    for (int y = (int)box.min.y; y < box.max.y; y++)
        for (int x = (int)box.min.x; x < box.max.x; x++) {
            double t = tw_nearest_along(ends[0], ends[1], (tw_vec){x, y});
            double out = tw_distance((tw_vec){x, y}, tw_lerp(ends[0], ends[1], t));
            double edge = radius * (1 - taper * t);
            double shade = tw_smoothstep(1.15 * edge + 0.6, 0.7 * edge - 0.6, out) * darkest;
            tile->map[y][x].sunshine = tw_to_byte(tile->map[y][x].sunshine * (1 - shade));
        }
}

typedef struct {
    tw_job *job;
    const tw_terrain_view *terrain;
    tw_vec3 sun;
    tw_terrain_tile_content *tile;
    const tw_terrain_tile_content *unshaded; /* as it was before any tree's shadow */
} planter;

static bool try_chance(const planter *p, const layer *l, int64_t column, int64_t row)
{
    tw_terrain_tile_content *tile = p->tile;
    uint32_t luck = tw_hash_cell(tw_hash(p->terrain->seed, (uint32_t)(l - LAYERS)), column, row);
    tw_vec at = {((double)column + tw_random(luck, 0)) * l->grid_m,
                 ((double)row + tw_random(luck, 1)) * l->grid_m};
    double spacing_m = side_of(tile) / TW_TERRAIN_TILE_CELLS;
    tw_vec local = tw_sub(at, tile->box.min);
    tw_vec in_cells = tw_scale(local, 1 / spacing_m);
    bool within = tw_box_holds(tile->box, at);
    if (!within && l != LAYERS)
        return true;
    if (within && meshed_slope(tile, in_cells) > STEEPEST_FOOTING)
        return true;
    site s = within ? site_within(p->terrain, tile, in_cells) : site_beyond(p->terrain, at);
    s.luck = luck;
    tw_sprite sprite;
    if (isnan(s.height_m) || (within && s.bank_m < l->clearance_m - spacing_m) ||
        !l->choose(&s, &sprite))
        return true;
    /* A creek can pass between the vertices, and a steep one scours its sides. */
    double clearance_m = l->clearance_m * (1 + 3 * s.steepness * s.steepness);
    if (s.bank_m < clearance_m + spacing_m &&
        !(tw_bank_distance(p->terrain->area, at.x, at.y) >= clearance_m))
        return true;
    if (within) {
        sprite.sunshine = texel_at(l == LAYERS ? p->unshaded : tile, in_cells)->sunshine;
        sprite.range_m = (uint16_t)l->range_m;
        memcpy(sprite.foot, (float[]){(float)local.x, (float)local.y, (float)s.height_m},
               sizeof sprite.foot);
    }
    if (sprite.size_m > 1.2)
        cast_shadow(tile, p->sun, at, &sprite);
    for (int corner = 0; within && corner < 4; corner++)
        if (!TW_PUSH(p->job, &tile->sprites, sprite))
            return false;
    return true;
}

static bool plant_layer(const planter *p, const layer *l)
{
    tw_box box = p->tile->box;
    if (l == LAYERS) {
        tw_vec shadow = tw_shadow_offset(p->sun, TW_TALLEST_SPRITE_M);
        box = tw_box_grow(tw_box_join(box, tw_box_move(box, tw_scale(shadow, -1))), l->grid_m);
    }
    for (int64_t row = (int64_t)floor(box.min.y / l->grid_m); (double)row * l->grid_m < box.max.y;
         row++)
        for (int64_t column = (int64_t)floor(box.min.x / l->grid_m);
             (double)column * l->grid_m < box.max.x; column++)
            if (!try_chance(p, l, column, row))
                return false;
    return true;
}

bool tw_terrain_tile_plant(tw_job *job, const tw_terrain_view *terrain, tw_vec3 sun,
                           tw_terrain_tile_content *tile)
{
    tw_terrain_tile_content unshaded = *tile;
    planter p = {job, terrain, sun, tile, &unshaded};
    for (const layer *l = LAYERS; l < LAYERS + TW_COUNT(LAYERS) && !tile->is_drowned; l++) {
        if (side_of(tile) <= l->largest_tile_m && !plant_layer(&p, l))
            return false;
        tile->layer_ends[l - LAYERS] = tile->sprites.count / 4;
    }
    return true;
}

tw_mesh_on_gpu tw_sprites_within(const tw_terrain_tile_on_gpu *tile, double distance_m)
{
    size_t last = 0;
    while (last + 1 < TW_SPRITE_LAYERS && LAYERS[last + 1].range_m > distance_m)
        last++;
    tw_mesh_on_gpu sprites = tile->sprites;
    sprites.index_count = (GLsizei)(6 * tile->layer_ends[last]);
    return sprites;
}
