/* Each area's shores, clipped to its cell and united with its neighbours'. That keeps only their
 * positions, so each point then looks up the rest in the area that it came from. */
#include "runtime/geo/edge_tree.h"
#include "runtime/network/current.h"
#include "sources/cut/cutter.h"
#include "sources/shapes/shapes.h"

/* A line that is straight in one frame is bent in another, by millimetres in this length. */
static const double LONGEST_EDGE_M = 400;

static bool add_degrees(const tw_cutter *c, const tw_cut_part *part, tw_ring ring, tw_rings *rings)
{
    const tw_vec *corners = &part->area->network.shores.points.items[ring.first];
    for (const tw_vec *at = corners; at + 1 < corners + ring.count; at++) {
        double parts = ceil(tw_min(tw_distance(at[0], at[1]), TW_MAX_SIDE_M) / LONGEST_EDGE_M);
        for (int k = 0; k < parts; k++)
            if (!TW_PUSH(c->job, &rings->points,
                         tw_cut_degrees(c, part, tw_lerp(at[0], at[1], k / parts))))
                return false;
    }
    return tw_rings_close(c->job, rings, 0);
}

/* Each piece is marked with a bit for the tw_kind of its rings. */
static bool read_part(const tw_cutter *c, const tw_cut_part *part, tw_workshop *shop,
                      tw_pieces *pieces)
{
    const tw_rings *shores = &part->area->network.shores;
    shop->window = part->box;
    if (shores->rings.count == 0 && part->area->tiles->cover == TW_SEA) {
        tw_vec corners[4];
        for (int k = 0; k < 4; k++)
            corners[k] = tw_box_corner(part->box, k);
        return tw_pieces_add(shop, tw_geometry_round(shop, corners, 4), 1U << TW_SEA, pieces);
    }
    bool ok = true;
    for (uint32_t kind = TW_RIVER; ok && kind <= TW_SEA; kind++) {
        tw_rings degrees = {0};
        for (size_t i = 0; ok && i < shores->rings.count; i++)
            if (shores->rings.items[i].tag == kind)
                ok = add_degrees(c, part, shores->rings.items[i], &degrees);
        ok = ok && tw_pieces_read(shop, &degrees, 1U << kind, pieces);
    }
    return ok;
}

/* A place on the shores of one of the areas. */
typedef struct {
    const tw_cut_part *part;
    const tw_network *network; /* NULL if that area is open sea */
    tw_vec at;                 /* in its metres */
    uint32_t edge;
} origin;

static origin origin_of(const tw_cutter *c, tw_vec degrees)
{
    const tw_cut_part *part = tw_cut_part_at(c, degrees);
    const tw_area *area = part->area;
    assert(area);
    tw_vec at = tw_frame_project(&area->frame, degrees);
    tw_nearest_edge nearest =
        tw_edge_tree_nearest(&area->shore_tree, &area->network.shores, at, INFINITY);
    return (origin){part, isinf(nearest.rank) ? NULL : &area->network, at, nearest.edge};
}

static const tw_lake *lake_at(origin o)
{
    if (!o.network)
        return NULL;
    const tw_ring *ring = tw_rings_find(&o.network->shores, o.edge);
    return tw_network_lake_of_ring(o.network, (uint32_t)(ring - o.network->shores.rings.items));
}

/* At the start of an edge of degrees, in a ring of that tag. */
static tw_bank bank_at(const tw_cutter *c, const tw_vec *ends, tw_kind tag)
{
    origin o = origin_of(c, tw_lerp(ends[0], ends[1], 0.5));
    tw_kind kind = o.network ? tw_shore_kind(o.network, o.edge) : TW_SEA;
    /* An edge along the window's side may be nearest to some other water. */
    bool fits = tag == TW_SEA || kind == TW_LAKE || kind == tag;
    tw_bank bank = {.kind = fits ? kind : tag, .segment = TW_NO_SEGMENT};
    if (!o.network || o.network->banks.count == 0) {
        const tw_lake *lake = lake_at(o);
        bank.height_m = lake ? lake->level_m : o.part->area->network.sea_level_m;
        bank.blend = bank.kind == TW_SEA ? 1.0F : 0.0F;
        return bank;
    }
    tw_vec start = tw_frame_project(&o.part->area->frame, ends[0]);
    tw_current current = tw_current_at(o.network, o.edge, false, NULL, start);
    uint32_t segment = o.network->banks.items[o.edge].segment;
    bank.flow_x_mps = (float)current.flow_mps.x;
    bank.flow_y_mps = (float)current.flow_mps.y;
    bank.height_m = (float)current.height_m;
    bank.blend = (float)current.blend;
    bank.segment = segment == TW_NO_SEGMENT ? segment : o.part->segment_of[segment];
    tw_cut_turn_flow(c, o.part, o.at, &bank.flow_x_mps, &bank.flow_y_mps);
    return bank;
}

