/* Drawing an area that has heights. Water is opaque, and paints its own bed where it is shallow, so
 * nothing is blended twice where sheets overlap. */
#include "render/state.h"
#include "runtime/platform/clock.h"

/* What a frame may spend on loading the rivers' sheets and the falls. */
static const double STREAMING_MS = 3;

static double wrapped(double metres)
{
    return metres - floor(metres / TW_PATTERN_PERIOD_M) * TW_PATTERN_PERIOD_M;
}

static void draw_mesh(tw_renderer *r, GLuint program, const tw_mesh_on_gpu *mesh)
{
    if (!program || mesh->index_count == 0)
        return;
    tw_vec from_eye = tw_sub(mesh->origin, r->lens.camera.at);
    tw_gl_set(program, "origin", from_eye.x, from_eye.y, wrapped(mesh->origin.x),
              wrapped(mesh->origin.y));
    tw_draw_triangles(r, mesh->vertex_array, (size_t)mesh->index_count);
}

static void draw_tiles(tw_renderer *r, tw_program_name name)
{
    for (size_t i = 0; i < r->squares.count; i++) {
        const tw_shown_tile *square = &r->squares.items[i];
        const tw_terrain_tile_on_gpu *tile = &square->source->tile;
        const tw_mesh_on_gpu *mesh = name == TW_PROGRAM_LAKE ? &tile->still_water : &tile->ground;
        double side_m = square->box.max.x - square->box.min.x;
        bool is_far = name == TW_PROGRAM_TERRAIN && side_m >= r->quality->far_tile_m;
        GLuint program =
            mesh->index_count ? tw_use_program(r, is_far ? TW_PROGRAM_FAR_TERRAIN : name) : 0;
        if (!program)
            continue;
        tw_gl_bind_texture(TW_UNIT_GROUND, tile->map);
        tw_gl_set(program, "tile", side_m, side_m / TW_TERRAIN_TILE_CELLS, 0, 0);
        draw_mesh(r, program, mesh);
    }
}

/* Tiles that are too large to be planted can come as near as their own side. */
double tw_sprite_range_m(const tw_renderer *r)
{
    double planted_m = 2 * TW_PLANTED_TILE_M * tw_split_sides(r->quality->cell_pixels, &r->lens);
    return tw_min(r->quality->tree_range_m, planted_m);
}

static bool shows_sprites(const tw_renderer *r, const tw_shown_tile *square)
{
    const tw_style *style = &r->shot.style;
    return !style->without_models && style->overlay == TW_OVERLAY_NONE &&
           square->source->tile.sprites.index_count > 0 &&
           tw_terrain_tile_distance_m(&square->source->tile, square->box, &r->lens) <
               tw_sprite_range_m(r);
}

size_t tw_renderer_planted_trees(const tw_renderer *r)
{
    size_t count = 0;
    for (size_t i = 0; r->alone.country && i < r->squares.count; i++)
        if (shows_sprites(r, &r->squares.items[i]))
            count += r->squares.items[i].source->tile.layer_ends[0];
    return count;
}

/* They are no water, whatever their alpha, which only cuts out their shape. */
static void draw_sprites(tw_renderer *r)
{
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ZERO, GL_ZERO, GL_ZERO);
    for (size_t i = 0; i < r->squares.count; i++) {
        const tw_shown_tile *square = &r->squares.items[i];
        if (!shows_sprites(r, square))
            continue;
        tw_gl_bind_texture(TW_UNIT_SAMPLES, r->sprites);
        if (!r->sprites)
            r->sprites = tw_sprite_texture(r->job, r->quality->is_unfiltered);
        const tw_terrain_tile_on_gpu *tile = &square->source->tile;
        double away_m = tw_terrain_tile_distance_m(tile, square->box, &r->lens);
        tw_mesh_on_gpu near = tw_sprites_within(tile, away_m / r->quality->undergrowth_share);
        draw_mesh(r, tw_use_program(r, TW_PROGRAM_SPRITES), &near);
    }
    glDisable(GL_BLEND);
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
}

