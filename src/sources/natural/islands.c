/* Islands, and the bars on the inside of bends. The river parts round each as two arms, and its
 * banks draw back by as much as the land takes, so the water is as wide as before. */
#include "runtime/area/land_use.h"
#include "sources/natural/shaper.h"

enum {
    ISLAND_SEED = 0x151A7D00,
    BAR_SEED = 0x0BA25000,
};

/* An island lies where noise with cells of this size has a high peak: about once in 30 widths. The
 * higher the peak, the larger it is. */
static const double LUCK_SIZES = 4, LEAST_LUCK = 0.9, MOST_LUCK = 2;
static const double LEAST_ISLAND_RIVER_M = 180;
static const double LEAST_LENGTH_SIZES = 1.8, MOST_LENGTH_SIZES = 5;
static const double LEAST_BREADTH_SIZES = 0.3, MOST_BREADTH_SIZES = 0.9;
static const double LEAST_ARM_SHARE = 0.3;

/* A bar lies just below the apex of a bend of so many radians, behind a narrow chute. */
static const double LEAST_BAR_TURN = 0.4, FULL_BAR_TURN = 1.1;
static const double LEAST_BAR_RIVER_M = 120; /* the usual field would drown a smaller one */
static const double BAR_LENGTH_SIZES = 3, BAR_BREADTH_SIZES = 0.36, BAR_LAG_SIZES = 0.3;
static const double LEAST_BAR_SCALE = 0.6, CHUTE_SHARE = 0.16;

/* In an even curve, noise of this share picks the apex. Blurring hides the line's corners. */
static const double BAR_NOISE = 0.15, BAR_NOISE_SIZES = 3, BEND_BLUR_SIZES = 0.7;

/* No peak is narrower than this each way. */
static const double LEAST_PEAK_M = 300;

/* The arms part this far above the land, and meet as far below it. In the outer half of that, the
 * lesser arm crosses to its bank under cover of the greater, which then draws away from that bank.
 */
static const double LEAD_WIDTHS = 1.5;

/* From 0 to 1, and broadest upstream of its middle. Its greatest value is 1. */
static double teardrop(double along)
{
    return along > 0 && along < 1 ? 5.196 * along * (1 - along) * (1 - along / 2) : 0;
}

static const double TEARDROP_MEAN = 0.6495;

static double head_m(const tw_islet *island)
{
    return island->from_m - island->lead_m;
}

static double tail_m(const tw_islet *island)
{
    return island->to_m + island->lead_m;
}

/* The arms are longer than the river, so the banks need give back only this much of the land. */
static const double GIVEN_BACK = 0.9;

/* How far the banks draw apart: a bell with that area. */
static double bulge_m(const tw_islet *island, double along_m)
{
    double length_m = island->to_m - island->from_m + island->lead_m;
    double along = tw_clamp((along_m - island->from_m + 0.6 * island->lead_m) / length_m, 0, 1);
    double area_m2 =
        GIVEN_BACK * TEARDROP_MEAN * island->breadth_m * (island->to_m - island->from_m);
    return area_m2 / length_m * 30 * along * along * (1 - along) * (1 - along);
}

tw_lane tw_islet_lane(const tw_islet *island, const tw_transect *t, bool is_left)
{
    double bulge = bulge_m(island, t->along_m);
    double whole_m = t->width_m + t->widening_m + bulge;
    double middle_m = t->shift_m + (island->left_bulge - 0.5) * bulge;
    double along = (t->along_m - island->from_m) / (island->to_m - island->from_m);
    double wet_m = whole_m - island->breadth_m * teardrop(along);
    double off = tw_max(island->from_m - t->along_m, t->along_m - island->to_m) / island->lead_m;
    double share = is_left ? island->left_share : 1 - island->left_share;
    double aside = tw_smoothstep(1, 0.5, off);
    if (is_left == (island->left_share >= 0.5)) {
        double parted = tw_clamp(1 - 2 * off, 0, 1);
        share = tw_mix(1, share, parted * parted * (2 - parted));
        aside = 1;
    }
    double width_m = share * wet_m;
    double shift_m = (is_left ? aside : -aside) * (whole_m - width_m) / 2;
    return (tw_lane){middle_m + shift_m, width_m, wet_m};
}

