#include "fuzz.h"

#include "runtime/area/map_features.h"

#include <stdlib.h>
#include <string.h>

#define SEPARATOR "<=>"

static const char RIVER[] =
    "{\"type\": \"Feature\", \"properties\": {\"DIS_AV_CMS\": 900, \"HYRIV_ID\": 1, "
    "\"NEXT_DOWN\": 0}, \"geometry\": {\"type\": \"LineString\", \"coordinates\": "
    "[[75, 47.05], [75, 46.97]]}}";

void fuzz_require(bool condition, const char *claim)
{
    if (condition)
        return;
    fprintf(stderr, "not so: %s\n", claim);
    abort();
}

bool fuzz_run(tw_bytes input, tw_error *error)
{
    tw_job job = tw_job_begin(NULL);
    bool accepted = fuzz_target(&job, input);
    fuzz_require(tw_job_end(&job, error) == accepted, "there is an error just when it is refused");
    return accepted;
}

tw_bytes fuzz_next_part(tw_bytes *rest)
{
    const uint8_t *end = memmem(rest->data, rest->size, SEPARATOR, strlen(SEPARATOR));
    tw_bytes part = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
    size_t taken = part.size + (end ? strlen(SEPARATOR) : 0);
    *rest = (tw_bytes){rest->data + taken, rest->size - taken};
    return part;
}

bool fuzz_bake(tw_job *job, const tw_bake_options *options)
{
    tw_baked *baked = tw_bake(options, &job->error);
    if (!baked)
        return false;
    tw_baked_info info = {.size = sizeof info};
    tw_baked_describe(baked, &info);
    tw_area *area = tw_area_open_memory(info.bytes, info.byte_count, NULL, &job->error);
    tw_map_features map_features;
    fuzz_require(area && tw_area_load_map_features(job, area, &map_features), job->error.message);
    tw_area_close(area);
    tw_baked_free(baked);
    return true;
}

bool fuzz_bake_as(tw_job *job, uint8_t role, const tw_memory_file *files, size_t count)
{
    tw_memory_file all[8] = {{"river.geojson", RIVER, strlen(RIVER)}};
    memcpy(all + 1, files, count * sizeof *files);
    tw_bake_options options = tw_bake_defaults();
    options.rivers = all[0].path;
    const char **roles[] = {&options.rivers, &options.land,  &options.sea,
                            &options.lakes,  &options.towns, &options.roads};
    *roles[role % TW_COUNT(roles)] = files[0].path;
    options.no_sea = !options.land && !options.sea;
    options.center_lat = 47;
    options.center_lon = 75;
    options.size_m = 20e3;
    options.resolution = 16;
    options.max_extension_m = 5e3;
    options.backend = TW_BACKEND_CPU;
    options.threads = 1;
    options.files = all;
    options.file_count = count + 1;
    return fuzz_bake(job, &options);
}
