#include "render/water/sheets.h"

#include "runtime/platform/clock.h"

static double distance_to(const tw_river_chunk *chunk, tw_vec eye)
{
    return tw_distance(eye, tw_box_nearest(chunk->box, eye));
}

static bool list_near(tw_job *job, tw_loaded_sheets *r, const tw_ground *ground, tw_vec eye)
{
    for (r->near.count = 0;;) {
        size_t count = tw_sheets_near(ground, eye.x, eye.y, TW_RIVER_UNLOAD_M, r->near.items,
                                      r->near.capacity);
        if (count <= r->near.capacity) {
            r->near.count = count;
            return true;
        }
        if (!TW_RESERVE(job, &r->near, count))
            return false;
    }
}

static tw_river_chunk unloaded_chunk(const tw_ground *ground, size_t number)
{
    tw_sheet_info info = {.size = sizeof info};
    tw_sheet_describe(ground, number, &info);
    return (tw_river_chunk){.number = number,
                            .box = {{info.min_x_m, info.min_y_m}, {info.max_x_m, info.max_y_m}}};
}

/* Keeps the chunks that are still near, adds those that have come near, and unloads the rest. */
static bool merge(tw_job *job, tw_loaded_sheets *r, const tw_ground *ground)
{
    r->spare.count = 0;
    if (!TW_RESERVE(job, &r->spare, r->near.count))
        return false;
    size_t old = 0;
    for (size_t i = 0; i <= r->near.count; i++) {
        size_t number = i < r->near.count ? r->near.items[i] : SIZE_MAX;
        for (; old < r->chunks.count && r->chunks.items[old].number < number; old++)
            tw_mesh_unload(&r->chunks.items[old].mesh);
        bool is_kept = old < r->chunks.count && r->chunks.items[old].number == number;
        if (i < r->near.count)
            r->spare.items[r->spare.count++] =
                is_kept ? r->chunks.items[old++] : unloaded_chunk(ground, number);
    }
    tw_river_chunks merged = r->spare;
    r->spare = r->chunks;
    r->chunks = merged;
    return true;
}

/* Those that are missing come before those that another sun shaded. */
static tw_river_chunk *most_urgent(tw_loaded_sheets *r, tw_vec eye, tw_vec3 sun)
{
    tw_river_chunk *best = NULL;
    double best_rank = INFINITY;
    r->whole_m = TW_RIVER_LOAD_M;
    for (size_t i = 0; i < r->chunks.count; i++) {
        tw_river_chunk *chunk = &r->chunks.items[i];
        double distance_m = distance_to(chunk, eye);
        double rank = distance_m + chunk->is_loaded * TW_RIVER_LOAD_M;
        bool is_fresh = chunk->is_loaded && tw_is_same_way(chunk->sun, sun);
        if (distance_m > TW_RIVER_LOAD_M || is_fresh || rank >= best_rank)
            continue;
        best = chunk;
        best_rank = rank;
        r->whole_m = tw_min(rank, TW_RIVER_LOAD_M);
    }
    return best;
}

static void shade(const tw_terrain_view *terrain, const tw_mesh *mesh, tw_vec3 sun,
                  tw_vertex_extra *extras)
{
    assert(mesh->vertex_count % TW_SHEET_STRANDS == 0);
    for (size_t i = 0; i < mesh->vertex_count; i += TW_SHEET_STRANDS) {
        const float *middle = mesh->vertices[i + TW_SHEET_STRANDS / 2].position;
        tw_vec at = {mesh->origin_x_m + middle[0], mesh->origin_y_m + middle[1]};
        float sunshine = (float)tw_terrain_view_sunshine(terrain, at, sun, 1);
        const float *right = mesh->vertices[i].position;
        const float *left = mesh->vertices[i + TW_SHEET_STRANDS - 1].position;
        tw_vec leftward = tw_unit((tw_vec){left[0] - right[0], left[1] - right[1]});
        for (size_t k = 0; k < TW_SHEET_STRANDS; k++)
            extras[i + k] = (tw_vertex_extra){{(float)leftward.x, (float)leftward.y, sunshine,
                                               (float)(k != TW_SHEET_STRANDS / 2)}};
    }
}

static bool load(tw_job *job, const tw_terrain_view *terrain, tw_vec3 sun, tw_river_chunk *chunk)
{
    tw_mesh *mesh = tw_sheet_mesh(terrain->ground, chunk->number, &job->error);
    tw_vertex_extra *extras = mesh ? TW_NEW(job, tw_vertex_extra, mesh->vertex_count) : NULL;
    if (extras) {
        shade(terrain, mesh, sun, extras);
        tw_mesh_unload(&chunk->mesh);
        chunk->mesh = tw_mesh_upload(mesh, extras);
        chunk->span = (tw_height_range){mesh->low_m, mesh->high_m};
        chunk->sun = sun;
        chunk->is_loaded = true;
        tw_release(job, extras);
    }
    tw_mesh_free(mesh);
    return extras != NULL;
}

bool tw_loaded_sheets_update(tw_job *job, tw_loaded_sheets *rivers, const tw_terrain_view *terrain,
                             tw_vec eye, tw_vec3 sun, double until_ms)
{
    if (!list_near(job, rivers, terrain->ground, eye) || !merge(job, rivers, terrain->ground))
        return false;
    double mark_ms = tw_now_ms();
    bool has_time = true;
    for (tw_river_chunk *chunk; (chunk = most_urgent(rivers, eye, sun)) != NULL && has_time;) {
        if (!load(job, terrain, sun, chunk))
            return false;
        double took_ms = tw_lap_ms(&mark_ms);
        has_time = mark_ms + took_ms < until_ms;
    }
    return true;
}

void tw_loaded_sheets_close(tw_loaded_sheets *rivers)
{
    for (size_t i = 0; i < rivers->chunks.count; i++)
        tw_mesh_unload(&rivers->chunks.items[i].mesh);
}
