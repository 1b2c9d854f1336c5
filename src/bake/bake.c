/* Baking one area, for the library's users. */
#include "bake/options.h"
#include "bake/scene.h"
#include "bake/steps.h"
#include "bake/waterways.h"
#include "runtime/platform/clock.h"

#include <string.h>

struct tw_baked {
    tw_job job; /* owns the bytes, the report and this struct */
    tw_baked_info info;
};

static bool run_steps(tw_job *job, const tw_bake_options *options, tw_baked_info *info)
{
    double mark_ms = tw_now_ms();
    tw_sources sources;
    tw_draft draft;
    bool ok = tw_sources_open(job, options, NULL, &sources) &&
              tw_draft_read(job, &sources, sources.import.frame.center, &draft);
    tw_sources_close(job, &sources);
    info->read_ms = tw_lap_ms(&mark_ms);

    ok = ok && tw_draft_shape(job, &draft);
    info->shape_ms = tw_lap_ms(&mark_ms);

    tw_filler *filler = ok ? tw_filler_open(job, options->backend) : NULL;
    ok = filler &&
         tw_draft_bake(job, &sources, &draft, filler, tw_bake_threads(options->threads), info);
    tw_filler_close(filler);
    info->field_ms = tw_lap_ms(&mark_ms) - info->pack_ms;
    return ok;
}

/* Copies the result out of the working memory, which is many times its size. */
static tw_baked *keep_result(tw_job *work, tw_baked_info info)
{
    tw_job job = tw_job_child(work);
    tw_baked *baked = TW_NEW(&job, tw_baked, 1);
    void *bytes = tw_alloc(&job, info.byte_count, 1);
    info.report = tw_format(&job, "%s", info.report);
    if (!baked || !bytes || !info.report) {
        tw_job_end_child(&job, work);
        return NULL;
    }
    info.bytes = memcpy(bytes, info.bytes, info.byte_count);
    *baked = (tw_baked){job, info};
    return baked;
}

tw_baked *tw_baked_keep(tw_job *job, tw_baked_info info, tw_error *error)
{
    tw_baked *baked = job->error.status == TW_OK && info.bytes ? keep_result(job, info) : NULL;
    tw_job_end(job, error);
    return baked;
}

tw_baked *tw_bake(const tw_bake_options *options, tw_error *error)
{
    tw_bake_options accepted = tw_bake_defaults();
    if (options)
        tw_copy_sized(&accepted, options);
    tw_job job = tw_job_begin(accepted.allocator);
    job.terms = accepted.terms;
    tw_baked_info info = {.size = sizeof info};
    if (job.error.status == TW_OK && tw_bake_options_accept(&job, options, &accepted))
        (accepted.waterways ? tw_waterways_bake : run_steps)(&job, &accepted, &info);
    return tw_baked_keep(&job, info, error);
}

void tw_baked_free(tw_baked *baked)
{
    if (!baked)
        return;
    tw_job job = baked->job;
    tw_job_end(&job, NULL);
}

bool tw_baked_save(const tw_baked *baked, const char *path, tw_error *error)
{
    tw_job job = tw_job_child(&baked->job);
    tw_file_write(&job, path, baked->info.bytes, baked->info.byte_count);
    return tw_job_end(&job, error);
}

void tw_baked_describe(const tw_baked *baked, tw_baked_info *info)
{
    tw_copy_sized(info, &baked->info);
}
