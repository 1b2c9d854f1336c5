#include "formats/shapefile.h"

#include <string.h>

enum {
    MAX_PRJ_BYTES = 1 << 20,
    RECORD_HEADER_BYTES = 8,
    MAX_CHAINED_PARTS = 256, /* chaining takes the square of this, and a reach has two or three */
};

static bool fail_damaged(tw_job *job, const tw_shapefile *file, size_t record)
{
    return tw_fail(job, TW_ERROR_DAMAGED,
                   "%s: record %zu is damaged or cut off. Copy or download the shapefile again.",
                   file->path, record + 1);
}

static bool fail_not_degrees(tw_job *job, const char *path, const char *cause)
{
    return tw_fail(job, TW_ERROR_FORMAT,
                   "%s: %s. Convert it: ogr2ogr -t_srs EPSG:4326 converted.shp '%s'", path, cause,
                   path);
}

/* Other datums lie up to hundreds of metres off, but these are within two of WGS 84. */
static bool names_wgs84(const char *wkt)
{
    static const char *const datums[] = {
        "D_WGS_1984", "DATUM[\"WGS_1984", "DATUM[\"WGS84", "World Geodetic System 1984",
        "ETRS_1989",  "ETRS89",           "NAD83",         "North_American_1983"};
    for (size_t i = 0; i < TW_COUNT(datums); i++)
        if (strcasestr(wkt, datums[i]))
            return !strcasestr(wkt, "PROJCS") && !strcasestr(wkt, "PROJCRS");
    return false;
}

static bool check_degrees(tw_job *job, const tw_inputs *inputs, const tw_shapefile *file)
{
    const char *path = tw_input_sibling(job, inputs, file->path, ".prj");
    if (!path)
        return false;
    tw_bytes wkt = {0};
    if (tw_input_exists(inputs, path)) {
        FILE *stream = tw_input_open(job, inputs, path);
        if (!stream || !tw_stream_read(job, stream, path, MAX_PRJ_BYTES, &wkt))
            return false;
    }
    if (wkt.size > 0 && !names_wgs84((const char *)wkt.data))
        return fail_not_degrees(job, file->path, "its .prj isn't WGS 84 latitude and longitude");
    return file->count == 0 ||
           (tw_box_holds(TW_DEGREES, file->extent.min) &&
            tw_box_holds(TW_DEGREES, file->extent.max)) ||
           fail_not_degrees(job, file->path,
                            "its coordinates aren't degrees, so find its system and add -s_srs");
}

/* 0 for a sort that is never read. */
static tw_shape_sort sort_of(int type)
{
    /* The forms with Z and M values are 10 and 20 above the plain one. */
    int plain = type == SHPT_MULTIPATCH ? SHPT_NULL : type % 10;
    if (plain == SHPT_POINT || plain == SHPT_MULTIPOINT)
        return TW_POINTS;
    if (plain == SHPT_ARC)
        return TW_LINES;
    return plain == SHPT_POLYGON ? TW_POLYGONS : 0;
}

static bool check_sort(tw_job *job, const tw_shapefile *file, unsigned sorts, const char *demand)
{
    return (file->sort & sorts) ||
           tw_fail(job, TW_ERROR_FORMAT, "%s: its shapes are of type %s, but %s.", file->path,
                   SHPTypeName(file->handle->nShapeType), demand);
}

static bool fail_not_shapefile(tw_job *job, const char *path)
{
    if (tw_is_folder(path))
        return tw_fail(job, TW_ERROR_FORMAT, "%s: it is a folder. Name the .shp inside.", path);
    if (strcasecmp(tw_path_extension(path), ".zip") == 0)
        return tw_fail(job, TW_ERROR_FORMAT, "%s: unzip it, and name the .shp inside.", path);
    return tw_fail(job, TW_ERROR_FORMAT,
                   "%s: it isn't a shapefile. Convert it: ogr2ogr converted.shp '%s'", path, path);
}

static bool is_part_of_shapefile(const char *path)
{
    static const char *const parts[] = {".shp", ".shx", ".dbf", ".prj", ""};
    for (size_t i = 0; i < TW_COUNT(parts); i++)
        if (strcasecmp(tw_path_extension(path), parts[i]) == 0)
            return true;
    return false;
}

bool tw_names_shapefile(const tw_inputs *inputs, const char *path)
{
    const char *extension = tw_path_extension(path);
    if (*extension == '\0')
        return !tw_input_exists(inputs, path) || tw_is_folder(path);
    return is_part_of_shapefile(path) || strcasecmp(extension, ".zip") == 0;
}

static bool open_parts(tw_job *job, const tw_inputs *inputs, const char *path, tw_shapefile *file)
{
    if (tw_is_folder(path) || (!is_part_of_shapefile(path) && tw_input_exists(inputs, path)))
        return fail_not_shapefile(job, path);
    file->path = is_part_of_shapefile(path) ? tw_input_sibling(job, inputs, path, ".shp") : path;
    const char *index_path = tw_input_sibling(job, inputs, path, ".shx");
    FILE *shp = file->path && index_path ? tw_input_open(job, inputs, file->path) : NULL;
    if (!shp)
        return false;
    if (!tw_input_exists(inputs, index_path))
        tw_record_error(job, TW_ERROR_IO, "%s: it is missing. Keep it beside the .shp.",
                        index_path);
    FILE *shx = tw_input_open(job, inputs, index_path);
    file->handle = tw_shapelib_open_shp(shp, shx);
    return file->handle ||
           tw_fail(job, TW_ERROR_DAMAGED,
                   "%s: it or its .shx is damaged, or no shapefile. Copy or download them again.",
                   file->path);
}

