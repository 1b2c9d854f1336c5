/* Land use from polygons. They stay as they were drawn, overlaps and all, with the smaller on top:
 * a park lies within a district, and a wood within the park. */
#include "runtime/base/sort.h"
#include "sources/features/map_features.h"

/* 160 MB of them. */
static const size_t MAX_POINTS = 10000000;

typedef struct {
    tw_parcel parcel; /* of the rings in degrees */
    double size;      /* of all of it, so that every area ranks it alike */
} drawn_parcel;

typedef struct {
    tw_job *job;
    tw_feature_query query;
    tw_rings degrees;
    TW_LIST(drawn_parcel) drawn;
    size_t seen_count; /* with those of no known class */
} parcel_reader;

static bool add_feature(void *context, const tw_feature *feature)
{
    parcel_reader *r = context;
    uint32_t ring = (uint32_t)r->degrees.rings.count;
    r->seen_count++;
    if (!feature->class)
        return true;
    if (r->degrees.points.count + feature->points.count > MAX_POINTS)
        return tw_fail(r->job, TW_ERROR_LIMIT,
                       "%s: it has over %zu points of land use in the area. Lower `size_m`.",
                       r->query.path, MAX_POINTS);
    if (!tw_feature_rings(r->job, feature, r->query.window, &r->degrees))
        return false;
    const tw_ring *rings = r->degrees.rings.items;
    while (ring < r->degrees.rings.count) {
        drawn_parcel drawn = {{.first_ring = ring, .use = feature->class->use}, 0};
        for (uint32_t tag = rings[ring].tag;
             ring < r->degrees.rings.count && rings[ring].tag == tag; ring++)
            drawn.size = tw_max(drawn.size, fabs(tw_ring_area_m2(&r->degrees, rings[ring])));
        drawn.parcel.ring_count = ring - drawn.parcel.first_ring;
        if (!TW_PUSH(r->job, &r->drawn, drawn))
            return false;
    }
    return true;
}

static int largest_first(const void *a, const void *b)
{
    const drawn_parcel *one = a;
    const drawn_parcel *other = b;
    return one->size != other->size ? TW_COMPARE(other->size, one->size)
                                    : TW_COMPARE(one->parcel.first_ring, other->parcel.first_ring);
}

static bool read_file(parcel_reader *r, const tw_import *import, tw_strings *credits)
{
    size_t before = r->drawn.count;
    tw_feature_file file;
    r->seen_count = 0;
    return tw_import_features(r->job, import, TW_SURROUNDINGS_M, &r->query, &r->seen_count,
                              &file) &&
           (r->drawn.count > before || r->seen_count + file.left_out_count == 0 ||
            r->query.extract ||
            tw_warn(r->job,
                    "%s has no land use of a known class in the area; give one such as forest, "
                    "farmland, park or residential in a column named landuse",
                    r->query.path)) &&
           tw_features_credit(r->job, &import->inputs, &r->query, &file, credits);
}

bool tw_import_parcels(tw_job *job, const tw_import *import, tw_land_use_map *map,
                       tw_strings *credits)
{
    parcel_reader r = {.job = job};
    for (size_t i = 0; i < import->parcels.count; i++) {
        r.query = (tw_feature_query){import->parcels.items[i], TW_THEME_COVER, .visit = add_feature,
                                     .context = &r};
        if (!read_file(&r, import, credits))
            return false;
    }
    TW_SORT(&r.drawn, largest_first);
    for (size_t i = 0; i < r.drawn.count; i++) {
        tw_parcel drawn = r.drawn.items[i].parcel;
        tw_parcel parcel = {.first_ring = (uint32_t)map->outlines.rings.count, .use = drawn.use};
        for (uint32_t k = 0; k < drawn.ring_count; k++)
            if (!tw_import_ring(job, import, &r.degrees, drawn.first_ring + k, r.query.window,
                                &map->outlines))
                return false;
        parcel.ring_count = (uint32_t)map->outlines.rings.count - parcel.first_ring;
        if (parcel.ring_count > 0 && !TW_PUSH(job, &map->parcels, parcel))
            return false;
    }
    tw_release(job, r.degrees.points.items);
    return true;
}
