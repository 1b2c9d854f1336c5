/* Drawing flat land. A software renderer runs both sides of every branch, so the cells that can't
 * show water are drawn by a shader that knows nothing of it. */
#include "render/tiles/passes.h"
#include "runtime/base/search.h"

enum {
    CELLS = TW_FLAT_TILE_CELLS * TW_FLAT_TILE_CELLS
};

/* Sets the uniforms of shaders/render/flat.glsl. */
static void place_tile(const tw_drawing *d, GLuint program, const tw_shown_tile *shown)
{
    const tw_sighting *sighting = shown->sighting;
    tw_box source = shown->source->box;
    double source_m = source.max.x - source.min.x;
    double side_m = shown->box.max.x - shown->box.min.x;
    tw_vec from_eye = tw_turn(tw_sub(shown->box.min, sighting->lens.camera.at), sighting->turn);
    tw_vec periods = tw_scale(tw_add(d->lens.camera.at, from_eye), 1 / TW_PATTERN_PERIOD_M);
    tw_gl_set_vec(program, "tile_from_eye", from_eye);
    tw_gl_set_float(program, "tile_side", side_m);
    tw_gl_set_float(program, "source_side", source_m);
    tw_gl_set_vec(program, "part_corner",
                  tw_scale(tw_sub(shown->box.min, source.min), 1 / source_m));
    tw_gl_set_float(program, "part_side", side_m / source_m);
    tw_gl_set_float(program, "samples_a_side", shown->source->flat.water_side);
    tw_gl_set_vec(program, "pattern_corner",
                  (tw_vec){periods.x - floor(periods.x), periods.y - floor(periods.y)});
    tw_gl_set_float(program, "pattern_side", side_m / TW_PATTERN_PERIOD_M);
    if (!d->in_world)
        return;
    tw_box drawn = tw_box_move(sighting->view->drawn, tw_scale(shown->box.min, -1));
    tw_gl_set_vec(program, "turn", sighting->turn);
    tw_gl_set_vec(program, "drawn_from", tw_div(drawn.min, (tw_vec){side_m, side_m}));
    tw_gl_set_vec(program, "drawn_to", tw_div(drawn.max, (tw_vec){side_m, side_m}));
}

/* Which of a shown tile's own cells may show water, going by its source's. */
static uint64_t wet_cells_of(const tw_shown_tile *shown)
{
    uint32_t finer = shown->key.level - shown->source->key.level;
    uint64_t wet = 0;
    for (uint32_t i = 0; i < CELLS; i++) {
        uint64_t x =
            ((uint64_t)shown->key.column * TW_FLAT_TILE_CELLS + i % TW_FLAT_TILE_CELLS) >> finer;
        uint64_t y =
            ((uint64_t)shown->key.row * TW_FLAT_TILE_CELLS + i / TW_FLAT_TILE_CELLS) >> finer;
        wet |= (shown->source->flat.wet_cells >>
                    (y % TW_FLAT_TILE_CELLS * TW_FLAT_TILE_CELLS + x % TW_FLAT_TILE_CELLS) &
                1)
               << i;
    }
    return wet;
}

/* The vertex shader makes each vertex from its index. */
static void draw_cells(uint64_t cells)
{
    enum {
        ROW = TW_FLAT_TILE_CELLS + 1
    };
    static const uint8_t CORNERS[] = {0, 1, ROW + 1, 0, ROW + 1, ROW};
    uint16_t indices[CELLS * TW_COUNT(CORNERS)];
    size_t count = 0;
    for (uint32_t i = 0; i < CELLS; i++)
        for (size_t k = 0; cells >> i & 1 && k < TW_COUNT(CORNERS); k++)
            indices[count++] =
                (uint16_t)(i / TW_FLAT_TILE_CELLS * ROW + i % TW_FLAT_TILE_CELLS + CORNERS[k]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices,
                 GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_SHORT, NULL);
}

static void draw_with(tw_drawing *d, const tw_shown_tiles *tiles, tw_program_name name)
{
    GLuint program = tw_use_program(d, name);
    for (size_t i = 0; program && i < tiles->count; i++) {
        const tw_shown_tile *shown = &tiles->items[i];
        uint64_t wet = name == TW_PROGRAM_OVERLAY ? UINT64_MAX : wet_cells_of(shown);
        uint64_t cells = name == TW_PROGRAM_LAND ? ~wet : wet;
        if (!cells || !tw_lens_sees_flat(&shown->sighting->lens, shown->box, 0))
            continue;
        tw_gl_bind_texture(TW_UNIT_TILE, shown->source->flat.picture);
        tw_gl_bind_texture(TW_UNIT_BANK, shown->source->flat.bank);
        tw_gl_bind_texture(TW_UNIT_SAMPLES, shown->source->flat.samples);
        place_tile(d, program, shown);
        draw_cells(cells);
    }
}

void tw_draw_flat(tw_drawing *d, const tw_shown_tiles *tiles)
{
    glBindVertexArray(d->empty_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, d->index_buffer);
    if (d->shot.style.overlay != TW_OVERLAY_NONE) {
        draw_with(d, tiles, TW_PROGRAM_OVERLAY);
        return;
    }
    draw_with(d, tiles, TW_PROGRAM_LAND);
    draw_with(d, tiles, TW_PROGRAM_WATER);
}

/* ---- Models, which the vertex shader fades by their size on the screen ---------------------- */

static double least_extent_m(const tw_drawing *d, const tw_shown_tile *shown, tw_box box)
{
    return d->quality->least_model_pixels * d->lens.pixel_angle *
           tw_lens_distance_m(&shown->sighting->lens, box, 0, 0);
}

/* How many of the source's things, largest first, can show somewhere in the tile. */
static size_t count_showing(const tw_drawing *d, const tw_shown_tile *shown)
{
    const tw_things *things = &shown->source->flat.things;
    double least_m = least_extent_m(d, shown, shown->box);
    size_t i;
    TW_SEARCH(i, things->count, things->items[i].extent_m > least_m);
    return d->shot.style.without_models ? 0 : i;
}

void tw_draw_models(tw_drawing *d, const tw_shown_tiles *tiles)
{
    for (size_t i = 0; i < tiles->count; i++) {
        const tw_shown_tile *shown = &tiles->items[i];
        size_t count = count_showing(d, shown);
        GLuint program = count ? tw_use_program(d, TW_PROGRAM_MODELS) : 0;
        if (!program)
            continue;
        place_tile(d, program, shown);
        tw_draw_triangles(d, &shown->source->flat.models,
                          shown->source->flat.ends.items[count - 1]);
    }
}

static bool is_in_picture(const tw_drawing *d, const tw_shown_tile *shown, const tw_thing *thing)
{
    tw_vec at = {thing->x_m, thing->y_m};
    tw_vec pixel = tw_lens_project(&shown->sighting->lens, at, 0);
    return tw_box_holds(shown->box, at) &&
           thing->extent_m > least_extent_m(d, shown, (tw_box){at, at}) &&
           tw_box_holds((tw_box){{0, 0}, {d->lens.width, d->lens.height}}, pixel);
}

void tw_visit_drawn_models(const tw_drawing *d, const tw_shown_tiles *tiles,
                           tw_thing_visitor *visit, void *user)
{
    for (size_t i = 0; i < tiles->count; i++) {
        const tw_shown_tile *shown = &tiles->items[i];
        const tw_thing *things = shown->source->flat.things.items;
        for (size_t k = 0, count = count_showing(d, shown); k < count; k++)
            if (is_in_picture(d, shown, &things[k]) && !visit(user, &things[k]))
                return;
    }
}
