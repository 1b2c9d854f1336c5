/* The ground. A software renderer runs both sides of every branch, so the cells that can't show
 * water are drawn by a shader that knows nothing of it. */
#include "render/state.h"

enum {
    CELLS = TW_FLAT_TILE_CELLS * TW_FLAT_TILE_CELLS
};

/* Which of a square's own cells may show water, going by its source's. */
static uint64_t wet_cells_of(const tw_shown_tile *square)
{
    uint32_t finer = square->key.level - square->source->key.level;
    uint64_t wet = 0;
    for (uint32_t i = 0; i < CELLS; i++) {
        uint64_t x =
            ((uint64_t)square->key.column * TW_FLAT_TILE_CELLS + i % TW_FLAT_TILE_CELLS) >> finer;
        uint64_t y =
            ((uint64_t)square->key.row * TW_FLAT_TILE_CELLS + i / TW_FLAT_TILE_CELLS) >> finer;
        wet |= (square->source->wet_cells >>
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

static void draw_with(tw_renderer *renderer, tw_program_name name)
{
    GLuint program = tw_use_program(renderer, name);
    for (size_t i = 0; program && i < renderer->squares.count; i++) {
        const tw_shown_tile *square = &renderer->squares.items[i];
        uint64_t wet = name == TW_PROGRAM_OVERLAY ? UINT64_MAX : wet_cells_of(square);
        uint64_t cells = name == TW_PROGRAM_LAND ? ~wet : wet;
        if (!cells || !tw_lens_sees(&square->sighting->lens, square->box, 0))
            continue;
        tw_gl_bind_texture(TW_UNIT_GROUND, square->source->ground);
        tw_gl_bind_texture(TW_UNIT_BANK, square->source->bank);
        tw_gl_bind_texture(TW_UNIT_SAMPLES, square->source->samples);
        tw_set_shown_tile(renderer, program, square);
        draw_cells(cells);
    }
}

void tw_draw_flat(tw_renderer *renderer)
{
    glBindVertexArray(renderer->empty_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, renderer->cell_buffer);
    if (renderer->shot.style.overlay != TW_OVERLAY_NONE) {
        draw_with(renderer, TW_PROGRAM_OVERLAY);
        return;
    }
    draw_with(renderer, TW_PROGRAM_LAND);
    draw_with(renderer, TW_PROGRAM_WATER);
}
