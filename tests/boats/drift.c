/* Boats that only follow the flow, through the public API: drift AREA STEP_M < STARTS
 *
 * Each line of the input is a start, "x y". Each line of the output is that boat's fate, where it
 * met it, and how many metres it had gone. A step is straight, and STEP_M long. */
#include "thalweg/water.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Slower than this, a boat has stalled; farther than this, it is going round in circles. */
static const double STALLED_MPS = 0.01, LOST_M = 400e3;

static void drift(const tw_area *area, double x_m, double y_m, double step_m)
{
    const char *fate = "lost";
    long steps = 0;
    for (; (double)steps * step_m < LOST_M; steps++) {
        tw_water water = TW_INIT(tw_water);
        tw_kind kind = tw_water_at(area, x_m, y_m, &water);
        double speed_mps = hypot(water.flow_x_mps, water.flow_y_mps);
        if (kind != TW_RIVER || speed_mps < STALLED_MPS) {
            fate = kind == TW_RIVER ? "stalled" : tw_kind_name(kind);
            break;
        }
        x_m += water.flow_x_mps / speed_mps * step_m;
        y_m += water.flow_y_mps / speed_mps * step_m;
    }
    printf("%s %.2f %.2f %.0f\n", fate, x_m, y_m, (double)steps * step_m);
}

int main(int argc, char **argv)
{
    double step_m = argc == 3 ? strtod(argv[2], NULL) : 0;
    tw_error error = {.message = "usage: drift AREA STEP_M < STARTS"};
    tw_area *area = step_m > 0 ? tw_area_open(argv[1], NULL, &error) : NULL;
    if (!area) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (char line[100]; fgets(line, sizeof line, stdin);) {
        char *rest;
        double x_m = strtod(line, &rest);
        drift(area, x_m, strtod(rest, NULL), step_m);
    }
    tw_area_close(area);
    return 0;
}
