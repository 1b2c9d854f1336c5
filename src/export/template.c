#include "export/template.h"

#include "geo/grid.h"

#include <string.h>

/* A quarter of a texel from the bank, a camera is plainly over water. */
static const double CLEARLY_WET_TEXELS = -0.25;

/* The middle of an area is often dry, and a newcomer who sees no water there will think the import
 * has failed. This finds the water nearest to it, or gives the middle if there is none. */
static tw_vec find_water(const tw_export *export, int16_t *steps)
{
    tw_grid grid = {export->info.columns, export->info.rows, export->info.texel_m};
    int wet_steps = (int)(CLEARLY_WET_TEXELS * grid.texel_m / export->info.step_m);
    tw_vec best = {INFINITY, INFINITY};
    for (uint32_t row = 0; tw_area_read_field(export->area, row, 1, steps); row++) {
        for (uint32_t column = 0; column < grid.columns; column++) {
            if (steps[column] > wet_steps)
                continue;
            tw_vec at = tw_grid_to_metres(&grid, (tw_vec){column, row});
            if (tw_dot(at, at) < tw_dot(best, best) && tw_bank_at(export->area, at.x, at.y) < 0)
                best = at;
        }
    }
    return tw_is_position(best) ? best : (tw_vec){0, 0};
}

/* Shading languages won't take a whole number for a float. */
static const char *real(tw_job *job, double value)
{
    const char *text = tw_format(job, "%.12g", value);
    return text && !strpbrk(text, ".e") ? tw_format(job, "%s.0", text) : text;
}

static const tw_blank *list_blanks(tw_job *job, const tw_area_info *info, tw_vec water)
{
    const tw_blank blanks[] = {
        {"@COLUMNS@", tw_format(job, "%u", info->columns)},
        {"@ROWS@", tw_format(job, "%u", info->rows)},
        {"@TEXEL_M@", real(job, info->texel_m)},
        {"@WIDTH_M@", real(job, info->texel_m * info->columns)},
        {"@HEIGHT_M@", real(job, info->texel_m * info->rows)},
        {"@SIZE_KM@", tw_format(job, "%g by %g km", info->texel_m * info->columns / 1000,
                                info->texel_m * info->rows / 1000)},
        {"@STEP_M@", real(job, info->step_m)},
        {"@FLOW_STEP_MPS@", real(job, info->flow_step_mps)},
        {"@WATER_EAST_M@", tw_format(job, "%.1f", water.x)},
        {"@WATER_NORTH_M@", tw_format(job, "%.1f", water.y)},
        {"@WATER_SOUTH_M@", tw_format(job, "%.1f", -water.y)},
        {"@WATER_EAST_CM@", tw_format(job, "%.0f", 100 * water.x)},
        {"@WATER_SOUTH_CM@", tw_format(job, "%.0f", -100 * water.y)},
        {"@CREDITS@", info->credits},
        {0},
    };
    tw_blank *copy = TW_NEW(job, tw_blank, TW_COUNT(blanks));
    return job->error.status == TW_OK ? memcpy(copy, blanks, sizeof blanks) : NULL;
}

const tw_blank *tw_template_blanks(const tw_export *export)
{
    int16_t *row = TW_NEW(export->job, int16_t, export->info.columns);
    return row ? list_blanks(export->job, &export->info, find_water(export, row)) : NULL;
}

/* Writes the blank or the character that the text begins with, and returns what follows it. */
static const char *write_next(const char *text, const tw_blank *blank, FILE *stream)
{
    for (; *text == '@' && blank->name; blank++) {
        if (strncmp(text, blank->name, strlen(blank->name)) == 0) {
            fputs(blank->text, stream);
            return text + strlen(blank->name);
        }
    }
    fputc(*text, stream);
    return text + 1;
}

bool tw_template_write(const tw_export *export, const tw_bytes *template, const tw_blank *blanks)
{
    tw_output output;
    if (!tw_export_open(export, &output))
        return false;
    for (const char *text = (const char *)template->data; *text;)
        text = write_next(text, blanks, output.stream);
    return tw_export_close(export, &output);
}
