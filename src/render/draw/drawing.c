#include "render/draw/drawing.h"

#include "embedded.h"

typedef struct {
    const char *name, *define;
    const tw_bytes *vertex, *fragment;
} recipe;

#define STAGES(vertex, fragment)                                                                   \
    &tw_embedded_##vertex##_vert_glsl, &tw_embedded_##fragment##_frag_glsl

static const recipe RECIPES[TW_PROGRAM_COUNT] = {
    [TW_PROGRAM_LAND] = {"land", "LAND", STAGES(flat, flat)},
    [TW_PROGRAM_WATER] = {"water", "WATER", STAGES(flat, flat)},
    [TW_PROGRAM_OVERLAY] = {"overlay", "OVERLAY", STAGES(flat, flat)},
    [TW_PROGRAM_SKY] = {"sky", "SKY", STAGES(screen, sky)},
    [TW_PROGRAM_CLOUDS] = {"clouds", "CLOUDS", STAGES(screen, clouds)},
    [TW_PROGRAM_MODELS] = {"models", "MODELS", STAGES(models, models)},
    [TW_PROGRAM_TERRAIN] = {"terrain", "TERRAIN", STAGES(terrain, terrain)},
    [TW_PROGRAM_FAR_TERRAIN] = {"far terrain", "FAR", STAGES(terrain, terrain)},
    [TW_PROGRAM_TERRAIN_OVERLAY] = {"terrain overlay", "OVERLAY", STAGES(terrain, terrain)},
    [TW_PROGRAM_LAKE] = {"lake", "LAKE", STAGES(lake, lake)},
    [TW_PROGRAM_RIVER] = {"river", "RIVER", STAGES(river, river)},
    [TW_PROGRAM_OCEAN] = {"ocean", "OCEAN", STAGES(lake, lake)},
    [TW_PROGRAM_SPRITES] = {"sprites", "SPRITES", STAGES(sprites, sprites)},
    [TW_PROGRAM_POOL] = {"pool", "POOL", STAGES(spray, spray)},
    [TW_PROGRAM_VEIL] = {"veil", "VEIL", STAGES(spray, spray)},
    [TW_PROGRAM_MIST] = {"mist", "MIST", STAGES(spray, spray)},
};

/* Few enough to keep a software renderer's threads fed, and enough to be worth their waking. */
static const size_t BATCH_TRIANGLES = 6000;

/* scripts/check-shaders puts them together in the same way. */
static GLuint build_program(const tw_drawing *d, const recipe *r)
{
    static const char *const SAMPLERS[TW_UNIT_COUNT] = {
        "grain_map", "cloud_map", "stone_map", "sprite_map", "tile_map", "bank_map", "sample_map"};
    const char *head = tw_format(
        d->job, "#version 330 core\n%s#define %s\n%s%s%s%s%s", d->quality->defines, r->define,
        d->in_world ? "#define WORLD\n" : "", d->terrain ? "#define TERRAIN\n" : "",
        d->terrain && d->terrain->is_dry ? "#define DESERT\n" : "",
        (const char *)tw_embedded_common_glsl.data,
        (const char *)(d->terrain ? tw_embedded_terrain_glsl : tw_embedded_flat_glsl).data);
    tw_shader shaders[] = {{GL_VERTEX_SHADER, {head, r->vertex->data}},
                           {GL_FRAGMENT_SHADER, {head, r->fragment->data}}};
    GLuint program = head ? tw_program_build(d->job, r->name, shaders, TW_COUNT(shaders)) : 0;
    glUseProgram(program);
    for (GLint unit = 0; program && unit < TW_UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, SAMPLERS[unit]), unit);
    return program;
}

GLuint tw_use_program(tw_drawing *d, tw_program_name name)
{
    if (!d->programs[name] && d->job->error.status == TW_OK)
        d->programs[name] = build_program(d, &RECIPES[name]);
    glUseProgram(d->programs[name]);
    return d->programs[name];
}

/* llvmpipe does vertices on this thread, and its others shade no pixel until it is flushed. */
void tw_hand_over(tw_drawing *d)
{
    if (d->is_software)
        glFlush();
    d->batched_triangles = 0;
}

void tw_draw_triangles(tw_drawing *d, const tw_mesh_on_gpu *mesh, size_t index_count)
{
    assert(index_count % 3 == 0 && index_count <= (size_t)mesh->index_count);
    glBindVertexArray(mesh->vertex_array);
    glDrawElements(GL_TRIANGLES, (GLsizei)index_count, GL_UNSIGNED_INT, NULL);
    d->batched_triangles += index_count / 3;
    if (d->batched_triangles > BATCH_TRIANGLES)
        tw_hand_over(d);
}

static double wrapped(double metres)
{
    return metres - floor(metres / TW_PATTERN_PERIOD_M) * TW_PATTERN_PERIOD_M;
}

void tw_draw_mesh(tw_drawing *d, GLuint program, const tw_mesh_on_gpu *mesh)
{
    if (!program || mesh->index_count == 0)
        return;
    tw_vec origin = mesh->origin;
    tw_gl_set_vec(program, "mesh_from_eye", tw_sub(origin, d->lens.camera.at));
    tw_gl_set_vec(program, "mesh_in_pattern", (tw_vec){wrapped(origin.x), wrapped(origin.y)});
    tw_draw_triangles(d, mesh, (size_t)mesh->index_count);
}