/* Rings round the eye, each half as wide again as the last, out past any horizon. */
static tw_mesh_on_gpu make_ocean(double level_m)
{
    enum {
        RINGS = 34,
        SPOKES = 48
    };
    tw_mesh_vertex vertices[RINGS * SPOKES];
    uint32_t indices[6 * (RINGS - 1) * SPOKES];
    tw_mesh mesh = {.vertices = vertices, .vertex_count = TW_COUNT(vertices), .indices = indices};
    for (uint32_t i = 0; i < RINGS * SPOKES; i++) {
        uint32_t ring = i / SPOKES;
        uint32_t next = ring * SPOKES + (i + 1) % SPOKES;
        tw_vec at = tw_scale(tw_heading_vector(360.0 * i / SPOKES), 2 * (pow(1.5, ring) - 1));
        vertices[i] = (tw_mesh_vertex){.position = {(float)at.x, (float)at.y, (float)level_m},
                                       .bank_m = -1e3F,
                                       .depth_m = 1e3F};
        const uint32_t quad[] = {i, next, next + SPOKES, i, next + SPOKES, i + SPOKES};
        for (size_t k = 0; k < TW_COUNT(quad) && ring + 1 < RINGS; k++)
            indices[mesh.index_count++] = quad[k];
    }
    return tw_mesh_upload(&mesh, NULL);
}

static void draw_ocean(tw_renderer *r)
{
    if (r->ocean.index_count == 0)
        r->ocean = make_ocean(r->country.info.sea_level_m);
    r->ocean.origin = r->lens.camera.at;
    draw_mesh(r, tw_use_program(r, TW_PROGRAM_OCEAN), &r->ocean);
}

static void draw_rivers(tw_renderer *r)
{
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (size_t i = 0; i < r->rivers.chunks.count; i++) {
        const tw_river_chunk *chunk = &r->rivers.chunks.items[i];
        tw_height_range span = chunk->span;
        if (chunk->is_loaded &&
            tw_lens_distance_between_m(&r->lens, chunk->box, span.low_m, span.high_m) <
                r->rivers.whole_m &&
            tw_lens_sees_between(&r->lens, chunk->box, span.low_m, span.high_m))
            draw_mesh(r, tw_use_program(r, TW_PROGRAM_RIVER), &chunk->mesh);
    }
}

static void draw_falls(tw_renderer *r, tw_fall_part part)
{
    static const tw_program_name PROGRAMS[] = {TW_PROGRAM_POOL, TW_PROGRAM_VEIL, TW_PROGRAM_MIST};
    for (size_t i = 0; i < r->falls.count; i++) {
        const tw_shown_fall *fall = &r->falls.items[i];
        if (fall->shown_parts >> part & 1)
            draw_mesh(r, tw_use_program(r, PROGRAMS[part]), &fall->parts[part]);
    }
}

bool tw_stream_water(tw_renderer *r)
{
    double until_ms = r->shot.haste > 0 ? INFINITY : tw_now_ms() + STREAMING_MS;
    return tw_loaded_sheets_update(r->job, &r->rivers, &r->country, r->lens.camera.at, r->sun,
                                   until_ms) &&
           tw_falls_update(r->job, &r->falls, &r->country, &r->lens, r->sun, until_ms);
}

void tw_draw_terrain(tw_renderer *r)
{
    tw_overlay overlay = r->shot.style.overlay;
    tw_gl_bind_texture(TW_UNIT_BANK, r->stone);
    glDepthRange(0, 1);
    /* These two come first, so that the ground behind them need not be shaded. */
    draw_sprites(r);
    draw_tiles(r, TW_PROGRAM_LAKE);
    draw_tiles(r, overlay == TW_OVERLAY_NONE ? TW_PROGRAM_TERRAIN : TW_PROGRAM_TERRAIN_OVERLAY);
    if (r->country.is_island)
        draw_ocean(r);
    glDepthMask(GL_FALSE);
    glDepthRange(1, 1);
    tw_draw_screen(r, TW_PROGRAM_SKY);
    glDepthRange(0, 1);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    draw_rivers(r);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    for (int part = 0; part < TW_FALL_PARTS && overlay == TW_OVERLAY_NONE; part++)
        draw_falls(r, (tw_fall_part)part);
    glDepthMask(GL_TRUE);
}
