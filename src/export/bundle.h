/* A whole export: its files, what places them, and its manifest. All are written, or none. */
#pragma once

#include "export/export.h"

typedef enum {
    TW_LONE_FILE, /* it describes itself, and gets no manifest */
    TW_ONE_FILE,
    TW_PLACED_PNG, /* one file, and those that tell a GIS where it lies */
    TW_FOLDER,
} tw_bundle_layout;

typedef struct {
    const char *name;
    tw_exporter *write;
    tw_bundle_layout layout;
} tw_export_format;

/* Fails if the export could not be written, or its manifest would replace a file of the user's. */
bool tw_bundle_check(tw_job *job, const char *path, const tw_export_format *format);

/* `export->bundle` then lists the files. */
bool tw_bundle_write(const tw_export *export, const tw_export_format *format);

/* The export of one file in the export's folder. */
tw_export tw_export_within(const tw_export *folder, const char *name);
