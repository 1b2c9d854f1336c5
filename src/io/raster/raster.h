/* One raster file: where it lies, and parts of it as heights or colours. GDAL reads all but RAW,
 * EXR and plain pictures, which say nothing of geography. */
#pragma once

#include "io/file/gdal.h"
#include "io/raster/raster_list.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_srs_api.h>

#define TW_RASTER_CALLS(X)                                                                         \
    X(GDALFlushRasterCache)                                                                        \
    X(GDALGetBlockSize)                                                                            \
    X(GDALGetColorEntry)                                                                           \
    X(GDALGetDataTypeSizeBits)                                                                     \
    X(GDALGetDescription)                                                                          \
    X(GDALGetGeoTransform)                                                                         \
    X(GDALGetMaskBand)                                                                             \
    X(GDALGetMaskFlags)                                                                            \
    X(GDALGetMetadataItem)                                                                         \
    X(GDALGetOverviewCount)                                                                        \
    X(GDALGetRasterBand)                                                                           \
    X(GDALGetRasterColorInterpretation)                                                            \
    X(GDALGetRasterColorTable)                                                                     \
    X(GDALGetRasterCount)                                                                          \
    X(GDALGetRasterDataType)                                                                       \
    X(GDALGetRasterNoDataValue)                                                                    \
    X(GDALGetRasterOffset)                                                                         \
    X(GDALGetRasterScale)                                                                          \
    X(GDALGetRasterUnitType)                                                                       \
    X(GDALGetRasterXSize)                                                                          \
    X(GDALGetRasterYSize)                                                                          \
    X(GDALGetSpatialRef)                                                                           \
    X(GDALRasterIOEx)                                                                              \
    X(OSRClone)                                                                                    \
    X(OSRExportToWktEx)                                                                            \
    X(OSRGetAttrValue)                                                                             \
    X(OSRGetAuthorityCode)                                                                         \
    X(OSRGetLinearUnits)                                                                           \
    X(OSRGetSemiMajor)                                                                             \
    X(OSRGetTargetLinearUnits)                                                                     \
    X(OSRImportFromEPSG)                                                                           \
    X(OSRImportFromWkt)                                                                            \
    X(OSRIsCompound)                                                                               \
    X(OSRIsGeographic)                                                                             \
    X(OSRIsProjected)                                                                              \
    X(OSRNewSpatialReference)                                                                      \
    X(OSRRelease)                                                                                  \
    X(OSRStripVertical)                                                                            \
    X(VSIFCloseL)                                                                                  \
    X(VSIFOpenL)                                                                                   \
    X(VSIFReadL)                                                                                   \
    X(VSIFree)                                                                                     \
    X(VSIStatL)

/* The most of one file that is decoded at its full size: a gibibyte, as heights or colours. */
#define TW_MAX_RASTER_PIXELS ((double)(1 << 28))

/* What is read whole: text, RAW, an EXR, and what comes from a pipe. */
#define TW_MAX_WHOLE_RASTER_BYTES ((size_t)2 << 30)

/* In a PNG's header. */
enum {
    TW_PNG_TAG_AT = 12,
    TW_PNG_WIDTH_AT = 16,
    TW_PNG_HEIGHT_AT = 20,
    TW_PNG_DEPTH_AT = 24,
    TW_PNG_INTERLACE_AT = 28
};

/* A height in metres, or a colour. Where there is no data, it is NaN or transparent. */
typedef union {
    float height_m;
    uint8_t rgba[4];
} tw_raster_cell;

typedef struct {
    const char *wkt;      /* as the file has it; "" if it has none */
    const char *flat_wkt; /* less any vertical system */
    bool on_earth;
    bool is_wgs84;        /* in degrees that are taken for WGS 84, and need no PROJ */
    double radius_m;      /* of its ellipsoid */
    double unit_m;        /* of the map, if that isn't in degrees */
    double height_unit_m; /* NaN with no vertical system */
} tw_raster_system;

/* What is known of a file while it is closed. */
typedef struct {
    const char *path;
    tw_bytes held;                 /* its content, if it was a pipe */
    const tw_raster_cell *decoded; /* its pixels, if they aren't GDAL's to read */
    uint32_t columns, rows;
    bool has_overviews; /* or may have, as a VRT's sources may */
    bool is_deep;       /* its samples have over 8 bits */
    bool is_colour;
    tw_placement placement;
    tw_raster_system system;
} tw_raster_file;

