#include "gpu/target.h"

#include "gpu/gl.h"

enum {
    SAMPLES = 4
}; /* which every OpenGL 3.3 has */

static void attach(const tw_target *target, GLuint buffer, GLsizei samples, GLenum format,
                   GLenum point)
{
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, (GLsizei)target->width,
                                     (GLsizei)target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
}

static GLuint new_framebuffer(void)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

bool tw_target_bind(tw_job *job, tw_target *target, uint32_t width, uint32_t height,
                    bool multisampled)
{
    if (target->width == width && target->height == height) {
        glBindFramebuffer(GL_FRAMEBUFFER, target->drawn);
        return true;
    }
    tw_target_close(target);
    *target = (tw_target){.width = width, .height = height};
    glGenRenderbuffers(TW_COUNT(target->buffers), target->buffers);
    target->picture = tw_gl_texture(GL_RGBA8, width, height, NULL, 0);
    glBindTexture(GL_TEXTURE_2D, 0);
    target->drawn = target->resolved = new_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target->picture, 0);
    if (multisampled) {
        target->drawn = new_framebuffer();
        attach(target, target->buffers[1], SAMPLES, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    }
    attach(target, target->buffers[0], multisampled ? SAMPLES : 0, GL_DEPTH_COMPONENT24,
           GL_DEPTH_ATTACHMENT);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           tw_fail(job, TW_ERROR_SYSTEM, "%s can't draw %ux%u pixels. Ask for fewer.",
                   tw_gpu_name(), width, height);
}

void tw_target_close(tw_target *target)
{
    glDeleteFramebuffers(2, (GLuint[]){target->drawn, target->resolved});
    glDeleteTextures(1, &target->picture);
    glDeleteRenderbuffers(TW_COUNT(target->buffers), target->buffers);
    *target = (tw_target){0};
}

static void stretch(const tw_target *target, GLuint from, GLuint to, uint32_t width,
                    uint32_t height)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    if (from != to)
        glBlitFramebuffer(0, 0, (GLint)target->width, (GLint)target->height, 0, 0, (GLint)width,
                          (GLint)height, GL_COLOR_BUFFER_BIT,
                          width == target->width ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

static void resolve(const tw_target *target)
{
    stretch(target, target->drawn, target->resolved, target->width, target->height);
}

void tw_target_show(const tw_target *target, GLuint framebuffer, uint32_t width, uint32_t height)
{
    resolve(target);
    stretch(target, target->resolved, framebuffer, width, height);
}

/* OpenGL's rows run upward. */
static bool extract(tw_job *job, const tw_picture *all, uint32_t first, uint32_t channels,
                    tw_picture *part)
{
    if (!tw_picture_new(job, all->width, all->height, channels, part))
        return false;
    uint8_t *to = part->pixels;
    for (size_t row = all->height; row-- > 0;)
        for (size_t column = 0; column < all->width; column++)
            for (uint32_t c = 0; c < channels; c++)
                *to++ = all->pixels[(row * all->width + column) * 4 + first + c];
    return true;
}

bool tw_framebuffer_read(tw_job *job, uint32_t width, uint32_t height, tw_picture *color,
                         tw_picture *alpha)
{
    tw_picture all;
    if (!tw_picture_new(job, width, height, 4, &all))
        return false;
    glReadPixels(0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, all.pixels);
    bool ok = tw_gpu_check(job, "reading the picture") &&
              (!color || extract(job, &all, 0, 3, color)) &&
              (!alpha || extract(job, &all, 3, 1, alpha));
    tw_release(job, all.pixels);
    return ok;
}

bool tw_target_read(tw_job *job, const tw_target *target, tw_picture *color, tw_picture *alpha)
{
    resolve(target);
    return tw_framebuffer_read(job, target->width, target->height, color, alpha);
}
