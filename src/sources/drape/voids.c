/* Lines of known height are drawn into the voids: the rivers, the shores, and a cell's border. The
 * rest is stretched between those and the rim. */
#include "sources/drape/voids.h"

#include "runtime/terrain/voids.h"

/* Land beside water stands this far over it. */
static const float DRY_M = 0.5F;

/* A border is drawn this many texels to each side, which is all that a height on it depends on. */
static const double BORDER_TEXELS = 2.5;

/* Along a border, the heights at the ends of a void count for this share of the spots' reach. It is
 * within the least margin that an area has round its cell, so neighbours see the same ends. */
static const double RIM_SHARE = 0.03;

/* Within this share of their reach, the spots alone give the height. */
static const double FULL_SWAY_SHARE = 0.25;

/* The void texels within `radius` texels of a place, one at a time. */
typedef struct {
    const tw_terrain *terrain;
    tw_box box;
    tw_vec texel;
} dot;

static dot dot_at(const tw_terrain *terrain, tw_vec at, double radius)
{
    const tw_grid *grid = &terrain->grid;
    at = tw_grid_from_metres(grid, at);
    tw_box box = tw_box_overlap(tw_box_grow((tw_box){at, at}, radius),
                                (tw_box){{0, 0}, {grid->columns - 1, grid->rows - 1}});
    box.min = (tw_vec){ceil(box.min.x), ceil(box.min.y)};
    return (dot){terrain, box, {box.min.x - 1, box.min.y}};
}

/* NULL when there are no more. */
static float *next_void(dot *d)
{
    while (!tw_box_is_empty(d->box)) {
        if (++d->texel.x > d->box.max.x)
            d->texel = (tw_vec){d->box.min.x, d->texel.y + 1};
        if (d->texel.y > d->box.max.y)
            break;
        float *height_m =
            &d->terrain
                 ->heights[(size_t)d->texel.y * d->terrain->grid.columns + (size_t)d->texel.x];
        if (isnan(*height_m))
            return height_m;
    }
    return NULL;
}

static void draw_bank(const tw_terrain *terrain, const tw_vec ends[2], float from_m, float to_m)
{
    if (!tw_box_meets_segment(tw_grid_box(&terrain->grid), ends[0], ends[1]))
        return;
    int steps = (int)ceil(tw_distance(ends[0], ends[1]) / terrain->grid.texel_m);
    for (int i = 0; i < steps; i++) {
        dot d = dot_at(terrain, tw_lerp(ends[0], ends[1], (double)i / steps), 1);
        for (float *height_m; (height_m = next_void(&d));)
            *height_m = (float)tw_mix(from_m, to_m, (double)i / steps) + DRY_M;
    }
}

static void draw_water(const tw_terrain *terrain, const tw_network *network)
{
    for (uint32_t r = 0; r < network->shores.rings.count; r++) {
        tw_ring ring = network->shores.rings.items[r];
        const tw_lake *lake = tw_network_lake_of_ring(network, r);
        float level_m = lake ? lake->level_m : network->sea_level_m;
        for (uint32_t i = ring.first; i + 1 < ring.first + ring.count; i++) {
            const tw_bank *bank = network->banks.count ? &network->banks.items[i] : NULL;
            draw_bank(terrain, &network->shores.points.items[i], bank ? bank[0].height_m : level_m,
                      bank ? bank[1].height_m : level_m);
        }
    }
    for (size_t i = 0; i < network->points.count; i++) {
        const tw_point *a = &network->points.items[i];
        if (tw_is_segment(network, i))
            draw_bank(terrain, (tw_vec[]){a[0].at, a[1].at}, a[0].height_m, a[1].height_m);
    }
}

/* Shepard's weight, which is 0 from `reach_m` on. */
static double weight_at(double away_m, double reach_m)
{
    double nearness = tw_max(reach_m / (away_m + 1e-3) - 1, 0);
    return nearness * nearness;
}