bool tw_shapefile_open(tw_job *job, const tw_inputs *inputs, const char *path, unsigned sorts,
                       const char *demand, tw_shapefile *file)
{
    *file = (tw_shapefile){0};
    if (!open_parts(job, inputs, path, file))
        return false;
    const SHPInfo *info = file->handle;
    file->sort = sort_of(info->nShapeType);
    file->count = (size_t)info->nRecords;
    file->extent = (tw_box){{info->adBoundsMin[0], info->adBoundsMin[1]},
                            {info->adBoundsMax[0], info->adBoundsMax[1]}};
    SHPSetFastModeReadObject(file->handle, true);
    if (check_sort(job, file, sorts, demand) && check_degrees(job, inputs, file))
        return true;
    tw_shapefile_close(file);
    return false;
}

void tw_shapefile_close(tw_shapefile *file)
{
    SHPClose(file->handle);
    file->handle = NULL;
}

/* A single point is stored with no box round it. */
static bool read_box(FILE *stream, int32_t type, tw_box *box)
{
    if (fread(&box->min, sizeof box->min, 1, stream) != 1)
        return false;
    box->max = box->min;
    return type % 10 == SHPT_POINT || fread(&box->max, sizeof box->max, 1, stream) == 1;
}

bool tw_shapefile_box(tw_job *job, const tw_shapefile *file, size_t record, tw_box *box)
{
    FILE *stream = (FILE *)file->handle->fpSHP;
    off_t start = (off_t)file->handle->panRecOffset[record] + RECORD_HEADER_BYTES;
    int32_t type;
    *box = TW_EMPTY_BOX;
    if (fseeko(stream, start, SEEK_SET) != 0 || fread(&type, sizeof type, 1, stream) != 1)
        return fail_damaged(job, file, record);
    return type == SHPT_NULL ||
           (type == file->handle->nShapeType && read_box(stream, type, box) &&
            tw_box_holds(TW_DEGREES, box->min) && tw_box_holds(TW_DEGREES, box->max)) ||
           fail_damaged(job, file, record);
}

static bool append_points(tw_job *job, const tw_shapefile *file, const SHPObject *shape, int first,
                          int end, tw_line *line)
{
    for (int i = first; i < end; i++) {
        tw_vec p = {shape->padfX[i], shape->padfY[i]};
        if (!tw_box_holds(TW_DEGREES, p))
            return fail_damaged(job, file, (size_t)shape->nShapeId);
        if (!TW_PUSH(job, line, (tw_vec){p.x, tw_clamp(p.y, -90, 90)}))
            return false;
    }
    return true;
}

static int end_of_part(const SHPObject *shape, int part)
{
    return part + 1 < shape->nParts ? shape->panPartStart[part + 1] : shape->nVertices;
}

/* From the end of one part to the start of another. A part with no points is far from all. */
static double gap_between(const SHPObject *shape, int from, int to)
{
    int last = end_of_part(shape, from) - 1;
    int first = shape->panPartStart[to];
    if (from == to || last < shape->panPartStart[from] || first >= end_of_part(shape, to))
        return INFINITY;
    return hypot(shape->padfX[first] - shape->padfX[last],
                 shape->padfY[first] - shape->padfY[last]);
}

/* The first part that no other leads into. */
static int uppermost_part(const SHPObject *shape)
{
    for (int part = 0; part < shape->nParts; part++) {
        int from = 0;
        while (from < shape->nParts && gap_between(shape, from, part) != 0)
            from++;
        if (from == shape->nParts)
            return part;
    }
    return 0;
}

/* The part not yet taken that starts nearest the end of `from`; -1 if all are taken. */
static int part_after(const SHPObject *shape, int from, const bool *taken)
{
    int best = -1;
    for (int part = 0; part < shape->nParts; part++)
        if (!taken[part] &&
            (best < 0 || gap_between(shape, from, part) < gap_between(shape, from, best)))
            best = part;
    return best;
}

/* A GIS that clips or dissolves a line leaves its parts in any order. */
static bool append_chained(tw_job *job, const tw_shapefile *file, const SHPObject *shape,
                           tw_line *line)
{
    if (shape->nParts < 2 || shape->nParts > MAX_CHAINED_PARTS)
        return append_points(job, file, shape, 0, shape->nVertices, line);
    bool taken[MAX_CHAINED_PARTS] = {0};
    for (int part = uppermost_part(shape); part >= 0; part = part_after(shape, part, taken)) {
        taken[part] = true;
        if (!append_points(job, file, shape, shape->panPartStart[part], end_of_part(shape, part),
                           line))
            return false;
    }
    return true;
}

bool tw_shapefile_line(tw_job *job, const tw_shapefile *file, size_t record, tw_line *line)
{
    SHPObject *shape = SHPReadObject(file->handle, (int)record);
    bool ok = shape ? append_chained(job, file, shape, line) : fail_damaged(job, file, record);
    SHPDestroyObject(shape);
    return ok;
}

bool tw_shapefile_parts(tw_job *job, const tw_shapefile *file, size_t record, tw_feature *feature)
{
    SHPObject *shape = SHPReadObject(file->handle, (int)record);
    bool ok = shape || fail_damaged(job, file, record);
    /* Points have no list of parts. */
    for (int part = 0, start = 0, end; ok && start < shape->nVertices; part++, start = end) {
        end = end_of_part(shape, part);
        tw_ring span = {(uint32_t)feature->points.count, (uint32_t)(end - start), (uint32_t)record};
        ok = append_points(job, file, shape, start, end, &feature->points) &&
             TW_PUSH(job, &feature->parts, span);
    }
    SHPDestroyObject(shape);
    return ok;
}
