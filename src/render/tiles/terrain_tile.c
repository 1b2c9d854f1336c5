#include "render/tiles/terrain_tile.h"

#include "render/tiles/thinning.h"

#include <string.h>

/* A skirt is at least this deep, for where a mesh gives way beside water. */
static const double LEAST_SKIRT_M = 2, LEAST_SKIRT_SPACINGS = 0.5;

/* The field's water is looked at closely only this near to a vertex. */
static const double NEAR_WATER_SPACINGS = 3;

/* The half width that stands for a lake or the sea. */
static const double BROAD_SPACINGS = 2;

/* Ground is a ridge if it stands this slope above that round about, this far off or more. */
static const double RIDGE_SLOPE = 0.16, RIDGE_REACH_TEXELS = 1.5, LEAST_RIDGE_REACH_M = 12;

enum {
    SIDE = TW_TERRAIN_TILE_CELLS + 1,
    FRAMED = TW_TERRAIN_TILE_MAP_SIDE + 2, /* the map, with a margin for its slopes */
};

double tw_terrain_tile_root_m(const tw_area_info *info)
{
    return exp2(ceil(log2(tw_max(info->columns, info->rows) * info->texel_m)));
}

double tw_terrain_tile_least_m(const tw_area_info *info)
{
    return TW_TERRAIN_TILE_CELLS * tw_clamp(exp2(round(log2(info->texel_m))), 0.25, 1);
}

static double spacing_of(const tw_terrain_tile_content *tile)
{
    return (tile->box.max.x - tile->box.min.x) / TW_TERRAIN_TILE_CELLS;
}

typedef struct {
    tw_vec at, inward;
    double bank_m, half_m;
    bool is_sea;
} answer;

static answer ask_field(const tw_terrain_view *terrain, const tw_terrain_tile_content *tile,
                        tw_vec at)
{
    double spacing_m = spacing_of(tile);
    tw_vec inside = tw_held_inside(&terrain->info, at);
    tw_water water = {.size = sizeof water};
    tw_kind kind = tw_water_at(terrain->area, inside.x, inside.y, &water);
    tw_vec inward = tw_scale((tw_vec){water.bank_x, water.bank_y}, kind == TW_LAND ? 1 : -1);
    if (kind == TW_LAND && water.bank_m < NEAR_WATER_SPACINGS * spacing_m &&
        tile->still_water->index_count > 0) {
        tw_vec across = tw_add(inside, tw_scale(inward, water.bank_m + 0.1));
        kind = tw_kind_at(terrain->area, across.x, across.y);
    }
    double half_m = water.reach >= 0 ? water.width_m / 2 : 0;
    return (answer){at, inward, water.bank_m,
                    kind == TW_LAKE || kind == TW_SEA ? BROAD_SPACINGS * spacing_m : half_m,
                    kind == TW_SEA};
}

/* Asking is slow among creeks, so far from any bank an answer serves its neighbours too. */
static bool serves(const answer *a, tw_vec at, double spacing_m)
{
    double away_m = tw_distance(a->at, at);
    return a->bank_m != 0 &&
           away_m <= tw_max(fabs(a->bank_m) - NEAR_WATER_SPACINGS * spacing_m, 0) / 2;
}

/* `recent` has the last answer in each column. */
static const answer *answer_at(const tw_terrain_view *terrain, const tw_terrain_tile_content *tile,
                               tw_vec at, answer *recent)
{
    double spacing_m = spacing_of(tile);
    answer *a = recent + lround((at.x - tile->box.min.x) / spacing_m);
    if (!serves(a, at, spacing_m))
        *a = a > recent && serves(a - 1, at, spacing_m) ? a[-1] : ask_field(terrain, tile, at);
    return a;
}

static tw_vertex_extra field_at(const answer *a, tw_vec at)
{
    double bank_m = a->bank_m - tw_dot(a->inward, tw_sub(at, a->at));
    tw_vec way = tw_scale(a->inward, bank_m + a->half_m);
    return (tw_vertex_extra){{(float)way.x, (float)way.y, (float)a->half_m, (float)bank_m}};
}

/* From -1 in a gully to 1 on a ridge. */
static double ridge_at(const tw_terrain_view *terrain, tw_vec at, double spacing_m)
{
    double reach_m =
        tw_max(tw_max(RIDGE_REACH_TEXELS * terrain->info.texel_m, LEAST_RIDGE_REACH_M), spacing_m);
    double around_m = 0;
    for (int k = 0; k < 4; k++)
        around_m += tw_terrain_view_height_m(
            terrain, tw_box_corner(tw_box_grow((tw_box){at, at}, reach_m), k));
    return tw_clamp((tw_terrain_view_height_m(terrain, at) - around_m / 4) / reach_m / RIDGE_SLOPE,
                    -1, 1);
}

static void note_vertex(tw_terrain_tile_content *tile, const tw_mesh_vertex *vertex, float bank_m)
{
    long x = lround(vertex->position[0] / spacing_of(tile));
    long y = lround(vertex->position[1] / spacing_of(tile));
    assert(x >= 0 && x < SIDE && y >= 0 && y < SIDE);
    tile->heights[y][x] = fmaxf(tile->heights[y][x], vertex->position[2]); /* not its skirt's */
    tile->banks[y][x] = bank_m;
}

