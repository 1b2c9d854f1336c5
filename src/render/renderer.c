#include "gpu/context.h"
#include "render/draw/patterns.h"
#include "render/state.h"

const tw_style TW_DEFAULT_STYLE = {.river_color = {0x25, 0x72, 0x70},
                                   .sea_color = {0x1A, 0x56, 0x8C},
                                   .sun_heading_deg = 235,
                                   .sun_height_deg = 46,
                                   .cloud_cover = 0.35};

/* A model must be gone before the patches are too coarse to hold it, so its least size is at least
 * TW_LEAST_MODEL_PIXELS times the coarseness. */
static const tw_quality_settings QUALITIES[] = {
    [TW_QUALITY_LOW] = {1.5, 5.5, "#define QUALITY 0\n", 34, 230, 0.45, 128, 0.15, true},
    [TW_QUALITY_MEDIUM] = {1.5, 4.5, "#define QUALITY 1\n", 9, 1100, 1, 512, 0, false},
    [TW_QUALITY_HIGH] = {1.4, 2.3, "#define QUALITY 2\n", 6.5, 2600, 1, INFINITY, 0, false},
};

/* The flat ground can't hide anything that stands on it. It all takes one depth, behind every model
 * and before the sky, so there is nothing for it to fight with. */
static const double MODELS_DEPTH = 0.99998, GROUND_DEPTH = 0.99999;

/* Few enough to keep a software renderer's threads fed, and enough to be worth their waking. */
static const size_t BATCH_TRIANGLES = 6000;

static tw_renderer *begin_opening(tw_job *job, tw_quality quality)
{
    tw_renderer *r = TW_NEW(job, tw_renderer, 1);
    if (!r)
        return NULL;
    *r = (tw_renderer){.job = job,
                       .quality = &QUALITIES[quality],
                       .is_software = tw_gpu_is_software(),
                       .grain = tw_grain_texture(job),
                       .clouds = tw_cloud_texture(job)};
    glGenBuffers(1, &r->frame_buffer);
    glGenBuffers(1, &r->cell_buffer);
    glGenVertexArrays(1, &r->empty_array);
    r->cache = tw_tile_cache_open(job);
    return r;
}

static tw_renderer *finish_opening(tw_renderer *r)
{
    if (r->job->error.status == TW_OK)
        return r;
    tw_renderer_close(r);
    return NULL;
}

tw_renderer *tw_renderer_open(tw_job *job, const tw_area *area, uint32_t seed, tw_quality quality)
{
    tw_renderer *r = begin_opening(job, quality);
    if (!r)
        return NULL;
    r->alone = (tw_area_view){.area = area, .info.size = sizeof r->alone.info};
    tw_area_describe(area, &r->alone.info);
    if (!r->alone.info.has_heights) {
        r->alone.scenery = tw_scenery_open(area, seed, &job->error);
    } else if (tw_terrain_view_open(job, area, seed, &r->country)) {
        r->alone.country = &r->country;
        r->country.slack = r->quality->slack;
        r->stone = tw_stone_texture(job);
        for (int i = 0; i < 2 && r->quality->is_unfiltered; i++) {
            glBindTexture(GL_TEXTURE_2D, i ? r->stone : r->grain);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        }
    }
    tw_vec half = tw_half_size_m(&r->alone.info);
    r->alone.drawn = (tw_box){tw_scale(half, -1), half};
    return finish_opening(r);
}

static bool forget_patches(void *cache, const tw_area_view *sheet)
{
    return tw_tile_cache_forget(cache, sheet);
}

tw_renderer *tw_renderer_open_world(tw_job *job, tw_world *world, uint32_t seed, tw_quality quality)
{
    tw_renderer *r = begin_opening(job, quality);
    if (!r)
        return NULL;
    r->atlas = tw_atlas_open(job, world, seed, forget_patches, r->cache);
    return finish_opening(r);
}

void tw_renderer_close(tw_renderer *renderer)
{
    if (!renderer)
        return;
    if (renderer->cache)
        tw_tile_cache_close(renderer->cache);
    tw_atlas_close(renderer->atlas);
    for (size_t i = 0; i < TW_PROGRAM_COUNT; i++)
        glDeleteProgram(renderer->programs[i]);
    glDeleteTextures(
        4, (GLuint[]){renderer->grain, renderer->clouds, renderer->stone, renderer->sprites});
    glDeleteBuffers(2, (GLuint[]){renderer->frame_buffer, renderer->cell_buffer});
    glDeleteVertexArrays(1, &renderer->empty_array);
    tw_scenery_close(renderer->alone.scenery);
    tw_falls_close(&renderer->falls);
    tw_mesh_unload(&renderer->ocean);
    tw_loaded_sheets_close(&renderer->rivers);
    tw_terrain_view_close(&renderer->country);
}