/* One run of GDAL, or of none. */
typedef struct {
    tw_job *job;
    const tw_inputs *inputs;
    const tw_heightmap *map; /* what the caller says of heights; NULL when reading pictures */
    bool wants_classes; /* of a picture: its own numbers, with no palette, and never averaged */
    tw_gdal *gdal;      /* NULL for a file that tw_raster_is_plain */
    struct {
        TW_RASTER_CALLS(TW_CALL_POINTER)
    } calls;
} tw_raster_reader;

typedef struct {
    tw_raster_reader *reader;
    const tw_raster_file *file;
    tw_job memory; /* for its content, and what is made of that */
    const char *driver;
    uint32_t columns, rows;
    GDALDataType type;
    int bits, band_count;
    double nodata; /* NaN if none is declared */
    double scale, offset;
    const char *unit;
    bool has_alpha;
    bool is_colour;   /* its samples have three channels */
    bool is_unscaled; /* a picture or unsigned RAW, whose samples are shares of some range */

    /* If GDAL reads it. */
    GDALDatasetH dataset;
    GDALRasterBandH bands[3], alpha, mask; /* NULL where there is none */
    GDALColorTableH palette;
    bool is_signed_byte;

    /* If it doesn't: the first row first, and a pixel's bands together. */
    const uint8_t *samples;
    bool is_big_endian;
} tw_open_raster;

/* Part of a row: one channel or three, and opacity from 0 to 255. Declared nodata is transparent.
 */
typedef struct {
    double *channels[3], *opacity;
    size_t count;
} tw_samples;

/* From a file's numbers to cells. */
typedef struct {
    bool (*begin)(void *context, const tw_open_raster *raster); /* once for each opening */
    bool (*decode)(void *context, const tw_samples *samples, tw_raster_cell *cells);
    void *context;
} tw_raster_decoder;

/* A box of whole pixels, which is shrunk to that many cells, and where those go. */
typedef struct {
    tw_box pixels;
    uint32_t columns, rows;
    tw_raster_cell *cells;
    size_t stride;
    bool picks; /* each cell is one pixel of its block, where colours would be averaged */
} tw_raster_part;

/* Whether it is one RAW, EXR or picture with no sidecar but a world file, and so needs no GDAL. */
bool tw_raster_is_plain(const tw_raster_reader *reader, tw_path_list given);

typedef bool tw_raster_work(tw_raster_reader *reader, void *context);

/* Fills in the rest of a reader, given its `job`, `inputs` and `map`, and calls `work`. */
bool tw_raster_run(tw_raster_reader reader, bool is_plain, tw_raster_work *work, void *context);

/* "PNG", "JPEG" or "EXR", by its first bytes; otherwise "", or NULL on failure. A pipe is then
 * held. */
const char *tw_raster_identify(tw_raster_reader *reader, tw_raster_file *file);

/* Fills in a file from its `path`, and its place if that is wanted. It reads no pixels. */
bool tw_raster_describe(tw_raster_reader *reader, bool wants_place, tw_raster_file *file);

/* Opens a file that has been described. Close it even if this fails. */
bool tw_raster_open(tw_raster_reader *reader, const tw_raster_file *file, tw_open_raster *raster);

/* False if anything has failed since it was opened. */
bool tw_raster_close(tw_open_raster *raster);

/* Fills those of the part's cells that have no data yet, from the best overview. */
bool tw_raster_read(tw_open_raster *raster, const tw_raster_part *part,
                    const tw_raster_decoder *decoder);

/* Fails, saying that the file is cut short. */
bool tw_raster_fail_cut_short(tw_job *job, const char *path);

/* --- For tw_raster_open and tw_raster_describe --- */

/* Each sets the raster's size and kind of sample, and if `whole` its samples. Otherwise `content`
 * may be only the start of the file, but for an EXR. */
bool tw_raw_open(tw_open_raster *raster, tw_bytes content, size_t size, bool whole);
bool tw_png_open(tw_open_raster *raster, tw_bytes content, bool whole);
bool tw_exr_open(tw_open_raster *raster, tw_bytes content, bool whole);

/* Respells text for GDAL. `content` may be only the start of `size` bytes. */
bool tw_ascii_grid_tidy(tw_job *job, const char *path, tw_bytes content, size_t size,
                        tw_bytes *tidy);

/* Sets the placement and the system, from the file, its sidecars or its name. */
bool tw_raster_find_place(const tw_open_raster *raster, tw_raster_file *file);
