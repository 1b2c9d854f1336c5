/* Opening an OpenStreetMap file. ReadOSM passes over its bounds, and takes only a plain file with
 * the usual name, so GDAL does both. */
#include "io/file/gdal.h"
#include "io/file/zip.h"
#include "io/osm/elements.h"

#include <errno.h>
#include <ogr_api.h>
#include <stdlib.h>
#include <unistd.h>

#define CALLS(X) X(GDALDatasetGetLayer) X(OGR_L_GetExtent) X(VSIFCloseL) X(VSIFOpenL) X(VSIFReadL)

/* GDAL wants settings, and a user's own may be wrong. */
static const char SETTINGS[] = "[points]\nosm_id=yes\n";

typedef struct {
    const tw_inputs *inputs;
    tw_osm_file *file;
    struct {
        CALLS(TW_CALL_POINTER)
    } call;
} opener;

bool tw_names_osm(const char *path)
{
    static const char *const endings[] = {".osm", ".pbf", ".osm.gz", ".osm.bz2"};
    for (size_t i = 0, length = strlen(path); i < TW_COUNT(endings); i++)
        if (length >= strlen(endings[i]) &&
            strcasecmp(path + length - strlen(endings[i]), endings[i]) == 0)
            return true;
    return false;
}

static bool copy_if_need_be(tw_job *job, const opener *o, VSILFILE *from)
{
    const char *path = o->file->path;
    char chunk[1 << 14];
    size_t size = o->call.VSIFReadL(chunk, 1, sizeof chunk, from);
    /* A PBF begins with the length of a short header, high byte first. */
    const char *extension = size > 0 && chunk[0] == 0 ? ".pbf" : ".osm";
    if (strcmp(tw_path_extension(path), extension) == 0 && !tw_zip_prefix(path) &&
        !tw_input_is_in_memory(o->inputs, path))
        return true;
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : P_tmpdir;
    char *copy = tw_format(job, "%s/thalweg-XXXXXX%s", folder, extension);
    if (!copy)
        return false;
    int descriptor = mkstemps(copy, (int)strlen(extension));
    bool ok = descriptor >= 0;
    o->file->copy = ok ? copy : NULL;
    for (; ok && size > 0; size = o->call.VSIFReadL(chunk, 1, sizeof chunk, from))
        ok = write(descriptor, chunk, size) == (ssize_t)size;
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    return ok || tw_fail(job, TW_ERROR_IO, "%s: can't unpack it into %s: %s. Set TMPDIR.", path,
                         folder, strerror(cause ? cause : ENOSPC));
}

static bool open_file(tw_job *job, tw_gdal *gdal, void *context)
{
    opener *o = context;
    const char *path = o->file->path;
    const char *settings = tw_gdal_offer(gdal, "thalweg-osmconf.ini",
                                         (tw_bytes){(const uint8_t *)SETTINGS, strlen(SETTINGS)});
    const char *driver = tw_gdal_identify(gdal, path, GDAL_OF_VECTOR);
    if (!settings || !driver || !tw_gdal_bind(job, CALLS(TW_CALL_NAME), &o->call))
        return false;
    if (strcmp(driver, "OSM") != 0)
        return tw_fail(job, TW_ERROR_FORMAT,
                       "%s: it isn't OpenStreetMap's PBF or XML. Unpack it if it is a .bz2. Files "
                       "that were made from OpenStreetMap go in `water`, `rivers` or `roads`.",
                       path);
    tw_gdal_configure(gdal, "OSM_CONFIG_FILE", settings);
    GDALDatasetH dataset = tw_gdal_open(gdal, path, GDAL_OF_VECTOR, NULL);
    if (!dataset)
        return false;
    OGREnvelope box;
    if (o->call.OGR_L_GetExtent(o->call.GDALDatasetGetLayer(dataset, 0), &box, false) ==
        OGRERR_NONE)
        o->file->bounds = (tw_box){{box.MinX, box.MinY}, {box.MaxX, box.MaxY}};
    /* What is wrong with the rest is for a scan to say. */
    tw_gdal_forgive(gdal);

    const char *name = tw_gdal_name(gdal, path);
    VSILFILE *stream = name ? o->call.VSIFOpenL(name, "rb") : NULL;
    if (!stream)
        return tw_fail(job, TW_ERROR_IO, "%s: can't read it. Check its permissions.", path);
    bool ok = copy_if_need_be(job, o, stream);
    o->call.VSIFCloseL(stream);
    return ok;
}

bool tw_osm_open(tw_job *job, const tw_inputs *inputs, const char *path, tw_osm_file *file)
{
    *file = (tw_osm_file){path, .bounds = TW_EMPTY_BOX};
    return tw_gdal_run(job, inputs, open_file, &(opener){inputs, .file = file});
}

void tw_osm_close(tw_osm_file *file)
{
    if (file->copy)
        unlink(file->copy);
    file->copy = NULL;
}
