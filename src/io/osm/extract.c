/* A relation names its ways and a way its nodes, but a file lists them the other way round. So
 * that only what is wanted takes memory, it is scanned for relations and the nodes near the window,
 * then for ways, and then, if any of those run far off, for the rest of their nodes. */
#include "io/osm/extract.h"

#include "io/osm/outlines.h"
#include "runtime/base/search.h"
#include "runtime/base/sort.h"
#include "runtime/geo/window.h"

#include <string.h>

/* A way is near the window if one of its nodes is. No road runs straight for twice this. */
static const double NEAR_M = 10e3;

static const double STEPS_PER_DEGREE = 1e7;

enum {
    NO_PLACE = INT32_MIN,
    BULKY = TW_OSM_ROAD | TW_OSM_BUILDING,
    MAX_DRY_SAMPLES = 1000,
    /* 1.6 GB of points. */
    MAX_POINTS = 100000000,
};

/* A way or a relation that is kept. */
typedef struct {
    int64_t id;
    unsigned kinds;
    size_t first, count; /* of its nodes, or its members */
    size_t first_tag, tag_length;
} record;

typedef struct {
    int64_t id;
    int32_t x, y;
} node;

typedef TW_LIST(node) nodes;

typedef struct {
    tw_job *job; /* the caller's, for the extract */
    tw_job *scratch;
    unsigned kinds;
    tw_box window;
    tw_osm_extract *extract;
    tw_box node_box;

    nodes near, far; /* by id: all in the window, and those others that are wanted */
    size_t node_count;
    TW_LIST(record) relations, ways;
    TW_LIST(tw_osm_member) members;
    TW_LIST(int64_t) member_ids; /* in order */
    TW_LIST(int64_t) way_nodes;

    tw_box clip; /* the bounds that the file states, off the grid; empty if there are none */
    tw_line dry; /* some places on roads and buildings */
    tw_rings lines, joined, rings;
} loader;

/* ---- The scans ------------------------------------------------------------------------------ */

static bool keep_tags(const loader *l, const tw_osm_element *element, record *r)
{
    tw_osm_extract *extract = l->extract;
    size_t length = r->kinds ? element->tags.count : 0;
    r->first_tag = extract->tags.count;
    r->tag_length = length;
    if (!TW_RESERVE(l->job, &extract->tags, length + 1))
        return false;
    if (length > 0)
        memcpy(extract->tags.items + r->first_tag, element->tags.items, length);
    extract->tags.count += length;
    return true;
}

static bool add_shape(const loader *l, const record *r, unsigned kinds, const tw_rings *parts,
                      bool is_repaired)
{
    tw_rings *all = &l->extract->parts;
    if (parts->rings.count == 0)
        return true;
    tw_osm_shape shape = {r->id,
                          kinds,
                          is_repaired,
                          (uint32_t)all->rings.count,
                          (uint32_t)parts->rings.count,
                          r->first_tag,
                          r->tag_length,
                          tw_box_of(parts->points.items, parts->points.count)};
    if (!TW_RESERVE(l->job, &all->points, parts->points.count) ||
        !TW_RESERVE(l->job, &all->rings, parts->rings.count))
        return false;
    for (size_t i = 0; i < parts->rings.count; i++) {
        tw_ring part = parts->rings.items[i];
        all->rings.items[all->rings.count++] =
            (tw_ring){part.first + (uint32_t)all->points.count, part.count, 0};
    }
    memcpy(all->points.items + all->points.count, parts->points.items,
           parts->points.count * sizeof(tw_vec));
    all->points.count += parts->points.count;
    return TW_PUSH(l->job, &l->extract->shapes, shape);
}

static node node_of(const tw_osm_element *element)
{
    return (node){element->id, (int32_t)lrint(element->at.x * STEPS_PER_DEGREE),
                  (int32_t)lrint(element->at.y * STEPS_PER_DEGREE)};
}

