/* Mouths: the stretch that was carried to the sea meanders, and every one flares. */
#include "runtime/base/noise.h"
#include "sources/natural/shaper.h"

#include <float.h>

/* Meanders are 10 to 14 widths long in nature. These ride on a slower swing, and noise varies
 * their length and their reach. */
static const double MEANDER_SIZES = 11, MEANDER_REACH_SIZES = 1.7;
static const double SWING_MEANDERS = 2.3, SWING_REACH_SIZES = 2;
static const double PHASE_NOISE_TURNS = 0.4, REACH_NOISE = 0.5;
static const double MEANDER_ROOM_SIZES = 4;

/* They grow over this far from where the data ends. */
static const double ONSET_SIZES = 4;

/* A trumpet this long, which adds this much to the width at the shore. The blend says how far off
 * the sea is, so none is longer than that, and a wider river's is less. */
static const double FLARE_SIZES = 7, FLARE_WIDTHS = 1.5, MOST_FLARE_OF_LENGTH = 0.24;

static const tw_mouth *carried_mouth(const tw_rivers *rivers, const tw_river *river)
{
    for (size_t i = 0; river && river->end == TW_END_SEA && i < rivers->mouths.count; i++)
        if (&rivers->kept.items[rivers->mouths.items[i].reach] == river)
            return rivers->mouths.items[i].extended_m > 0 ? &rivers->mouths.items[i] : NULL;
    return NULL;
}

/* To the left, in sizes, at so many of them from the sea. */
static double meander_at(uint32_t seed, double sizes)
{
    double turns = sizes / MEANDER_SIZES;
    double phase =
        tw_random(seed, 0) + turns + PHASE_NOISE_TURNS * tw_noise(seed, turns / 1.7, 0.3, 0);
    double reach = MEANDER_REACH_SIZES * (1 + REACH_NOISE * tw_noise(seed, turns / 1.3, 7.3, 0));
    return reach * sin(2 * M_PI * phase) +
           SWING_REACH_SIZES * tw_noise(seed, turns / SWING_MEANDERS, 14.3, 0);
}

void tw_meander_to_sea(const tw_shaper *s, const tw_natural_stem *stem)
{
    const tw_rivers *rivers = s->input->rivers;
    const tw_river *river = s->reaches[stem->last_reach].river;
    const tw_mouth *mouth = carried_mouth(rivers, river);
    if (!mouth)
        return;
    /* Distances are taken straight from its end, which an area knows however little it holds. */
    tw_vec end = rivers->drawn.items[river->drawn.first + river->drawn.count - 1];
    double carried_m = tw_earth_distance(mouth->at, end);
    double size_m = tw_clamp(river->width_m, TW_NATURAL_LEAST_SIZE_M, TW_NATURAL_MOST_SIZE_M);
    uint32_t seed = tw_hash_cell(0, tw_floor(997 * tw_longitude_near(mouth->at.x, 0) + 0.37),
                                 tw_floor(997 * mouth->at.y + 0.37));
    /* It takes in enough of the river above for the room to have eased. */
    tw_transect *top = &s->transects.items[stem->first];
    tw_transect *last = top + stem->count - 1;
    while (last->along_m - top[1].along_m > 2 * carried_m + TW_NATURAL_REACH_SIZES * size_m)
        top++;
    tw_find_room(s, stem, (tw_transects){top, (size_t)(last - top) + 1}, MEANDER_ROOM_SIZES);
    tw_transect *first = last;
    while (first > top && !first->is_junction &&
           s->reaches[s->network->points.items[first[-1].point].reach].river == river)
        first--;
    for (tw_transect *t = first; t < last; t++) {
        double to_end_m = tw_earth_distance(tw_frame_unproject(s->input->frame, t->at), end);
        double past_m = tw_min(carried_m - to_end_m, (t->along_m - first->along_m) / t->stretch);
        double onset = tw_smoothstep(0, ONSET_SIZES * size_m, past_m);
        if (onset == 0 || t->room_m == 0)
            continue;
        double wanted_m = onset * size_m * t->stretch * meander_at(seed, to_end_m / size_m);
        /* On the inside of a curve, the line would fold. */
        double room_m = t->room_m * (1 - tw_smoothstep(0.3, 1.5, fabs(t->turn)));
        if (room_m > 0)
            t->move = tw_scale(t->left, room_m * tanh(wanted_m / room_m));
    }
}

static double blend_at(const tw_shaper *s, const tw_transect *t)
{
    const tw_point *a = &s->network->points.items[t->point];
    return t->share > 0 ? tw_mix(a[0].blend, a[1].blend, t->share) : a->blend;
}

/* Along the line to the shore: negative in the sea, and infinite past the blend. In the sea a river
 * has no more room than where it came in, so one that came through surveyed banks has none. */
static void measure_to_shore(const tw_shaper *s, tw_transects line, double *to_shore_m,
                             double *room_m)
{
    const tw_transect *t = line.items;
    for (size_t i = 0; i < line.count; i++) {
        double blend = blend_at(s, &t[i]);
        room_m[i] = t[i].inland_room_m;
        to_shore_m[i] = blend == 0   ? INFINITY
                        : blend == 1 ? -INFINITY
                                     : (1 - blend) * TW_BLEND_LENGTH_M * t[i].stretch;
    }
    for (int way = 0; way < 2; way++) {
        for (size_t k = 1; k < line.count; k++) {
            size_t i = way ? line.count - 1 - k : k;
            size_t before = way ? i + 1 : i - 1;
            double on_m = to_shore_m[before] - fabs(t[i].along_m - t[before].along_m);
            if (to_shore_m[i] < tw_min(on_m, 0)) {
                to_shore_m[i] = tw_min(on_m, -DBL_MIN);
                room_m[i] = tw_min(t[i].inland_room_m, room_m[before]);
            }
        }
    }
}

/* The trumpet goes on widening for a size into the sea, or its end would be a bulb. */
void tw_flare_into_sea(const tw_shaper *s, const tw_natural_stem *stem)
{
    tw_transects line = tw_stem_transects(s, stem);
    double *to_shore_m = s->series[0];
    double *room_m = s->series[1];
    measure_to_shore(s, line, to_shore_m, room_m);
    for (size_t i = 0; i < line.count; i++) {
        tw_transect *t = &line.items[i];
        double length_m = tw_min(FLARE_SIZES * t->size_m, TW_BLEND_LENGTH_M * t->stretch);
        double nearness = 1 - tw_max(to_shore_m[i], -t->size_m) / length_m;
        if (nearness <= 0)
            continue;
        double growth = nearness < 1 ? nearness * nearness * nearness : 3 * nearness - 2;
        double widening_m = tw_min(FLARE_WIDTHS * t->width_m, MOST_FLARE_OF_LENGTH * length_m) *
                            growth * tw_smoothstep(-5 * t->size_m, -2 * t->size_m, to_shore_m[i]);
        t->widening_m += tw_min(widening_m, 2 * room_m[i]);
    }
}
