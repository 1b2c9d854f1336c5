/* The shape of a tile. It is one surface: the library's carved ground, lifted to the level of any
 * lake, sea or surveyed river, so that water and its bed never fight for a pixel. */
#include "render/tiles/tile.h"

/* Ground is a ridge if it stands this slope above that round about, this far off or more. */
static const double RIDGE_SLOPE = 0.16, RIDGE_REACH_TEXELS = 1.5, LEAST_RIDGE_REACH_M = 12;

/* A mesh that is finer than the first shows the carving. By the second it shows only dents. */
static const double CARVED_SPACING_M = 6, DENTED_SPACING_M = 20;

/* The most cells of the hills' shadows and ridges, which change slowly. */
enum {
    MOST_SLOW_CELLS = 32
};

static float *height_under(const tw_lattice *heights, const tw_mesh_vertex *vertex)
{
    double spacing_m = tw_lattice_spacing_m(heights);
    return &heights->values[lround(vertex->position[1] / spacing_m) * (heights->cells + 1) +
                            lround(vertex->position[0] / spacing_m)];
}

/* The shore runs between the vertices. Those just past it come down too, or water would be painted
 * up the slope. */
static void flood(const tw_tile_content *tile, const tw_mesh *water)
{
    for (const tw_mesh_vertex *v = water->vertices; v < water->vertices + water->vertex_count;
         v++) {
        tw_vec at = tw_add(tile->box.min, (tw_vec){v->position[0], v->position[1]});
        double out = tw_tile_bank_m(tile, at) / tw_lattice_spacing_m(&tile->heights);
        float *height_m = height_under(&tile->heights, v);
        *height_m = v->bank_m < 0
                        ? v->position[2]
                        : (float)tw_mix(v->position[2], *height_m, tw_smoothstep(0.2, 1.1, out));
    }
}

static bool find_heights(tw_job *job, tw_tile_content *tile)
{
    const tw_area_view *view = tile->view;
    const tw_lattice *heights = &tile->heights;
    tw_vec half = tw_half_size_m(&view->info);
    tw_box meshed = tw_box_overlap(view->drawn, (tw_box){tw_scale(half, -1), half});
    for (int i = 0; i < tw_lattice_count(heights); i++)
        heights->values[i] = NAN;
    if (tw_boxes_meet(meshed, tile->box)) {
        tw_mesh_square square = {sizeof square,
                                 tile->box.min.x,
                                 tile->box.min.y,
                                 tile->box.max.x - tile->box.min.x,
                                 (uint32_t)heights->cells,
                                 0};
        tw_mesh *water;
        tw_mesh *ground = tw_ground_mesh(view->ground, &square, &water, &job->error);
        if (!ground)
            return false;
        for (size_t i = 0; i < ground->vertex_count; i++)
            *height_under(heights, &ground->vertices[i]) = ground->vertices[i].position[2];
        flood(tile, water);
        tw_mesh_free(ground);
        tw_mesh_free(water);
    }
    for (int i = 0; i < tw_lattice_count(heights); i++) {
        tw_vec at = tw_lattice_place(heights, i);
        if (isnan(heights->values[i]) || !tw_box_holds(meshed, at))
            heights->values[i] = (float)tw_land_surface_m(view, tw_box_nearest(view->drawn, at));
    }
    return true;
}

static double ridge_at(const tw_area_view *view, tw_vec at, double spacing_m)
{
    double reach_m = tw_max(
        tw_max(RIDGE_REACH_TEXELS * view->heights.grid.texel_m, LEAST_RIDGE_REACH_M), spacing_m);
    double around_m = 0;
    for (int k = 0; k < 4; k++)
        around_m +=
            tw_land_height_m(view, tw_box_corner(tw_box_grow((tw_box){at, at}, reach_m), k));
    return tw_clamp((tw_land_height_m(view, at) - around_m / 4) / reach_m / RIDGE_SLOPE, -1, 1);
}

