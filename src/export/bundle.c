#include "export/bundle.h"

#include "export/georeference.h"
#include "export/manifest.h"
#include "io/file/target.h"

#include <string.h>
#include <unistd.h>

tw_export tw_export_within(const tw_export *folder, const char *name)
{
    const char *slash = folder->path[strlen(folder->path) - 1] == '/' ? "" : "/";
    return tw_export_at(folder, tw_format(folder->job, "%s%s%s", folder->path, slash, name));
}

static bool close_bundle(const tw_export *export)
{
    return tw_outputs_close(export->job, export->bundle->outputs.items,
                            export->bundle->outputs.count);
}

/* Nothing can lie beside a pipe or a device, nor beside wherever standard output leads. */
static bool is_stream(const tw_output *output)
{
    return !output->target || tw_same_file(output->path, "/dev/stdout");
}

static const char *manifest_beside(tw_job *job, const char *path)
{
    return tw_format(job, "%s.json", path);
}

static bool write_side_files(const tw_export *export, const tw_export_format *format)
{
    tw_export manifest = tw_export_at(export, manifest_beside(export->job, export->path));
    tw_raster raster = tw_export_raster(export);
    return (format->layout != TW_PLACED_PNG || tw_png_georeference(export, &raster)) &&
           tw_manifest_write(&manifest, format->name);
}

static bool write_file(const tw_export *export, const tw_export_format *format)
{
    if (format->write(export) && format->layout != TW_LONE_FILE &&
        !is_stream(export->bundle->outputs.items))
        write_side_files(export, format);
    return close_bundle(export);
}

static bool write_folder(const tw_export *export, const tw_export_format *format)
{
    bool is_new = !tw_is_folder(export->path);
    if (!tw_folder_make(export->job, export->path))
        return false;
    tw_export manifest = tw_export_within(export, "thalweg.json");
    if (format->write(export))
        tw_manifest_write(&manifest, format->name);
    bool ok = close_bundle(export);
    if (!ok && is_new)
        rmdir(export->path);
    return ok;
}

bool tw_bundle_check(tw_job *job, const char *path, const tw_export_format *format)
{
    if (format->layout == TW_FOLDER)
        return tw_target_check_folder(job, path);
    const char *manifest = manifest_beside(job, path);
    return manifest && tw_target_check(job, path) &&
           (format->layout == TW_LONE_FILE ||
            tw_target_check_ours(job, manifest, TW_MANIFEST_MARK));
}

bool tw_bundle_write(const tw_export *export, const tw_export_format *format)
{
    return format->layout == TW_FOLDER ? write_folder(export, format) : write_file(export, format);
}
