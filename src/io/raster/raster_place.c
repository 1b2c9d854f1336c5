/* Where a raster lies, and in which coordinate system. */
#include "io/crs/prj.h"
#include "io/raster/raster.h"
#include "io/text/csv.h"
#include "runtime/base/number.h"

enum {
    MAX_WORLD_FILE_BYTES = 1 << 20,
    WGS84 = 4326,
    WEB_MERCATOR = 3857
};

/* For a plain picture's, and one that GDAL has passed over: under another format's name, in UTF-16,
 * or on one line. It gives the middle of the first pixel. */
static bool read_world_file(const tw_raster_reader *r, const char *path, tw_placement *placement)
{
    tw_bytes bytes;
    tw_slice text;
    if (!tw_input_read(r->job, r->inputs, path, MAX_WORLD_FILE_BYTES, &bytes) ||
        !tw_text_decode(r->job, path, bytes, &text))
        return false;
    static const char BLANKS[] = " \t\r\n\x1A";
    double t[6] = {0};
    size_t count = 0;
    for (const char *at = text.text; count < TW_COUNT(t); at += strcspn(at, BLANKS), count++) {
        at += strspn(at, BLANKS);
        if (!tw_parse_number(at, strcspn(at, BLANKS), &t[count]))
            break;
    }
    *placement = (tw_placement){
        {t[4] - (t[0] + t[2]) / 2, t[5] - (t[1] + t[3]) / 2}, {t[0], t[1]}, {t[2], t[3]}};
    return (count == TW_COUNT(t) && tw_placement_has_area(placement)) ||
           tw_fail(r->job, TW_ERROR_FORMAT,
                   "%s: a world file is six numbers, with a pixel size that isn't zero. Fix it, or "
                   "remove it.",
                   path);
}

static const char *wkt_of(const tw_raster_reader *r, OGRSpatialReferenceH system)
{
    char *text = NULL;
    r->calls.OSRExportToWktEx(system, &text,
                              (const char *const[]){"FORMAT=WKT2_2019", "MULTILINE=NO", NULL});
    const char *wkt = tw_format(r->job, "%s", text ? text : "");
    r->calls.VSIFree(text);
    return wkt;
}

static bool describe_system(const tw_raster_reader *r, OGRSpatialReferenceH system,
                            tw_raster_system *s)
{
    s->wkt = s->flat_wkt = wkt_of(r, system);
    if (r->calls.OSRIsCompound(system)) {
        s->height_unit_m = r->calls.OSRGetTargetLinearUnits(system, "VERT_CS", NULL);
        r->calls.OSRStripVertical(system);
        s->flat_wkt = wkt_of(r, system);
    }
    bool in_degrees = r->calls.OSRIsGeographic(system);
    s->on_earth = in_degrees || r->calls.OSRIsProjected(system);
    s->unit_m = in_degrees ? 1 : r->calls.OSRGetLinearUnits(system, NULL);
    if (in_degrees) {
        const char *code = r->calls.OSRGetAuthorityCode(system, NULL);
        const char *datum = r->calls.OSRGetAttrValue(system, "DATUM", 0);
        s->radius_m = r->calls.OSRGetSemiMajor(system, NULL);
        /* PROJ can do no better with a datum that has no name, and nothing for another planet. */
        s->is_wgs84 = code ? strcmp(code, "4326") == 0
                           : !datum || strcasestr(datum, "unknown") ||
                                 strcasestr(datum, "unnamed") || strstr(datum, "WGS_1984") ||
                                 fabs(s->radius_m / 6378137 - 1) > 0.01;
    }
    return s->wkt && s->flat_wkt;
}

/* GDAL looks for a .prj beside only some formats. One that it can't read is left for PROJ to
 * refuse. */
static bool find_system(const tw_open_raster *raster, int code, tw_raster_file *file)
{
    const tw_raster_reader *r = raster->reader;
    OGRSpatialReferenceH own =
        code || !raster->dataset ? NULL : r->calls.GDALGetSpatialRef(raster->dataset);
    const char *prj = own || code || !r->gdal ? "" : tw_prj_read(r->job, r->inputs, file->path);
    if (!own && !code && (!prj || !*prj))
        return prj != NULL;
    OGRSpatialReferenceH system =
        own ? r->calls.OSRClone(own) : r->calls.OSRNewSpatialReference(NULL);
    bool ok = true;
    if (own || (code ? r->calls.OSRImportFromEPSG(system, code)
                     : r->calls.OSRImportFromWkt(system, &(char *){(char *)prj})) == OGRERR_NONE)
        ok = describe_system(r, system, &file->system);
    else
        file->system = (tw_raster_system){prj, prj, true, .unit_m = 1, .height_unit_m = NAN};
    r->calls.OSRRelease(system);
    return ok;
}

bool tw_raster_find_place(const tw_open_raster *raster, tw_raster_file *file)
{
    const tw_raster_reader *r = raster->reader;
    tw_placement *p = &file->placement;
    double t[6];
    if (raster->dataset && r->calls.GDALGetGeoTransform(raster->dataset, t) == CE_None)
        *p = (tw_placement){{t[0], t[3]}, {t[1], t[4]}, {t[2], t[5]}};
    if (tw_placement_has_area(p))
        return find_system(raster, 0, file);
    if (tw_place_of_web_tile(r->job, r->inputs, file->path, file->columns, file->rows, p))
        return find_system(raster, WEB_MERCATOR, file);
    /* GDAL knows SRTM tiles only of the usual sizes, and under the names that they came with. */
    if (tw_raster_is_named(file->path, ".hgt"))
        return !tw_place_of_srtm_tile(file->path, file->columns, file->rows, p) ||
               find_system(raster, WGS84, file);
    const char *world = tw_world_file_find(r->job, r->inputs, file->path);
    return !world || (read_world_file(r, world, p) && find_system(raster, 0, file));
}
