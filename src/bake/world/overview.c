#include "bake/world/overview.h"

#include "bake/world/stamp.h"
#include "io/raster/picture.h"
#include "runtime/area/area.h"

enum {
    LONGEST_SIDE = 2048
};

static const uint8_t OUTSIDE[3] = {96, 100, 104}, MISSING[3] = {200, 72, 60};

/* A river this share of a pixel wide is drawn at full strength, and narrower ones fade. */
static const double FULL_RIVER_PIXELS = 0.04;

typedef struct {
    tw_picture picture;
    tw_box box;
    tw_vec pixel_deg;
} map;

/* The cell's box with the seam of its longitudes at `seam_lon`. */
static tw_box box_from(const tw_world_index *index, size_t i, double seam_lon)
{
    tw_box box = tw_cell_box(&index->cells, index->records.items[i].cell);
    return tw_box_move(box, (tw_vec){tw_box_middle(box).x < seam_lon ? 360 : 0, 0});
}

static tw_box extent_from(const tw_world_index *index, double seam_lon)
{
    tw_box extent = TW_EMPTY_BOX;
    for (size_t i = 0; i < index->records.count; i++)
        extent = tw_box_join(extent, box_from(index, i, seam_lon));
    return extent;
}

/* A world that lies across the 180th meridian is drawn in one piece. */
static double choose_seam(const tw_world_index *index)
{
    tw_box usual = extent_from(index, -180);
    tw_box pacific = extent_from(index, 0);
    return pacific.max.x - pacific.min.x < usual.max.x - usual.min.x - 1 ? 0 : -180;
}

/* Shapes are true at the middle latitude, unless the map circles the Earth. */
static bool lay_out(tw_job *job, const tw_world_index *index, double seam_lon, map *m)
{
    m->box = extent_from(index, seam_lon);
    tw_vec span = tw_sub(m->box.max, m->box.min);
    double squeeze = span.x < 360 ? cos(tw_box_middle(m->box).y * TW_RADIANS_PER_DEGREE) : 1;
    double per_degree = tw_min(LONGEST_SIDE / tw_max(span.x * squeeze, span.y),
                               TW_THUMBNAIL_SIDE * index->cells.rows / TW_POLAR_LIMIT_DEG);
    tw_vec size = {ceil(span.x * squeeze * per_degree - 0.01), ceil(span.y * per_degree - 0.01)};
    size = (tw_vec){tw_max(size.x, 1), tw_max(size.y, 1)};
    m->pixel_deg = tw_div(span, size);
    return tw_picture_new(job, (uint32_t)size.x, (uint32_t)size.y, 3, &m->picture);
}

/* `part` is in the thumbnail's pixels. */
static void shade(const tw_thumbnail *thumbnail, tw_box part, double pixel_m, uint8_t *rgb)
{
    const tw_box whole = {{0, 0}, {TW_THUMBNAIL_SIDE - 1, TW_THUMBNAIL_SIDE - 1}};
    tw_vec first = tw_box_nearest(whole, tw_add(part.min, (tw_vec){0.5, 0.5}));
    tw_vec last = tw_box_nearest(whole, tw_sub(part.max, (tw_vec){0.5, 0.5}));
    double count = 0;
    double still = 0;
    double widest = 0;
    for (int y = (int)first.y; y <= (int)tw_max(last.y, first.y); y++) {
        for (int x = (int)first.x; x <= (int)tw_max(last.x, first.x); x++) {
            uint8_t pixel = thumbnail->pixels[y][x];
            count++;
            still += pixel == TW_THUMBNAIL_STILL;
            widest = tw_max(widest, pixel == TW_THUMBNAIL_STILL ? 0 : pixel);
        }
    }
    double width_m = pow(widest / TW_THUMBNAIL_WIDTH_SCALE, 2);
    double river = tw_min(width_m / pixel_m / FULL_RIVER_PIXELS, 1);
    for (int c = 0; c < 3; c++)
        rgb[c] = tw_to_byte(
            tw_mix(tw_mix(TW_MAP_LAND[c], TW_MAP_RIVER[c], river), TW_MAP_SEA[c], still / count));
}

/* Paints from the thumbnail, or if that is NULL in one colour. */
static void paint(const map *m, tw_box box, const tw_thumbnail *thumbnail, const uint8_t *color)
{
    tw_vec from =
        tw_div((tw_vec){box.min.x - m->box.min.x, m->box.max.y - box.max.y}, m->pixel_deg);
    tw_vec size = tw_div(tw_sub(box.max, box.min), m->pixel_deg);
    tw_vec scale = tw_div((tw_vec){TW_THUMBNAIL_SIDE, TW_THUMBNAIL_SIDE}, size);
    double pixel_m = m->pixel_deg.y * tw_metres_per_degree(0).y;
    /* Rounding must never leave a line between two cells. */
    tw_vec end = tw_add(tw_add(from, size), (tw_vec){0.501, 0.501});
    for (size_t y = (size_t)lround(from.y); y < (size_t)end.y && y < m->picture.height; y++) {
        for (size_t x = (size_t)lround(from.x); x < (size_t)end.x && x < m->picture.width; x++) {
            uint8_t *rgb = &m->picture.pixels[(y * m->picture.width + x) * 3];
            tw_vec corner = tw_mul(tw_sub((tw_vec){(double)x, (double)y}, from), scale);
            if (thumbnail)
                shade(thumbnail, (tw_box){corner, tw_add(corner, scale)}, pixel_m, rgb);
            for (int c = 0; !thumbnail && c < 3; c++)
                rgb[c] = color[c];
        }
    }
}

/* From the cell's stamp, or if that is lost from its area. False if both are. */
static bool find_thumbnail(const tw_job *parent, const char *folder, const tw_cells *cells,
                           tw_cell cell, tw_thumbnail *thumbnail)
{
    tw_job job = tw_job_child(parent);
    const char *path = tw_stamp_path(&job, folder, cells, cell);
    tw_stamp stamp;
    bool found = path && tw_stamp_read(&job, path, &stamp, NULL, thumbnail) &&
                 stamp.record.state == TW_CELL_BAKED;
    tw_area *area =
        found ? NULL : tw_area_open(tw_cell_path(&job, folder, cells, cell), NULL, NULL);
    if (area)
        found = tw_thumbnail_draw(&job, &area->network, &area->frame, tw_cell_box(cells, cell),
                                  thumbnail);
    tw_area_close(area);
    tw_job_end(&job, NULL);
    return found;
}

bool tw_overview_write(tw_job *job, const char *folder, const tw_world_index *index)
{
    double seam_lon = choose_seam(index);
    map m;
    tw_thumbnail *thumbnail = TW_NEW(job, tw_thumbnail, 1);
    if (!thumbnail || !lay_out(job, index, seam_lon, &m))
        return false;
    paint(&m, m.box, NULL, OUTSIDE);
    for (size_t i = 0; i < index->records.count; i++) {
        const tw_cell_record *record = &index->records.items[i];
        bool has_map = record->state == TW_CELL_BAKED &&
                       find_thumbnail(job, folder, &index->cells, record->cell, thumbnail);
        paint(&m, box_from(index, i, seam_lon), has_map ? thumbnail : NULL,
              record->state == TW_CELL_OPEN_SEA ? TW_MAP_SEA : MISSING);
    }
    const char *path = tw_format(job, "%s/overview.png", folder);
    return path && tw_png_write(job, path, &m.picture);
}
