/* Putting the renderer's programs together. scripts/check-shaders does the same. */
#include "render/state.h"
#include "runtime/base/embedded.h"

TW_EMBEDDED(flat_vert_glsl);
TW_EMBEDDED(flat_frag_glsl);
TW_EMBEDDED(screen_vert_glsl);
TW_EMBEDDED(sky_frag_glsl);
TW_EMBEDDED(clouds_frag_glsl);
TW_EMBEDDED(models_vert_glsl);
TW_EMBEDDED(models_frag_glsl);
TW_EMBEDDED(terrain_glsl);
TW_EMBEDDED(terrain_vert_glsl);
TW_EMBEDDED(terrain_frag_glsl);
TW_EMBEDDED(lake_vert_glsl);
TW_EMBEDDED(lake_frag_glsl);
TW_EMBEDDED(river_vert_glsl);
TW_EMBEDDED(river_frag_glsl);
TW_EMBEDDED(sprites_vert_glsl);
TW_EMBEDDED(sprites_frag_glsl);
TW_EMBEDDED(spray_vert_glsl);
TW_EMBEDDED(spray_frag_glsl);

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

static GLuint build_program(const tw_renderer *renderer, const recipe *r)
{
    static const char *const flat_samplers[] = {"grain_map", "cloud_map",  "ground_map",
                                                "bank_map",  "sample_map", NULL};
    static const char *const country_samplers[] = {"grain_map", "cloud_map",  "tile_map",
                                                   "stone_map", "sprite_map", NULL};
    tw_job *job = renderer->job;
    bool in_country = renderer->alone.country != NULL;
    const char *shared = in_country ? (const char *)tw_embedded_terrain_glsl.data : "";
    const char *defines =
        tw_format(job, "%s#define %s\n%s%s%s", renderer->quality->defines, r->define,
                  renderer->atlas ? "#define WORLD\n" : "", in_country ? "#define TERRAIN\n" : "",
                  renderer->country.is_dry ? "#define DESERT\n" : "");
    const char *vertex = tw_format(job, "%s%s", shared, (const char *)r->vertex->data);
    const char *fragment = tw_format(job, "%s%s", shared, (const char *)r->fragment->data);
    if (!defines || !vertex || !fragment)
        return 0;
    return tw_gl_program(job, r->name, defines, vertex, fragment,
                         in_country ? country_samplers : flat_samplers);
}

GLuint tw_use_program(tw_renderer *renderer, tw_program_name name)
{
    if (!renderer->programs[name] && renderer->job->error.status == TW_OK)
        renderer->programs[name] = build_program(renderer, &RECIPES[name]);
    glUseProgram(renderer->programs[name]);
    return renderer->programs[name];
}
