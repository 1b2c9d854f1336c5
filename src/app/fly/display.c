#include "app/fly/display.h"

#include "export/preview.h"

#include <stdio.h>
#include <string.h>

enum {
    TEXT_BYTES = 256,
    MAP_PIXELS = 192,
};

static const tw_ink WHITE = {255, 255, 255, 255}, PANEL = {12, 22, 30, 150},
                    MARKER = {214, 48, 36, 255};
static const tw_ink UNSEEN = {0};

static const char HELP_KEYS[] =
    "W A S D\nE, Q or wheel\nArrows or drag\nShift\n1  2  3  4\nT\nL\nG\nF, M\n"
    "[ ]  and  - =\nK\nP\nTab, F11\nEsc\nGamepad";
static const char HELP_USES[] =
    "fly\nup and down\nlook\nfaster\ncity, plain, mouth and fall views\n"
    "tour the largest river\nland (E takes off)\nwalk, or fly again\n"
    "show the field, the water mask\nmove the sun\nclouds\nscreenshot\n"
    "hide the display, full screen\nquit\n"
    "sticks and triggers; A lands, Y tours";

bool tw_display_draw_map(tw_job *job, const tw_area *area, tw_picture *map)
{
    return tw_draw_map(job, area, MAP_PIXELS, 1, map);
}

/* A licence's notice belongs with the data, and would fill the screen. */
static const char *without_notices(tw_job *job, const char *credits)
{
    char *text = tw_format(job, "%s", credits);
    for (char *at; text && (at = strstr(text, "\nNotice: ")) != NULL;) {
        const char *rest = at + 1 + strcspn(at + 1, "\n");
        memmove(at, rest, strlen(rest) + 1);
    }
    return text;
}

bool tw_display_open(tw_job *job, const tw_area *area, tw_display *display)
{
    *display = (tw_display){.area = area, .info = tw_info_of(area), .sketch = tw_sketch_open(job)};
    display->credits = without_notices(job, display->info.credits);
    tw_picture map;
    if (!display->sketch || !display->credits || !tw_display_draw_map(job, area, &map))
        return false;
    display->map = tw_gl_texture(GL_RGB8, map.width, map.height, map.pixels, 0);
    return true;
}

void tw_display_close(tw_display *display)
{
    tw_sketch_close(display->sketch);
    if (display->map)
        glDeleteTextures(1, &display->map);
}

void tw_display_show_area(tw_display *display, const tw_area_view *view)
{
    display->area = view ? view->area : NULL;
    if (!view || (view->info.center_lat == display->info.center_lat &&
                  view->info.center_lon == display->info.center_lon))
        return;
    display->info = view->info;
    glDeleteTextures(1, &display->map);
    display->map = tw_gl_texture(GL_RGB8, view->map.width, view->map.height, view->map.pixels, 0);
}

/* The camera in the frame of the area on show. */
static tw_camera local_camera(const tw_display *display, const tw_flight *flight)
{
    return flight->world ? tw_camera_in_area(display->area, flight->camera) : flight->camera;
}

static void describe_place(const tw_display *display, const tw_flight *flight, char *text)
{
    tw_vec at = flight->camera.at;
    double lat = at.y;
    double lon = at.x;
    if (!flight->world)
        tw_area_to_lat_lon(display->area, at.x, at.y, &lat, &lon);
    if (display->info.on_earth)
        snprintf(text, TEXT_BYTES, "%.4f\u00B0%c  %.4f\u00B0%c", fabs(lat), lat < 0 ? 'S' : 'N',
                 fabs(lon), lon < 0 ? 'W' : 'E');
    else
        snprintf(text, TEXT_BYTES, "%.0f m east, %.0f m north", at.x, at.y);
}

static void describe_below(const tw_display *display, tw_vec at, char *text)
{
    tw_water water = {.size = sizeof water};
    tw_kind kind = tw_water_at(display->area, at.x, at.y, &water);
    if (kind == TW_RIVER && water.discharge_m3s == 0)
        snprintf(text, TEXT_BYTES, "river, %.0f m wide", water.width_m);
    else if (kind == TW_RIVER)
        snprintf(text, TEXT_BYTES, "river, %.0f m wide, %.0f m\u00B3/s", water.width_m,
                 water.discharge_m3s);
    else if (kind == TW_LAND && water.bank_m < display->info.clamp_m)
        snprintf(text, TEXT_BYTES, "land, %.0f m from water", water.bank_m);
    else
        snprintf(text, TEXT_BYTES, "%s",
                 kind == TW_OUTSIDE ? "outside the area" : tw_kind_name(kind));
}

