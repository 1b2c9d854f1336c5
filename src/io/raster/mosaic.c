/* Sorting rasters into layers, and choosing those for one place. */
#include "io/raster/mosaic.h"

#include "runtime/geo/frame.h"

/* Of a pixel: more than a header's rounding, and less than would show. */
static const double LATTICE_SLACK = 0.02;

enum {
    BOX_STEPS = 16 /* between the points by which a box is carried to another system */
};

/* --- Layers --- */

static bool is_same_system(const tw_raster_system *a, const tw_raster_system *b)
{
    return (a->is_wgs84 && b->is_wgs84) || strcmp(a->flat_wkt, b->flat_wkt) == 0;
}

static bool fits_lattice(const tw_raster_file *first, tw_mosaic_tile *tile)
{
    const tw_placement *own = &tile->file.placement;
    tw_box size = {{0, 0}, {tile->file.columns, tile->file.rows}};
    tw_vec offset = tw_placement_invert(&first->placement, own->corner);
    tile->pixels = tw_box_move(size, (tw_vec){round(offset.x), round(offset.y)});
    for (int k = 0; k < 4; k++) {
        tw_vec at =
            tw_placement_invert(&first->placement, tw_placement_apply(own, tw_box_corner(size, k)));
        if (!(tw_distance(at, tw_box_corner(tile->pixels, k)) < LATTICE_SLACK))
            return false;
    }
    return is_same_system(&first->system, &tile->file.system);
}

static bool add_file(tw_job *job, tw_mosaic *mosaic, const tw_raster_file *file)
{
    tw_mosaic_tile tile = {.file = *file};
    mosaic->file_count++;
    for (size_t i = 0; i < mosaic->layers.count; i++)
        if (fits_lattice(&mosaic->layers.items[i].items->file, &tile))
            return TW_PUSH(job, &mosaic->layers.items[i], tile);
    tile.pixels = (tw_box){{0, 0}, {file->columns, file->rows}};
    tw_mosaic_layer layer = {0};
    return TW_PUSH(job, &layer, tile) && TW_PUSH(job, &mosaic->layers, layer);
}

bool tw_mosaic_of_file(tw_job *job, const tw_raster_file *file, tw_mosaic *mosaic)
{
    *mosaic = (tw_mosaic){.name = file->path};
    return add_file(job, mosaic, file);
}

static bool is_named(tw_path_list given, const char *path)
{
    for (size_t i = 0; i < tw_path_list_count(given); i++)
        if (path == tw_path_list_at(given, i))
            return true;
    return false;
}

/* How like what is wanted a file is. Heights are often kept with their hillshade, a photograph or a
 * legend, and any of those could hide them. */
static int fitness(const tw_raster_reader *reader, const tw_raster_file *file)
{
    const tw_heightmap *map = reader->map;
    bool wants_colour =
        !map || map->encoding == TW_HEIGHTS_TERRARIUM || map->encoding == TW_HEIGHTS_TERRAIN_RGB;
    bool looks_right = reader->wants_classes ? !file->is_deep && !file->is_colour
                       : wants_colour        ? file->is_colour
                                             : file->is_deep && !file->is_colour;
    return 2 * tw_placement_has_area(&file->placement) + looks_right;
}

static const char *why_unfit(const tw_raster_reader *reader, const tw_raster_file *file)
{
    if (!tw_placement_has_area(&file->placement))
        return "has no place";
    if (reader->wants_classes)
        return "doesn't look like classes; to use it, name it";
    return reader->map ? "doesn't look like heights; to use it, name it"
                       : "has no colours; to use it, name it";
}

/* Of the files that were found and not named, only the fittest stay. Twins can't be told apart. */
static bool drop_strays(const tw_raster_reader *reader, tw_path_list given, tw_raster_file *files,
                        size_t *count)
{
    int best = 0;
    for (const tw_raster_file *file = files; file < files + *count; file++)
        if (!is_named(given, file->path) && fitness(reader, file) > best)
            best = fitness(reader, file);
    size_t kept = 0;
    for (const tw_raster_file *file = files; file < files + *count; file++) {
        bool is_found = !is_named(given, file->path);
        if (is_found && fitness(reader, file) < best) {
            if (!tw_warn(reader->job, "%s is left out, since it %s", file->path,
                         why_unfit(reader, file)))
                return false;
            continue;
        }
        const tw_raster_file *twin = files;
        while (is_found && twin < files + kept &&
               (twin->placement.corner.x != file->placement.corner.x ||
                twin->placement.corner.y != file->placement.corner.y ||
                twin->columns != file->columns || twin->rows != file->rows))
            twin++;
        if (is_found && twin < files + kept &&
            !tw_warn(reader->job,
                     "%s lies under %s, and only fills its voids; name the one you mean",
                     file->path, twin->path))
            return false;
        files[kept++] = *file;
    }
    *count = kept;
    return true;
}

