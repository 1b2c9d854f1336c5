/* Choosing a heightmap's reader, and settling what its file leaves unsaid. */
#include "io/raster/dem.h"

#include "io/file/zip.h"
#include "io/raster/dem_reader.h"
#include "io/raster/tiff_writer.h"
#include "io/raster/world_file.h"
#include "io/vector/locate.h"

#include <string.h>

enum {
    HEAD_BYTES = 1024
};

/* Longitudes may run from -180 or from 0, and a cell may overhang. */
static const tw_box DEGREES = {{-365, -95}, {365, 95}};

/* Few surveys have cells under 10 cm, and few heightmaps have cells over a tenth of a degree. */
static const double MAX_CELL_DEGREES = 0.1;

static const char *const EXTENSIONS[] = {".tif", ".tiff", ".hgt", ".asc",
                                         ".png", ".raw",  ".r16", NULL};

typedef bool read_format(tw_dem_reader *reader);

static bool has_extension(const tw_dem_reader *r, const char *extension)
{
    return strcasecmp(tw_path_extension(r->dem->path), extension) == 0;
}

static bool is_tiff(const char *head)
{
    static const char marks[][4] = {
        {'I', 'I', 42, 0}, {'M', 'M', 0, 42}, {'I', 'I', 43, 0}, {'M', 'M', 0, 43}};
    for (size_t i = 0; i < TW_COUNT(marks); i++)
        if (memcmp(head, marks[i], sizeof marks[i]) == 0)
            return true;
    return false;
}

/* Without its zeros, UTF-16 reads as ASCII. */
static bool is_ascii_grid(const char *head)
{
    char text[HEAD_BYTES + 1] = "";
    for (size_t from = 0, to = 0; from < HEAD_BYTES; from++)
        if (head[from])
            text[to++] = head[from];
    return strcasestr(text, "ncols") || strcasestr(text, "nrows");
}

static bool refuse(tw_dem_reader *r)
{
    return tw_fail(
        r->job, TW_ERROR_FORMAT,
        "%s: it isn't a GeoTIFF, .hgt, ESRI ASCII, PNG, .raw or .r16 file. Unpack it, or "
        "convert it: gdal_translate '%s' heights.tif",
        r->dem->path, r->dem->path);
}

/* SRTM and RAW files have no header, so only their names tell. */
static read_format *format_of(const tw_dem_reader *r, const char *head)
{
    if (is_tiff(head))
        return tw_dem_read_tiff;
    if (memcmp(head, "\x89PNG", 4) == 0)
        return tw_dem_read_png;
    if (is_ascii_grid(head))
        return tw_dem_read_ascii;
    if (has_extension(r, ".hgt"))
        return tw_dem_read_hgt;
    bool is_raw = has_extension(r, ".raw") || has_extension(r, ".r16") || r->hints.columns;
    return is_raw ? tw_dem_read_raw : refuse;
}

/* A pipe can't be read out of order, so it is taken into memory. */
static FILE *open_seekable(tw_job *job, const tw_inputs *inputs, const char *path, tw_bytes *held)
{
    FILE *stream = tw_input_open(job, inputs, path);
    if (!stream || fseeko(stream, 0, SEEK_END) == 0)
        return stream;
    if (!tw_stream_read(job, stream, path, TW_DEM_MAX_WHOLE_BYTES, held))
        return NULL;
    stream = fmemopen((void *)held->data, held->size, "rb");
    return stream ? stream : tw_fail_null(job, TW_ERROR_MEMORY, "out of memory");
}

static bool read_stream(tw_dem_reader *r)
{
    char head[HEAD_BYTES] = "";
    off_t size = fseeko(r->stream, 0, SEEK_END) == 0 ? ftello(r->stream) : 0;
    if (size <= 0)
        return tw_fail(r->job, TW_ERROR_DAMAGED, "%s: it is empty. Copy or download it again.",
                       r->dem->path);
    r->size = (uint64_t)size;
    if (fseeko(r->stream, 0, SEEK_SET) != 0 || fread(head, 1, sizeof head, r->stream) == 0 ||
        fseeko(r->stream, 0, SEEK_SET) != 0)
        return tw_dem_fail_cut_short(r);
    return format_of(r, head)(r);
}

static bool read_file(tw_dem_reader *r)
{
    tw_bytes held = {0};
    r->stream = open_seekable(r->job, r->inputs, r->dem->path, &held);
    bool ok = r->stream && read_stream(r);
    if (r->stream)
        fclose(r->stream);
    tw_release(r->job, (void *)held.data);
    return ok;
}

static bool check_any_data(tw_job *job, const tw_dem *dem, float nodata)
{
    for (size_t i = 0; i < (size_t)dem->columns * dem->rows; i++)
        dem->heights[i] = dem->heights[i] == nodata ? NAN : dem->heights[i];
    for (size_t i = 0; i < (size_t)dem->columns * dem->rows; i++)
        if (!isnan(dem->heights[i]))
            return true;
    return tw_fail(job, TW_ERROR_FORMAT,
                   "%s: it has no heights: every cell is nodata. Check its extent and its nodata "
                   "value.",
                   dem->path);
}

static bool fits_degrees(const tw_dem *dem)
{
    const tw_placement *p = &dem->placement;
    return tw_box_holds(DEGREES, p->corner) &&
           tw_box_holds(DEGREES, tw_placement_apply(p, (tw_vec){dem->columns, dem->rows}));
}

