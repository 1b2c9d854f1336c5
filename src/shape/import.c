#include "shape/import.h"

#include "formats/shapefile.h"
#include "formats/world_coast.h"
#include "geo/window.h"
#include "shape/merge.h"

#include <inttypes.h>

/* The whole table is read to decide what is kept, and then given back. */
static bool choose_rivers(tw_job *job, const tw_import *import, const tw_shapefile *file,
                          tw_imported *imported)
{
    const char *path = tw_input_sibling(job, &import->inputs, file->path, ".dbf");
    tw_river_table table;
    if (!path || !tw_hydrorivers_read(job, &import->inputs, path, &table))
        return false;
    if (table.record_count != file->count)
        return tw_fail(job, TW_ERROR_DAMAGED,
                       "%s: it has %zu rows, but the .shp has %zu shapes. Export the two together.",
                       path, table.record_count, file->count);
    imported->read_count = table.rows.count;
    bool ok = tw_rivers_keep(job, &table, &import->rules, &imported->rivers);
    tw_release(job, table.rows.items);
    return ok;
}

/* A mouth far outside may be carried into the area, and its nearest sea may lie as far again. */
static bool choose_windows(tw_job *job, const tw_import *import, tw_imported *imported)
{
    double widest_m = imported->rivers.widest_m;
    double extension_m = import->no_sea ? 0 : import->rules.max_extension_m;
    double half_m = import->area.max.x + import->margin_m + 2 * widest_m + extension_m +
                    tw_smoothing_reach_m(&import->rules, widest_m);
    return (tw_frame_window(&import->frame, half_m, &imported->river_window) &&
            tw_frame_window(&import->frame, half_m + extension_m, &imported->sea_window)) ||
           tw_fail(job, TW_ERROR_LIMIT,
                   "the area and its surroundings come too near the pole. Move --center, or "
                   "lower --size.");
}

static bool check_overlap(tw_job *job, const tw_import *import, const tw_shapefile *file,
                          tw_box window)
{
    if (tw_window_meets(window, file->extent))
        return true;
    tw_vec center = import->frame.center;
    tw_box extent = file->extent;
    bool swapped = tw_box_holds(extent, (tw_vec){center.y, center.x});
    return tw_fail(job, TW_ERROR_NO_DATA,
                   "%s: its rivers lie at latitudes %.2f to %.2f and longitudes %.2f to %.2f, far "
                   "from %g,%g. %s",
                   file->path, extent.min.y, extent.max.y, extent.min.x, extent.max.x, center.y,
                   center.x, swapped ? "Give --center with the latitude first." : "Move --center.");
}

static bool read_line(tw_job *job, const tw_shapefile *file, tw_box window, tw_river *river,
                      tw_line *drawn)
{
    size_t first = drawn->count;
    if (!tw_shapefile_line(job, file, river->record, drawn))
        return false;
    double near = (window.min.x + window.max.x) / 2;
    for (size_t i = first; i < drawn->count; i++)
        near = drawn->items[i].x = tw_longitude_near(drawn->items[i].x, near);
    size_t count = drawn->count - first;
    /* The box of a line across the 180th meridian spans the world, and meets every window. */
    if (count < 2 || !tw_boxes_meet(window, tw_box_of(drawn->items + first, count))) {
        drawn->count = first;
        return true;
    }
    river->drawn = (tw_span){(uint32_t)first, (uint32_t)count};
    /* Room for close_gaps. */
    return TW_PUSH(job, drawn, (tw_vec){0, 0});
}

/* Clipping or rounding may have parted a reach from the next. */
static void close_gaps(tw_rivers *rivers)
{
    for (size_t i = 0; i < rivers->kept.count; i++) {
        tw_river *river = &rivers->kept.items[i];
        if (river->drawn.count == 0 || tw_river_if_drawn(rivers, river->next) == TW_NO_RIVER)
            continue;
        tw_vec *end = &rivers->drawn.items[river->drawn.first + river->drawn.count - 1];
        end[1] = rivers->drawn.items[rivers->kept.items[river->next].drawn.first];
        river->drawn.count += !tw_equal(end[0], end[1]);
    }
}

