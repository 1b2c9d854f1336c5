#include "gpu/program.h"

enum {
    LOG_BYTES = 700
};

static bool fail_to_build(tw_job *job, const char *name, const char *log)
{
    return tw_fail(job, TW_ERROR_SYSTEM, "%s can't build the %s shader. Update its driver. %s",
                   tw_gpu_name(), name, log);
}

static bool attach(tw_job *job, const char *name, GLuint program, const tw_shader *source)
{
    const GLchar *parts[TW_MAX_SHADER_PARTS];
    GLsizei count = 0;
    for (; count < TW_MAX_SHADER_PARTS && source->parts[count]; count++)
        parts[count] = source->parts[count];
    GLuint shader = glCreateShader(source->stage);
    GLint ok = GL_FALSE;
    char log[LOG_BYTES] = "";
    glShaderSource(shader, count, parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return ok || fail_to_build(job, name, log);
}

static bool link_program(tw_job *job, const char *name, GLuint program)
{
    GLint ok = GL_FALSE;
    char log[LOG_BYTES] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &ok);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return ok || fail_to_build(job, name, log);
}

GLuint tw_program_build(tw_job *job, const char *name, const tw_shader *shaders, size_t count)
{
    GLuint program = glCreateProgram();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = attach(job, name, program, &shaders[i]);
    if (ok && link_program(job, name, program))
        return program;
    glDeleteProgram(program);
    return 0;
}
