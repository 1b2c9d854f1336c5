#include "support/audit.h"

#include "runtime/area/area.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE_M = 32,
    BLOCK_M = 2,
    BLOCKS = SIDE_M / BLOCK_M,
    PROBES_A_METRE = 3,
};

/* What a float's rounding and the lift of one sheet over another add up to. */
static const double TOLERANCE_M = 0.03;

/* A mesh at 1 m may wet this much of the land, and a sheet may be opaque this far past the shore,
 * at a corner of a triangle that also has one on land. */
static const double SHORE_M = 1, PAST_SHORE_M = 4;

typedef struct {
    const tw_mesh *mesh;
    size_t first;  /* of its indices */
    int64_t chain; /* or one of the two below */
} triangle;

enum {
    GROUND = -1,
    STILL = -2
};

typedef struct {
    tw_job job;
    tw_box box;
    TW_LIST(triangle) cells[SIDE_M][SIDE_M];
    TW_LIST(void *) meshes;
} scene;

typedef struct {
    double ground_m, water_m, other_water_m;
    double still_m, sheet_m;
} column;

static tw_vec place_of(const tw_mesh *mesh, const tw_mesh_vertex *v)
{
    return (tw_vec){mesh->origin_x_m + v->position[0], mesh->origin_y_m + v->position[1]};
}

static const tw_mesh_vertex *corner_of(triangle t, size_t k)
{
    return &t.mesh->vertices[t.mesh->indices[t.first + k % 3]];
}

static tw_vec corner_at(triangle t, size_t k)
{
    return place_of(t.mesh, corner_of(t, k));
}

static void count(audit_count *c, bool failed, double by_m, tw_vec at)
{
    c->tried++;
    c->failed += failed;
    if (failed && by_m >= c->worst_m)
        *c = (audit_count){c->tried, c->failed, by_m, at};
}

static void add_mesh(scene *s, tw_mesh *mesh, int64_t chain, audit *found)
{
    assert_non_null(mesh);
    assert_true(TW_PUSH(&s->job, &s->meshes, mesh));
    for (triangle t = {mesh, 0, chain}; t.first < mesh->index_count; t.first += 3) {
        tw_vec p[3] = {corner_at(t, 0), corner_at(t, 1), corner_at(t, 2)};
        double twice_m2 = tw_cross(tw_sub(p[1], p[0]), tw_sub(p[2], p[0]));
        count(&found->flips, twice_m2 < 0, -twice_m2, p[0]);
        tw_box box = tw_box_move(tw_box_of(p, 3), tw_scale(s->box.min, -1));
        for (int y = (int)tw_max(box.min.y, 0); y <= box.max.y && y < SIDE_M; y++)
            for (int x = (int)tw_max(box.min.x, 0); x <= box.max.x && x < SIDE_M; x++)
                assert_true(TW_PUSH(&s->job, &s->cells[y][x], t));
    }
}

/* False if the triangle isn't over the point, or can be seen through there. */
static bool height_on(triangle t, tw_vec p, double *height_m)
{
    double total = 0;
    double opacity = 0;
    *height_m = 0;
    for (size_t k = 0; k < 3; k++) {
        double share = tw_cross(tw_sub(corner_at(t, k + 1), p), tw_sub(corner_at(t, k + 2), p));
        if (share < -1e-9)
            return false;
        total += share;
        *height_m += share * corner_of(t, k)->position[2];
        opacity += share * corner_of(t, k)->opacity;
    }
    *height_m /= total;
    return total > 1e-9 && opacity / total > 0.999;
}

/* The highest of each. Water is "other" unless it is the given triangles' own. */
static column column_at(const scene *s, tw_vec p, const tw_mesh *own, size_t own_piece)
{
    column c = {NAN, NAN, NAN, NAN, NAN};
    tw_vec cell = tw_sub(p, s->box.min);
    const triangle *list = s->cells[(int)cell.y][(int)cell.x].items;
    for (size_t i = 0; i < s->cells[(int)cell.y][(int)cell.x].count; i++) {
        double height_m;
        if (!height_on(list[i], p, &height_m))
            continue;
        double *top_m = list[i].chain == GROUND ? &c.ground_m : &c.water_m;
        *top_m = fmax(*top_m, height_m);
        c.still_m = list[i].chain == STILL ? fmax(c.still_m, height_m) : c.still_m;
        c.sheet_m = list[i].chain >= 0 ? fmax(c.sheet_m, height_m) : c.sheet_m;
        bool is_own = own && list[i].mesh == own &&
                      own->indices[list[i].first] / TW_SHEET_STRANDS == own_piece;
        if (list[i].chain != GROUND && !is_own)
            c.other_water_m = fmax(c.other_water_m, height_m);
    }
    return c;
}

