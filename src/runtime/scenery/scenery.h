/* Scenery is a pure function of the area and a seed. Nothing is stored for a building or a tree:
 * each is worked out from hashes when a box that holds it is asked for.
 *
 * A warped lattice of roads divides the land into districts. A district is halved again and again
 * into plots, with a street along each cut that is in town. A plot becomes a field, a wood, a
 * village or a city block. */
#pragma once

#include "runtime/area/map_features.h"
#include "runtime/base/noise.h"
#include "runtime/place/dry.h"

typedef struct {
    float r, g, b;
} tw_color;

#define TW_RGB(hex)                                                                                \
    {                                                                                              \
        ((hex) >> 16) / 255.0F, ((hex) >> 8 & 0xFF) / 255.0F, ((hex)&0xFF) / 255.0F                \
    }

/* a where t is 0, and b where it is 1. */
static inline tw_color tw_color_mix(tw_color a, tw_color b, double t)
{
    return (tw_color){(float)tw_mix(a.r, b.r, t), (float)tw_mix(a.g, b.g, t),
                      (float)tw_mix(a.b, b.b, t)};
}

/* Darker, or over 1 lighter. */
static inline tw_color tw_color_scale(tw_color a, double factor)
{
    return tw_color_mix((tw_color){0, 0, 0}, a, factor);
}

/* ---- Land cover ----------------------------------------------------------------------------- */

typedef struct {
    uint8_t red, green, blue; /* of open land */
    uint8_t forest, town, farmed;
    uint8_t pictured; /* how far the colour is a picture's, which the detail must then respect */
} tw_cover_cell;

typedef struct {
    tw_color open_color;
    double forest, town, pictured;
    double farmed;   /* the odds that open land is in fields, with the roads that they need */
    tw_land_use use; /* as it was mapped at this very point; the rest agrees with it */
} tw_land_cover;

/* Cell (0, 0) has its south-west corner at the origin. Rows run south to north. */
typedef struct {
    double cell_m;
    int64_t half_columns, half_rows; /* on each side of the origin */
    tw_cover_cell *cells;
} tw_cover_grid;

/* The user's roads, filed by the square that each one's middle is in. */
typedef struct {
    uint32_t side;
    double cell_m;
    double reach_m; /* the farthest that a road extends from its middle */
    tw_buckets cells;
} tw_road_index;

struct tw_scenery {
    tw_job job; /* owns everything here, and this struct */
    const tw_area *area;
    const tw_ground *ground; /* NULL if the land is flat; the next two are then unused */
    double max_slope, snow_line_m;
    tw_box box;
    uint32_t seed;
    bool shared; /* laid out on the Earth, and so the same in every area that holds a place */
    tw_map_features map_features;
    tw_ring_index town_outlines;
    tw_parcel_index parcels;
    tw_road_index roads;
    tw_buckets towns;    /* by the squares of the area that each may reach into */
    double cell_m;       /* of the lattice of cover that all things follow */
    tw_cover_grid cover; /* those cells, ready made; in a large area, coarser ones */
};

/* Where to look up noise. No one plane wraps the Earth, so shared scenery blends three, square to
 * each other, by how well each faces the ground. */
typedef struct {
    tw_vec at[3];
    double weights[3];
} tw_noise_point;

/* For a point of the area. */
tw_noise_point tw_noise_point_at(const tw_scenery *scenery, tw_vec at);

/* For a place on the Earth. */
tw_noise_point tw_noise_point_of_degrees(tw_vec degrees);

/* From about -1 to 1, with features `size_m` across. */
double tw_noise_point_noise(const tw_noise_point *spot, uint32_t seed, double size_m);

/* The same, with finer octaves. */
double tw_noise_point_fractal(const tw_noise_point *spot, uint32_t seed, double size_m,
                              int octaves);

/* The kind of land for some tens of kilometres around, as it sways what is invented. */
typedef struct {
    tw_color color;
    double shown;    /* how far that colour replaces the usual one */
    double wildness; /* 0 leaves a few woods, and 1 few clearings */
    double trees;    /* 0 where none grows */
    double farmed;
    double watered; /* how far a river's banks are farmed all the same */
} tw_biome;

/* From the area's piece of the globe. With none, it is a farmed lowland. */
tw_biome tw_biome_at(const tw_scenery *scenery, tw_vec at, const tw_noise_point *spot);

/* From the area's parcels, or else its raster. The globe is too coarse to count. */
tw_land_use tw_mapped_use_at(const tw_scenery *scenery, tw_vec at);

/* What becomes of a cover on land that is known to have that use. */
tw_land_cover tw_land_cover_in_use(tw_land_cover land, tw_land_use use);

/* A channel of a satellite picture, from 0 to 1, as the eye would see the land. */
float tw_brighten(double channel);

/* Fills in the scenery's grid of cover. */
bool tw_cover_build(tw_scenery *scenery);

/* Interpolated from the lattice, in the area or out of it. */
tw_land_cover tw_land_cover_at(const tw_scenery *scenery, tw_vec at);

/* What the land looks like, were it all wooded. */
tw_color tw_wood_color(const tw_land_cover *land);

/* The same, were it all built over. */
tw_color tw_town_color(const tw_land_cover *land);

/* ---- One visit ------------------------------------------------------------------------------ */

