/* Building OpenGL programs from embedded sources. */
#pragma once

#include "gpu/context.h"

enum {
    TW_MAX_SHADER_PARTS = 8
};

/* A shader's source is its parts in order, up to the first NULL. */
typedef struct {
    GLenum stage;
    const void *parts[TW_MAX_SHADER_PARTS];
} tw_shader;

/* Compiles and links. Returns 0 on failure, with the driver's log in the error. */
GLuint tw_program_build(tw_job *job, const char *name, const tw_shader *shaders, size_t count);
