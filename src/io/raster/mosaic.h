/* Any number of rasters as one.
 *
 * Files whose pixels fall on one lattice make a layer, and are copied side by side with no
 * resampling. A view for some place has the lattice of the finest layer there, and the others fill
 * its voids, finest first. Among equals, the file that was named first wins. */
#pragma once

#include "io/crs/projection.h"
#include "io/raster/raster.h"

typedef struct {
    tw_raster_file file;
    tw_box pixels; /* on its layer's lattice */
} tw_mosaic_tile;

/* Its lattice and its coordinate system are its first tile's. */
typedef TW_LIST(tw_mosaic_tile) tw_mosaic_layer;

/* It holds nothing open, and threads may share it. */
typedef struct {
    const char *name; /* for messages */
    size_t file_count;
    TW_LIST(tw_mosaic_layer) layers;
} tw_mosaic;

/* A layer, as it is seen from one place. */
typedef struct {
    const tw_mosaic_layer *tiles;
    const tw_raster_file *first;
    const tw_projection *projection;
    double turn;   /* 0 or +-360: brings longitudes round that place to the layer's own */
    double period; /* the whole number of pixels round the Earth; 0 if there is none */
    double cell_m;
    tw_box extent; /* of its tiles, in pixels */
    tw_box wanted; /* of the view's degrees, in pixels */
    tw_box reach;  /* of both, in the view's pixels */
} tw_layer_view;

/* One thread may use it at a time. */
typedef struct {
    const tw_mosaic *mosaic;
    tw_vec near;
    TW_LIST(tw_layer_view) layers; /* at least one; the view's pixels are the first's */
    tw_box extent;                 /* of all the layers */
    bool wraps;                    /* it circles the Earth, so it goes on past its sides */
    bool has_overviews;            /* reading it shrunk costs less than reading it all */
    tw_projection *projections;    /* one for each of the mosaic's layers, open or not */
} tw_mosaic_view;

/* Cells that each stand for a block of a view's pixels. */
typedef struct {
    tw_vec corner, step; /* in pixels, and whole */
    uint32_t columns, rows;
    tw_raster_cell *cells;
} tw_mosaic_window;

/* Describes each of the files that `given` stands for, and leaves out a folder's strays. One that
 * is alone may have no place, which its caller must then give it. */
bool tw_mosaic_open(tw_raster_reader *reader, tw_path_list given, const tw_strings *paths,
                    tw_mosaic *mosaic);

/* The same for one file that has been described. */
bool tw_mosaic_of_file(tw_job *job, const tw_raster_file *file, tw_mosaic *mosaic);

/* For files that name no coordinate system. */
void tw_mosaic_take_for_degrees(tw_mosaic *mosaic);

/* Does that if the first file names none, and fails if it then doesn't fit in degrees. `example` is
 * a name for the advice to write. */
bool tw_mosaic_put_on_earth(tw_job *job, tw_mosaic *mosaic, const char *example);

/* The first file that was named. All agree with it on whether they are on Earth. */
static inline tw_raster_file *tw_mosaic_first(const tw_mosaic *mosaic)
{
    return &mosaic->layers.items->items->file;
}

/* A view for a box of degrees, or for everything if that is NULL. Close it even if this fails. */
bool tw_mosaic_view_open(tw_job *job, const tw_mosaic *mosaic, const tw_box *degrees,
                         tw_mosaic_view *view);

/* Closes its projections. */
void tw_mosaic_view_close(tw_mosaic_view *view);

/* Between degrees within 180 of the view's and its pixels. Neither is finite where the coordinate
 * system doesn't reach. */
tw_vec tw_mosaic_pixel(const tw_mosaic_view *view, tw_vec degrees);
tw_vec tw_mosaic_degrees(const tw_mosaic_view *view, tw_vec pixel);

/* Allocates the window's cells and fills them, opening only the files that it meets. */
bool tw_mosaic_read(tw_raster_reader *reader, const tw_mosaic_view *view,
                    const tw_raster_decoder *decoder, tw_mosaic_window *window);

/* The largest power of two, as overviews come in, by which pixels of `own_m` may be shrunk and
 * still be as fine as `wanted_m`. */
static inline double tw_overview_step(double own_m, double wanted_m)
{
    return exp2(floor(log2(fmin(fmax(wanted_m / own_m, 1), INT32_MAX))));
}

/* --- For tw_mosaic_read --- */

/* A pixel of one layer as one of another. With no layer to come from, it is in degrees. */
tw_vec tw_layer_convert(const tw_mosaic_view *view, const tw_layer_view *from,
                        const tw_layer_view *to, tw_vec pixel);

/* The least box of whole pixels that holds all of a box that can be converted. */
tw_box tw_layer_convert_box(const tw_mosaic_view *view, const tw_layer_view *from,
                            const tw_layer_view *to, tw_box pixels);
