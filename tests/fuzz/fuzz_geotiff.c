/* A TIFF, whose place and coordinate system are read. Its pixels are libtiff's affair. */
#include "fuzz.h"

#include "io/raster/geokeys.h"

bool fuzz_target(tw_job *job, tw_bytes input)
{
    tw_tiff_reader reader;
    tw_placement placement = {0};
    tw_projection projection = {0};
    bool ok = tw_tiff_reader_open(job, "a.tif", input, &reader) &&
              tw_tiff_text(job, &reader, TIFFTAG_GDAL_NODATA) &&
              tw_geokeys_read(job, &reader, &placement, &projection);
    if (ok)
        tw_projection_to_degrees(&projection, placement.corner);
    tw_tiff_reader_close(&reader);
    tw_projection_close(&projection);
    return ok;
}
