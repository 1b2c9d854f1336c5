/* Reflections. All that stands over one level is drawn upside down, into a small picture that the
 * water then looks up through its ripples. Water at other levels borrows from it while the error is
 * too small to see. The sky and the clouds are the same at any level, and are the shader's own. */
#include "render/state.h"

#include "runtime/base/sort.h"

/* Ripples blur the picture by more than this would. */
static const uint32_t COARSENESS = 2;

/* The level lies below this share of the water in view. A low one is the better guess, since the
 * banks of any water beneath it are cut off. */
static const double SHARE_ABOVE = 0.7;

typedef struct {
    double level_m; /* first, for sorting */
    double size;    /* in the picture */
} pool;

/* NaN if no water shows. */
static double choose_level_m(tw_job *job, const tw_shown_tiles *tiles)
{
    TW_LIST(pool) pools = {0};
    double total = 0;
    for (const tw_shown_tile *s = tiles->items; s < tiles->items + tiles->count; s++) {
        const tw_tile *tile = s->tile;
        const tw_lens *lens = &s->sighting->lens;
        double level_m = tile->water_level_m;
        double over_m = lens->camera.altitude_m - level_m;
        if (tile->water_m2 == 0 || over_m <= 0 || !tw_lens_sees(lens, tile->box, level_m, level_m))
            continue;
        double far_m = tw_lens_distance_m(lens, tile->box, level_m, level_m) +
                       (tile->box.max.x - tile->box.min.x) / 2;
        pool p = {level_m, tile->water_m2 * over_m / (far_m * far_m * far_m)};
        if (TW_PUSH(job, &pools, p))
            total += p.size;
    }
    TW_SORT(&pools, tw_double_compare);
    double level_m = NAN;
    double above = total;
    for (size_t i = 0; i < pools.count && above >= SHARE_ABOVE * total; i++) {
        level_m = pools.items[i].level_m;
        above -= pools.items[i].size;
    }
    tw_release(job, pools.items);
    return level_m;
}

bool tw_draw_mirror(tw_renderer *renderer)
{
    tw_drawing *d = &renderer->drawing;
    d->mirror_m = tw_reflects(d) ? choose_level_m(d->job, &renderer->tiles) : NAN;
    if (isnan(d->mirror_m))
        return d->job->error.status == TW_OK;
    GLint callers;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &callers);
    tw_target *mirror = &renderer->mirror;
    tw_gl_bind_texture(TW_UNIT_MIRROR, 0);
    if (!tw_target_bind(d->job, mirror, d->shot.width / COARSENESS + 1,
                        d->shot.height / COARSENESS + 1, false))
        return false;
    glViewport(0, 0, (GLsizei)mirror->width, (GLsizei)mirror->height);
    /* Alpha is what is left open to the sky. */
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0, 0, 0, 1});
    glClear(GL_DEPTH_BUFFER_BIT);
    d->in_mirror = true;
    tw_upload_frame_uniforms(renderer);
    glFrontFace(GL_CW);
    glEnable(GL_CLIP_DISTANCE0);
    tw_draw_ground(d, &renderer->tiles);
    tw_draw_sprites(d, &renderer->tiles);
    tw_draw_models(d, &renderer->tiles);
    tw_draw_boats(d, &renderer->boats);
    glDisable(GL_CLIP_DISTANCE0);
    glFrontFace(GL_CCW);
    d->in_mirror = false;
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)callers);
    tw_gl_bind_texture(TW_UNIT_MIRROR, mirror->picture);
    return true;
}
