#include "io/file/gdal.h"

#include "io/file/offline.h"
#include "io/file/zip.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>

/* The allowed drivers, by short name and by the function that registers each. docs/install.md lists
 * them. None is a client of a server, and only VRT opens other datasets. */
#define RASTER_DRIVERS(X)                                                                          \
    X("VRT", "GDALRegister_VRT")                                                                   \
    X("GTiff", "GDALRegister_GTiff")                                                               \
    X("HFA", "GDALRegister_HFA")                                                                   \
    X("AIG", "GDALRegister_AIGrid")                                                                \
    X("AAIGrid", "GDALRegister_AAIGrid")                                                           \
    X("GRASSASCIIGrid", "GDALRegister_GRASSASCIIGrid")                                             \
    X("DTED", "GDALRegister_DTED")                                                                 \
    X("PNG", "GDALRegister_PNG")                                                                   \
    X("JPEG", "GDALRegister_JPEG")                                                                 \
    X("BMP", "GDALRegister_BMP")                                                                   \
    X("SRTMHGT", "GDALRegister_SRTMHGT")                                                           \
    X("Terragen", "GDALRegister_Terragen")                                                         \
    X("netCDF", "GDALRegister_netCDF")                                                             \
    X("JP2OpenJPEG", "GDALRegister_JP2OpenJPEG")                                                   \
    X("GSAG", "GDALRegister_GSAG")                                                                 \
    X("GSBG", "GDALRegister_GSBG")                                                                 \
    X("GS7BG", "GDALRegister_GS7BG")                                                               \
    X("WEBP", "GDALRegister_WEBP")                                                                 \
    X("BT", "GDALRegister_BT")                                                                     \
    X("USGSDEM", "GDALRegister_USGSDEM")                                                           \
    X("SAGA", "GDALRegister_SAGA")                                                                 \
    X("XYZ", "GDALRegister_XYZ")                                                                   \
    X("HF2", "GDALRegister_HF2")                                                                   \
    X("GPKG", "RegisterOGRGeoPackage")                                                             \
    X("ENVI", "GDALRegister_ENVI")                                                                 \
    X("EHdr", "GDALRegister_EHdr")
#define VECTOR_DRIVERS(X)                                                                          \
    X("LIBKML", "RegisterOGRLIBKML")                                                               \
    X("KML", "RegisterOGRKML")                                                                     \
    X("GeoJSON", "RegisterOGRGeoJSON")                                                             \
    X("GeoJSONSeq", "RegisterOGRGeoJSONSeq")                                                       \
    X("ESRIJSON", "RegisterOGRESRIJSON")                                                           \
    X("TopoJSON", "RegisterOGRTopoJSON")                                                           \
    X("GPKG", "RegisterOGRGeoPackage")                                                             \
    X("OpenFileGDB", "RegisterOGROpenFileGDB")                                                     \
    X("FlatGeobuf", "RegisterOGRFlatGeobuf")                                                       \
    X("GML", "RegisterOGRGML")                                                                     \
    X("MapInfo File", "RegisterOGRTAB")                                                            \
    X("OSM", "RegisterOGROSM")
#define SHORT_NAME(name, function) name,
#define FUNCTION(name, function) function,

#define CALLS(X)                                                                                   \
    X(CPLCalloc)                                                                                   \
    X(CPLDestroyXMLNode)                                                                           \
    X(CPLGetXMLValue)                                                                              \
    X(CPLHTTPPopFetchCallback)                                                                     \
    X(CPLHTTPPushFetchCallback)                                                                    \
    X(CPLParseXMLFile)                                                                             \
    X(CPLPopErrorHandler)                                                                          \
    X(CPLPushErrorHandlerEx)                                                                       \
    X(CPLSetThreadLocalConfigOption)                                                               \
    X(GDALClose)                                                                                   \
    X(GDALGetDriverShortName)                                                                      \
    X(GDALIdentifyDriverEx)                                                                        \
    X(GDALOpenEx)                                                                                  \
    X(VSIFCloseL)                                                                                  \
    X(VSIFileFromMemBuffer)                                                                        \
    X(VSIMkdirRecursive)                                                                           \
    X(VSIRmdirRecursive)                                                                           \
    X(VSIUnlink)