static void audit_wet_point(const scene *s, const tw_area *area, tw_vec p, audit *found)
{
    double bank_m = tw_bank_at(area, p.x, p.y);
    column c = bank_m < 0 ? column_at(s, p, NULL, 0) : (column){.ground_m = NAN};
    if (isnan(c.ground_m))
        return;
    count(&found->gaps, isnan(c.water_m), -bank_m, p);
    count(&found->pokes, c.ground_m > c.water_m + TOLERANCE_M, c.ground_m - c.water_m, p);
}

/* Blocks that are plainly dry are passed over, and those far from any bank get one probe a metre.
 */
static void audit_wet_points(const scene *s, const tw_area *area, audit *found)
{
    for (int block = 0; block < BLOCKS * BLOCKS; block++) {
        div_t at = div(block, BLOCKS);
        tw_vec corner = tw_add(s->box.min, (tw_vec){at.rem * BLOCK_M, at.quot * BLOCK_M});
        double bank_m = tw_bank_at(area, corner.x + BLOCK_M / 2.0, corner.y + BLOCK_M / 2.0);
        int side = BLOCK_M * (bank_m < -BLOCK_M ? 1 : PROBES_A_METRE);
        for (int i = 0; bank_m < BLOCK_M * M_SQRT1_2 && i < side * side; i++) {
            div_t probe = div(i, side);
            tw_vec offset =
                tw_scale((tw_vec){probe.rem + 0.37, probe.quot + 0.61}, (double)BLOCK_M / side);
            audit_wet_point(s, area, tw_add(corner, offset), found);
        }
    }
}

/* One probe a square metre. A sheet's triangles are as wide as half of it, so the margin for those
 * that run past the shore grows with the nearest river's width. */
static void audit_survey(const scene *s, const tw_area *area, const tw_ground *ground, audit *found)
{
    for (int i = 0; i < SIDE_M * SIDE_M; i++) {
        div_t probe = div(i, SIDE_M);
        tw_vec p = tw_add(s->box.min, (tw_vec){probe.rem + 0.37, probe.quot + 0.61});
        column c = column_at(s, p, NULL, 0);
        tw_water water = {.size = sizeof water};
        if (isnan(c.ground_m) || tw_water_at(area, p.x, p.y, &water) == TW_OUTSIDE)
            continue;
        if (water.bank_m > SHORE_M)
            count(&found->floods, c.still_m > c.ground_m + TOLERANCE_M, c.still_m - c.ground_m, p);
        double shore_m = tw_true_shore(area, p, INFINITY).bank_m;
        if (shore_m < -PAST_SHORE_M - water.width_m / 4)
            count(&found->doubles, !isnan(c.sheet_m), -shore_m, p);
        tw_levels levels = {.size = sizeof levels};
        tw_levels_at(ground, p.x, p.y, &levels);
        double off_m = fabs(levels.level_m - c.water_m);
        if (shore_m < -PAST_SHORE_M)
            count(&found->levels, !(off_m <= 2 * TOLERANCE_M), off_m, p);
    }
}

static void audit_edge(const scene *s, const tw_mesh *mesh, size_t piece, size_t strand,
                       audit *found)
{
    const tw_mesh_vertex *a = &mesh->vertices[piece * TW_SHEET_STRANDS + strand];
    const tw_mesh_vertex *b = a + TW_SHEET_STRANDS;
    double dive_m = mesh->vertices[piece * TW_SHEET_STRANDS + 2].position[2] - a->position[2];
    for (int k = 0; k < 3 && a->opacity == 1 && b->opacity == 1; k++) {
        double t = (k + 0.5) / 3;
        tw_vec p = tw_lerp(place_of(mesh, a), place_of(mesh, b), t);
        if (!tw_box_holds(tw_box_grow(s->box, -2 * TOLERANCE_M), p))
            continue;
        /* Just outside the edge, since the two arms of a hairpin meet edge to edge. */
        tw_vec left = tw_left(tw_unit(tw_sub(place_of(mesh, b), place_of(mesh, a))));
        column c = column_at(s, tw_add(p, tw_scale(left, strand ? TOLERANCE_M : -TOLERANCE_M)),
                             mesh, piece);
        double above_m =
            tw_mix(a->position[2], b->position[2], t) - fmax(c.ground_m, c.other_water_m);
        count(&found->edges, !isnan(c.ground_m) && above_m > TOLERANCE_M, above_m, p);
        count(&found->dives, dive_m > 0.5, dive_m, p);
    }
}

static void audit_sheet(const scene *s, const tw_mesh *mesh, audit *found)
{
    for (size_t piece = 0; (piece + 2) * TW_SHEET_STRANDS <= mesh->vertex_count; piece++) {
        const tw_mesh_vertex *middle = &mesh->vertices[piece * TW_SHEET_STRANDS + 2];
        double rise_m = middle[TW_SHEET_STRANDS].position[2] - middle->position[2];
        count(&found->rises, rise_m > 0, rise_m, place_of(mesh, middle));
        audit_edge(s, mesh, piece, 0, found);
        audit_edge(s, mesh, piece, TW_SHEET_STRANDS - 1, found);
    }
}

