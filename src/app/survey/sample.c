/* Thinning a survey's sites. Equal steps along a curve that fills the area give each part of it a
 * share of the sample that matches its share of the sites. */
#include "app/survey/survey.h"
#include "runtime/base/sort.h"

enum {
    CURVE_BITS = 16
};

typedef struct {
    uint32_t along; /* the curve */
    size_t site;
} stop;

/* Each area of a world has metres of its own. */
static tw_vec place_of(const tw_survey_site *site)
{
    return site->cell ? site->degrees : site->at;
}

/* Morton's curve: the bits of x and y, by turns. */
static uint32_t along_curve(tw_box box, tw_vec at)
{
    double side_m = tw_max(tw_max(box.max.x - box.min.x, box.max.y - box.min.y), 1);
    tw_vec cell = tw_scale(tw_sub(at, box.min), ((1U << CURVE_BITS) - 1) / side_m);
    uint32_t along = 0;
    for (int bit = CURVE_BITS; bit-- > 0;)
        along = along << 2 | ((uint32_t)cell.y >> bit & 1) << 1 | ((uint32_t)cell.x >> bit & 1);
    return along;
}

static int by_curve(const void *left, const void *right)
{
    const stop *a = left;
    const stop *b = right;
    if (a->along != b->along)
        return TW_COMPARE(a->along, b->along);
    return TW_COMPARE(a->site, b->site);
}

/* Returns how many sites there are of the kind. */
static size_t choose(const tw_sites *sites, tw_site_kind kind, size_t most, stop *stops,
                     bool *chosen)
{
    tw_box box = TW_EMPTY_BOX;
    for (size_t i = 0; i < sites->count; i++)
        box = tw_box_add(box, place_of(&sites->items[i]));
    size_t count = 0;
    for (size_t i = 0; i < sites->count; i++)
        if (sites->items[i].kind == kind)
            stops[count++] = (stop){along_curve(box, place_of(&sites->items[i])), i};
    qsort(stops, count, sizeof *stops, by_curve);
    size_t wanted = most < count ? most : count;
    for (size_t i = 0; i < wanted; i++)
        chosen[stops[(2 * i + 1) * count / (2 * wanted)].site] = true;
    return count;
}

bool tw_survey_sample(tw_job *job, size_t most, tw_sites *sites, tw_site_counts *tally)
{
    stop *stops = TW_NEW(job, stop, sites->count);
    bool *chosen = TW_NEW(job, bool, sites->count);
    if (!stops || !chosen)
        return false;
    *tally = (tw_site_counts){0};
    for (tw_site_kind kind = 0; kind < TW_SITE_KINDS; kind++)
        tally->found[kind] = choose(sites, kind, most, stops, chosen);
    size_t kept = 0;
    for (size_t i = 0; i < sites->count; i++) {
        if (chosen[i]) {
            tally->surveyed[sites->items[i].kind]++;
            sites->items[kept++] = sites->items[i];
        }
    }
    sites->count = kept;
    return true;
}
