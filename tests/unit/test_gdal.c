/* The loader of GDAL: files in memory, errors, threads, and what a host program sees of it. */
#include "io/file/gdal.h"
#include "support/case_job.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#define CALLS(X)                                                                                   \
    X(CPLGetConfigOption)                                                                          \
    X(CPLPopErrorHandler)                                                                          \
    X(CPLPushErrorHandler)                                                                         \
    X(CPLSetConfigOption)                                                                          \
    X(CSLCount)                                                                                    \
    X(CSLDestroy)                                                                                  \
    X(GDALDatasetGetLayer)                                                                         \
    X(GDALGetProjectionRef)                                                                        \
    X(OGR_L_GetFeatureCount)                                                                       \
    X(VSIReadDir)

static struct {
    CALLS(TW_CALL_POINTER)
} calls;

#define TEXT_FILE(path, text)                                                                      \
    {                                                                                              \
        path, text, sizeof(text) - 1                                                               \
    }
#define VRT_OF(source)                                                                             \
    "<VRTDataset rasterXSize='2' rasterYSize='2'><VRTRasterBand dataType='Byte' band='1'>"         \
    "<SimpleSource><SourceFilename relativeToVRT='1'>" source "</SourceFilename></SimpleSource>"   \
    "</VRTRasterBand></VRTDataset>"

static const tw_memory_file FILES[] = {
    TEXT_FILE("a/grid.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n"),
    TEXT_FILE("a/grid.prj", "Projection UTM\nZone 11\nDatum WGS84\nUnits METERS\n"),
    TEXT_FILE("point.geojson", "{\"type\": \"Point\", \"coordinates\": [1, 2]}"),
    TEXT_FILE("cut.geojson", "{\"type\": \"Point\", \"coordinates\": [1,"),
    TEXT_FILE("table.csv", "name,WKT\nx,POINT (1 2)\n"),
    TEXT_FILE("outer.vrt", VRT_OF("a/inner.vrt")),
    TEXT_FILE("a/inner.vrt", VRT_OF("/vsicurl/nowhere.tif"))};
static const tw_inputs INPUTS = {.files = FILES, .count = TW_COUNT(FILES)};

static bool read_both(tw_job *own, tw_gdal *gdal, void *context)
{
    (void)own, (void)context;
    GDALDatasetH grid = tw_gdal_open(gdal, "a/grid.asc", GDAL_OF_RASTER, NULL);
    GDALDatasetH point = tw_gdal_open(gdal, "point.geojson", GDAL_OF_VECTOR, NULL);
    return grid && point && strstr(calls.GDALGetProjectionRef(grid), "-117") &&
           calls.OGR_L_GetFeatureCount(calls.GDALDatasetGetLayer(point, 0), true) == 1;
}

static bool open_file(tw_job *own, tw_gdal *gdal, void *path)
{
    (void)own;
    return tw_gdal_open(gdal, path, strstr(path, ".vrt") ? GDAL_OF_RASTER : GDAL_OF_VECTOR, NULL);
}

static tw_error error_opening(const char *path)
{
    tw_job own = tw_job_begin(NULL);
    assert_false(tw_gdal_run(&own, &INPUTS, open_file, (void *)path));
    tw_error error;
    tw_job_end(&own, &error);
    return error;
}

TEST(threads_read_files_in_memory_with_their_sidecars_and_leave_none_behind)
{
    int failures = 0;
#pragma omp parallel for num_threads(4) reduction(+ : failures)
    for (int i = 0; i < 8; i++) {
        tw_job own = tw_job_begin(NULL);
        failures += !tw_gdal_run(&own, &INPUTS, read_both, NULL);
        tw_job_end(&own, NULL);
    }
    assert_int_equal(failures, 0);
    char **left = calls.VSIReadDir("/vsimem/");
    assert_int_equal(calls.CSLCount(left), 0);
    calls.CSLDestroy(left);
}

TEST(each_failure_names_its_cause)
{
    tw_error error = error_opening("cut.geojson");
    assert_error(error, TW_ERROR_DAMAGED, "cut.geojson: it is damaged or cut short (GDAL: ");
    error = error_opening("table.csv");
    assert_error(error, TW_ERROR_FORMAT, "table.csv: it is in no format that is read");
    error = error_opening("/vsicurl/nowhere.geojson");
    assert_error(error, TW_ERROR_IO, "/vsicurl/nowhere.geojson");
    error = error_opening("outer.vrt");
    assert_error(error, TW_ERROR_FORMAT, "outer.vrt: it refers to /vsicurl/nowhere.tif");
}

static bool is_refused_a_socket(tw_job *own, tw_gdal *gdal, void *context)
{
    (void)own, (void)gdal, (void)context;
    return socket(AF_INET, SOCK_STREAM, 0) < 0 && errno == EACCES;
}

TEST(the_work_is_offline_and_its_caller_is_not)
{
    assert_true(tw_gdal_run(&job, &INPUTS, is_refused_a_socket, NULL));
    assert_int_equal(close(socket(AF_INET, SOCK_STREAM, 0)), 0);
}

static int errors_heard;

static void hear_error(CPLErr level, CPLErrorNum number, const char *message)
{
    (void)level, (void)number, (void)message;
    errors_heard++;
}

TEST(a_host_keeps_its_options_and_hears_none_of_our_errors)
{
    calls.CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "YES");
    calls.CPLPushErrorHandler(hear_error);
    error_opening("cut.geojson");
    calls.CPLPopErrorHandler();
    assert_int_equal(errors_heard, 0);
    assert_string_equal(calls.CPLGetConfigOption("GDAL_VRT_ENABLE_PYTHON", ""), "YES");
    assert_null(calls.CPLGetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", NULL));
}

static int bind_calls(void **state __attribute__((unused)))
{
    job = tw_job_begin(NULL);
    tw_gdal_bind(&job, CALLS(TW_CALL_NAME), &calls);
    return !tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(threads_read_files_in_memory_with_their_sidecars_and_leave_none_behind),
        CASE(each_failure_names_its_cause),
        CASE(the_work_is_offline_and_its_caller_is_not),
        CASE(a_host_keeps_its_options_and_hears_none_of_our_errors),
    };
    return cmocka_run_group_tests(tests, bind_calls, NULL);
}
