/* Drawing the tiles of an area that has heights. */
#include "render/tiles/passes.h"

/* The near plane is never closer than the first of these, and keeps the second clear for trees and
 * for the water over a bed. Depth then has steps of 0.3 m at 1 km, or finer. */
static const double LEAST_NEAR_M = 0.2, CLEARANCE_M = 2 * TW_TALLEST_SPRITE_M;

double tw_terrain_near_plane_m(const tw_drawing *d, const tw_shown_tiles *tiles)
{
    double nearest_m = TW_EARTH_RADIUS_M;
    for (size_t i = 0; i < tiles->count; i++) {
        const tw_tile *tile = tiles->items[i].source;
        nearest_m =
            tw_min(nearest_m, tw_terrain_tile_distance_m(&tile->terrain, tile->box, &d->lens));
    }
    /* The plane is furthest from the eye in the picture's corners. */
    double corner = hypot(1, hypot(d->lens.half_width, TW_HALF_VIEW));
    return tw_max(0.5 * (nearest_m - CLEARANCE_M) / corner, LEAST_NEAR_M);
}

static void draw_tiles(tw_drawing *d, const tw_shown_tiles *tiles, tw_program_name name)
{
    for (size_t i = 0; i < tiles->count; i++) {
        const tw_shown_tile *shown = &tiles->items[i];
        const tw_terrain_tile_on_gpu *tile = &shown->source->terrain;
        const tw_mesh_on_gpu *mesh = name == TW_PROGRAM_LAKE ? &tile->still_water : &tile->ground;
        double side_m = shown->box.max.x - shown->box.min.x;
        bool is_far = name == TW_PROGRAM_TERRAIN && side_m >= d->quality->far_tile_m;
        GLuint program =
            mesh->index_count ? tw_use_program(d, is_far ? TW_PROGRAM_FAR_TERRAIN : name) : 0;
        if (!program)
            continue;
        tw_gl_bind_texture(TW_UNIT_TILE, tile->map);
        tw_gl_set_float(program, "tile_side", side_m);
        tw_gl_set_float(program, "tile_spacing", side_m / TW_TERRAIN_TILE_CELLS);
        tw_draw_mesh(d, program, mesh);
    }
}

/* Tiles that are too large to be planted can come as near as their own side. */
double tw_sprite_range_m(const tw_drawing *d)
{
    double planted_m = 2 * TW_PLANTED_TILE_M * tw_split_sides(d->quality->cell_pixels, &d->lens);
    return tw_min(d->quality->tree_range_m, planted_m);
}

static bool shows_sprites(const tw_drawing *d, const tw_shown_tile *shown)
{
    const tw_style *style = &d->shot.style;
    return !style->without_models && style->overlay == TW_OVERLAY_NONE &&
           shown->source->terrain.sprites.index_count > 0 &&
           tw_terrain_tile_distance_m(&shown->source->terrain, shown->box, &d->lens) <
               tw_sprite_range_m(d);
}

size_t tw_count_planted_trees(const tw_drawing *d, const tw_shown_tiles *tiles)
{
    size_t count = 0;
    for (size_t i = 0; d->terrain && i < tiles->count; i++)
        if (shows_sprites(d, &tiles->items[i]))
            count += tiles->items[i].source->terrain.layer_ends[0];
    return count;
}

/* They are no water, whatever their alpha, which only cuts out their shape. */
static void draw_sprites(tw_drawing *d, const tw_shown_tiles *tiles)
{
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ZERO, GL_ZERO, GL_ZERO);
    for (size_t i = 0; i < tiles->count; i++) {
        const tw_shown_tile *shown = &tiles->items[i];
        if (!shows_sprites(d, shown))
            continue;
        tw_gl_bind_texture(TW_UNIT_SPRITE, d->sprites);
        if (!d->sprites)
            d->sprites = tw_sprite_texture(d->job, d->quality->is_unfiltered);
        const tw_terrain_tile_on_gpu *tile = &shown->source->terrain;
        double away_m = tw_terrain_tile_distance_m(tile, shown->box, &d->lens);
        tw_mesh_on_gpu near = tw_sprites_within(tile, away_m / d->quality->undergrowth_share);
        tw_draw_mesh(d, tw_use_program(d, TW_PROGRAM_SPRITES), &near);
    }
    glDisable(GL_BLEND);
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
}

void tw_draw_terrain(tw_drawing *d, const tw_shown_tiles *tiles)
{
    /* These two come first, so that the ground behind them need not be shaded. */
    draw_sprites(d, tiles);
    draw_tiles(d, tiles, TW_PROGRAM_LAKE);
    bool is_plain = d->shot.style.overlay == TW_OVERLAY_NONE;
    draw_tiles(d, tiles, is_plain ? TW_PROGRAM_TERRAIN : TW_PROGRAM_TERRAIN_OVERLAY);
}
