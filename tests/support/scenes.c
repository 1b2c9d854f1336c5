#include "support/scenes.h"

#include "runtime/area/format.h"

void bake_scene(scene *s)
{
    s->area = bake_area(&s->network, &s->grid, TW_BACKEND_CPU);
    s->info.size = sizeof s->info;
    tw_area_describe(s->area, &s->info);
}

void close_scene(scene *s)
{
    tw_area_close(s->area);
    tw_job_end(&s->job, NULL);
}

void check_random_scenes(uint32_t scene_count, uint32_t times, scene_check *check)
{
    for (uint32_t seed = 0; seed < scene_count; seed++) {
        dice d = {seed};
        scene s = {.job = tw_job_begin(NULL), .grid = random_grid(&d, 200)};
        s.network = random_network(&s.job, &d, &s.grid, seed % 2 ? 0.05 : 1.2);
        if (seed % 3 == 2)
            add_random_banks(&s.job, &(dice){seed}, &s.network, 1);
        bake_scene(&s);
        for (uint32_t i = 0; i < times; i++)
            check(&s, &d);
        close_scene(&s);
    }
}

static tw_vec point_near_bank(const scene *s, dice *d)
{
    tw_vec p = random_point(d, tw_grid_box(&s->grid));
    for (int i = 0; i < 50 && fabs(tw_bank_at(s->area, p.x, p.y)) > 3 * s->grid.texel_m; i++)
        p = random_point(d, tw_grid_box(&s->grid));
    return p;
}

tw_vec awkward_point(const scene *s, dice *d)
{
    tw_vec at = tw_grid_from_metres(&s->grid, point_near_bank(s, d));
    bool across = roll_below(d, 2);
    double *moved = across ? &at.x : &at.y;
    double last = (across ? s->grid.columns : s->grid.rows) - 1;
    uint32_t choice = roll_below(d, 8);
    if (choice < 2)
        *moved = round(*moved / TW_TILE) * TW_TILE + choice * roll(d, -0.2, 0.2);
    else if (choice == 2)
        *moved = (*moved < last / 2 ? 0 : last) + roll(d, -0.7, 0.7);
    else if (choice == 3)
        return random_point(d, tw_grid_box(&s->grid));
    return tw_box_nearest(tw_grid_box(&s->grid), tw_grid_to_metres(&s->grid, at));
}