/* The ground has no use for a sheet's `foam` and `opacity`. They carry how much of a ridge it is,
 * and whether the nearest water is the sea. */
static bool describe_vertices(tw_job *job, const tw_terrain_view *terrain,
                              tw_terrain_tile_content *tile)
{
    const tw_mesh *mesh = tile->ground;
    tw_mesh_vertex *vertices = TW_NEW(job, tw_mesh_vertex, mesh->vertex_count);
    tile->field = TW_NEW(job, tw_vertex_extra, mesh->vertex_count);
    if (!vertices || !tile->field)
        return false;
    answer recent[SIDE] = {0};
    tile->is_drowned =
        tile->still_water->index_count == (size_t)6 * TW_TERRAIN_TILE_CELLS * TW_TERRAIN_TILE_CELLS;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        tw_mesh_vertex *v = &vertices[i];
        *v = mesh->vertices[i];
        tw_vec at = tw_add(tile->box.min, (tw_vec){v->position[0], v->position[1]});
        v->foam = (float)ridge_at(terrain, at, spacing_of(tile));
        const answer *water = answer_at(terrain, tile, at, recent);
        v->opacity = water->is_sea;
        tile->field[i] = field_at(water, at);
        tile->is_drowned &= tile->field[i].values[3] < -spacing_of(tile) && v->depth_m > 0;
        note_vertex(tile, v, tile->field[i].values[3]);
    }
    tile->drawn_ground = *mesh;
    tile->drawn_ground.vertices = vertices;
    tile->drawn_ground.index_count = tile->is_drowned ? 0 : mesh->index_count;
    tile->drawn_water = *tile->still_water;
    return true;
}

static void widen_span(tw_height_range *span, double height_m)
{
    *span = (tw_height_range){fmin(span->low_m, height_m), fmax(span->high_m, height_m)};
}

/* A quarter with no vertex may yet have a sliver of ground in a finer tile. */
static void measure_quarters(const tw_terrain_view *terrain, tw_terrain_tile_content *tile)
{
    enum {
        HALF = TW_TERRAIN_TILE_CELLS / 2
    };
    for (int k = 0; k < 4; k++) {
        tw_height_range span = {NAN, NAN};
        for (int y = 0; y <= HALF; y++)
            for (int x = 0; x <= HALF; x++)
                widen_span(&span, tile->heights[(k >> 1) * HALF + y][(k & 1) * HALF + x]);
        if (isnan(span.low_m))
            span = (tw_height_range){terrain->floor_m, terrain->summit_m};
        if (tile->still_water->vertex_count > 0 && span.high_m < tile->still_water->high_m)
            widen_span(&span, tile->still_water->high_m);
        tile->quarters[k] = span;
    }
}

/* Sunshine and forest change slowly, so they are found at the vertices and spread between them. */
static void paint_texel(const tw_terrain_view *terrain, tw_vec3 sun, const double *height_m, int x,
                        int y, tw_terrain_tile_content *tile)
{
    double spacing_m = spacing_of(tile);
    tw_vec at = tw_add(tile->box.min, tw_scale((tw_vec){x, y}, spacing_m / 2));
    tw_vec slope = {(height_m[1] - height_m[-1]) / spacing_m,
                    (height_m[FRAMED] - height_m[-FRAMED]) / spacing_m};
    double scale = -127 / sqrt(1 + tw_dot(slope, slope));
    tw_terrain_tile_texel *texel = &tile->map[y][x];
    texel->normal_x = tw_to_byte(128 + scale * slope.x);
    texel->normal_y = tw_to_byte(128 + scale * slope.y);
    if (x % 2 || y % 2)
        return;
    texel->sunshine = tw_share_to_byte(tw_terrain_view_sunshine(terrain, at, sun, spacing_m));
    texel->forest = tw_share_to_byte(
        tw_terrain_view_forest(terrain, at, *height_m, tw_length(slope), spacing_m));
}

static void spread_texel(int x, int y, tw_terrain_tile_content *tile)
{
    int sunshine = 2;
    int forest = 2;
    for (int k = 0; k < 4; k++) {
        const tw_terrain_tile_texel *corner = &tile->map[(y + (k >> 1)) & ~1][(x + (k & 1)) & ~1];
        sunshine += corner->sunshine;
        forest += corner->forest;
    }
    tile->map[y][x].sunshine = (uint8_t)(sunshine / 4);
    tile->map[y][x].forest = (uint8_t)(forest / 4);
}

