#include "export/manifest.h"

#include "export/georeference.h"
#include "io/text/json.h"
#include "runtime/area/format.h"

#include <string.h>

/* All the digits that a double keeps, so that a scale is as good as the area's own. */
#define STYLE (JSON_INDENT(2) | JSON_REAL_PRECISION(15))

static json_t *describe_samples(const tw_layer *layer)
{
    json_t *file = tw_json_text(tw_path_name(layer->path));
    if (!layer->unit)
        return json_pack("{so ss}", "file", file, "meaning", layer->meaning);
    return json_pack("{so ss ss ss sf sf sf}", "file", file, "meaning", layer->meaning, "value",
                     "(sample - zero) * scale", "unit", layer->unit, "zero", layer->zero, "scale",
                     layer->scale, "limit", layer->limit);
}

/* Takes both. One failure makes the whole NULL. */
static json_t *merge(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

/* Oblong cells have a `texel_m` of two numbers. */
static json_t *describe_raster(const tw_raster *r)
{
    tw_vec cell = r->cell_m;
    json_t *texel = cell.x == cell.y ? json_real(cell.x) : json_pack("[ff]", cell.x, cell.y);
    return json_pack("{si si so s[ffff] ss ss}", "columns", (int)r->columns, "rows", (int)r->rows,
                     "texel_m", texel, "bounds_m", r->corner.x, r->corner.y - cell.y * r->rows,
                     r->corner.x + cell.x * r->columns, r->corner.y, "axes",
                     "x east, y north, from the centre", "row_order",
                     r->is_south_first ? "south first" : "north first");
}

static json_t *describe_layer(const tw_layer *layer)
{
    json_t *about = describe_samples(layer);
    if (layer->raster.columns)
        about = merge(about, json_pack("{so}", "grid", describe_raster(&layer->raster)));
    return layer->details ? merge(about, json_loads(layer->details, 0, NULL)) : about;
}

static json_t *describe_layers(const tw_bundle *bundle)
{
    json_t *layers = json_object();
    for (size_t i = 0; i < bundle->layers.count; i++) {
        const tw_layer *layer = &bundle->layers.items[i];
        if (json_object_set_new(layers, layer->name, describe_layer(layer)) != 0) {
            json_decref(layers);
            return NULL;
        }
    }
    return layers;
}

/* That of the first layer, which in a folder is the field. */
static json_t *describe_grid(const tw_export *export)
{
    const tw_bundle *bundle = export->bundle;
    if (bundle->layers.count > 0 && bundle->layers.items->raster.columns)
        return describe_raster(&bundle->layers.items->raster);
    tw_raster raster = tw_export_raster(export);
    return merge(describe_raster(&raster),
                 json_pack("{sf}", "least_width_m", TW_MIN_WIDTH_TEXELS * export->info.texel_m));
}

static json_t *describe_projection(const tw_export *export)
{
    if (!export->info.on_earth)
        return json_null();
    return json_pack("{s[ff] ss ss}", "center", export->info.center_lat, export->info.center_lon,
                     "proj", tw_projection_proj(export), "wkt", tw_projection_wkt(export));
}

static json_t *describe(const tw_export *export, const char *format_name)
{
    return json_pack("{ss+ ss so ss so so so}", "generator", "thalweg ", tw_version(), "format",
                     format_name, "layers", describe_layers(export->bundle), "sign",
                     "negative in water", "grid", describe_grid(export), "projection",
                     describe_projection(export), "credits", tw_json_text(export->info.credits));
}

bool tw_manifest_write(const tw_export *export, const char *format_name)
{
    json_t *manifest = describe(export, format_name);
    char *text = json_dumps(manifest, STYLE);
    bool ok = text ? tw_export_print(export, "%s\n", text)
                   : tw_fail(export->job, TW_ERROR_MEMORY, "out of memory, while writing JSON");
    free(text);
    json_decref(manifest);
    return ok;
}