void audit_square(const tw_area *area, const tw_ground *ground, tw_vec middle, audit *found)
{
    tw_job job = tw_job_begin(NULL);
    scene *s = TW_NEW(&job, scene, 1);
    tw_vec corner = {round(middle.x) - SIDE_M / 2.0, round(middle.y) - SIDE_M / 2.0};
    s->job = tw_job_begin(NULL);
    s->box = (tw_box){corner, tw_add(corner, (tw_vec){SIDE_M, SIDE_M})};
    tw_mesh *still = NULL;
    tw_mesh_square square = {sizeof square, corner.x, corner.y, SIDE_M, SIDE_M, 0};
    add_mesh(s, tw_ground_mesh(ground, &square, &still, NULL), GROUND, found);
    add_mesh(s, still, STILL, found);
    size_t chunks[256];
    size_t near =
        tw_sheets_near(ground, middle.x, middle.y, SIDE_M * 0.73, chunks, TW_COUNT(chunks));
    assert_in_range(near, 0, TW_COUNT(chunks));
    for (size_t i = 0; i < near; i++)
        add_mesh(s, tw_sheet_mesh(ground, chunks[i], NULL), (int64_t)chunks[i], found);
    audit_wet_points(s, area, found);
    if (area->network.banks.count > 0)
        audit_survey(s, area, ground, found);
    for (size_t i = 2; i < s->meshes.count; i++)
        audit_sheet(s, s->meshes.items[i], found);
    for (size_t i = 0; i < s->meshes.count; i++)
        tw_mesh_free(s->meshes.items[i]);
    tw_job_end(&s->job, NULL);
    tw_job_end(&job, NULL);
}

audit audit_area(const tw_area *area, size_t count)
{
    audit found = {0};
    tw_error error;
    tw_ground *ground = tw_ground_open(area, NULL, &error);
    assert_ok(ground != NULL, error);
    tw_area_info info = {.size = sizeof info};
    tw_area_describe(area, &info);
    tw_fall_info fall = {.size = sizeof fall};
    for (size_t i = 0; tw_area_fall(area, i, &fall); i += info.fall_count / count + 1)
        audit_square(area, ground, (tw_vec){fall.foot[0], fall.foot[1]}, &found);
    tw_reach_info reach = {.size = sizeof reach};
    tw_reach_point point = {.size = sizeof point};
    for (size_t i = 0; tw_area_reach(area, i, &reach); i += info.reach_count / count + 1)
        for (size_t k = 0; k < 3; k++)
            if (tw_area_reach_point(area, i, k * (reach.point_count - 1) / 2, &point))
                audit_square(area, ground, (tw_vec){point.x_m, point.y_m}, &found);
    const tw_network *network = &area->network;
    tw_indices banks = {0};
    tw_job job = tw_job_begin(NULL);
    for (uint32_t i = 0; i < network->banks.count; i++)
        if (network->banks.items[i].kind != TW_SEA &&
            tw_box_holds(tw_grid_box(&area->header.grid), network->shores.points.items[i]))
            assert_true(TW_PUSH(&job, &banks, i));
    for (size_t i = 0; i < banks.count; i += banks.count / count + 1)
        audit_square(area, ground, network->shores.points.items[banks.items[i]], &found);
    tw_job_end(&job, NULL);
    tw_ground_close(ground);
    return found;
}

static void print_count(const char *name, audit_count c)
{
    printf("  %-7s %zu of %zu", name, c.failed, c.tried);
    if (c.failed)
        printf(", worst %.2f at %.2f,%.2f", c.worst_m, c.worst_at.x, c.worst_at.y);
    putchar('\n');
}

void print_audit(const char *name, const audit *found)
{
    puts(name);
    print_count("pokes", found->pokes);
    print_count("gaps", found->gaps);
    print_count("edges", found->edges);
    print_count("flips", found->flips);
    print_count("rises", found->rises);
    print_count("floods", found->floods);
    print_count("doubles", found->doubles);
    print_count("levels", found->levels);
    print_count("dives", found->dives);
}

size_t audit_faults(const audit *found)
{
    return found->pokes.failed + found->gaps.failed + found->edges.failed + found->flips.failed +
           found->rises.failed + found->floods.failed + found->doubles.failed +
           found->levels.failed;
}

void assert_sound(const char *name, const audit *found)
{
    if (audit_faults(found) == 0 && found->flips.tried && found->rises.tried &&
        found->pokes.tried && found->edges.tried)
        return;
    print_audit(name, found);
    fail_at(__FILE__, __LINE__, "the water doesn't sit in the ground of %s", name);
}
