/* A framebuffer to draw into, and ways to get the picture out. */
#pragma once

#include "gpu/context.h"
#include "runtime/base/picture.h"

typedef struct {
    uint32_t width, height;
    GLuint drawn, resolved; /* framebuffers; the same one, unless it is multisampled */
    GLuint picture;         /* a texture: the colour of the second */
    GLuint buffers[2];      /* depth, and multisampled colour */
} tw_target;

/* Makes a zeroed or used target that size, if it isn't, and binds it for drawing. */
bool tw_target_bind(tw_job *job, tw_target *target, uint32_t width, uint32_t height,
                    bool multisampled);
void tw_target_close(tw_target *target); /* a zeroed one is allowed */

/* Stretches the picture over a framebuffer, which it leaves bound. */
void tw_target_show(const tw_target *target, GLuint framebuffer, uint32_t width, uint32_t height);

/* Reads RGB colour, alpha, or both. Either may be NULL. */
bool tw_target_read(tw_job *job, const tw_target *target, tw_picture *color, tw_picture *alpha);

/* The same, of the framebuffer that is bound for reading. */
bool tw_framebuffer_read(tw_job *job, uint32_t width, uint32_t height, tw_picture *color,
                         tw_picture *alpha);
