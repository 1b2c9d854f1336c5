/* The area's piece of the built-in globe. scripts/make-globe.py writes the file and describes it.
 * It is our own, so it is trusted. */
#include "embedded.h"
#include "runtime/base/search.h"
#include "sources/features/map_features.h"

#include <zstd.h>

/* Scenery looks a cell up from a little way off, and blends it with the next. */
enum {
    MARGIN_CELLS = 2
};

typedef struct {
    float longitude, latitude;
    uint32_t population;
} globe_town;

typedef struct {
    uint32_t columns, rows, band_rows, town_count;
    tw_globe_cell palette[256];
    globe_town towns[]; /* and after them, the bands' offsets */
} globe_file;

static bool cut_cells(tw_job *job, const globe_file *globe, tw_box window, tw_land_use_map *map)
{
    double step = 360.0 / globe->columns;
    int west = (int)floor((window.min.x + 180) / step) - MARGIN_CELLS;
    int east = (int)ceil((window.max.x + 180) / step) + MARGIN_CELLS;
    uint32_t north = (uint32_t)tw_max(floor((90 - window.max.y) / step) - MARGIN_CELLS, 0);
    uint32_t south = (uint32_t)tw_min(ceil((90 - window.min.y) / step) + MARGIN_CELLS, globe->rows);
    map->globe = (tw_degree_grid){{west * step - 180, 90 - north * step},
                                  {step, step},
                                  (uint32_t)(east - west),
                                  south - north};

    size_t band_size = (size_t)globe->band_rows * globe->columns;
    uint8_t *band = TW_NEW(job, uint8_t, band_size);
    if (!band || !TW_RESERVE(job, &map->globe_cells, (size_t)map->globe.columns * map->globe.rows))
        return false;
    const uint32_t *offsets = (const void *)&globe->towns[globe->town_count];
    int round = (int)globe->columns;
    for (uint32_t row = north; row < south; row++) {
        const uint32_t *at = &offsets[row / globe->band_rows];
        if ((row == north || row % globe->band_rows == 0) &&
            ZSTD_isError(
                ZSTD_decompress(band, band_size, (const char *)globe + at[0], at[1] - at[0])))
            return tw_fail(job, TW_ERROR_MEMORY, "out of memory");
        const uint8_t *indices = &band[(size_t)(row % globe->band_rows) * globe->columns];
        for (int column = west; column < east; column++)
            map->globe_cells.items[map->globe_cells.count++] =
                globe->palette[indices[(column % round + round) % round]];
    }
    tw_release(job, band);
    return true;
}

static bool cut_towns(tw_job *job, const globe_file *globe, const tw_import *import, tw_box window,
                      tw_map_features *map_features)
{
    size_t i;
    TW_SEARCH(i, globe->town_count, globe->towns[i].latitude < window.min.y);
    for (; i < globe->town_count && globe->towns[i].latitude <= window.max.y; i++) {
        const globe_town *town = &globe->towns[i];
        tw_vec degrees = {tw_longitude_near(town->longitude, import->frame.center.x),
                          town->latitude};
        if (!tw_box_holds(window, degrees))
            continue;
        tw_vec at = tw_network_round(tw_frame_project(&import->frame, degrees));
        if (tw_box_holds(tw_box_grow(import->area, TW_TOWN_REACH_M), at) &&
            !TW_PUSH(job, &map_features->globe_towns, (tw_town){at, town->population}))
            return false;
    }
    return true;
}

bool tw_import_globe(tw_job *job, const tw_import *import, bool with_towns,
                     tw_map_features *map_features)
{
    const globe_file *globe = (const void *)tw_embedded_globe_bin.data;
    tw_box window;
    tw_frame_window(&import->frame, tw_import_half_side_m(import), &window);
    return cut_cells(job, globe, window, &map_features->land_use) &&
           (!with_towns ||
            cut_towns(job, globe, import, tw_window_grow(window, TW_TOWN_REACH_M), map_features));
}
