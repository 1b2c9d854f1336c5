#include "gpu/gl.h"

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

void tw_gl_set_float(GLuint program, const char *name, double value)
{
    glUniform1f(glGetUniformLocation(program, name), (float)value);
}

void tw_gl_set_vec(GLuint program, const char *name, tw_vec value)
{
    glUniform2f(glGetUniformLocation(program, name), (float)value.x, (float)value.y);
}

void tw_gl_attribute(GLuint index, GLint size, GLenum type, bool normalized, size_t stride,
                     size_t offset)
{
    glEnableVertexAttribArray(index);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    glVertexAttribPointer(index, size, type, normalized, (GLsizei)stride, (const void *)offset);
}
