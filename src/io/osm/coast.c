/* A country's extract holds only a part of its box, and its coast stops at borders. No one polygon
 * can be made of that, so the sea is settled a cell at a time, where it can be. */
#include "io/osm/coast.h"

#include "io/osm/outlines.h"
#include "runtime/geo/polyline.h"

/* A cell of about 7 km is halved where the coast ends in it, down to about 100 m. */
static const double CELL_DEG = 1.0 / 16, LEAST_CELL_DEG = 1.0 / 1024;

/* A cell with no coast in it takes the side of the nearest, if that is within this of its middle.
 * Both are beyond what a coast of the whole world is wrong by. The sea's is the less, since the far
 * shore of a strait may be another country's, and missing. */
static const double LAND_REACH_DEG = 0.2, SEA_REACH_DEG = 0.07;

enum {
    EDGES_A_LEAF = 16
};

bool tw_osm_coast_join(tw_job *job, const tw_osm_extract *extract, tw_osm_coast *coast)
{
    *coast = (tw_osm_coast){.bounds = tw_box_grow(extract->bounds, -TW_OFF_GRID_DEG)};
    tw_job scratch = tw_job_child(job);
    tw_rings ways = {.points = extract->parts.points};
    tw_rings joined = {0};
    bool ok = true;
    for (size_t i = 0; i < extract->shapes.count; i++) {
        const tw_osm_shape *shape = &extract->shapes.items[i];
        for (uint32_t k = 0; ok && shape->kinds & TW_OSM_COAST && k < shape->part_count; k++)
            ok = TW_PUSH(&scratch, &ways.rings, extract->parts.rings.items[shape->first_part + k]);
    }
    ok = ok && tw_lines_join(&scratch, &ways, false, &joined) &&
         tw_lines_carry_out(job, &joined, coast->bounds, &coast->lines);
    for (size_t i = 0; i < coast->lines.rings.count; i++) {
        tw_ring line = coast->lines.rings.items[i];
        for (uint32_t k = 0; ok && k + 1 < line.count; k += EDGES_A_LEAF) {
            uint32_t count = (uint32_t)tw_min(line.count - 1 - k, EDGES_A_LEAF);
            tw_box box = tw_box_of(&coast->lines.points.items[line.first + k], count + 1);
            ok = TW_PUSH(job, &coast->edges, (tw_box_node){box, 0, line.first + k, count});
        }
    }
    return tw_job_end_child(&scratch, job) && ok && tw_box_tree_build(job, &coast->edges);
}

typedef struct {
    tw_job *job;
    const tw_osm_coast *coast;
    tw_vec turn; /* from the extract's longitudes to the window's */
    tw_rings *sea, *known;
} tiler;

typedef enum {
    UNKNOWN,
    LAND,
    SEA
} side;

static side side_of(const tw_osm_coast *coast, tw_vec at)
{
    const tw_vec *points = coast->lines.points.items;
    tw_nearest_edge nearest = {.rank = LAND_REACH_DEG * LAND_REACH_DEG, .edge = UINT32_MAX};
    tw_box_search search;
    tw_box_search_begin(&search, &coast->edges, (tw_box){at, at}, LAND_REACH_DEG);
    for (uint32_t edge; tw_box_search_next(&search, &edge);) {
        tw_try_edge(&nearest, points, edge, at);
        search.reach = 1.001 * sqrt(nearest.rank);
    }
    if (nearest.edge == UINT32_MAX)
        return UNKNOWN;
    tw_ring line = *tw_rings_find(&coast->lines, nearest.edge);
    double along = tw_nearest_along(points[nearest.edge], points[nearest.edge + 1], at);
    bool is_at_end = (along == 0 && nearest.edge == line.first) ||
                     (along == 1 && nearest.edge + 2 == line.first + line.count);
    if (is_at_end && !tw_line_is_closed(&coast->lines, line))
        return UNKNOWN;
    return nearest.is_inside ? LAND : tw_length(nearest.away) < SEA_REACH_DEG ? SEA : UNKNOWN;
}

