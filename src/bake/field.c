#include "bake/field.h"

#include "gpu/context.h"

/* `driver` takes OpenGL's errors, which the caller may forgive. */
static bool fill_on_gpu(tw_job *job, tw_job *driver, tw_gpu *gpu, int threads, tw_field *field)
{
    if (tw_kernel_gpu(driver, &field->canvas, threads))
        field->gpu_name = tw_format(job, "%s", tw_gpu_name());
    tw_gpu_close(gpu);
    return field->gpu_name != NULL;
}

static bool insist_on_gpu(tw_job *job, int threads, tw_field *field)
{
    tw_gpu *gpu = tw_gpu_open(job, 4, 3, true);
    return gpu && fill_on_gpu(job, job, gpu, threads, field);
}

/* A software renderer is ten times slower than the CPU kernel, so it is never chosen. */
static bool try_hardware_gpu(tw_job *job, int threads, tw_field *field)
{
    tw_job driver = tw_job_child(job);
    tw_gpu *gpu = tw_gpu_may_exist() ? tw_gpu_open(&driver, 4, 3, false) : NULL;
    bool filled = gpu && fill_on_gpu(job, &driver, gpu, threads, field);
    if (gpu && !filled)
        tw_warn(job, "the CPU stood in for the GPU: %s", driver.error.message);
    tw_job_end(&driver, NULL);
    return filled;
}

bool tw_field_bake(tw_job *job, const tw_network *network, const tw_grid *grid, tw_backend backend,
                   int threads, tw_field *field)
{
    *field = (tw_field){0};
    if (!tw_bins_build(job, network, grid, threads, &field->bins) ||
        !tw_canvas_prepare(job, &field->bins, &field->canvas))
        return false;
    if (backend == TW_BACKEND_GPU)
        return insist_on_gpu(job, threads, field);
    if (backend != TW_BACKEND_AUTO || !try_hardware_gpu(job, threads, field))
        tw_kernel_cpu(&field->canvas, threads, backend != TW_BACKEND_CPU_PORTABLE);
    return job->error.status == TW_OK;
}