bool tw_mosaic_open(tw_raster_reader *reader, tw_path_list given, const tw_strings *paths,
                    tw_mosaic *mosaic)
{
    tw_job *job = reader->job;
    size_t count = paths->count;
    tw_raster_file *files = TW_NEW(job, tw_raster_file, count);
    const char *name = tw_path_list_name(job, given);
    if (!files || !name)
        return false;
    for (size_t i = 0; i < count; i++) {
        files[i].path = paths->items[i];
        if (!tw_raster_describe(reader, true, &files[i]))
            return false;
    }
    if (!drop_strays(reader, given, files, &count))
        return false;
    const tw_raster_file *placed = NULL;
    for (const tw_raster_file *file = files; file < files + count; file++) {
        if (count > 1 && !tw_placement_has_area(&file->placement))
            return tw_fail(job, TW_ERROR_FORMAT,
                           "%s: it has no place, so it can't be joined to other files. Name it "
                           "alone, or leave it out.",
                           file->path);
        placed = !placed && file->system.on_earth ? file : placed;
    }
    *mosaic = (tw_mosaic){.name = count == 1 ? files->path : name};
    bool warned = false;
    for (tw_raster_file *file = files; file < files + count; file++) {
        /* Surveys often come with one .prj for all their tiles. */
        if (placed && !file->system.on_earth) {
            file->system = placed->system;
            if (!warned && !tw_warn(job, "%s names no coordinate system, and is given that of %s",
                                    file->path, placed->path))
                return false;
            warned = true;
        }
        if (!add_file(job, mosaic, file))
            return false;
    }
    tw_release(job, files);
    return true;
}

void tw_mosaic_take_for_degrees(tw_mosaic *mosaic)
{
    for (size_t i = 0; i < mosaic->layers.count; i++) {
        tw_raster_system *system = &mosaic->layers.items[i].items->file.system;
        system->on_earth = system->is_wgs84 = true;
    }
}

bool tw_mosaic_put_on_earth(tw_job *job, tw_mosaic *mosaic, const char *example)
{
    const tw_raster_file *first = tw_mosaic_first(mosaic);
    if (!first->system.on_earth)
        tw_mosaic_take_for_degrees(mosaic);
    return !first->system.is_wgs84 ||
           tw_placement_fits_degrees(&first->placement, first->columns, first->rows) ||
           tw_fail(job, TW_ERROR_FORMAT,
                   "%s: its position isn't in degrees, and it names no coordinate system. Add one: "
                   "gdal_translate -a_srs EPSG:CODE %s %s",
                   first->path, tw_input_in_command(job, first->path), example);
}

/* --- Positions. Off the Earth, the files' own coordinates stand for degrees. --- */

static tw_vec pixel_turned(const tw_layer_view *layer, tw_vec degrees, double turn)
{
    degrees.x += turn;
    return tw_placement_invert(&layer->first->placement,
                               tw_projection_from_degrees(layer->projection, degrees));
}

static tw_vec degrees_of(const tw_layer_view *layer, tw_vec near, tw_vec pixel)
{
    tw_vec at = tw_projection_to_degrees(layer->projection,
                                         tw_placement_apply(&layer->first->placement, pixel));
    return layer->first->system.on_earth ? (tw_vec){tw_longitude_near(at.x, near.x), at.y} : at;
}

tw_vec tw_mosaic_pixel(const tw_mosaic_view *view, tw_vec degrees)
{
    return pixel_turned(view->layers.items, degrees, view->layers.items->turn);
}

tw_vec tw_mosaic_degrees(const tw_mosaic_view *view, tw_vec pixel)
{
    return degrees_of(view->layers.items, view->near, pixel);
}

tw_vec tw_layer_convert(const tw_mosaic_view *view, const tw_layer_view *from,
                        const tw_layer_view *to, tw_vec pixel)
{
    return pixel_turned(to, from ? degrees_of(from, view->near, pixel) : pixel, to->turn);
}

tw_box tw_layer_convert_box(const tw_mosaic_view *view, const tw_layer_view *from,
                            const tw_layer_view *to, tw_box pixels)
{
    tw_box box = TW_EMPTY_BOX;
    for (int y = 0; y <= BOX_STEPS && !tw_box_is_empty(pixels); y++) {
        for (int x = 0; x <= BOX_STEPS; x++) {
            tw_vec at = {tw_mix(pixels.min.x, pixels.max.x, (double)x / BOX_STEPS),
                         tw_mix(pixels.min.y, pixels.max.y, (double)y / BOX_STEPS)};
            at = tw_layer_convert(view, from, to, at);
            box = tw_is_position(at) ? tw_box_add(box, at) : box;
        }
    }
    box = tw_box_grow(box, -LATTICE_SLACK);
    return (tw_box){{floor(box.min.x), floor(box.min.y)}, {ceil(box.max.x), ceil(box.max.y)}};
}

/* --- Views --- */

