/* Banks that wander round the law's width, and a channel that hugs the outside of each bend. */
#include "sources/natural/shaper.h"

enum {
    SEED = 0x57A7D000,
    OCTAVES = 5
};

static const double FINEST_SIZES = 0.36;

/* The deviations of the width and of the line, and the most that either may be. */
static const double WIDENING_WIDTHS = 0.2, MOST_WIDENING_WIDTHS = 0.4;
static const double SHIFT_WIDTHS = 0.1, MOST_SHIFT_WIDTHS = 0.4;

/* In a bend of a radian or more, a point bar takes this much from the inner bank. */
static const double POINT_BAR_WIDTHS = 0.2;

/* What is wider than the law is made up for within this far, so that the mean holds even over a
 * short stretch. Noise alone would stray by several percent. */
static const double BALANCE_SIZES = 4.5;

/* A line that wanders is a percent or so longer. The width gives way by this share of that, which
 * leaves both it and the water's area near the law's. */
static const double LENGTHENING_SHARE = 0.75;

/* The farthest that those take a bank. */
static const double FULL_ROOM_WIDTHS = 0.6;

/* From 0 where there is no room, to 1. */
static double freedom_of(const tw_transect *t)
{
    return tw_smoothstep(0, FULL_ROOM_WIDTHS * tw_transect_unit_m(t), t->room_m);
}

/* Sets the shift, and returns the widening in units, before it is balanced. */
static double stray(tw_transect *t)
{
    tw_vec noise = tw_transect_noise(t, SEED, FINEST_SIZES, OCTAVES);
    double bend = tw_clamp(t->turn, -1, 1);
    double shift = SHIFT_WIDTHS * noise.y - POINT_BAR_WIDTHS / 2 * bend;
    t->shift_m = freedom_of(t) * tw_transect_unit_m(t) *
                 tw_clamp(shift, -MOST_SHIFT_WIDTHS, MOST_SHIFT_WIDTHS);
    return freedom_of(t) * (WIDENING_WIDTHS * noise.x - POINT_BAR_WIDTHS * bend * bend);
}

static double lengthening(const tw_transect *t)
{
    double length_m = t[1].along_m - t[0].along_m;
    return length_m > 1
               ? tw_distance(tw_transect_middle(t), tw_transect_middle(t + 1)) / length_m - 1
               : 0;
}

void tw_wander(const tw_shaper *s, const tw_natural_stem *stem)
{
    tw_transects line = tw_stem_transects(s, stem);
    double *widening = s->series[0];
    double *excess = s->series[1];
    for (size_t i = 0; i < line.count; i++)
        widening[i] = line.items[i].room_m > 0 ? stray(&line.items[i]) : 0;
    for (size_t i = 0; i < line.count; i++)
        excess[i] = widening[i] +
                    (i + 1 < line.count ? LENGTHENING_SHARE * lengthening(&line.items[i]) : 0);
    tw_series_blur(s, line, BALANCE_SIZES, excess);
    for (size_t i = 0; i < line.count; i++) {
        tw_transect *t = &line.items[i];
        double freedom = freedom_of(t);
        double most = freedom * MOST_WIDENING_WIDTHS;
        double unit_m = tw_transect_unit_m(t);
        t->widening_m = unit_m * tw_clamp(widening[i] - freedom * excess[i], -most, most);
        t->inland_room_m -= tw_min(t->inland_room_m, freedom * FULL_ROOM_WIDTHS * unit_m);
    }
}
