#include "bake/scene.h"

#include "bake/options.h"
#include "bake/pack.h"
#include "bake/report.h"
#include "runtime/platform/clock.h"

static bool fill_field(tw_job *job, const tw_scene_order *order, tw_field *field)
{
    const tw_scene *land = &order->land;
    tw_filler *filler = tw_network_check(job, &land->network, order->source)
                            ? tw_filler_open(job, order->backend)
                            : NULL;
    bool ok = filler && tw_field_bake(job, &land->network, &land->grid, filler,
                                      tw_bake_threads(order->threads), field);
    tw_filler_close(filler);
    return ok;
}

bool tw_scene_bake(tw_job *job, const tw_scene_order *order, tw_baked_info *info)
{
    const tw_scene *land = &order->land;
    double mark_ms = tw_now_ms();
    int threads = tw_bake_threads(order->threads);
    tw_container_writer writer = {0};
    tw_field field;
    bool ok = tw_pack_terrain(job, &land->terrain, threads, &writer);
    if (order->spends_heights)
        tw_release(job, land->terrain.heights);
    info->pack_ms = tw_lap_ms(&mark_ms);
    if (!ok || !fill_field(job, order, &field)) {
        json_decref(order->report);
        return false;
    }
    info->field_ms = tw_lap_ms(&mark_ms);

    tw_labels labels = {.center = land->on_earth ? &land->center : NULL, .credits = order->credits};
    labels.report = tw_scene_report_json(job, labels.center, &field, order->report);
    tw_bytes file;
    if (!labels.report || !tw_pack_rest(job, &field, &labels, threads, &writer, &file))
        return false;
    info->pack_ms += tw_lap_ms(&mark_ms);
    info->bytes = file.data;
    info->byte_count = file.size;
    info->report = labels.report;
    return true;
}
