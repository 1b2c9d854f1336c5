/* The JSON that says how to read an export. docs/exports.md lists its keys. */
#pragma once

#include "export/export.h"

/* Every manifest has this in it. */
#define TW_MANIFEST_MARK "\"generator\": \"thalweg "

/* Describes the area, and the layers of the export's bundle. */
bool tw_manifest_write(const tw_export *export, const char *format_name);
