/* An SRTM tile: one degree square, in signed 16-bit big-endian metres, north row first. Its name
 * gives the centre of its south-western cell, and its outer cells repeat its neighbours'. */
#include "io/raster/dem_reader.h"

#include <string.h>

/* Beyond 50 degrees, some 1" tiles have a column every 2". */
enum {
    NARROW_COLUMNS = 1801,
    NARROW_ROWS = 3601
};

/* A letter of the pair, whose second is the negative one, and then exactly that many digits. */
static bool parse_angle(const char *text, const char *letters, int digits, double *degrees)
{
    const char *letter = *text ? strchr(letters, *text & ~('a' - 'A')) : NULL;
    if (!letter || !*letter || strspn(text + 1, "0123456789") != (size_t)digits)
        return false;
    int whole = 0;
    for (int i = 1; i <= digits; i++)
        whole = 10 * whole + (text[i] - '0');
    *degrees = letter == letters ? whole : -whole;
    return true;
}

/* Downloads add to the name: "N45E006.SRTMGL1.hgt", "n45e006 (1).hgt". */
static bool find_corner(const char *path, tw_vec *south_west)
{
    const char *slash = strrchr(path, '/');
    for (const char *at = slash ? slash + 1 : path; *at; at++)
        if (parse_angle(at, "NS", 2, &south_west->y) &&
            parse_angle(at + strlen("N45"), "EW", 3, &south_west->x))
            return tw_box_holds((tw_box){{-180, -90}, {180, 89}}, *south_west);
    return false;
}

static bool place(tw_dem_reader *reader)
{
    tw_dem *dem = reader->dem;
    tw_vec corner;
    if (!find_corner(dem->path, &corner))
        return !isnan(reader->hints.size_m) ||
               tw_fail(reader->job, TW_ERROR_ARGUMENT,
                       "%s: its name doesn't say where it lies. Name it as it came, such as "
                       "N45E006.hgt, or give `size_m`, its longer side.",
                       dem->path);
    tw_vec cell = {1.0 / (dem->columns - 1), 1.0 / (dem->rows - 1)};
    *reader->tags = tw_geo_tags_of_wgs84((tw_placement){
        {corner.x - cell.x / 2, corner.y + 1 + cell.y / 2}, {cell.x, 0}, {0, -cell.y}});
    dem->on_earth = true;
    return true;
}

bool tw_dem_read_hgt(tw_dem_reader *reader)
{
    bool is_narrow = reader->size == (uint64_t)2 * NARROW_COLUMNS * NARROW_ROWS;
    double rows = is_narrow ? NARROW_ROWS : round(sqrt((double)reader->size / 2));
    double columns = is_narrow ? NARROW_COLUMNS : rows;
    if (2 * columns * rows != (double)reader->size)
        return tw_fail(reader->job, TW_ERROR_DAMAGED,
                       "%s: its %.0f bytes aren't a square of cells, so it is cut short or no SRTM "
                       "tile. Copy or download it again.",
                       reader->dem->path, (double)reader->size);
    return tw_dem_set_size(reader, columns, rows) && place(reader) &&
           tw_dem_read_words(reader, TW_SIGNED_BIG_ENDIAN, &TW_DEM_METRES);
}
