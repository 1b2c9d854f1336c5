#include "bake/world/cell.h"

#include "bake/baker.h"
#include "bake/world/stamp.h"
#include "runtime/platform/clock.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    tw_job *job;
    const tw_world_run *run;
    const char *area_path, *stamp_path;
    tw_draft draft;
    tw_scene scene;
    tw_stamp stamp;
    tw_cell_result *result;
    double mark_ms;
} cell_baker;

static bool holds_these_bytes(const char *path, uint64_t hash)
{
    tw_job job = tw_job_begin(NULL);
    tw_bytes bytes;
    bool same = tw_file_read(&job, path, TW_MAX_FILE_BYTES, &bytes) &&
                tw_hash_bytes(0, bytes.data, bytes.size) == hash;
    tw_job_end(&job, NULL);
    return same;
}

static bool is_up_to_date(cell_baker *b)
{
    tw_stamp old;
    if (!tw_stamp_read(b->stamp_path, &old, NULL) || old.settings != b->stamp.settings ||
        old.inputs != b->stamp.inputs || tw_cell_compare(&old, &b->stamp) != 0 ||
        (old.record.state == TW_CELL_BAKED && !holds_these_bytes(b->area_path, old.file)))
        return false;
    b->stamp = old;
    return true;
}

static bool any_shore_meets(const tw_rings *shores, tw_box box)
{
    for (size_t r = 0; r < shores->rings.count; r++) {
        const tw_vec *at = &shores->points.items[shores->rings.items[r].first];
        for (uint32_t i = 1; i < shores->rings.items[r].count; i++)
            if (tw_box_meets_segment(box, at[i - 1], at[i]))
                return true;
    }
    return false;
}

/* Then every texel of the field would be at its clamp. */
static bool is_open_sea(tw_job *job, const tw_import *import, const tw_network *network)
{
    tw_ring_index index;
    if (network->reaches.count > 0 ||
        any_shore_meets(&network->shores, tw_box_grow(import->area, import->margin_m)) ||
        !tw_ring_index_build(job, &network->shores, &index))
        return false;
    const tw_ring *around = tw_ring_index_find(&index, (tw_vec){0, 0});
    return around && around->tag == TW_SEA;
}

static bool record_open_sea(cell_baker *b)
{
    b->stamp.record.state = TW_CELL_OPEN_SEA;
    unlink(b->area_path);
    return tw_stamp_write(b->job, b->stamp_path, &b->stamp, NULL);
}

static bool bake_and_write(cell_baker *b)
{
    tw_job *job = b->job;
    tw_baked_info info = {0};
    tw_thumbnail *thumbnail = TW_NEW(job, tw_thumbnail, 1);
    if (!thumbnail || !tw_scene_bake(job, &b->scene, b->run->filler, 1, &info))
        return false;
    b->stamp.record.state = TW_CELL_BAKED;
    b->stamp.record.reach_count = (uint32_t)tw_reaches_in_area(&b->scene.network);
    b->stamp.file = tw_hash_bytes(0, info.bytes, info.byte_count);
    b->result->field_ms = info.field_ms;
    b->result->bytes = info.byte_count;
    tw_box box = tw_cell_box(&b->run->folder.index.cells, b->stamp.record.cell);
    return tw_thumbnail_draw(job, &b->scene.network, &b->draft.import.frame, box, thumbnail) &&
           tw_file_write(job, b->area_path, info.bytes, info.byte_count) &&
           tw_stamp_write(job, b->stamp_path, &b->stamp, thumbnail);
}

static bool has_stranded_mouth(const tw_import *import, const tw_network *network)
{
    for (size_t i = 0; i < network->mouths.count && !import->no_sea; i++) {
        const tw_mouth *mouth = &network->mouths.items[i];
        if (!mouth->reaches_sea && tw_box_holds(import->area, mouth->at))
            return true;
    }
    return false;
}

static bool update(cell_baker *b)
{
    const tw_region *region = &b->run->region;
    tw_cell_result *result = b->result;
    tw_vec center = tw_cell_center(&b->run->folder.index.cells, b->stamp.record.cell);
    if (!tw_draft_read(b->job, region, center, 1, &b->draft))
        return false;
    b->stamp.inputs =
        tw_hash_bytes(tw_hash_inputs(&b->draft), region->credits, strlen(region->credits));
    result->unchanged = is_up_to_date(b);
    result->read_ms = tw_lap_ms(&b->mark_ms);
    if (result->unchanged)
        return true;
    if (!tw_draft_shape(b->job, region, &b->draft, &b->scene))
        return false;
    result->has_stranded_mouth = has_stranded_mouth(&b->draft.import, &b->scene.network);
    result->shape_ms = tw_lap_ms(&b->mark_ms);
    bool ok = is_open_sea(b->job, &b->draft.import, &b->scene.network) ? record_open_sea(b)
                                                                       : bake_and_write(b);
    result->write_ms = tw_lap_ms(&b->mark_ms) - result->field_ms;
    return ok;
}

bool tw_cell_bake(tw_job *job, const tw_world_run *run, tw_cell cell, tw_cell_result *result)
{
    const tw_world_folder *folder = &run->folder;
    *result = (tw_cell_result){.state = TW_CELL_MISSING};
    cell_baker b = {.job = job,
                    .run = run,
                    .area_path = tw_cell_path(job, folder->path, &folder->index.cells, cell),
                    .stamp_path = tw_stamp_path(job, folder->path, &folder->index.cells, cell),
                    .stamp = {.record.cell = cell, .settings = folder->settings},
                    .result = result,
                    .mark_ms = tw_now_ms()};
    if (!b.area_path || !b.stamp_path)
        return false;
    if (update(&b))
        result->state = (tw_cell_state)b.stamp.record.state;
    else
        unlink(b.stamp_path);
    json_decref(b.scene.report);
    return result->state != TW_CELL_MISSING;
}
