/* Small conveniences over OpenGL 3.3. */
#pragma once

#include "gpu/program.h"
#include "runtime/geo/vec.h"

typedef enum {
    TW_TEXTURE_MIPMAPS = 1,
    TW_TEXTURE_REPEATS = 2,
} tw_texture_flags;

/* A new texture, left bound to the active unit. `format` is GL_RGBA8, GL_RGB8, GL_R8 or GL_R32F. */
GLuint tw_gl_texture(GLenum format, uint32_t width, uint32_t height, const void *pixels,
                     unsigned flags);

/* Binds it, and leaves that unit active. */
void tw_gl_bind_texture(GLuint unit, GLuint texture);

/* These set a float and a vec2 of the program in use. A name that it lacks is ignored. */
void tw_gl_set_float(GLuint program, const char *name, double value);
void tw_gl_set_vec(GLuint program, const char *name, tw_vec value);

/* Describes one attribute of the bound array buffer. */
void tw_gl_attribute(GLuint index, GLint size, GLenum type, bool normalized, size_t stride,
                     size_t offset);
