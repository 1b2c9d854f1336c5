/* A window with an OpenGL 3.3 context, and what the user does in it. All of SDL is behind this. */
#pragma once

#include "app/fly/flight.h"

typedef enum {
    TW_ACTION_QUIT,
    TW_ACTION_VIEW_CITY, /* these four are in the order of tw_view */
    TW_ACTION_VIEW_PLAIN,
    TW_ACTION_VIEW_MOUTH,
    TW_ACTION_VIEW_FALL,
    TW_ACTION_WALK,
    TW_ACTION_TOUR,
    TW_ACTION_LAND,
    TW_ACTION_HELP,
    TW_ACTION_DISPLAY,
    TW_ACTION_SCREENSHOT,
    TW_ACTION_FIELD,
    TW_ACTION_MASK,
    TW_ACTION_CLOUDS,
    TW_ACTION_FULLSCREEN,
    TW_ACTION_COUNT,
} tw_action;

typedef struct {
    tw_controls controls;
    tw_vec sun;       /* sticks for its heading and its height */
    uint32_t actions; /* 1 << action, for each since the last poll */
} tw_user_input;

typedef struct tw_window tw_window;

/* False where there is no sign of a desktop. */
bool tw_display_may_exist(void);

/* The job owns the struct. */
tw_window *tw_window_open(tw_job *job, uint32_t width, uint32_t height, bool wait_for_screen);
void tw_window_close(tw_window *window); /* NULL is allowed */

/* The sticks as they are now, and what was pressed since the last call. */
tw_user_input tw_window_poll(tw_window *window);

/* In pixels, which on a dense screen are more than the window's size. */
void tw_window_size(const tw_window *window, uint32_t *width, uint32_t *height);

/* Shows what has been drawn. */
void tw_window_show(const tw_window *window);
