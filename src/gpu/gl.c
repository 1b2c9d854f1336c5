#include "gpu/gl.h"

#include "runtime/base/embedded.h"

TW_EMBEDDED(common_glsl);

GLuint tw_gl_texture(GLenum format, uint32_t width, uint32_t height, const void *pixels,
                     unsigned flags)
{
    GLenum channels = format == GL_RGBA8 ? GL_RGBA : (format == GL_RGB8 ? GL_RGB : GL_RED);
    GLint wrap = flags & TW_TEXTURE_REPEATS ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, (GLsizei)width, (GLsizei)height, 0, channels,
                 format == GL_R32F ? GL_FLOAT : GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    flags & TW_TEXTURE_MIPMAPS ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    if (flags & TW_TEXTURE_MIPMAPS)
        glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

void tw_gl_bind_texture(GLuint unit, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

GLuint tw_gl_program(tw_job *job, const char *name, const char *defines, const void *vertex,
                     const void *fragment, const char *const *samplers)
{
    const char *version = "#version 330 core\n";
    const void *common = tw_embedded_common_glsl.data;
    tw_shader shaders[] = {{GL_VERTEX_SHADER, {version, defines, common, vertex}},
                           {GL_FRAGMENT_SHADER, {version, defines, common, fragment}}};
    GLuint program = tw_program_build(job, name, shaders, TW_COUNT(shaders));
    glUseProgram(program);
    for (GLint unit = 0; program && samplers[unit]; unit++)
        glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
    return program;
}

void tw_gl_set(GLuint program, const char *name, double x, double y, double z, double w)
{
    glUniform4f(glGetUniformLocation(program, name), (float)x, (float)y, (float)z, (float)w);
}

const void *tw_gl_offset(size_t bytes)
{
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

void tw_gl_attribute(GLuint index, GLint size, GLenum type, bool normalized, size_t stride,
                     size_t offset)
{
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, size, type, normalized, (GLsizei)stride, tw_gl_offset(offset));
}
