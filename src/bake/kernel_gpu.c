/* The GPU kernel: one work group a tile, in batches that any OpenGL 4.3 can hold. */
#include "bake/kernel.h"
#include "base/embedded.h"
#include "gpu/program.h"

TW_EMBEDDED(bake_comp_glsl);

/* OpenGL promises storage blocks of 16 MiB, and 65,535 work groups. */
enum {
    BLOCK_BYTES = 1 << 24,
    BATCH_BINS = BLOCK_BYTES / sizeof(tw_tile_surface),
    BATCH_STROKES = BLOCK_BYTES / sizeof(tw_stroke),
};

/* The shader's binding points. */
enum {
    TASKS,
    STROKES,
    LOOKS,
    FIELDS,
    SURFACES,
    BUFFER_COUNT
};

typedef struct {
    const tw_canvas *canvas;
    int threads;
    GLuint buffers[BUFFER_COUNT];
    tw_tile_task *tasks;
    TW_LIST(tw_stroke) strokes;
} batcher;

/* An empty buffer can't be bound, so one that would be gets a few bytes. */
static void bind_buffer(const batcher *b, GLuint binding, size_t bytes, const void *data)
{
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, b->buffers[binding]);
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)(bytes ? bytes : sizeof(tw_look)),
                 bytes ? data : NULL, data ? GL_STREAM_DRAW : GL_STREAM_READ);
}

static void read_buffer(const batcher *b, GLuint binding, size_t bytes, void *data)
{
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, b->buffers[binding]);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)bytes, data);
}

/* Strokes and surfaces are numbered from the batch's first. */
static void prepare_batch(const batcher *b, size_t first, size_t end)
{
    const tw_bins *bins = b->canvas->bins;
#pragma omp parallel for schedule(dynamic, 64) num_threads(b->threads)
    for (size_t bin = first; bin < end; bin++) {
        tw_tile_task task = tw_tile_task_of(bins, bin);
        tw_vec origin = tw_tile_origin(&bins->grid, bins->bins.items[bin].tile);
        uint32_t first_stroke = task.first_stroke - bins->list_starts[first];
        for (uint32_t i = 0; i < task.river_count + task.shore_count; i++)
            b->strokes.items[first_stroke + i] = tw_stroke_of(bins, &task, origin, i);
        task.first_stroke = first_stroke;
        task.surface -= task.surface >= 0 ? (int32_t)bins->surface_starts[first] : 0;
        b->tasks[bin - first] = task;
    }
}

static bool run_batch(tw_job *job, batcher *b, size_t first, size_t end)
{
    const tw_canvas *canvas = b->canvas;
    const tw_bins *bins = canvas->bins;
    size_t strokes = bins->list_starts[end] - bins->list_starts[first];
    size_t field_bytes = (end - first) * sizeof(tw_tile_field);
    size_t surface_bytes =
        (bins->surface_starts[end] - bins->surface_starts[first]) * sizeof(tw_tile_surface);
    if (!TW_RESERVE(job, &b->strokes, strokes))
        return false;
    prepare_batch(b, first, end);
    bind_buffer(b, TASKS, (end - first) * sizeof(tw_tile_task), b->tasks);
    bind_buffer(b, STROKES, strokes * sizeof(tw_stroke), b->strokes.items);
    bind_buffer(b, FIELDS, field_bytes, NULL);
    bind_buffer(b, SURFACES, surface_bytes, NULL);
    glDispatchCompute((GLuint)(end - first), 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    read_buffer(b, FIELDS, field_bytes, &canvas->fields[first]);
    read_buffer(b, SURFACES, surface_bytes, &canvas->surfaces[bins->surface_starts[first]]);
    return tw_gpu_check(job, "baking the field");
}

static size_t end_of_batch(const tw_bins *bins, size_t first)
{
    size_t end = first + 1;
    while (end < bins->bins.count && end - first < BATCH_BINS &&
           bins->list_starts[end + 1] - bins->list_starts[first] <= BATCH_STROKES)
        end++;
    return end;
}

/* A shader reads zeros past the end of what a driver can bind, so this must be asked first. */
static bool fits_in_block(tw_job *job, size_t bytes)
{
    GLint64 limit = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
    return bytes <= (uint64_t)limit ||
           tw_fail(job, TW_ERROR_LIMIT,
                   "the rivers have too many points for %s. Use --backend cpu.", tw_gpu_name());
}

bool tw_kernel_gpu(tw_job *job, const tw_canvas *canvas, int threads)
{
    const tw_bins *bins = canvas->bins;
    size_t look_bytes = bins->network->points.count * sizeof(tw_look);
    tw_shader shader = {GL_COMPUTE_SHADER, {tw_embedded_bake_comp_glsl.data}};
    batcher b = {
        .canvas = canvas, .threads = threads, .tasks = TW_NEW(job, tw_tile_task, BATCH_BINS)};
    GLuint program =
        b.tasks && fits_in_block(job, look_bytes) ? tw_program_build(job, "bake", &shader, 1) : 0;
    if (!program)
        return false;
    glUseProgram(program);
    glGenBuffers(BUFFER_COUNT, b.buffers);
    bind_buffer(&b, LOOKS, look_bytes, canvas->looks);
    bool ok = true;
    for (size_t first = 0, end; ok && first < bins->bins.count; first = end) {
        end = end_of_batch(bins, first);
        ok = run_batch(job, &b, first, end);
    }
    glDeleteBuffers(BUFFER_COUNT, b.buffers);
    glDeleteProgram(program);
    return ok;
}