/* Layers in one system share a projection, which takes some milliseconds to open. */
static const tw_projection *projection_of(tw_job *job, tw_mosaic_view *view, size_t index)
{
    const tw_mosaic_layer *layers = view->mosaic->layers.items;
    const tw_raster_file *file = &layers[index].items->file;
    for (size_t i = 0; i < index; i++)
        if (is_same_system(&layers[i].items->file.system, &file->system))
            return &view->projections[i];
    bool ok = !file->system.on_earth || file->system.is_wgs84 ||
              tw_projection_open(job, file->path, file->system.flat_wkt, &view->projections[index]);
    return ok ? &view->projections[index] : NULL;
}

/* Longitudes may run from -180, from 0, or on past 180. */
static void choose_turn(tw_layer_view *layer, tw_vec near)
{
    double columns = layer->first->columns;
    double turn = near.x > 0 ? -360 : 360;
    tw_vec here = pixel_turned(layer, near, 0);
    tw_vec way = tw_sub(pixel_turned(layer, near, turn), here);
    double period = fabs(way.x);
    if (fabs(period - columns) < 0.5 ||
        tw_length((tw_vec){period - round(period), way.y}) < LATTICE_SLACK)
        layer->period = round(period);
    if (fabs(here.x + way.x - columns / 2) < fabs(here.x - columns / 2) - 1)
        layer->turn = turn;
}

/* Returns whether any of its tiles meets the degrees. */
static bool see_layer(const tw_mosaic_view *view, const tw_box *degrees, tw_layer_view *layer)
{
    bool on_earth = layer->first->system.on_earth;
    if (on_earth)
        choose_turn(layer, view->near);
    tw_vec here = pixel_turned(layer, view->near, layer->turn);
    tw_vec at = degrees_of(layer, view->near, here);
    double (*distance)(tw_vec, tw_vec) = on_earth ? tw_earth_distance : tw_distance;
    layer->cell_m = sqrt(distance(at, degrees_of(layer, view->near, tw_add(here, (tw_vec){1, 0}))) *
                         distance(at, degrees_of(layer, view->near, tw_add(here, (tw_vec){0, 1}))));
    layer->wanted = degrees ? tw_layer_convert_box(view, NULL, layer, *degrees)
                            : (tw_box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    layer->extent = TW_EMPTY_BOX;
    bool meets = false;
    for (size_t i = 0; i < layer->tiles->count; i++) {
        tw_box pixels = layer->tiles->items[i].pixels;
        double turns =
            layer->period > 0 ? round((here.x - tw_box_middle(pixels).x) / layer->period) : 0;
        pixels = tw_box_move(pixels, (tw_vec){turns * layer->period, 0});
        layer->extent = tw_box_join(layer->extent, pixels);
        meets |= tw_boxes_meet(pixels, layer->wanted);
    }
    return meets;
}

static bool circles_earth(const tw_layer_view *layer)
{
    return layer->period > 0 && layer->extent.max.x - layer->extent.min.x >= layer->period;
}

bool tw_mosaic_view_open(tw_job *job, const tw_mosaic *mosaic, const tw_box *degrees,
                         tw_mosaic_view *view)
{
    static const double FINER = 0.99;
    *view =
        (tw_mosaic_view){mosaic, .projections = TW_NEW(job, tw_projection, mosaic->layers.count)};
    if (!view->projections || !TW_RESERVE(job, &view->layers, mosaic->layers.count))
        return false;
    tw_layer_view *layers = view->layers.items;
    for (size_t i = 0; i < mosaic->layers.count; i++) {
        tw_layer_view layer = {&mosaic->layers.items[i], &mosaic->layers.items[i].items->file,
                               .projection = projection_of(job, view, i)};
        if (!layer.projection)
            return false;
        if (i == 0)
            view->near = degrees ? tw_box_middle(*degrees)
                                 : degrees_of(&layer, (tw_vec){0, 0},
                                              tw_box_middle(layer.tiles->items->pixels));
        bool meets = see_layer(view, degrees, &layer);
        if (!meets && i > 0)
            continue;
        /* The first stays if none meets, so that a message can say where it lies. */
        size_t at = meets ? view->layers.count++ : 0;
        for (; at > 0 && layer.cell_m < FINER * layers[at - 1].cell_m; at--)
            layers[at] = layers[at - 1];
        layers[at] = layer;
    }
    view->layers.count += view->layers.count == 0;

    view->extent = layers->extent;
    view->wraps = circles_earth(layers);
    view->has_overviews = view->layers.count > 1 || layers->first->has_overviews;
    for (tw_layer_view *layer = layers + 1; layer < layers + view->layers.count; layer++) {
        tw_box seen = circles_earth(layer) && degrees
                          ? layer->wanted
                          : tw_box_overlap(layer->extent, layer->wanted);
        layer->reach = tw_layer_convert_box(view, layer, layers, seen);
        view->extent = tw_box_join(view->extent, layer->reach);
    }
    return true;
}

void tw_mosaic_view_close(tw_mosaic_view *view)
{
    for (size_t i = 0; view->projections && i < view->mosaic->layers.count; i++)
        tw_projection_close(&view->projections[i]);
}
