#include "render/draw/drawing.h"

#include "embedded.h"
#include "render/draw/patterns.h"

typedef struct {
    const char *name, *define;
    const tw_bytes *vertex, *fragment;
} recipe;

#define STAGES(vertex, fragment)                                                                   \
    &tw_embedded_##vertex##_vert_glsl, &tw_embedded_##fragment##_frag_glsl

static const recipe RECIPES[TW_PROGRAM_COUNT] = {
    [TW_PROGRAM_FAR_LAND] = {"far land", "FAR_LAND", STAGES(ground, ground)},
    [TW_PROGRAM_LAND] = {"land", "LAND", STAGES(ground, ground)},
    [TW_PROGRAM_SHORE] = {"shore", "SHORE", STAGES(ground, ground)},
    [TW_PROGRAM_WATER] = {"water", "WATER", STAGES(ground, ground)},
    [TW_PROGRAM_OVERLAY] = {"overlay", "OVERLAY", STAGES(ground, ground)},
    [TW_PROGRAM_MODELS] = {"models", "MODELS", STAGES(models, models)},
    [TW_PROGRAM_SPRITES] = {"sprites", "SPRITES", STAGES(sprites, sprites)},
    [TW_PROGRAM_SHEET] = {"sheet", "SHEET", STAGES(sheet, sheet)},
    [TW_PROGRAM_POOL] = {"pool", "POOL", STAGES(spray, spray)},
    [TW_PROGRAM_VEIL] = {"veil", "VEIL", STAGES(spray, spray)},
    [TW_PROGRAM_MIST] = {"mist", "MIST", STAGES(spray, spray)},
    [TW_PROGRAM_SKY] = {"sky", "SKY", STAGES(screen, sky)},
    [TW_PROGRAM_CLOUDS] = {"clouds", "CLOUDS", STAGES(screen, clouds)},
    [TW_PROGRAM_FLAT_CLOUDS] = {"flat clouds", "FLAT", STAGES(screen, clouds)},
};

/* Few enough to keep a software renderer's threads fed, and enough to be worth their waking. */
static const size_t BATCH_TRIANGLES = 6000;

/* scripts/check-shaders puts them together in the same way. */
static GLuint build_program(const tw_drawing *d, const recipe *r, tw_relief relief)
{
    static const char *const SAMPLERS[TW_UNIT_COUNT] = {
        "grain_map",  "cloud_map", "stone_map", "sprite_map", "mirror_map", "picture_map",
        "relief_map", "bank_map",  "look_map",  "thread_map", "mood_map"};
    const char *head = tw_format(
        d->job,
        "#version 330 core\n%s#define %s\n#define RELIEF %d\n#define SILTY %d\n#define OMITTED "
        "%u\n%s%s%s%s",
        d->quality->defines, r->define, relief, d->shot.style.is_silty, d->shot.style.omitted,
        d->in_world ? "#define WORLD\n" : "", (const char *)tw_embedded_common_glsl.data,
        (const char *)tw_embedded_hills_glsl.data, (const char *)tw_embedded_water_glsl.data);
    tw_shader shaders[] = {
        {GL_VERTEX_SHADER, {head, tw_embedded_vertices_glsl.data, r->vertex->data}},
        {GL_FRAGMENT_SHADER, {head, r->fragment->data}}};
    GLuint program = head ? tw_program_build(d->job, r->name, shaders, TW_COUNT(shaders)) : 0;
    glUseProgram(program);
    for (GLint unit = 0; program && unit < TW_UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, SAMPLERS[unit]), unit);
    return program;
}

GLuint tw_use_program(tw_drawing *d, tw_program_name name, tw_relief relief)
{
    GLuint *program = &d->programs[name][relief];
    if (!*program && d->job->error.status == TW_OK)
        *program = build_program(d, &RECIPES[name], relief);
    if (relief != TW_LEVEL || name == TW_PROGRAM_SPRITES) {
        tw_gl_bind_texture(TW_UNIT_STONE, d->stone);
        d->stone = d->stone ? d->stone : tw_stone_texture(d->job, d->quality->is_cheap);
    }
    glUseProgram(*program);
    return *program;
}

void tw_forget_programs(tw_drawing *d)
{
    for (size_t i = 0; i < TW_PROGRAM_COUNT; i++)
        for (size_t relief = 0; relief < TW_RELIEFS; relief++) {
            glDeleteProgram(d->programs[i][relief]);
            d->programs[i][relief] = 0;
        }
}

/* llvmpipe does vertices on this thread, and its others shade no pixel until it is flushed. */
void tw_hand_over(tw_drawing *d)
{
    if (d->is_software)
        glFlush();
    d->batched_triangles = 0;
}

void tw_draw_triangles(tw_drawing *d, const tw_mesh_on_gpu *mesh, size_t first, size_t end)
{
    assert(first <= end && end <= (size_t)mesh->index_count);
    if (first == end)
        return;
    glBindVertexArray(mesh->vertex_array);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const void *offset = (const void *)(first * sizeof(uint32_t));
    glDrawElements(GL_TRIANGLES, (GLsizei)(end - first), GL_UNSIGNED_INT, offset);
    d->batched_triangles += (end - first) / 3;
    if (d->batched_triangles > BATCH_TRIANGLES)
        tw_hand_over(d);
}

static double wrapped(double metres)
{
    return metres - floor(metres / TW_PATTERN_PERIOD_M) * TW_PATTERN_PERIOD_M;
}

/* Patterns lie in the picture's frame, so that they have no seam between a world's areas. */
void tw_place_mesh(const tw_drawing *d, GLuint program, const tw_sighting *sighting, tw_vec origin)
{
    tw_vec from_eye = tw_turn(tw_sub(origin, sighting->lens.camera.at), sighting->turn);
    tw_vec at = tw_add(d->lens.camera.at, from_eye);
    tw_gl_set_vec(program, "mesh_from_eye", from_eye);
    tw_gl_set_vec(program, "mesh_in_pattern", (tw_vec){wrapped(at.x), wrapped(at.y)});
    tw_gl_set_vec(program, "mesh_turn", sighting->turn);
    tw_gl_set_float(program, "open_sea", sighting->view->info.clamp_m);
    tw_gl_set_float(program, "desert", sighting->view->is_dry);
}

void tw_place_square(const tw_drawing *d, GLuint program, const tw_sighting *sighting, tw_box box,
                     unsigned quarters)
{
    tw_place_mesh(d, program, sighting, box.min);
    tw_gl_set_float(program, "tile_side", box.max.x - box.min.x);
    glUniform1ui(glGetUniformLocation(program, "tile_quarters"), quarters);
}