static bool read_lines(tw_job *job, const tw_shapefile *file, tw_box window, tw_rivers *rivers)
{
    size_t shapeless = 0;
    for (size_t i = 0; i < rivers->kept.count; i++) {
        tw_river *river = &rivers->kept.items[i];
        tw_box box;
        if (!tw_shapefile_box(job, file, river->record, &box) ||
            (tw_window_meets(window, box) && !read_line(job, file, window, river, &rivers->drawn)))
            return false;
        shapeless += box.min.x > box.max.x;
    }
    close_gaps(rivers);
    return shapeless == 0 || tw_warn(job, "%zu kept reaches have no line in %s, and leave gaps",
                                     shapeless, file->path);
}

static bool read_rivers(tw_job *job, const tw_import *import, tw_imported *imported)
{
    tw_shapefile file;
    if (!tw_shapefile_open(job, &import->inputs, import->rivers, TW_LINES, "rivers must be lines",
                           &file))
        return false;
    bool ok = choose_rivers(job, import, &file, imported) &&
              choose_windows(job, import, imported) &&
              check_overlap(job, import, &file, imported->river_window) &&
              read_lines(job, &file, imported->river_window, &imported->rivers);
    tw_shapefile_close(&file);
    return ok;
}

static bool warn_if_land_falls_short(tw_job *job, const tw_import *import, tw_box extent)
{
    tw_box area;
    tw_frame_window(&import->frame, import->area.max.x, &area);
    bool covered = tw_window_meets((tw_box){area.min, area.min}, extent) &&
                   tw_window_meets((tw_box){area.max, area.max}, extent);
    return covered || !import->coast_is_land ||
           tw_warn(job, "the area runs past the extent of %s, and all beyond it is taken for sea",
                   import->coast);
}

typedef struct {
    tw_job *job;
    tw_imported *imported;
} coast_reader;

static bool add_coast(void *context, const tw_feature *feature)
{
    coast_reader *r = context;
    return tw_feature_rings(r->job, feature, r->imported->sea_window, &r->imported->polygons);
}

static bool read_coast(tw_job *job, const tw_import *import, tw_imported *imported)
{
    if (!import->coast)
        return tw_world_coast_rings(job, imported->sea_window, &imported->polygons);
    tw_feature_query query = {.path = import->coast,
                              .sorts = TW_POLYGONS,
                              .demand = "land and sea must be polygons",
                              .window = imported->sea_window,
                              .visit = add_coast,
                              .context = &(coast_reader){job, imported}};
    tw_box extent;
    return tw_features_read(job, &import->inputs, &query, &extent) &&
           warn_if_land_falls_short(job, import, extent);
}

bool tw_import_read(tw_job *job, const tw_import *import, tw_imported *imported)
{
    *imported = (tw_imported){0};
    return read_rivers(job, import, imported) &&
           (import->no_sea || import->coast_is_picture || read_coast(job, import, imported));
}

static bool warn_of_stranded(tw_job *job, const tw_import *import, const tw_network *network)
{
    for (size_t i = 0; i < network->mouths.count && !import->no_sea; i++) {
        const tw_mouth *mouth = &network->mouths.items[i];
        tw_vec at = tw_frame_unproject(&import->frame, mouth->at);
        if (!mouth->reaches_sea && tw_box_holds(import->area, mouth->at) &&
            !tw_warn(job,
                     "the mouth of reach %" PRId64 " at %.4f,%.4f finds no sea within %g km; check "
                     "the coast, or raise --max-extension",
                     network->reaches.items[mouth->reach].id, at.y, tw_longitude_near(at.x, 0),
                     import->rules.max_extension_m / 1000))
            return false;
    }
    return true;
}

bool tw_import_shape(tw_job *job, const tw_import *import, tw_imported *imported,
                     tw_network *network)
{
    tw_rivers *rivers = &imported->rivers;
    tw_rings sea = {0};
    tw_ring_index index;
    tw_merge coast = {.polygons = &imported->polygons,
                      .source = import->coast ? import->coast : "the built-in coast",
                      .window = imported->sea_window,
                      .invert = import->coast_is_land,
                      .tag = TW_SEA};
    return (import->no_sea || tw_polygons_merge(job, &coast, &sea)) &&
           tw_ring_index_build(job, &sea, &index) &&
           tw_rivers_extend(job, rivers, &index, imported->river_window, &import->rules) &&
           tw_rivers_smooth(job, rivers, &index, &import->rules) &&
           tw_rivers_to_network(job, rivers, &sea, &import->frame, import->area, import->margin_m,
                                network) &&
           tw_network_check(job, network, import->rivers) && warn_of_stranded(job, import, network);
}
