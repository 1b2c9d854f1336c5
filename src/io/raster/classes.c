#include "io/raster/classes.h"

static bool run(tw_job *job, const tw_class_raster *raster, tw_raster_work *work, void *context)
{
    tw_raster_reader reader = {job, &raster->inputs, .wants_classes = true};
    return tw_raster_run(reader, false, work, context);
}

typedef struct {
    tw_path_list given;
    tw_mosaic *mosaic;
} opening;

static bool open_files(tw_raster_reader *reader, void *context)
{
    const opening *o = context;
    tw_strings paths = {0};
    if (!tw_raster_list_masks(reader->job, reader->inputs, o->given, &paths) ||
        !tw_mosaic_open(reader, o->given, &paths, o->mosaic))
        return false;
    const tw_raster_file *first = tw_mosaic_first(o->mosaic);
    if (!tw_placement_has_area(&first->placement))
        return tw_fail(reader->job, TW_ERROR_FORMAT,
                       "%s: nothing says where it lies. Keep its world file (.pgw, .tfw or .wld) "
                       "beside it.",
                       first->path);
    return tw_mosaic_put_on_earth(reader->job, o->mosaic, "placed.tif");
}

bool tw_class_raster_open(tw_job *job, const tw_inputs *inputs, tw_path_list given,
                          tw_class_raster *raster)
{
    *raster = (tw_class_raster){.inputs = *inputs};
    return run(job, raster, open_files, &(opening){given, &raster->mosaic});
}

static bool begin_any(void *context, const tw_open_raster *raster)
{
    (void)context;
    (void)raster;
    return true;
}

static bool keep_classes(void *context, const tw_samples *s, tw_raster_cell *cells)
{
    (void)context;
    for (size_t i = 0; i < s->count; i++)
        cells[i] = (tw_raster_cell){
            .rgba = {tw_to_byte(s->channels[0][i]), 0, 0, s->opacity[i] > 0 ? UINT8_MAX : 0}};
    return true;
}

typedef struct {
    const tw_mosaic_view *view;
    const tw_raster_decoder *decoder;
    tw_mosaic_window *window;
} reading;

static bool read_window(tw_raster_reader *reader, void *context)
{
    static const tw_raster_decoder plain = {begin_any, keep_classes, NULL};
    const reading *r = context;
    return tw_mosaic_read(reader, r->view, r->decoder ? r->decoder : &plain, r->window);
}

bool tw_class_raster_read(tw_job *job, const tw_class_raster *raster, const tw_mosaic_view *view,
                          const tw_raster_decoder *decoder, tw_mosaic_window *window)
{
    return run(job, raster, read_window, &(reading){view, decoder, window});
}

typedef struct {
    const tw_mosaic *mosaic;
    const tw_raster_decoder *decoder;
    const bool *is_wanted;
} sampling;

static bool sample_files(tw_raster_reader *reader, void *context)
{
    enum {
        SIDE = 256
    };
    const sampling *s = context;
    tw_raster_cell unused[SIDE] = {0};
    for (size_t i = 0; i < s->mosaic->layers.count; i++) {
        for (size_t k = 0; k < s->mosaic->layers.items[i].count; k++) {
            const tw_raster_file *file = &s->mosaic->layers.items[i].items[k].file;
            tw_raster_part part = {{{0, 0}, {file->columns, file->rows}},
                                   (uint32_t)tw_min(file->columns, SIDE),
                                   (uint32_t)tw_min(file->rows, SIDE),
                                   .cells = unused};
            tw_open_raster raster;
            bool ok = tw_raster_open(reader, file, &raster) &&
                      s->decoder->begin(s->decoder->context, &raster) &&
                      (!*s->is_wanted || tw_raster_read(&raster, &part, s->decoder));
            if (!tw_raster_close(&raster) || !ok)
                return false;
        }
    }
    return true;
}

bool tw_class_raster_sample(tw_job *job, const tw_class_raster *raster,
                            const tw_raster_decoder *decoder, const bool *is_wanted)
{
    return run(job, raster, sample_files, &(sampling){&raster->mosaic, decoder, is_wanted});
}
