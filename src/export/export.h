/* An area in other programs' formats. Everything here gets its water through water.h. */
#pragma once

#include "base/job.h"

typedef struct {
    tw_job *job;
    const tw_area *area;
    tw_area_info info;
    const char *path;
} tw_export;

tw_export tw_export_of(tw_job *job, const tw_area *area, const char *path);

typedef bool tw_exporter(const tw_export *export);

/* The field as Float32 metres, with its coordinate system. */
tw_exporter tw_export_geotiff;

/* The centre lines that touch the area, as LineStrings that run downstream. */
tw_exporter tw_export_geojson;

/* A map of the area, as a PNG to look at. */
tw_exporter tw_export_preview;