/* `anchor` says which point of the panel, from 0 to 1 across and down, is at `at`. */
static void draw_panel(tw_sketch *sketch, tw_vec at, tw_vec anchor, double width, double scale,
                       double pad, const char *text)
{
    tw_vec size =
        tw_add(tw_sketch_text(sketch, at, width, scale, text, UNSEEN), (tw_vec){2 * pad, pad});
    tw_vec corner = tw_sub(at, tw_mul(size, anchor));
    tw_sketch_box(sketch, (tw_box){corner, tw_add(corner, size)}, PANEL);
    tw_sketch_text(sketch, tw_add(corner, (tw_vec){pad, pad / 2}), width, scale, text, WHITE);
}

static void draw_readings(const tw_display *display, const tw_readings *readings, double pad)
{
    static const char *const STATES[] = {"Height", "Height", "Landed, eye at", "On foot, eye at"};
    const tw_camera *camera = &readings->flight->camera;
    char place[TEXT_BYTES];
    char below[TEXT_BYTES] = "no area";
    char text[3 * TEXT_BYTES];
    describe_place(display, readings->flight, place);
    if (display->area)
        describe_below(display, local_camera(display, readings->flight).at, below);
    snprintf(
        text, sizeof text,
        "%s\n%s %.0f m, heading %03.0f\u00B0, %.0f km/h\nBelow: %s\n%.0f frames/s   H for help",
        place, STATES[readings->flight->state], tw_flight_height_m(readings->flight),
        fmod(camera->heading_deg + 360, 360), readings->speed_mps * 3.6, below,
        readings->frames_per_s);
    draw_panel(display->sketch, (tw_vec){pad, pad}, (tw_vec){0, 0}, INFINITY, 1, pad, text);
}

static void draw_map(const tw_display *display, const tw_flight *flight, tw_vec top_right,
                     double side)
{
    tw_camera camera = local_camera(display, flight);
    const tw_area_info *info = &display->info;
    double scale = side / tw_max(info->columns, info->rows);
    tw_vec half = {info->columns * scale / 2, info->rows * scale / 2};
    tw_vec middle = {top_right.x - half.x, top_right.y + half.y};
    tw_sketch_picture(display->sketch, (tw_box){tw_sub(middle, half), tw_add(middle, half)},
                      display->map);
    tw_vec at = {middle.x + tw_clamp(camera.at.x / info->texel_m * scale, -half.x, half.x),
                 middle.y - tw_clamp(camera.at.y / info->texel_m * scale, -half.y, half.y)};
    tw_vec ahead = tw_mul(tw_heading_vector(camera.heading_deg), (tw_vec){side / 16, -side / 16});
    tw_vec wing = tw_scale(tw_left(ahead), 0.45);
    tw_vec tail = tw_sub(at, tw_scale(ahead, 0.5));
    tw_sketch_triangle(display->sketch,
                       (tw_vec[]){tw_add(at, ahead), tw_add(tail, wing), tw_sub(tail, wing)},
                       MARKER);
}

static void draw_help(tw_sketch *sketch, tw_vec middle, double pad)
{
    tw_vec keys = tw_sketch_text(sketch, middle, INFINITY, 1, HELP_KEYS, UNSEEN);
    tw_vec uses = tw_sketch_text(sketch, middle, INFINITY, 1, HELP_USES, UNSEEN);
    tw_vec half = {(keys.x + 3 * pad + uses.x) / 2, keys.y / 2};
    tw_vec corner = tw_sub(middle, half);
    tw_sketch_box(sketch, tw_box_grow((tw_box){corner, tw_add(middle, half)}, 2 * pad),
                  (tw_ink){12, 22, 30, 215});
    tw_sketch_text(sketch, corner, INFINITY, 1, HELP_KEYS, (tw_ink){150, 225, 215, 255});
    tw_sketch_text(sketch, (tw_vec){corner.x + keys.x + 3 * pad, corner.y}, INFINITY, 1, HELP_USES,
                   WHITE);
}

void tw_display_draw(const tw_display *display, const tw_readings *readings, uint32_t width,
                     uint32_t height)
{
    tw_sketch *sketch = display->sketch;
    double line = round(tw_max(height / 38.0, 17));
    double pad = round(line / 2);
    tw_sketch_begin(sketch, width, height, line);
    if (display->area)
        draw_map(display, readings->flight, (tw_vec){width - pad, pad}, 7 * line);
    draw_readings(display, readings, pad);
    if (readings->credits || readings->help)
        draw_panel(sketch, (tw_vec){0, height}, (tw_vec){0, 1}, width - 3 * pad, 0.75, pad / 2,
                   display->credits);
    if (readings->notice)
        draw_panel(sketch, (tw_vec){width / 2.0, height * 0.75}, (tw_vec){0.5, 0.5}, width * 0.8, 1,
                   pad, readings->notice);
    if (readings->help)
        draw_help(sketch, (tw_vec){width / 2.0, height / 2.0}, pad);
    tw_sketch_end(sketch);
}