/* For anything that begins with an id. */
static int by_id(const void *a, const void *b)
{
    return TW_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static node *find_node(const nodes *sorted, int64_t id)
{
    size_t at;
    TW_SEARCH(at, sorted->count, sorted->items[at].id < id);
    return at < sorted->count && sorted->items[at].id == id ? &sorted->items[at] : NULL;
}

/* False if the file lacks it. */
static bool find_place(const loader *l, int64_t id, tw_vec *at)
{
    const node *n = find_node(&l->near, id);
    n = n ? n : find_node(&l->far, id);
    if (!n || n->x == NO_PLACE)
        return false;
    *at = (tw_vec){n->x / STEPS_PER_DEGREE, n->y / STEPS_PER_DEGREE};
    return true;
}

static bool note_node(loader *l, const tw_osm_element *element)
{
    tw_vec at = element->at;
    l->node_box = tw_box_add(l->node_box, at);
    l->node_count++;
    if (l->kinds & BULKY && tw_window_meets(l->window, (tw_box){at, at}) &&
        !TW_PUSH(l->scratch, &l->near, node_of(element)))
        return false;
    record place = {.id = element->id, .kinds = element->kinds & l->kinds & TW_OSM_PLACE};
    const tw_rings point = {{&at, 1, 1}, {&(tw_ring){0, 1, 0}, 1, 1}};
    return !place.kinds ||
           (keep_tags(l, element, &place) && add_shape(l, &place, place.kinds, &point, false));
}

/* Until 2017, a multipolygon's tags were often on its outer way alone. */
static bool note_relation(loader *l, const tw_osm_element *element)
{
    record r = {element->id, .kinds = element->kinds & l->kinds & TW_OSM_AREAS,
                .first = l->members.count, .count = element->members.count};
    bool is_untagged = element->kinds == TW_OSM_MULTIPOLYGON && l->kinds & TW_OSM_AREAS;
    if (!(element->kinds & TW_OSM_MULTIPOLYGON) || !(r.kinds || is_untagged))
        return true;
    for (size_t i = 0; i < r.count; i++)
        if (!TW_PUSH(l->scratch, &l->members, element->members.items[i]) ||
            !TW_PUSH(l->scratch, &l->member_ids, element->members.items[i].id))
            return false;
    return keep_tags(l, element, &r) && TW_PUSH(l->scratch, &l->relations, r);
}

static bool note_node_or_relation(void *context, const tw_osm_element *element)
{
    return element->type == TW_OSM_NODE ? note_node(context, element)
                                        : note_relation(context, element);
}

static bool is_near(const loader *l, const tw_osm_element *way)
{
    for (size_t i = 0; i < way->members.count; i++)
        if (find_node(&l->near, way->members.items[i].id))
            return true;
    return false;
}

static bool note_way(void *context, const tw_osm_element *element)
{
    loader *l = context;
    l->extract->way_count++;
    record r = {element->id, .first = l->way_nodes.count, .count = element->members.count};
    if (r.count < 2)
        return true;
    bool is_closed = element->members.items[0].id == element->members.items[r.count - 1].id;
    r.kinds = element->kinds & l->kinds & (TW_OSM_LINES | TW_OSM_AREAS);
    if (is_closed && element->kinds & TW_OSM_FILLED)
        r.kinds &= TW_OSM_AREAS | TW_OSM_COAST;
    if (r.kinds & BULKY && !is_near(l, element))
        r.kinds &= ~(unsigned)BULKY;
    size_t at;
    TW_SEARCH(at, l->member_ids.count, l->member_ids.items[at] < r.id);
    if (!r.kinds && (at == l->member_ids.count || l->member_ids.items[at] != r.id))
        return true;
    if (l->way_nodes.count + r.count > MAX_POINTS)
        return tw_fail(l->job, TW_ERROR_LIMIT,
                       "%s: over %d of its nodes are wanted, the limit. Cut out what you need with "
                       "osmium extract.",
                       l->extract->path, MAX_POINTS);
    if (!TW_RESERVE(l->scratch, &l->way_nodes, r.count))
        return false;
    for (size_t i = 0; i < r.count; i++)
        l->way_nodes.items[l->way_nodes.count++] = element->members.items[i].id;
    return keep_tags(l, element, &r) && TW_PUSH(l->scratch, &l->ways, r);
}

static bool place_far_node(void *context, const tw_osm_element *element)
{
    const loader *l = context;
    node *wanted = find_node(&l->far, element->id);
    if (wanted)
        *wanted = node_of(element);
    return true;
}

static bool scan(loader *l, const tw_osm_file *file)
{
    tw_job *job = l->scratch;
    if (!tw_osm_scan(job, file, TW_OSM_NODE | TW_OSM_RELATION, note_node_or_relation, l))
        return false;
    if (l->node_count == 0)
        return tw_fail(job, TW_ERROR_NO_DATA,
                       "%s: it has no nodes that can be read. If it comes from Overpass, end the "
                       "query with (._;>;);out; and if it is a PBF, save it again with osmium cat.",
                       file->path);
    TW_SORT(&l->near, by_id);
    TW_SORT(&l->member_ids, by_id);
    if (!tw_osm_scan(job, file, TW_OSM_WAY, note_way, l))
        return false;
    TW_SORT(&l->ways, by_id);
    /* Where an id repeats, the first is the one that is found. */
    for (size_t i = 0; l->near.count < l->node_count && i < l->way_nodes.count; i++) {
        node n = {l->way_nodes.items[i], NO_PLACE, NO_PLACE};
        if (!find_node(&l->near, n.id) && !TW_PUSH(job, &l->far, n))
            return false;
    }
    TW_SORT(&l->far, by_id);
    return l->far.count == 0 || tw_osm_scan(job, file, TW_OSM_NODE, place_far_node, l);
}

/* ---- Shapes --------------------------------------------------------------------------------- */

static tw_rings *emptied(tw_rings *rings)
{
    rings->points.count = rings->rings.count = 0;
    return rings;
}

/* A line for each run of its nodes that the file has. */
static bool add_runs(const loader *l, const record *way, tw_rings *lines)
{
    for (size_t i = 0; i < way->count; i++) {
        tw_vec at;
        if (!(find_place(l, l->way_nodes.items[way->first + i], &at)
                  ? TW_PUSH(l->scratch, &lines->points, at)
                  : tw_lines_end(l->scratch, lines)))
            return false;
    }
    return tw_lines_end(l->scratch, lines);
}

/* Positive if the other of the box's two parts is meant. Water is the one with fewer roads and
 * buildings. Failing that, an area is more likely to be the lesser part of an extract than the
 * greater. */
static int votes_against(const loader *l, tw_job *job, unsigned kinds, const tw_rings *rings,
                         bool size_counts)
{
    enum {
        SIDE = 16
    };
    tw_ring_index index;
    if (!tw_ring_index_build(job, rings, &index))
        return 0;
    int votes = 0;
    for (size_t i = 0; kinds & TW_OSM_WATER && i < l->dry.count; i++)
        votes += tw_ring_index_find(&index, l->dry.items[i]) ? 1 : -1;
    if (votes != 0 || !size_counts)
        return votes;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            tw_vec at = {tw_mix(l->clip.min.x, l->clip.max.x, (column + 0.5) / SIDE),
                         tw_mix(l->clip.min.y, l->clip.max.y, (row + 0.5) / SIDE)};
            votes += tw_ring_index_find(&index, at) ? 1 : -1;
        }
    return votes;
}