void tw_draw_screen(tw_renderer *renderer, tw_program_name name)
{
    glBindVertexArray(renderer->empty_array);
    if (tw_use_program(renderer, name))
        glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* llvmpipe does vertices on this thread, and its others shade no pixel until it is flushed. */
static void hand_over(tw_renderer *renderer)
{
    if (renderer->is_software)
        glFlush();
    renderer->batched_triangles = 0;
}

void tw_draw_triangles(tw_renderer *renderer, GLuint vertex_array, size_t index_count)
{
    glBindVertexArray(vertex_array);
    glDrawElements(GL_TRIANGLES, (GLsizei)index_count, GL_UNSIGNED_INT, NULL);
    renderer->batched_triangles += index_count / 3;
    if (renderer->batched_triangles > BATCH_TRIANGLES)
        hand_over(renderer);
}

/* From below, clouds lie behind everything; from above, before it. */
static void draw_clouds(tw_renderer *renderer)
{
    glDepthMask(GL_FALSE);
    glDepthFunc(renderer->lens.camera.altitude_m < tw_cloud_base_m(renderer) ? GL_LEQUAL
                                                                             : GL_ALWAYS);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    tw_draw_screen(renderer, TW_PROGRAM_CLOUDS);
    glDepthMask(GL_TRUE);
}

static void draw_flat_land(tw_renderer *renderer)
{
    glDepthRange(GROUND_DEPTH, GROUND_DEPTH);
    tw_draw_flat(renderer);
    glDepthRange(1, 1);
    tw_draw_screen(renderer, TW_PROGRAM_SKY);
    hand_over(renderer);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDepthRange(0, MODELS_DEPTH);
    tw_draw_models(renderer);
}

static void draw_passes(tw_renderer *renderer)
{
    const tw_style *style = &renderer->shot.style;
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    glDepthFunc(GL_LEQUAL);
    glClear(GL_DEPTH_BUFFER_BIT);
    if (renderer->alone.country)
        tw_draw_terrain(renderer);
    else
        draw_flat_land(renderer);
    glDepthRange(1, 1);
    if (style->cloud_cover > 0 && style->overlay == TW_OVERLAY_NONE)
        draw_clouds(renderer);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
}

static tw_vec3 sun_of(const tw_style *style, double north_deg)
{
    tw_camera facing = {.heading_deg = style->sun_heading_deg + north_deg,
                        .pitch_deg = style->sun_height_deg};
    return tw_lens_of(&facing, 1, 1).forward;
}

static void sight_area(tw_renderer *r, tw_selection *selection)
{
    r->lens = tw_lens_of(&r->shot.camera, r->shot.width, r->shot.height);
    r->sightings[0] = (tw_sighting){&r->alone, r->lens, {1, 0}};
    selection->sighting_count = 1;
    selection->range_m = INFINITY;
}

/* A finished picture waits for every area that it can show, and a hasty one for those beneath. */
static double wait_m(const tw_shot *shot)
{
    if (shot->haste == 0)
        return -1;
    return shot->haste > 1 ? 0 : tw_horizon_m(shot->camera.altitude_m);
}

/* Each sheet is drawn in its own frame, moved and turned so that the eye is where it should be.
 * Frames then agree exactly under the eye, and to under a pixel in the distance. */
static void sight_world(tw_renderer *r, tw_selection *selection)
{
    const tw_shot *shot = &r->shot;
    tw_camera rolled = tw_roll_to(&r->rolling, shot->camera);
    r->lens = tw_lens_of(&rolled, shot->width, shot->height);
    tw_atlas_look(r->atlas, shot->camera.at, wait_m(shot), &r->around);
    for (size_t i = 0; i < r->around.sheet_count; i++) {
        const tw_area_view *sheet = r->around.sheets[i];
        tw_camera camera = tw_camera_in_area(sheet->area, shot->camera);
        r->sightings[i] = (tw_sighting){sheet, tw_lens_of(&camera, shot->width, shot->height),
                                        tw_clockwise(rolled.heading_deg - camera.heading_deg)};
    }
    selection->sighting_count = r->around.sheet_count;
    selection->range_m = r->around.range_m;
}

const tw_surroundings *tw_renderer_surroundings(const tw_renderer *renderer)
{
    return &renderer->around;
}

static bool select_ground(tw_renderer *r, tw_selection *selection)
{
    if (!r->alone.country)
        return tw_select_shown_tiles(r->job, r->cache, selection, &r->squares);
    selection->coarseness = r->quality->cell_pixels * tw_max(r->shot.haste, 1);
    return tw_select_tiles(r->job, r->cache, selection, &r->squares) && tw_stream_water(r);
}

bool tw_renderer_draw(tw_renderer *renderer, const tw_shot *shot)
{
    renderer->shot = *shot;
    tw_selection selection = {.sightings = renderer->sightings,
                              .coarseness = renderer->quality->coarseness * tw_max(shot->haste, 1),
                              .sun = sun_of(&shot->style, 0),
                              .wait = shot->haste > 0};
    if (renderer->atlas)
        sight_world(renderer, &selection);
    else
        sight_area(renderer, &selection);
    renderer->sun = sun_of(&shot->style, renderer->rolling.north_deg);
    if (!select_ground(renderer, &selection))
        return false;
    glViewport(0, 0, (GLsizei)shot->width, (GLsizei)shot->height);
    tw_upload_frame(renderer);
    tw_gl_bind_texture(TW_UNIT_GRAIN, renderer->grain);
    tw_gl_bind_texture(TW_UNIT_CLOUD, renderer->clouds);
    draw_passes(renderer);
    return tw_gpu_check(renderer->job, "drawing") && renderer->job->error.status == TW_OK;
}