/* Whether the sea holds the box's south-west corner, going by the longest edge in the box. */
static bool is_corner_in_sea(tw_job *job, const tw_rings *pieces, tw_box box)
{
    const tw_vec *longest = pieces->points.items;
    for (size_t i = 0; i < pieces->rings.count; i++) {
        const tw_vec *edge = &pieces->points.items[pieces->rings.items[i].first];
        for (uint32_t k = 1; k < pieces->rings.items[i].count; k++, edge++)
            if (tw_distance(edge[0], edge[1]) > tw_distance(longest[0], longest[1]))
                longest = edge;
    }
    tw_vec inland = tw_scale(tw_left(tw_unit(tw_sub(longest[1], longest[0]))), 1e-10);
    tw_rings away = {0}; /* the part that doesn't hold the corner */
    tw_ring_index index;
    return tw_pieces_close_in_box(job, pieces, box, false, &away) &&
           tw_ring_index_build(job, &away, &index) &&
           tw_ring_index_find(&index, tw_add(tw_lerp(longest[0], longest[1], 0.5), inland));
}

static bool add_polygon(const tiler *t, const tw_rings *from, tw_rings *to)
{
    uint32_t tag = (uint32_t)to->rings.count;
    for (size_t i = 0; i < from->rings.count; i++) {
        tw_ring ring = from->rings.items[i];
        for (uint32_t k = 0; k < ring.count; k++)
            if (!TW_PUSH(t->job, &to->points, tw_add(from->points.items[ring.first + k], t->turn)))
                return false;
        if (!tw_rings_close(t->job, to, tag))
            return false;
    }
    return true;
}

static bool settle_cell(const tiler *t, tw_job *job, const tw_rings *pieces, tw_box box)
{
    side corner = pieces->rings.count == 0             ? side_of(t->coast, tw_box_middle(box))
                  : is_corner_in_sea(job, pieces, box) ? SEA
                                                       : LAND;
    tw_rings sea = {0};
    tw_rings whole = {0};
    return corner == UNKNOWN || (tw_pieces_close_in_box(job, pieces, box, corner == SEA, &sea) &&
                                 tw_pieces_close_in_box(job, &(tw_rings){0}, box, true, &whole) &&
                                 add_polygon(t, &sea, t->sea) && add_polygon(t, &whole, t->known));
}

/* The sides of `cells` are whole numbers of cells, or those of a part of one. */
static bool settle(const tiler *t, const tw_rings *lines, tw_box cells)
{
    tw_vec off_grid = {TW_OFF_GRID_DEG, TW_OFF_GRID_DEG};
    tw_box box = tw_box_overlap(tw_box_move(cells, off_grid), t->coast->bounds);
    if (!(box.min.x < box.max.x && box.min.y < box.max.y))
        return true;
    tw_job job = tw_job_child(t->job);
    tw_rings pieces = {0};
    tw_vec size = tw_sub(cells.max, cells.min);
    double longer = tw_max(size.x, size.y);
    bool ok = tw_lines_clip(&job, lines, box, &pieces);
    if (ok && longer <= CELL_DEG && tw_pieces_span_box(&pieces, box)) {
        ok = settle_cell(t, &job, &pieces, box);
    } else if (ok && longer > LEAST_CELL_DEG) {
        double half = longer > CELL_DEG ? CELL_DEG * floor(longer / CELL_DEG / 2) : longer / 2;
        tw_box first = cells;
        tw_box second = cells;
        if (size.x == longer)
            first.max.x = second.min.x = cells.min.x + half;
        else
            first.max.y = second.min.y = cells.min.y + half;
        ok = settle(t, &pieces, first) && settle(t, &pieces, second);
    }
    return tw_job_end_child(&job, t->job) && ok;
}

bool tw_osm_coast_sea(tw_job *job, const tw_osm_coast *coast, tw_box window, tw_rings *sea,
                      tw_rings *known)
{
    for (int turn = -1; turn <= 1 && coast->lines.rings.count > 0; turn++) {
        tiler t = {job, coast, {360.0 * turn, 0}, sea, known};
        tw_box w = tw_box_move(window, tw_scale(t.turn, -1));
        tw_box cells = {{floor(w.min.x / CELL_DEG), floor(w.min.y / CELL_DEG)},
                        {ceil(w.max.x / CELL_DEG), ceil(w.max.y / CELL_DEG)}};
        if (!settle(&t, &coast->lines,
                    (tw_box){tw_scale(cells.min, CELL_DEG), tw_scale(cells.max, CELL_DEG)}))
            return false;
    }
    return true;
}
