/* The loader of GDAL: files in memory, errors, threads, and what a host program sees of it. */
#include "io/file/gdal.h"
#include "io/raster/dem.h"
#include "support/case_job.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <errno.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#define CALLS(X)                                                                                   \
    X(CPLGetConfigOption)                                                                          \
    X(CPLPopErrorHandler)                                                                          \
    X(CPLPushErrorHandler)                                                                         \
    X(CPLSetConfigOption)                                                                          \
    X(CSLCount)                                                                                    \
    X(CSLDestroy)                                                                                  \
    X(GDALAllRegister)                                                                             \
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
    "<VRTDataset rasterXSize='4' rasterYSize='4'><VRTRasterBand dataType='Byte' band='1'>"         \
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

/* The program's own drivers leave out WMS, and a host's may not. The server is the test's own. */
TEST(a_hosts_drivers_connect_to_nothing)
{
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_true(bind(listener, (void *)&address, sizeof address) == 0 && listen(listener, 8) == 0 &&
                getsockname(listener, (void *)&address, &(socklen_t){sizeof address}) == 0);
    const char *service = tw_format(
        &job,
        "<GDAL_WMS><Service name='TMS'><ServerUrl>http://127.0.0.1:%d/${x}</ServerUrl></Service>"
        "<DataWindow><TileLevel>0</TileLevel><SizeX>4</SizeX><SizeY>4</SizeY></DataWindow>"
        "<Timeout>2</Timeout></GDAL_WMS>",
        ntohs(address.sin_port));
    const tw_memory_file files[] = {TEXT_FILE("a.vrt", VRT_OF("wms.xml")),
                                    {"wms.xml", service, strlen(service)}};
    calls.GDALAllRegister();
    tw_job own = tw_job_begin(NULL);
    tw_dem dem;
    assert_false(tw_dem_read(&own, &(tw_inputs){.files = files, .count = 2},
                             &(tw_heightmap){.path = "a.vrt", .size_m = 100}, NULL, &dem));
    assert_error(own.error, TW_ERROR_DAMAGED, "Unable to download");
    assert_true(accept(listener, NULL, NULL) < 0 && errno == EAGAIN);
    close(listener);
    tw_job_end(&own, NULL);
}

static void *allocate_some(void *left, size_t size)
{
    return (*(int *)left)-- == 0 ? NULL : malloc(size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

#define GRID(columns, left, cell, heights)                                                         \
    "ncols " #columns "\nnrows 3\nxllcorner " #left "\nyllcorner 0\ncellsize " #cell "\n" heights

TEST(a_folder_in_memory_is_joined_to_a_file_whichever_allocation_fails)
{
    static const tw_memory_file files[] = {
        TEXT_FILE("tiles/east.asc", GRID(1, 20, 10, "3\n6\n9\n")),
        TEXT_FILE("tiles/west.asc", GRID(2, 0, 10, "1 2\n4 nan\n7 8\n")),
        TEXT_FILE("coarse.asc", GRID(1, 5, 20, "5\n5\n5\n"))};
    const tw_heightmap map = {
        .path = "coarse.asc", .more_paths = (const char *[]){"tiles"}, .more_paths_count = 1};
    for (int allowed = 0, left = -1; left < 0; allowed++) {
        left = allowed;
        tw_job own = tw_job_begin(&(tw_allocator){.size = sizeof(tw_allocator),
                                                  .allocate = allocate_some,
                                                  .release = release,
                                                  .user = &left});
        tw_dem dem;
        bool ok = tw_dem_read(&own, &(tw_inputs){.files = files, .count = 3}, &map, NULL, &dem);
        assert_that(ok == (left >= 0) && (ok || own.error.status == TW_ERROR_MEMORY), "%d: %s",
                    allowed, own.error.message);
        for (int i = 0; ok && i < 9; i++)
            assert_near(dem.heights[(size_t)(dem.rows - 3) * dem.columns + (size_t)i], i + 1, 0);
        tw_dem_close(&dem);
        tw_job_end(&own, NULL);
    }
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
        CASE(a_folder_in_memory_is_joined_to_a_file_whichever_allocation_fails),
        CASE(a_hosts_drivers_connect_to_nothing),
        CASE(a_host_keeps_its_options_and_hears_none_of_our_errors),
    };
    return cmocka_run_group_tests(tests, bind_calls, NULL);
}
