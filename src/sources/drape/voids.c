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

static void draw_dot(const tw_terrain *terrain, tw_vec at, double radius, double height_m)
{
    const tw_grid *grid = &terrain->grid;
    at = tw_grid_from_metres(grid, at);
    tw_box box = tw_box_overlap(tw_box_grow((tw_box){at, at}, radius),
                                (tw_box){{0, 0}, {grid->columns - 1, grid->rows - 1}});
    if (tw_box_is_empty(box))
        return;
    for (uint32_t y = (uint32_t)ceil(box.min.y); y <= box.max.y; y++) {
        for (uint32_t x = (uint32_t)ceil(box.min.x); x <= box.max.x; x++) {
            float *texel = &terrain->heights[(size_t)y * grid->columns + x];
            *texel = isnan(*texel) ? (float)height_m : *texel;
        }
    }
}

static void draw_bank(const tw_terrain *terrain, const tw_vec ends[2], float from_m, float to_m)
{
    if (!tw_box_meets_segment(tw_grid_box(&terrain->grid), ends[0], ends[1]))
        return;
    int steps = (int)ceil(tw_distance(ends[0], ends[1]) / terrain->grid.texel_m);
    for (int i = 0; i < steps; i++)
        draw_dot(terrain, tw_lerp(ends[0], ends[1], (double)i / steps), 1,
                 tw_mix(from_m, to_m, (double)i / steps) + DRY_M);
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

/* Far from every spot, land sinks to the sea's level. */
static double height_from_spots(const tw_border *border, tw_vec at, double sea_level_m)
{
    double total = 1;
    double sum_m = sea_level_m;
    for (size_t i = 0; i < border->spots.count; i++) {
        double weight = weight_at(tw_distance(at, border->spots.items[i].at), border->spot_reach_m);
        total += weight * weight;
        sum_m += weight * weight * border->spots.items[i].height_m;
    }
    return sum_m / total + DRY_M;
}

/* Gives spot heights a texel apart along one side of the cell, where it is in a void. */
static bool survey_side(tw_job *job, const tw_terrain *terrain, const tw_border *border, int side,
                        double sea_level_m, tw_spot_heights *made)
{
    tw_line line = {0};
    bool ok = tw_border_side(job, border, side, terrain->grid.texel_m,
                             RIM_SHARE * border->spot_reach_m, &line);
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
            double total = 1;
            double sum_m = height_from_spots(border, line.items[i], sea_level_m);
            for (size_t k = 0; k < TW_COUNT(rims); k++) {
                if (rims[k] >= line.count)
                    continue;
                double weight = weight_at(tw_distance(line.items[i], line.items[rims[k]]),
                                          RIM_SHARE * border->spot_reach_m);
                total += weight;
                sum_m += weight * heights_m[rims[k]];
            }
            if (!TW_PUSH(job, made, (tw_spot_height){line.items[i], sum_m / total}))
                return false;
        }
    }
    return true;
}

/* Each texel takes the nearest spot, since the dots grow. */
static bool draw_border(tw_job *job, const tw_terrain *terrain, const tw_border *border,
                        double sea_level_m)
{
    tw_spot_heights made = {0};
    for (int side = 0; side < 4; side++)
        if (!survey_side(job, terrain, border, side, sea_level_m, &made))
            return false;
    for (int step = 1; step <= 2 * BORDER_TEXELS; step++)
        for (size_t i = 0; i < made.count; i++)
            draw_dot(terrain, made.items[i].at, step / 2.0, made.items[i].height_m);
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