/* Land sinks to the sea's level as the nearest spot goes out of reach. */
static double height_from_spots(const tw_border *border, tw_vec at, double sea_level_m)
{
    double reach_m = border->spot_reach_m;
    double nearest_m = reach_m;
    double total = 0;
    double sum_m = 0;
    for (size_t i = 0; i < border->spots.count; i++) {
        double away_m = tw_distance(at, border->spots.items[i].at);
        double weight = weight_at(away_m, reach_m);
        nearest_m = tw_min(nearest_m, away_m);
        total += weight * weight;
        sum_m += weight * weight * border->spots.items[i].height_m;
    }
    double sway = tw_smoothstep(reach_m, FULL_SWAY_SHARE * reach_m, nearest_m);
    return (total > 0 ? tw_mix(sea_level_m, sum_m / total, sway) : sea_level_m) + DRY_M;
}

/* A place in a void on the border, and the pull on it of the heights at the void's ends. */
typedef struct {
    tw_vec at;
    double rim_weight, rim_sum_m;
} post;

typedef TW_LIST(post) post_list;

/* Sets posts a texel apart along one side of the cell. */
static bool survey_side(tw_job *job, const tw_terrain *terrain, const tw_border *border, int side,
                        post_list *posts)
{
    double rim_reach_m = RIM_SHARE * border->spot_reach_m;
    tw_line line = {0};
    bool ok = tw_border_side(job, border, side, terrain->grid.texel_m, rim_reach_m, &line);
    double *heights_m = ok ? TW_NEW(job, double, line.count) : NULL;
    if (!heights_m)
        return false;
    for (size_t i = 0; i < line.count; i++)
        heights_m[i] =
            tw_terrain_sample(terrain, tw_grid_from_metres(&terrain->grid, line.items[i]));
    for (size_t first = 0, end; first < line.count; first = end + 1) {
        for (end = first; end < line.count && isnan(heights_m[end]);)
            end++;
        const size_t rims[] = {first - 1, end};
        for (size_t i = first; i < end; i++) {
            post p = {.at = line.items[i]};
            for (size_t k = 0; k < TW_COUNT(rims); k++) {
                if (rims[k] >= line.count)
                    continue;
                double weight = weight_at(tw_distance(p.at, line.items[rims[k]]), rim_reach_m);
                p.rim_weight += weight;
                p.rim_sum_m += weight * heights_m[rims[k]];
            }
            if (!TW_PUSH(job, posts, p))
                return false;
        }
    }
    return true;
}

/* Each texel goes by the nearest post, since the dots grow. */
static bool draw_border(tw_job *job, const tw_terrain *terrain, const tw_border *border,
                        double sea_level_m)
{
    post_list posts = {0};
    for (int side = 0; side < 4; side++)
        if (!survey_side(job, terrain, border, side, &posts))
            return false;
    for (int step = 1; step <= 2 * BORDER_TEXELS; step++) {
        for (size_t i = 0; i < posts.count; i++) {
            const post *p = &posts.items[i];
            dot d = dot_at(terrain, p->at, step / 2.0);
            for (float *height_m; (height_m = next_void(&d));) {
                tw_vec at = tw_grid_to_metres(&terrain->grid, d.texel);
                *height_m = (float)((height_from_spots(border, at, sea_level_m) + p->rim_sum_m) /
                                    (1 + p->rim_weight));
            }
        }
    }
    return true;
}

bool tw_terrain_fill_round_water(tw_job *job, const tw_terrain *terrain, const tw_network *network,
                                 const tw_border *border)
{
    if (!tw_terrain_has_voids(terrain))
        return true;
    tw_job scratch = tw_job_child(job);
    bool ok = !border || draw_border(&scratch, terrain, border, network->sea_level_m);
    draw_water(terrain, network);
    ok = ok && tw_terrain_fill_voids(&scratch, terrain, network->sea_level_m + DRY_M);
    return tw_job_end_child(&scratch, job) && ok;
}