static tw_islet centred(const tw_transect *t, double middle_m, double length_m, double breadth_m)
{
    return (tw_islet){middle_m - length_m / 2, middle_m + length_m / 2, LEAD_WIDTHS * t->width_m,
                      .breadth_m = breadth_m};
}

static tw_islet island_at(const tw_transect *t, double along_m, double luck)
{
    double size = tw_clamp((luck - LEAST_LUCK) / (MOST_LUCK - LEAST_LUCK), 0, 1);
    tw_islet island =
        centred(t, along_m, t->size_m * tw_mix(LEAST_LENGTH_SIZES, MOST_LENGTH_SIZES, size),
                t->size_m * tw_mix(LEAST_BREADTH_SIZES, MOST_BREADTH_SIZES, size));
    double side = tw_clamp(tw_transect_noise(t, ISLAND_SEED, LUCK_SIZES, 1).y, -1, 1);
    island.left_share = 0.5 + side * (0.5 - LEAST_ARM_SHARE);
    island.left_bulge = 1 - island.left_share; /* the lesser arm takes the long way round */
    island.rank = luck - LEAST_LUCK;
    return island;
}

static tw_islet bar_at(const tw_transect *t, double along_m, double turn)
{
    double scale = tw_mix(LEAST_BAR_SCALE, 1, tw_smoothstep(LEAST_BAR_TURN, FULL_BAR_TURN, turn));
    tw_islet bar =
        centred(t, along_m + BAR_LAG_SIZES * t->size_m, scale * BAR_LENGTH_SIZES * t->size_m,
                scale * BAR_BREADTH_SIZES * t->size_m);
    bar.left_share = t->turn > 0 ? CHUTE_SHARE : 1 - CHUTE_SHARE;
    bar.left_bulge = 0.5;
    bar.rank = turn;
    bar.is_bar = true;
    return bar;
}

/* Its ends keep off those of reaches, so that each reach still has one head and one tail. */
static bool is_joint(const tw_shaper *s, const tw_transect *t)
{
    const tw_network *network = s->network;
    return t->share == 0 &&
           t->point == network->reaches.items[network->points.items[t->point].reach].first;
}

static double room_taken_m(const tw_islet *island, const tw_transect *t)
{
    return bulge_m(island, t->along_m) * tw_max(island->left_bulge, 1 - island->left_bulge);
}

/* Finds its transects, beginning from one near it, and says whether they have room for it. */
static bool fit(const tw_shaper *s, tw_transects line, size_t near, tw_islet *island)
{
    tw_transect *first = &line.items[(size_t)tw_transects_find(line, head_m(island), (double)near)];
    tw_transect *last =
        &line.items[(size_t)ceil(tw_transects_find(line, tail_m(island), (double)near))];
    while (!first->is_fixed && is_joint(s, first))
        first--;
    while (!last->is_fixed && is_joint(s, last))
        last++;
    island->first = (uint32_t)(first - s->transects.items);
    island->last = (uint32_t)(last - s->transects.items);
    for (const tw_transect *t = first; t <= last; t++)
        if (t->is_junction || t->room_m <= room_taken_m(island, t))
            return false;
    return true;
}

/* Tries one at each peak of a series that is high enough. A peak is where the values some way
 * behind and ahead are equal, which rounding hardly moves. */
static bool try_peaks(tw_shaper *s, tw_transects line, const double *series, double least,
                      tw_islet (*make)(const tw_transect *, double along_m, double value))
{
    double rise_before = 0;
    for (size_t i = 0; i < line.count; i++) {
        const tw_transect *t = &line.items[i];
        double way_m = tw_max(t->size_m, LEAST_PEAK_M * t->stretch);
        double rise = 0;
        if (series[i] > 0)
            rise = tw_series_at(series, tw_transects_find(line, t->along_m + way_m, (double)i)) -
                   tw_series_at(series, tw_transects_find(line, t->along_m - way_m, (double)i));
        if (rise_before > 0 && rise < 0) {
            double share = rise_before / (rise_before - rise);
            double value = tw_mix(series[i - 1], series[i], share);
            tw_islet island = make(t, tw_mix(t[-1].along_m, t->along_m, share), value);
            if (value > least && fit(s, line, i, &island) && !TW_PUSH(s->job, &s->islands, island))
                return false;
        }
        rise_before = rise;
    }
    return true;
}

