#include "io/raster/tiff.h"

bool tw_tiff_load(tw_job *job, tw_tiff *calls)
{
    if (!tw_library_load(job, TW_GEOTIFF_LIBRARY, "libgeotiff5", TW_TIFF_CALLS(TW_CALL_NAME),
                         calls))
        return false;
    calls->TIFFSetErrorHandler(NULL);
    calls->TIFFSetWarningHandler(NULL);
    return true;
}