/* These outrank the environment. */
static const char *const SETTINGS[][2] = {
    /* A file runs no code, and opens no other through SQL. */
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"OGR_SQLITE_LOAD_EXTENSIONS", ""},
    {"OGR_SQLITE_STATIC_VIRTUAL_OGR", "NO"},
    /* What names an address fails at once, and not after trying. */
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"GDAL_HTTP_MAX_RETRY", "0"},
    {"LIBKML_RESOLVE_STYLE", "NO"},
    /* GDAL's pool of threads would outlive the run, and be offline for the rest of the program. */
    {"GDAL_NUM_THREADS", "1"},
    /* Sidecars are read, and none is written. */
    {"GDAL_DISABLE_READDIR_ON_OPEN", "NO"},
    {"GDAL_PAM_ENABLED", "YES"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"}};

enum {
    MAX_NESTED_VRTS = 4096
};

typedef struct {
    const char *path, *name;
} offer;

struct tw_gdal {
    struct {
        CALLS(TW_CALL_POINTER)
    } calls;
    tw_job *job;
    const tw_inputs *inputs;
    tw_gdal_work *work;
    void *context;
    bool succeeded;
    TW_LIST(GDALDatasetH) datasets;
    char memory_folder[48]; /* where GDAL sees the files in memory */
    size_t inputs_shown;
    TW_LIST(offer) offers;
    char failure[300]; /* the first that GDAL reported; "" if there is none */
    bool out_of_memory;
};

/* --- Errors --- */

/* GDAL gives a handler its context only through a call, whose address the context would hold. */
static _Thread_local tw_gdal *running;

static void CPL_STDCALL keep_failure(CPLErr level, CPLErrorNum number, const char *message)
{
    if (level < CE_Failure || *running->failure)
        return;
    running->out_of_memory = number == CPLE_OutOfMemory;
    int length = (int)strcspn(message, "\r\n");
    while (length > 0 && strchr(". ", message[length - 1]))
        length--;
    snprintf(running->failure, sizeof running->failure, "%.*s", length ? length : INT_MAX,
             length ? message : "no reason given");
}

const char *tw_gdal_failure(const tw_gdal *gdal)
{
    return gdal->failure;
}

void tw_gdal_forgive(tw_gdal *gdal)
{
    *gdal->failure = '\0';
}

bool tw_gdal_check(tw_gdal *gdal, const char *path)
{
    if (!*gdal->failure)
        return true;
    if (gdal->out_of_memory)
        return tw_fail(gdal->job, TW_ERROR_MEMORY, "%s: out of memory (%s)", path, gdal->failure);
    if (strstr(gdal->failure, "No such file"))
        return tw_fail(gdal->job, TW_ERROR_IO,
                       "%s: a file that it refers to is missing (GDAL: %s). Put that back.", path,
                       gdal->failure);
    return tw_fail(gdal->job, TW_ERROR_DAMAGED,
                   "%s: it is damaged or cut short (GDAL: %s). Copy or download it again.", path,
                   gdal->failure);
}

/* --- Names --- */

static const char *show_in_memory(tw_gdal *g, const char *folder, const char *path, tw_bytes bytes)
{
    char *name = tw_format(g->job, "%s/%s/%s", g->memory_folder, folder, path);
    if (!name)
        return NULL;
    char *slash = strrchr(name, '/');
    *slash = '\0';
    g->calls.VSIMkdirRecursive(name, 0700);
    *slash = '/';
    VSILFILE *stream = g->calls.VSIFileFromMemBuffer(name, (GByte *)bytes.data, bytes.size, FALSE);
    if (!stream)
        return tw_fail_null(g->job, TW_ERROR_MEMORY, "out of memory");
    g->calls.VSIFCloseL(stream);
    return name;
}

/* All at once, since GDAL looks for sidecars itself. */
static bool show_inputs(tw_gdal *g)
{
    for (; g->inputs_shown < g->inputs->count; g->inputs_shown++) {
        const tw_memory_file *file = &g->inputs->files[g->inputs_shown];
        if (!show_in_memory(g, "inputs", file->path, (tw_bytes){file->bytes, file->size}))
            return false;
    }
    return true;
}

const char *tw_gdal_offer(tw_gdal *gdal, const char *path, tw_bytes bytes)
{
    char folder[32];
    snprintf(folder, sizeof folder, "offer%zu", gdal->offers.count);
    const char *name = show_in_memory(gdal, folder, tw_path_name(path), bytes);
    return name && TW_PUSH(gdal->job, &gdal->offers, (offer){path, name}) ? name : NULL;
}

void tw_gdal_withdraw(tw_gdal *gdal, const char *path)
{
    while (gdal->offers.count && strcmp(gdal->offers.items[gdal->offers.count - 1].path, path) == 0)
        gdal->calls.VSIUnlink(gdal->offers.items[--gdal->offers.count].name);
}

const char *tw_gdal_name(tw_gdal *gdal, const char *path)
{
    tw_job *job = gdal->job;
    const char *gzip = strcasecmp(tw_path_extension(path), ".gz") == 0 ? "/vsigzip/" : "";
    for (size_t i = gdal->offers.count; i-- > 0;)
        if (strcmp(gdal->offers.items[i].path, path) == 0)
            return gdal->offers.items[i].name;
    if (tw_input_is_in_memory(gdal->inputs, path) || tw_input_is_memory_folder(gdal->inputs, path))
        return show_inputs(gdal) ? tw_format(job, "%s%s/inputs/%s", gzip, gdal->memory_folder, path)
                                 : NULL;
    /* GDAL knows "PG:", "http:" and "/vsicurl/" only at the start of a name. */
    const char *plain = *path != '/' ? "./" : strncmp(path, "/vsi", 4) == 0 ? "/." : "";
    if (tw_zip_prefix(path))
        return tw_format(job, "%s/vsizip/%s%s", gzip, plain, path);
    FILE *stream = NULL;
    if (!tw_is_folder(path) && !(stream = tw_file_open(job, path)))
        return NULL;
    if (stream)
        fclose(stream);
    return tw_format(job, "%s%s%s", gzip, plain, path);
}

/* --- What a VRT refers to --- */

static bool is_local(const char *name)
{
    static const char *const local[] = {"/vsimem/", "/vsizip/", "/vsigzip/", "/vsitar/"};
    for (const char *at = name; (at = strstr(at, "/vsi")) != NULL; at++) {
        bool known = at > name && !strchr("/{\",:=", at[-1]); /* a folder such as /home/vsi */
        for (size_t i = 0; i < TW_COUNT(local); i++)
            known |= strncmp(at, local[i], strlen(local[i])) == 0;
        if (!known)
            return false;
    }
    return !strstr(name, "://") && *name != '<' && !strcasestr(name, "<VRTDataset");
}

/* Checks the sources in and after `node`, and adds those that are VRTs to `vrts`. */
static bool check_sources(tw_gdal *g, const char *path, const char *vrt, CPLXMLNode *node,
                          tw_strings *vrts)
{
    for (; node; node = node->psNext) {
        if (node->eType == CXT_Text || (strcasecmp(node->pszValue, "SourceFilename") != 0 &&
                                        strcasecmp(node->pszValue, "SourceDataset") != 0)) {
            if (!check_sources(g, path, vrt, node->psChild, vrts))
                return false;
            continue;
        }
        const char *source = g->calls.CPLGetXMLValue(node, NULL, "");
        if (!is_local(source))
            return tw_fail(g->job, TW_ERROR_FORMAT,
                           "%s: it refers to %.100s, and only local files are read. Download that, "
                           "and name the copy.",
                           path, source);
        bool relative =
            *source != '/' && *g->calls.CPLGetXMLValue(node, "relativeToVRT", "0") != '0';
        const char *slash = strrchr(vrt, '/');
        char *name = tw_format(g->job, "%.*s%s", relative && slash ? (int)(slash + 1 - vrt) : 0,
                               vrt, source);
        if (!name)
            return false;
        bool skip = !g->calls.GDALIdentifyDriverEx(name, GDAL_OF_RASTER,
                                                   (const char *const[]){"VRT", NULL}, NULL);
        for (size_t i = 0; !skip && i < vrts->count; i++)
            skip = strcmp(vrts->items[i], name) == 0;
        if (skip)
            tw_release(g->job, name);
        else if (!TW_PUSH(g->job, vrts, name))
            return false;
    }
    return true;
}

/* A remote source would fail anyway. This says why, and before any work is done. */
static bool check_vrt(tw_gdal *g, const char *path, const char *name)
{
    tw_strings vrts = {0};
    bool ok = TW_PUSH(g->job, &vrts, name);
    for (size_t i = 0; ok && i < vrts.count; i++) {
        if (vrts.count > MAX_NESTED_VRTS)
            return tw_fail(g->job, TW_ERROR_LIMIT,
                           "%s: it refers to over %d other VRTs, or to itself. Make one VRT of "
                           "the files.",
                           path, MAX_NESTED_VRTS);
        CPLXMLNode *root = g->calls.CPLParseXMLFile(vrts.items[i]);
        ok = check_sources(g, path, vrts.items[i], root, &vrts);
        g->calls.CPLDestroyXMLNode(root);
    }
    return ok;
}

/* --- Datasets --- */

static const char *const *allowed_drivers(unsigned kind)
{
    static const char *const rasters[] = {RASTER_DRIVERS(SHORT_NAME) NULL};
    static const char *const vectors[] = {VECTOR_DRIVERS(SHORT_NAME) NULL};
    return kind == GDAL_OF_RASTER ? rasters : vectors;
}

static const char *driver_of(tw_gdal *g, const char *name, unsigned kind)
{
    GDALDriverH driver = g->calls.GDALIdentifyDriverEx(name, kind, allowed_drivers(kind), NULL);
    tw_gdal_forgive(g);
    return driver ? g->calls.GDALGetDriverShortName(driver) : "";
}

const char *tw_gdal_identify(tw_gdal *gdal, const char *path, unsigned kind)
{
    const char *name = tw_gdal_name(gdal, path);
    return name ? driver_of(gdal, name, kind) : NULL;
}

GDALDatasetH tw_gdal_open(tw_gdal *gdal, const char *path, unsigned kind,
                          const char *const *options)
{
    const char *name = tw_gdal_name(gdal, path);
    if (!name || !TW_RESERVE(gdal->job, &gdal->datasets, 1))
        return NULL;
    if (kind == GDAL_OF_RASTER && strcmp(driver_of(gdal, name, kind), "VRT") == 0 &&
        !check_vrt(gdal, path, name))
        return NULL;
    tw_gdal_forgive(gdal);
    GDALDatasetH dataset =
        gdal->calls.GDALOpenEx(name, kind | GDAL_OF_INTERNAL, allowed_drivers(kind), options, NULL);
    if (!dataset) {
        if (tw_gdal_check(gdal, path))
            tw_record_error(gdal->job, TW_ERROR_FORMAT,
                            "%s: it is in no format that is read. Convert it with %s.", path,
                            kind == GDAL_OF_RASTER ? "gdal_translate to a GeoTIFF"
                                                   : "ogr2ogr to a GeoPackage");
        return NULL;
    }
    tw_gdal_forgive(gdal); /* what one driver said before another opened it */
    gdal->datasets.items[gdal->datasets.count++] = dataset;
    return dataset;
}

void tw_gdal_close(tw_gdal *gdal, GDALDatasetH dataset)
{
    for (size_t i = gdal->datasets.count; i-- > 0;)
        if (gdal->datasets.items[i] == dataset) {
            gdal->datasets.items[i] = gdal->datasets.items[--gdal->datasets.count];
            gdal->calls.GDALClose(dataset);
            return;
        }
}

/* --- Runs --- */

bool tw_gdal_bind(tw_job *job, const char *names, void *calls)
{
    return tw_library_load(job, TW_GDAL_LIBRARY, "libgdal-dev", names, calls);
}

void tw_gdal_configure(tw_gdal *gdal, const char *key, const char *value)
{
    gdal->calls.CPLSetThreadLocalConfigOption(key, value);
}

/* GDALAllRegister would also run the plug-ins and the Python that the environment names. A driver
 * that is registered already is left as it is, and one that this GDAL lacks is passed over. */
static void register_drivers(void)
{
    /* GDAL itself needs the two that hold datasets in memory. */
    static const char *const functions[] = {
        RASTER_DRIVERS(FUNCTION) VECTOR_DRIVERS(FUNCTION) "GDALRegister_MEM", "RegisterOGRMEM"};
    void *library = dlopen(TW_GDAL_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; library && i < TW_COUNT(functions); i++) {
        void *address = dlsym(library, functions[i]);
        void (*function)(void);
        memcpy(&function, &address, sizeof function);
        if (function)
            function();
    }
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_context, CPLHTTPFetchWriteFunc write,
                                   void *write_context, void *gdal)
{
    (void)url, (void)options, (void)progress, (void)progress_context, (void)write,
        (void)write_context;
    CPLHTTPResult *result = ((tw_gdal *)gdal)->calls.CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    return result;
}

static void run_here(void *context)
{
    /* GDAL asks whether a driver is registered and then registers it, with no lock round both. */
    static pthread_mutex_t registering = PTHREAD_MUTEX_INITIALIZER;
    tw_gdal *g = running = context;
    g->calls.CPLPushErrorHandlerEx(keep_failure, NULL);
    g->calls.CPLHTTPPushFetchCallback(refuse_fetch, g);
    snprintf(g->memory_folder, sizeof g->memory_folder, "/vsimem/thalweg-%p", context);
    for (size_t i = 0; i < TW_COUNT(SETTINGS); i++)
        tw_gdal_configure(g, SETTINGS[i][0], SETTINGS[i][1]);
    pthread_mutex_lock(&registering);
    register_drivers();
    pthread_mutex_unlock(&registering);

    g->succeeded = g->work(g->job, g, g->context);

    while (g->datasets.count)
        g->calls.GDALClose(g->datasets.items[--g->datasets.count]);
    tw_release(g->job, g->datasets.items);
    g->calls.VSIRmdirRecursive(g->memory_folder);
    g->calls.CPLHTTPPopFetchCallback();
    g->calls.CPLPopErrorHandler();
}

bool tw_gdal_run(tw_job *job, const tw_inputs *inputs, tw_gdal_work *work, void *context)
{
    tw_gdal g = {.job = job, .inputs = inputs, .work = work, .context = context};
    return tw_gdal_bind(job, CALLS(TW_CALL_NAME), &g.calls) && tw_run_offline(job, run_here, &g) &&
           g.succeeded;
}