/* Normals are finer than the mesh. They are the uncarved land's, plus what the mesh adds. */
static bool find_normals(tw_job *job, tw_tile_content *tile)
{
    const tw_area_view *view = tile->view;
    int cells = tile->heights.cells;
    int fine_cells = 2 * cells;
    double spacing_m = tw_lattice_spacing_m(&tile->heights);
    double pixel_m = spacing_m * cells / fine_cells;
    tw_lattice ridges;
    tw_lattice carving;
    tw_lattice land; /* with a margin of one pixel */
    if (!tw_canvas_open(job, tile->box, fine_cells + 1, &tile->relief) ||
        !tw_lattice_open(job, tile->box, tile->sunshine.cells, &ridges) ||
        !tw_lattice_open(job, tile->box, cells, &carving) ||
        !tw_lattice_open(job, tw_box_grow(tile->box, pixel_m), fine_cells + 2, &land))
        return false;
    for (int i = 0; i < tw_lattice_count(&land); i++)
        land.values[i] = (float)tw_land_height_m(view, tw_lattice_place(&land, i));
    for (int i = 0; i < tw_lattice_count(&ridges); i++)
        ridges.values[i] = (float)ridge_at(view, tw_lattice_place(&ridges, i), spacing_m);
    double share = tw_smoothstep(DENTED_SPACING_M, CARVED_SPACING_M, spacing_m);
    for (int i = 0; i < tw_lattice_count(&carving); i++) {
        tw_vec at = tw_lattice_place(&carving, i);
        carving.values[i] = (float)(share * (tile->heights.values[i] - tw_lattice_at(&land, at)));
        tile->vertices.items[i].ridge = (float)tw_lattice_at(&ridges, at);
    }
    for (int i = 0; i < tw_lattice_count(&land) && share > 0; i++)
        land.values[i] += (float)tw_lattice_at(&carving, tw_lattice_place(&land, i));
    int stride = land.cells + 1;
    for (int y = 0; y < tile->relief.side; y++)
        for (int x = 0; x < tile->relief.side; x++) {
            const float *h = &land.values[(y + 1) * stride + x + 1];
            tw_vec slope = {(h[1] - h[-1]) / (2 * pixel_m),
                            (h[stride] - h[-stride]) / (2 * pixel_m)};
            double scale = -127 / sqrt(1 + tw_dot(slope, slope));
            uint8_t *pixel = tile->relief.pixels[y * tile->relief.side + x];
            pixel[TW_NORMAL_EAST] = tw_to_byte(128 + scale * slope.x);
            pixel[TW_NORMAL_NORTH] = tw_to_byte(128 + scale * slope.y);
        }
    return true;
}

/* True of a tile that shows nothing but the sea. */
static bool is_at_sea(const tw_tile_content *tile)
{
    bool at_sea = tile->is_drowned && tile->view->has_sea;
    for (int y = 0; y <= TW_WATER_CELLS; y++)
        for (int x = 0; x <= TW_WATER_CELLS; x++)
            at_sea &= tile->looks[y][x].blend == UINT8_MAX;
    return at_sea;
}

bool tw_tile_find_relief(tw_job *job, tw_tile_content *tile)
{
    const tw_area_view *view = tile->view;
    const tw_lattice *heights = &tile->heights;
    const tw_lattice *sunshine = &tile->sunshine;
    bool has_hills = view->ground && !is_at_sea(tile);
    int halvings = tile->is_distant ? 2 : tile->is_backdrop;
    int cells = has_hills ? (int)tile->quality->cells >> halvings : TW_LEVEL_CELLS;
    assert(cells >= TW_LEVEL_CELLS);
    double texels =
        view->ground ? (tile->box.max.x - tile->box.min.x) / view->heights.grid.texel_m : 0;
    int slow_cells = (int)tw_clamp(4 * texels, 1,
                                   MOST_SLOW_CELLS >> halvings >> tile->is_backdrop >> !has_hills);
    if (!tw_lattice_open(job, tile->box, cells, &tile->heights) ||
        !tw_lattice_open(job, tile->box, slow_cells, &tile->sunshine) ||
        (has_hills && !find_heights(job, tile)))
        return false;
    for (int i = 0; i < tw_lattice_count(heights) && !has_hills; i++)
        heights->values[i] = (float)view->range.low_m;
    for (int i = 0; i < tw_lattice_count(sunshine); i++)
        sunshine->values[i] = (float)tw_land_sunshine(view, tw_lattice_place(sunshine, i),
                                                      tile->sun, tw_lattice_spacing_m(sunshine));
    /* What lies past a world's cell is the neighbour's to draw, and is folded up on the border. */
    for (int i = 0; i < tw_lattice_count(heights); i++) {
        tw_vec at = tw_box_nearest(view->drawn, tw_lattice_place(heights, i));
        tw_vec local = tw_sub(at, tile->box.min);
        tw_ground_vertex vertex = {{(float)local.x, (float)local.y, heights->values[i]},
                                   .bank_m = (float)tw_tile_bank_m(tile, at)};
        if (!TW_PUSH(job, &tile->vertices, vertex))
            return false;
    }
    return !has_hills || find_normals(job, tile);
}