/* Even one that is beaten itself beats those below it, so that no choice depends on one far off. */
static bool is_beaten(const tw_islet *island, const tw_islet *rivals, size_t count)
{
    for (const tw_islet *rival = rivals; rival < rivals + count; rival++)
        if (rival != island && rival->first <= island->last && island->first <= rival->last &&
            rival->rank >= island->rank)
            return true;
    return false;
}

static bool may_part(const tw_transect *t, double least_width_m)
{
    return t->room_m > 0 && t->width_m >= least_width_m * t->stretch;
}

bool tw_place_islands(tw_shaper *s, const tw_natural_stem *stem)
{
    tw_transects line = tw_stem_transects(s, stem);
    double *luck = s->series[0];
    double *bend = s->series[1];
    for (size_t i = 0; i < line.count; i++) {
        const tw_transect *t = &line.items[i];
        luck[i] = bend[i] = 0;
        if (may_part(t, LEAST_ISLAND_RIVER_M))
            luck[i] = tw_transect_noise(t, ISLAND_SEED, LUCK_SIZES, 1).x;
        if (may_part(t, LEAST_BAR_RIVER_M))
            bend[i] = fabs(t->turn) *
                      (1 + BAR_NOISE * tw_transect_noise(t, BAR_SEED, BAR_NOISE_SIZES, 1).x);
    }
    tw_series_blur(s, line, BEND_BLUR_SIZES, bend);
    size_t first = s->islands.count;
    if (!try_peaks(s, line, luck, LEAST_LUCK, island_at) ||
        !try_peaks(s, line, bend, LEAST_BAR_TURN, bar_at))
        return false;
    for (size_t i = first; i < s->islands.count; i++) {
        const tw_islet *island = &s->islands.items[i];
        if (is_beaten(island, &s->islands.items[first], s->islands.count - first))
            continue;
        for (uint32_t k = island->first; k < island->last; k++) {
            tw_transect *t = &s->transects.items[k];
            t->island = (uint32_t)i + 1;
            t->room_m -= room_taken_m(island, t);
            t->inland_room_m -= room_taken_m(island, t);
        }
        tw_vec middle = s->transects.items[(island->first + island->last) / 2].at;
        *(island->is_bar ? &s->counts->bars : &s->counts->islands) +=
            tw_box_holds(s->input->area, middle);
    }
    return true;
}

/* Down the middle of one arm, and back up the other: all else that it holds is water. */
static bool outline(const tw_shaper *s, tw_job *keeper, const tw_islet *island)
{
    tw_rings *rings = s->input->islets;
    uint32_t count = island->last - island->first;
    for (uint32_t k = 0; k < 2 * count; k++) {
        bool is_left = k >= count;
        const tw_transect *t =
            &s->transects.items[is_left ? island->last - (k - count) : island->first + k];
        tw_vec at = tw_add(t->at, tw_scale(t->left, tw_islet_lane(island, t, is_left).shift_m));
        if (!TW_PUSH(keeper, &rings->points, tw_network_round(at)))
            return false;
    }
    return tw_rings_close(keeper, rings, island->is_bar ? TW_USE_DESERT : TW_USE_SHRUB);
}

bool tw_outline_islets(const tw_shaper *s, tw_job *keeper)
{
    for (size_t i = 0; i < s->islands.count; i++) {
        const tw_islet *island = &s->islands.items[i];
        const tw_transect *head = &s->transects.items[island->first];
        tw_box reach = tw_box_grow(s->input->area, 2 * (tail_m(island) - head_m(island)));
        if (head->island == i + 1 && tw_box_holds(reach, head->at) && !outline(s, keeper, island))
            return false;
    }
    return true;
}
