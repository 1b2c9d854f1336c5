#include "export/export.h"

tw_export tw_export_of(tw_job *job, const tw_area *area, const char *path)
{
    tw_export export = {.job = job, .area = area, .info.size = sizeof export.info, .path = path};
    tw_area_describe(area, &export.info);
    return export;
}