/* What is missing from `joined` lies outside the extract. If every loose end runs out of its box,
 * the outline is closed along that. If not, as in a country's extract, they are joined straight. */
static bool repair_area(const loader *l, const record *r, bool has_outer)
{
    tw_job job = tw_job_child(l->job);
    tw_rings carried = {0};
    tw_rings pieces = {0};
    tw_rings rings = {0};
    bool ok = true;
    bool has_box = !tw_box_is_empty(l->clip) && !(r->kinds & TW_OSM_BUILDING);
    if (has_box)
        ok = tw_lines_carry_out(&job, &l->joined, l->clip, &carried) &&
             tw_lines_clip(&job, &carried, l->clip, &pieces);
    bool spans = has_box && pieces.rings.count > 0 && tw_pieces_span_box(&pieces, l->clip);
    if (ok && spans && has_outer) {
        ok = tw_pieces_close_in_box(&job, &pieces, l->clip, false, &rings);
        int votes = ok ? votes_against(l, &job, r->kinds, &rings, true) : 0;
        ok = ok &&
             (votes <= 0 || tw_pieces_close_in_box(&job, &pieces, l->clip, true, emptied(&rings)));
    } else if (ok && spans) {
        /* With only its islands here, it lies all round the box, unless roads show otherwise. */
        ok = tw_pieces_close_in_box(&job, &pieces, l->clip, true, &rings);
        if (ok && votes_against(l, &job, r->kinds, &rings, false) > 0)
            emptied(&rings);
    } else if (ok && has_outer) {
        ok = tw_lines_close_straight(&job, &l->joined, &rings);
    }
    ok = ok && add_shape(l, r, r->kinds & TW_OSM_AREAS, &rings, true);
    return tw_job_end_child(&job, l->job) && ok;
}

