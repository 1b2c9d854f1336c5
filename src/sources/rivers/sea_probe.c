#include "sources/rivers/sea_probe.h"

#include "io/vector/world_coast.h"
#include "runtime/base/search.h"
#include "runtime/geo/window.h"
#include "sources/rivers/import.h"

/* Until all polygons are read, a probe's `in_sea` says whether it is inside any. */
typedef struct {
    tw_job *job;
    tw_sea_probe *probes;
    size_t count;
    tw_box window;
    tw_rings rings;
} prober;

static bool mark_inside(prober *p)
{
    tw_box box = tw_box_of(p->rings.points.items, p->rings.points.count);
    size_t first;
    TW_SEARCH(first, p->count, p->probes[first].at.x < box.min.x);
    tw_job scratch = tw_job_child(p->job);
    tw_ring_index index;
    bool ok = tw_ring_index_build(&scratch, &p->rings, &index);
    for (size_t i = first; ok && i < p->count && p->probes[i].at.x <= box.max.x; i++)
        p->probes[i].in_sea |= tw_ring_index_find(&index, p->probes[i].at) != NULL;
    return tw_job_end_child(&scratch, p->job) && ok;
}

static bool visit_polygon(void *context, const tw_feature *feature)
{
    prober *p = context;
    p->rings.points.count = p->rings.rings.count = 0;
    return tw_feature_rings(p->job, feature, p->window, &p->rings) && mark_inside(p);
}

bool tw_import_probe_sea(tw_job *job, const void *context, tw_sea_probe *probes, size_t count)
{
    const tw_import *import = context;
    /* Its warnings are dropped: the coast is read again for each area. */
    tw_job scratch = tw_job_child(job);
    prober p = {&scratch, probes, count, .window = TW_EMPTY_BOX};
    for (size_t i = 0; i < count; i++)
        p.window = tw_box_add(p.window, probes[i].at);
    bool is_built_in = import->coast.count == 0 || import->coast_is_picture;
    tw_box extent = is_built_in ? TW_DEGREES : TW_EMPTY_BOX;
    bool ok =
        !is_built_in || (tw_world_coast_rings(&scratch, p.window, &p.rings) && mark_inside(&p));
    for (size_t i = 0; ok && !is_built_in && i < import->coast.count; i++) {
        tw_feature_query query = {import->coast.items[i],
                                  import->coast_is_land ? TW_THEME_LAND : TW_THEME_SEA, p.window,
                                  visit_polygon, .context = &p};
        tw_feature_file file;
        ok = tw_features_read(&scratch, &import->inputs, &query, &file);
        extent = ok ? tw_box_join(extent, file.extent) : extent;
    }
    for (size_t i = 0; (is_built_in || import->coast_is_land) && i < count; i++)
        probes[i].in_sea =
            !probes[i].in_sea && tw_window_meets((tw_box){probes[i].at, probes[i].at}, extent);
    return tw_job_end_child(&scratch, job) && ok;
}