static void paint_map(const tw_terrain_view *terrain, tw_vec3 sun, tw_terrain_tile_content *tile)
{
    double heights[FRAMED * FRAMED];
    for (int y = 0; y < FRAMED; y++)
        for (int x = 0; x < FRAMED; x++)
            heights[y * FRAMED + x] = tw_terrain_view_height_m(
                terrain,
                tw_add(tile->box.min, tw_scale((tw_vec){x - 1, y - 1}, spacing_of(tile) / 2)));
    for (int y = 0; y < TW_TERRAIN_TILE_MAP_SIDE; y++)
        for (int x = 0; x < TW_TERRAIN_TILE_MAP_SIDE; x++)
            paint_texel(terrain, sun, &heights[(y + 1) * FRAMED + x + 1], x, y, tile);
    for (int i = 0; i < TW_TERRAIN_TILE_MAP_SIDE * TW_TERRAIN_TILE_MAP_SIDE; i++)
        spread_texel(i % TW_TERRAIN_TILE_MAP_SIDE, i / TW_TERRAIN_TILE_MAP_SIDE, tile);
}

/* Deep enough to close the crack beside a tile that is two levels coarser or finer, and no deeper:
 * a software renderer pays even for the pixels that are hidden. */
static double skirt_for(const tw_terrain_view *terrain, const tw_terrain_tile_content *tile)
{
    static const int CORNERS[] = {0, 1, 3, 2, 0};
    double bend_m = 0;
    for (int side = 0; side < 4; side++) {
        double heights[SIDE];
        for (int i = 0; i < SIDE; i++) {
            tw_vec at = tw_lerp(tw_box_corner(tile->box, CORNERS[side]),
                                tw_box_corner(tile->box, CORNERS[side + 1]),
                                (double)i / TW_TERRAIN_TILE_CELLS);
            heights[i] = tw_height_at(terrain->ground, at.x, at.y);
        }
        for (int i = 0; i < TW_TERRAIN_TILE_CELLS; i++)
            bend_m = fmax(bend_m, fabs(heights[i] - tw_mix(heights[i & ~3], heights[(i & ~3) + 4],
                                                           i % 4 / 4.0)));
    }
    return 1.5 * bend_m + LEAST_SKIRT_M + LEAST_SKIRT_SPACINGS * spacing_of(tile);
}

tw_terrain_tile_content *tw_terrain_tile_build(tw_job *job, const tw_terrain_view *terrain,
                                               tw_vec3 sun, tw_box box)
{
    tw_terrain_tile_content *tile = TW_NEW(job, tw_terrain_tile_content, 1);
    if (!tile)
        return NULL;
    tile->box = box;
    for (int i = 0; i < SIDE * SIDE; i++)
        tile->heights[i / SIDE][i % SIDE] = NAN;
    tw_mesh_square square = {
        sizeof square,           box.min.x, box.min.y, box.max.x - box.min.x, TW_TERRAIN_TILE_CELLS,
        skirt_for(terrain, tile)};
    tile->ground = tw_ground_mesh(terrain->ground, &square, &tile->still_water, &job->error);
    if (tile->ground && describe_vertices(job, terrain, tile) &&
        tw_thin_mesh(job, spacing_of(tile), terrain->slack, tile->field, &tile->drawn_ground) &&
        tw_thin_mesh(job, spacing_of(tile), terrain->slack, NULL, &tile->drawn_water)) {
        measure_quarters(terrain, tile);
        paint_map(terrain, sun, tile);
        if (tw_terrain_tile_plant(job, terrain, sun, tile))
            return tile;
    }
    tw_terrain_tile_discard(tile);
    return NULL;
}

void tw_terrain_tile_discard(tw_terrain_tile_content *content)
{
    if (!content)
        return;
    tw_mesh_free(content->ground);
    tw_mesh_free(content->still_water);
}

tw_terrain_tile_on_gpu tw_terrain_tile_upload(tw_job *job, const tw_terrain_tile_content *content)
{
    tw_terrain_tile_on_gpu tile = {.ground = tw_mesh_upload(&content->drawn_ground, content->field),
                                   .still_water = tw_mesh_upload(&content->drawn_water, NULL),
                                   .sprites =
                                       tw_sprites_upload(job, &content->sprites, content->box.min),
                                   .map = tw_gl_texture(GL_RGBA8, TW_TERRAIN_TILE_MAP_SIDE,
                                                        TW_TERRAIN_TILE_MAP_SIDE, content->map, 0)};
    memcpy(tile.layer_ends, content->layer_ends, sizeof tile.layer_ends);
    memcpy(tile.quarters, content->quarters, sizeof tile.quarters);
    return tile;
}

void tw_terrain_tile_unload(tw_terrain_tile_on_gpu *tile)
{
    tw_mesh_unload(&tile->ground);
    tw_mesh_unload(&tile->still_water);
    tw_mesh_unload(&tile->sprites);
    glDeleteTextures(1, &tile->map);
}

double tw_terrain_tile_distance_m(const tw_terrain_tile_on_gpu *tile, tw_box box,
                                  const tw_lens *lens)
{
    double nearest_m = INFINITY;
    for (int k = 0; k < 4; k++) {
        tw_box quarter = tw_box_of((tw_vec[]){tw_box_middle(box), tw_box_corner(box, k)}, 2);
        tw_height_range span = tile->quarters[k];
        nearest_m = tw_min(nearest_m, tw_lens_distance_m(lens, quarter, span.low_m, span.high_m));
    }
    return nearest_m;
}
