/* A byte that picks a heightmap's name, then an ASCII grid, RAW or SRTM tile, and perhaps a .prj.
 */
#include "fuzz.h"

#include "io/raster/dem.h"
#include "runtime/area/terrain.h"

#include <stdlib.h>

/* A few bytes can rightly describe a gibibyte of heights, which would only slow the search. */
static void *allocate_little(void *user, size_t size)
{
    (void)user;
    return size <= (size_t)16 << 20 ? malloc(size) : NULL;
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

static void require_sound(const tw_dem *dem)
{
    fuzz_require(dem->columns >= 3 && dem->rows >= 3, "it has an inner cell");
    for (size_t i = 0; i < (size_t)dem->columns * dem->rows; i++)
        fuzz_require(!(fabsf(dem->heights[i]) > TW_MAX_HEIGHT_M), "each is a height or NaN");
}

bool fuzz_target(tw_job *job, tw_bytes input)
{
    static const char *const names[] = {"a", "a.raw", "N45E006.hgt"};
    tw_bytes role = fuzz_next_part(&input);
    tw_bytes content = fuzz_next_part(&input);
    const tw_memory_file files[] = {
        {names[role.size ? role.data[0] % TW_COUNT(names) : 0], content.data, content.size},
        {"a.prj", input.data, input.size}};
    tw_job reading = tw_job_begin(&(tw_allocator){
        .size = sizeof(tw_allocator), .allocate = allocate_little, .release = release});
    tw_heightmap map = {sizeof map, files[0].path, 1000, .high_m = 100};
    tw_dem dem;
    if (tw_dem_read(&reading, &(tw_inputs){files, input.size ? 2 : 1, NULL}, &map, NULL, &dem))
        require_sound(&dem);
    tw_dem_close(&dem);
    return tw_job_end_child(&reading, job);
}
