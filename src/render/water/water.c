#include "render/water/water.h"

#include "runtime/platform/clock.h"

/* What a frame may spend on loading the rivers' sheets and the falls. */
static const double STREAMING_MS = 3;

bool tw_shown_water_update(const tw_drawing *d, tw_shown_water *water)
{
    double until_ms = d->shot.haste > 0 ? INFINITY : tw_now_ms() + STREAMING_MS;
    return tw_loaded_sheets_update(d->job, &water->rivers, d->terrain, d->lens.camera.at, d->sun,
                                   until_ms) &&
           tw_falls_update(d->job, &water->falls, d->terrain, &d->lens, d->sun, until_ms);
}

void tw_shown_water_close(tw_shown_water *water)
{
    tw_falls_close(&water->falls);
    tw_mesh_unload(&water->ocean);
    tw_loaded_sheets_close(&water->rivers);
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

void tw_draw_ocean(tw_drawing *d, tw_shown_water *water)
{
    if (!d->terrain->is_island)
        return;
    if (water->ocean.index_count == 0)
        water->ocean = make_ocean(d->terrain->info.sea_level_m);
    water->ocean.origin = d->lens.camera.at;
    tw_draw_mesh(d, tw_use_program(d, TW_PROGRAM_OCEAN), &water->ocean);
}

void tw_draw_rivers(tw_drawing *d, const tw_shown_water *water)
{
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (size_t i = 0; i < water->rivers.chunks.count; i++) {
        const tw_river_chunk *chunk = &water->rivers.chunks.items[i];
        tw_height_range span = chunk->span;
        if (chunk->is_loaded &&
            tw_lens_distance_m(&d->lens, chunk->bounds, span.low_m, span.high_m) <
                water->rivers.whole_m &&
            tw_lens_sees(&d->lens, chunk->bounds, span.low_m, span.high_m))
            tw_draw_mesh(d, tw_use_program(d, TW_PROGRAM_RIVER), &chunk->mesh);
    }
    static const tw_program_name PROGRAMS[] = {TW_PROGRAM_POOL, TW_PROGRAM_VEIL, TW_PROGRAM_MIST};
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    for (int part = 0; part < TW_FALL_PARTS && d->shot.style.overlay == TW_OVERLAY_NONE; part++)
        for (size_t i = 0; i < water->falls.count; i++)
            if (water->falls.items[i].shown_parts >> part & 1)
                tw_draw_mesh(d, tw_use_program(d, PROGRAMS[part]),
                             &water->falls.items[i].parts[part]);
}