/* No thing that stands up has a greater extent, so a request for more can merge plots freely. */
#define TW_LARGEST_EXTENT_M 70.0

typedef struct {
    tw_vec corners[4]; /* anticlockwise */
} tw_quad;

/* u runs along the first edge, and v across it. */
static inline tw_vec tw_quad_at(const tw_quad *quad, double u, double v)
{
    const tw_vec *c = quad->corners;
    return tw_lerp(tw_lerp(c[0], c[1], u), tw_lerp(c[3], c[2], u), v);
}

/* The part between two values of u and two of v. */
static inline tw_quad tw_quad_part(const tw_quad *quad, tw_box uv)
{
    return (tw_quad){{tw_quad_at(quad, uv.min.x, uv.min.y), tw_quad_at(quad, uv.max.x, uv.min.y),
                      tw_quad_at(quad, uv.max.x, uv.max.y), tw_quad_at(quad, uv.min.x, uv.max.y)}};
}

/* Its length along u and along v. */
static inline tw_vec tw_quad_size(const tw_quad *quad)
{
    return (tw_vec){tw_distance(tw_quad_at(quad, 0, 0.5), tw_quad_at(quad, 1, 0.5)),
                    tw_distance(tw_quad_at(quad, 0.5, 0), tw_quad_at(quad, 0.5, 1))};
}

typedef struct {
    const tw_scenery *scenery;
    tw_box box;
    double least_m;
    uint32_t kinds;
    tw_thing_visitor *visitor;
    void *user;
    bool stopped;
} tw_visit;

/* False of every kind once the visitor has stopped. */
static inline bool tw_visit_wants(const tw_visit *visit, tw_thing_kind kind)
{
    return !visit->stopped && visit->kinds >> kind & 1;
}

/* True if the quad may come within the margin of the visit's box. */
static inline bool tw_visit_meets(const tw_visit *visit, const tw_quad *quad, double margin_m)
{
    return tw_boxes_meet(visit->box, tw_box_grow(tw_box_of(quad->corners, 4), margin_m));
}

/* Completes `thing` with its place and colour, and hands it over if it is wanted. Only a building
 * or a span comes with its own base. */
void tw_visit_emit(tw_visit *visit, tw_thing thing, const tw_quad *quad, tw_color color);

/* Visits the lattice's roads, and all that stands between them. */
void tw_visit_districts(tw_visit *visit);

/* A piece of a district that is cut no further. */
typedef struct {
    tw_quad quad;
    double verges_m[4]; /* by edge: how much of the plot the road along it takes */
    uint32_t seed;
    uint32_t crop;   /* often its neighbours' too */
    double strength; /* under 1 if it is too small to see, and stands for its parts */
    tw_land_cover land;
} tw_plot;

/* True if a plot with this cover and seed is in town. */
bool tw_plot_is_built(const tw_land_cover *land, uint32_t seed);

/* Chooses what the plot is used for, and visits what stands on it. */
void tw_visit_plot(tw_visit *visit, const tw_plot *given);

/* A town's or a village's buildings and garden trees, on ground that is clear of the streets. */
void tw_visit_block(tw_visit *visit, const tw_quad *land, double town, uint32_t seed);

/* Visits one tree, unless it can't stand there. */
void tw_visit_tree(tw_visit *visit, tw_vec at, double most_crown_m, uint32_t seed);

/* ---- Terrain -------------------------------------------------------------------------------- */

/* The carved ground at the nearest point of the area. */
double tw_base_at(const tw_scenery *scenery, tw_vec at);

typedef struct {
    double lowest_m, highest_m; /* only if it is habitable */
    bool habitable;             /* it is nowhere too steep or too high, and has data throughout */
} tw_lie;

/* From heights about `spacing_m` apart, or farther in a large quad. */
tw_lie tw_lie_of(const tw_scenery *scenery, const tw_quad *quad, double spacing_m, bool carved);

/* The seed decides, with odds that fall on steep or high ground. */
bool tw_tree_can_grow(const tw_scenery *scenery, tw_vec at, uint32_t seed);

/* What becomes of a lowland's cover on the slope that is there, measured across `span_m`. */
tw_land_cover tw_land_cover_on_terrain(const tw_scenery *scenery, tw_vec at, double span_m,
                                       tw_land_cover land);

/* ---- Roads ---------------------------------------------------------------------------------- */

typedef enum {
    TW_STOP_AT_WATER,
    TW_BRIDGE_SQUARELY, /* only where it crosses a river fairly straight */
    TW_BRIDGE_ALWAYS,
} tw_bridging;

/* Visits the paving and bridges of one straight road. */
void tw_visit_road(tw_visit *visit, tw_vec from, tw_vec to, double width_m, tw_bridging bridging,
                   tw_color color);

/* Files the roads that came with the area. */
bool tw_road_index_build(tw_scenery *scenery);

/* Visits those. */
void tw_visit_given_roads(tw_visit *visit);

/* True if one of those may touch the quad. */
bool tw_given_roads_meet(const tw_scenery *scenery, const tw_quad *quad);

/* A road narrower than this share of the least extent is too faint to matter. */
#define TW_FAINTEST_ROAD 0.14

#define TW_ASPHALT ((tw_color)TW_RGB(0x62625F))