/* Gives the network a ring of degrees. The window's sides are cut up, to bend with the frame. */
static bool add_ring(const tw_cutter *c, const tw_rings *degrees, tw_ring ring, bool with_banks)
{
    tw_network *network = c->network;
    const tw_vec *corners = &degrees->points.items[ring.first];
    tw_ring placed = {(uint32_t)network->shores.points.count, 0, ring.tag};
    for (uint32_t i = 0; i < ring.count; i++) {
        bool closes = i + 1 == ring.count;
        const tw_vec *at = closes ? corners : corners + i;
        double parts = tw_max(ceil(tw_earth_distance(at[0], at[1]) / (2 * LONGEST_EDGE_M)), 1);
        for (int k = 0; k < (closes ? 1 : parts); k++, placed.count++) {
            tw_vec ends[] = {tw_lerp(at[0], at[1], k / parts),
                             tw_lerp(at[0], at[1], (k + 1) / parts)};
            if (!TW_PUSH(c->job, &network->shores.points,
                         tw_network_round(tw_frame_project(&c->frame, ends[0]))) ||
                (with_banks && !TW_PUSH(c->job, &network->banks, bank_at(c, ends, ring.tag))))
                return false;
        }
    }
    return TW_PUSH(c->job, &network->shores.rings, placed);
}

static bool add_water(const tw_cutter *c, tw_workshop *shop, tw_piece piece, bool with_banks)
{
    tw_network *network = c->network;
    tw_kind tag = piece.marks & 1U << TW_RIVER ? TW_RIVER : TW_LAKE;
    tag = piece.marks & 1U << TW_SEA ? TW_SEA : tag;
    tw_rings degrees = {0};
    uint32_t first = (uint32_t)network->shores.rings.count;
    bool ok = tw_piece_outlines(shop, piece.polygon, tag, &degrees);
    for (size_t i = 0; ok && i < degrees.rings.count; i++)
        ok = add_ring(c, &degrees, degrees.rings.items[i], with_banks);
    const tw_lake *source = ok && tag == TW_LAKE && degrees.rings.count > 0
                                ? lake_at(origin_of(c, degrees.points.items[0]))
                                : NULL;
    if (!source)
        return ok;
    tw_lake lake = *source;
    lake.first_ring = first;
    lake.ring_count = (uint32_t)degrees.rings.count;
    lake.outflow = TW_NO_REACH;
    return TW_PUSH(c->job, &network->lakes, lake);
}

/* A reach may end a few metres short of its water, which may then lie outside the window. */
static bool check_ends(const tw_cutter *c)
{
    tw_ring_index index;
    if (!tw_ring_index_build(c->job, &c->network->shores, &index))
        return false;
    for (uint32_t i = 0; i < c->network->reaches.count; i++) {
        uint32_t *end = &c->network->reaches.items[i].end;
        if (*end != TW_END_SEA && *end != TW_END_LAKE)
            continue;
        if (!tw_shores_touch(c->network, &index, tw_reach_tail(c->network, i)->at,
                             *end == TW_END_SEA ? TW_SEA : TW_LAKE))
            *end = TW_END_EDGE;
    }
    return true;
}

bool tw_cut_shores(tw_cutter *c)
{
    tw_workshop shop;
    tw_workshop_begin(c->job, c->window, &shop);
    shop.source = c->name;
    tw_pieces pieces = {0};
    bool ok = true;
    bool with_banks = false;
    for (const tw_cut_part *part = c->parts; ok && part < c->parts + c->part_count; part++) {
        ok = read_part(c, part, &shop, &pieces);
        with_banks |= part->area->network.banks.count > 0;
    }
    shop.window = c->window;
    ok = ok && tw_pieces_unite(&shop, &pieces);
    for (size_t i = 0; ok && i < pieces.count; i++)
        ok = add_water(c, &shop, pieces.items[i], with_banks);
    return tw_workshop_end(&shop, ok) && check_ends(c);
}