/* From `lines`. */
static bool add_area(loader *l, const record *r, bool has_outer)
{
    if (!tw_lines_join(l->scratch, &l->lines, true, emptied(&l->joined)))
        return false;
    bool is_whole = has_outer;
    for (size_t i = 0; i < l->joined.rings.count; i++)
        is_whole &= tw_line_is_closed(&l->joined, l->joined.rings.items[i]);
    return is_whole ? add_shape(l, r, r->kinds & TW_OSM_AREAS, &l->joined, false)
                    : repair_area(l, r, has_outer);
}

static bool add_relation(loader *l, record relation)
{
    bool has_outer = false;
    emptied(&l->lines);
    for (size_t i = 0; i < relation.count && l->ways.count > 0; i++) {
        tw_osm_member member = l->members.items[relation.first + i];
        record *way = bsearch(&member.id, l->ways.items, l->ways.count, sizeof *way, by_id);
        size_t before = l->lines.rings.count;
        if (way && !add_runs(l, way, &l->lines))
            return false;
        if (!way || member.is_inner)
            continue;
        has_outer |= l->lines.rings.count > before;
        if (!relation.kinds) {
            relation.kinds = way->kinds & TW_OSM_AREAS;
            relation.first_tag = way->first_tag;
            relation.tag_length = way->tag_length;
        }
        /* By itself, an outer way that repeats the tags would fill the holes. */
        const char *tags = l->extract->tags.items;
        bool is_repeat =
            way->tag_length == relation.tag_length &&
            memcmp(tags + way->first_tag, tags + relation.first_tag, way->tag_length) == 0;
        way->kinds &= ~(relation.kinds & (is_repeat ? TW_OSM_AREAS : ~(unsigned)TW_OSM_LAND_USE));
    }
    return !relation.kinds || add_area(l, &relation, has_outer);
}

static bool add_way(loader *l, const record *way)
{
    const int64_t *ids = &l->way_nodes.items[way->first];
    bool is_area = way->kinds & TW_OSM_AREAS && ids[0] == ids[way->count - 1];
    return add_runs(l, way, emptied(&l->lines)) &&
           (!(way->kinds & TW_OSM_LINES) ||
            add_shape(l, way, way->kinds & TW_OSM_LINES, &l->lines, false)) &&
           (!is_area || add_area(l, way, true));
}

static bool find_dry_places(loader *l)
{
    for (size_t i = 0; i < l->ways.count; i += l->ways.count / MAX_DRY_SAMPLES + 1) {
        const record *way = &l->ways.items[i];
        tw_vec at;
        if (way->kinds & BULKY && find_place(l, l->way_nodes.items[way->first], &at) &&
            tw_box_holds(l->clip, at) && !TW_PUSH(l->scratch, &l->dry, at))
            return false;
    }
    return true;
}

bool tw_osm_read(tw_job *job, const tw_inputs *inputs, const char *path, unsigned kinds,
                 tw_box window, tw_osm_extract *extract)
{
    static const tw_box earth = {{-180.01, -90.01}, {180.01, 90.01}};
    *extract = (tw_osm_extract){.path = path};
    tw_job scratch = tw_job_child(job);
    loader l = {
        job, &scratch, kinds, tw_window_grow(window, NEAR_M), extract, .node_box = TW_EMPTY_BOX};
    tw_osm_file file;
    bool ok = tw_osm_open(&scratch, inputs, path, &file) && scan(&l, &file);
    tw_osm_close(&file);

    /* Some tools state the whole Earth, or nothing but zeros. */
    tw_box stated = file.bounds;
    bool is_stated = tw_box_holds_box(earth, stated) && stated.min.x < stated.max.x &&
                     stated.min.y < stated.max.y && stated.max.x - stated.min.x < 359;
    extract->bounds = is_stated ? stated : l.node_box;
    l.clip = is_stated ? tw_box_grow(stated, -TW_OFF_GRID_DEG) : TW_EMPTY_BOX;
    ok = ok && find_dry_places(&l);
    for (size_t i = 0; ok && i < l.relations.count; i++)
        ok = add_relation(&l, l.relations.items[i]);
    for (size_t i = 0; ok && i < l.ways.count; i++)
        ok = !l.ways.items[i].kinds || add_way(&l, &l.ways.items[i]);
    return tw_job_end_child(&scratch, job) && ok;
}
