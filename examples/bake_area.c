/* Bakes 100 km round a place, with the built-in coast:
 *
 *     bake_area data/hydrorivers/bangkok_standin.shp 13.85 100.5 bangkok.thalweg
 */
#include <stdio.h>
#include <stdlib.h>
#include <thalweg/bake.h>

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("Usage: bake_area RIVERS.shp LAT LON AREA\n", stderr);
        return 2;
    }
    tw_bake_options options = tw_bake_defaults();
    options.rivers = argv[1];
    options.center_lat = strtod(argv[2], NULL);
    options.center_lon = strtod(argv[3], NULL);
    options.size_m = 100000;
    options.resolution = 2048;

    tw_error error;
    tw_baked *baked = tw_bake(&options, &error);
    bool saved = baked && tw_baked_save(baked, argv[4], &error);
    if (saved) {
        tw_baked_info info = TW_INIT(tw_baked_info);
        tw_baked_describe(baked, &info);
        puts(info.report);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    tw_baked_free(baked);
    return saved ? 0 : 1;
}
