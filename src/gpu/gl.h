/* Small conveniences over OpenGL 3.3. */
#pragma once

#include "gpu/program.h"
#include "render/view/camera.h"

typedef enum {
    TW_TEXTURE_MIPMAPS = 1,
    TW_TEXTURE_REPEATS = 2,
} tw_texture_flags;

/* `format` is GL_RGBA8, GL_RGB8, GL_R8 or GL_R32F. */
GLuint tw_gl_texture(GLenum format, uint32_t width, uint32_t height, const void *pixels,
                     unsigned flags);
void tw_gl_bind_texture(GLuint unit, GLuint texture);

/* A program of shaders/render/, where common.glsl precedes each stage. Its samplers are given units
 * in the order of `samplers`, which ends in NULL. */
GLuint tw_gl_program(tw_job *job, const char *name, const char *defines, const void *vertex,
                     const void *fragment, const char *const *samplers);

/* Sets a vec4 of the program in use. */
void tw_gl_set(GLuint program, const char *name, double x, double y, double z, double w);

/* Describes one attribute of the bound array buffer. */
void tw_gl_attribute(GLuint index, GLint size, GLenum type, bool normalized, size_t stride,
                     size_t offset);

/* OpenGL takes an offset into a buffer as a pointer. */
const void *tw_gl_offset(size_t bytes);
