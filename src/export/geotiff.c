#include "export/georeference.h"

typedef struct {
    const tw_export *export;
    int16_t *steps; /* room for a strip */
} field_source;

static void read_metres(const void *source, uint32_t first_row, uint32_t row_count, float *to)
{
    const field_source *field = source;
    const tw_area_info *info = &field->export->info;
    tw_area_read_field(field->export->area, first_row, row_count, field->steps);
    for (size_t i = 0; i < (size_t)row_count * info->columns; i++)
        to[i] = (float)(field->steps[i] * info->step_m);
}

bool tw_geotiff_write(const tw_export *export, const tw_raster *raster, tw_float_raster floats)
{
    const tw_area_info *info = &export->info;
    floats.columns = raster->columns;
    floats.rows = raster->rows;
    floats.placement =
        (tw_placement){raster->corner, {raster->cell_m.x, 0}, {0, -raster->cell_m.y}};
    floats.wkt = info->on_earth ? tw_projection_wkt(export) : "";
    floats.copyright = info->credits;
    tw_output output;
    if (!floats.wkt || !tw_export_open(export, &output))
        return false;
    tw_tiff_write(export->job, &floats, &output);
    return tw_export_close(export, &output);
}

bool tw_export_geotiff(const tw_export *export)
{
    tw_raster raster = tw_export_raster(export);
    field_source source = {
        export, TW_NEW(export->job, int16_t, (size_t)TW_TIFF_STRIP_ROWS * raster.columns)};
    tw_float_raster floats = {
        .read = read_metres,
        .source = &source,
        .description = "Metres to the nearest bank, negative in water. Made by Thalweg."};
    return source.steps && tw_geotiff_write(export, &raster, floats) &&
           tw_export_note(export, tw_distance_layer(0, 1, export->info.clamp_m));
}
