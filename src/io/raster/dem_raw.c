/* RAW, as game engines and terrain tools save it: unsigned 16-bit little-endian, north row first.
 */
#include "io/raster/dem_reader.h"

static bool fail_shape(const tw_dem_reader *reader, double columns, double rows)
{
    if (reader->hints.columns == 0)
        return tw_fail(
            reader->job, TW_ERROR_FORMAT,
            "%s: its %.0f bytes aren't a square of 16-bit cells. Give `columns` and `rows`, or "
            "if it is cut short, copy it again.",
            reader->dem->path, (double)reader->size);
    return tw_fail(reader->job, TW_ERROR_FORMAT,
                   "%s: it has %.0f bytes, and %.0f by %.0f cells of 16 bits take %.0f. Check "
                   "`columns` and `rows`, or if it is cut short, copy it again.",
                   reader->dem->path, (double)reader->size, columns, rows, 2 * columns * rows);
}

bool tw_dem_read_raw(tw_dem_reader *reader)
{
    tw_dem_hints *hints = &reader->hints;
    double side = round(sqrt((double)reader->size / 2));
    double columns = hints->columns ? hints->columns : side;
    double rows = hints->columns ? hints->rows : side;
    if (2 * columns * rows != (double)reader->size)
        return fail_shape(reader, columns, rows);
    hints->columns = hints->rows = 0;
    tw_dem_coding coding;
    return tw_dem_set_size(reader, columns, rows) && tw_dem_take_range(reader, 16, &coding) &&
           tw_dem_read_words(reader, TW_UNSIGNED_LITTLE_ENDIAN, &coding);
}