static bool check_degrees(tw_job *job, const tw_dem *dem)
{
    return dem->projection.transform || fits_degrees(dem) ||
           tw_fail(job, TW_ERROR_FORMAT,
                   "%s: its coordinate system is in degrees, and its position isn't. Mend it: "
                   "gdal_translate -a_srs EPSG:CODE '%s' heights.tif",
                   dem->path, dem->path);
}

static void rescale(tw_placement *p, double factor)
{
    *p = (tw_placement){tw_scale(p->corner, factor), tw_scale(p->across, factor),
                        tw_scale(p->down, factor)};
}

static bool place_by_size(tw_dem_reader *r)
{
    tw_dem *dem = r->dem;
    if (isnan(r->hints.size_m))
        return tw_fail(r->job, TW_ERROR_ARGUMENT,
                       "%s: it doesn't say how large it is. Give `size_m`, its longer side.",
                       dem->path);
    double cell_m = r->hints.size_m / tw_max(dem->columns, dem->rows);
    dem->placement = r->tags->placement = (tw_placement){{0, 0}, {cell_m, 0}, {0, -cell_m}};
    r->hints.size_m = NAN;
    return true;
}

/* With no coordinate system, the unit of a placement is a guess, which --size overrules. */
static bool choose_unit(tw_dem_reader *r)
{
    tw_dem *dem = r->dem;
    tw_vec cell = {tw_length(dem->placement.across), tw_length(dem->placement.down)};
    if (!isnan(r->hints.size_m)) {
        r->unit_m = r->hints.size_m / tw_max(cell.x * dem->columns, cell.y * dem->rows);
        r->hints.size_m = NAN;
    } else if (tw_max(cell.x, cell.y) < MAX_CELL_DEGREES && fits_degrees(dem)) {
        dem->on_earth = true;
        return tw_warn(r->job,
                       "%s names no coordinate system, and is taken to be in WGS 84 degrees; if "
                       "it isn't, give `size_m`",
                       dem->path);
    }
    rescale(&dem->placement, r->unit_m);
    return true;
}

static bool place(tw_dem_reader *r)
{
    tw_dem *dem = r->dem;
    dem->placement = r->tags->placement;
    if (!tw_placement_has_area(&dem->placement))
        return place_by_size(r);
    return dem->on_earth ? check_degrees(r->job, dem) : choose_unit(r);
}

static bool warn_if_unused(const tw_dem_reader *r, bool unused, const char *flag, const char *what)
{
    return !unused ||
           tw_warn(r->job, "%s is ignored, since %s gives its own %s", flag, r->dem->path, what);
}

bool tw_dem_read(tw_job *job, const tw_inputs *inputs, const char *path, const tw_dem_hints *hints,
                 tw_dem *dem)
{
    tw_geo_tags *tags = TW_NEW(job, tw_geo_tags, 1);
    *dem = (tw_dem){.path = tw_locate_in_zip(job, inputs, path, EXTENSIONS, "heightmap"),
                    .tags = tags};
    tw_dem_reader r = {job, inputs, .hints = *hints, .dem = dem, .tags = tags, .unit_m = 1};
    return tags && dem->path && read_file(&r) && place(&r) &&
           check_any_data(job, dem, (float)hints->nodata) &&
           warn_if_unused(&r, !isnan(r.hints.size_m), "`size_m`", "place") &&
           warn_if_unused(&r, !isnan(r.hints.low_m), "`low_m` and `high_m`", "heights") &&
           warn_if_unused(&r, r.hints.columns != 0, "`columns` and `rows`", "columns and rows");
}

void tw_dem_close(tw_dem *dem)
{
    tw_projection_close(&dem->projection);
}

bool tw_dem_protect(tw_job *job, const char *path, const char *output)
{
    if (!path || !output)
        return true;
    const tw_inputs disk = {0};
    const char *const parts[] = {path,
                                 tw_format(job, "%.*s", (int)tw_zip_prefix(path), path),
                                 tw_input_sibling(job, &disk, path, ".prj"),
                                 tw_world_file_find(job, &disk, path),
                                 tw_format(job, "%s.msk", path),
                                 tw_format(job, "%s.aux.xml", path)};
    for (size_t i = 0; i < TW_COUNT(parts); i++)
        if (parts[i] && *parts[i] && tw_same_file(output, parts[i]))
            return tw_fail(job, TW_ERROR_ARGUMENT,
                           "writing %s would destroy %s. Choose another name.", output, parts[i]);
    return job->error.status == TW_OK;
}

typedef struct {
    const float *values;
    size_t columns;
} grid_source;

static void copy_rows(const void *source, uint32_t first_row, uint32_t row_count, float *to)
{
    const grid_source *grid = source;
    memcpy(to, grid->values + first_row * grid->columns, row_count * grid->columns * sizeof *to);
}

bool tw_dem_write_like(tw_job *job, const tw_dem *dem, const float *values, const char *description,
                       tw_output *output)
{
    grid_source source = {values, dem->columns};
    tw_float_raster raster = {dem->columns, dem->rows,   copy_rows,        &source,
                              dem->tags,    description, .has_voids = true};
    return tw_tiff_write(job, &raster, output);
}
