/* What each reach of a table leaves and enters: as the table says, or else as its ends lie. */
#include "sources/waterways/build.h"

/* As the network's checker allows. */
static const double LEVEL_TOLERANCE_M = 0.01;

/* An end this near to a shore is taken to meet it. */
static const double SHORE_SLACK_M = 0.5;

typedef struct {
    const tw_builder *b;
    const tw_placed *heads;
    bool *is_fed;              /* by reach: another flows into it */
    uint32_t *outflows;        /* by the table's lake: a reach, plus one */
    uint32_t lost, lost_count; /* the first of the reaches that lead nowhere, and don't say so */
} joiner;

static tw_table_reach *tips_of(const joiner *j, uint32_t reach)
{
    return &j->b->table->reaches.items[reach];
}

static int64_t id_of(const joiner *j, uint32_t reach)
{
    return j->b->network->reaches.items[reach].id;
}

/* A lake of the table, TW_THE_SEA or TW_NOT_FOUND. A channel is no still water. */
static uint32_t water_at(const joiner *j, tw_vec at)
{
    static const tw_vec steps[] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (size_t i = 0; i < TW_COUNT(steps); i++) {
        const tw_ring *ring =
            tw_ring_index_find(&j->b->shores, tw_add(at, tw_scale(steps[i], SHORE_SLACK_M)));
        if (ring && tw_kind_of_water(j->b, ring->tag) != TW_RIVER)
            return ring->tag;
    }
    return TW_NOT_FOUND;
}

static bool is_lake(uint32_t water)
{
    return water != TW_NOT_FOUND && water != TW_THE_SEA;
}

/* ---- Lakes ---------------------------------------------------------------------------------- */

/* A lake's own lists may fill in what its reaches leave unsaid, but not gainsay them. */
static bool claim(const joiner *j, uint32_t lake, int64_t id, bool is_outflow)
{
    tw_id lake_id = j->b->table->lakes.items[lake].id;
    const char *key = is_outflow ? "outflow" : "inflows";
    uint32_t reach = tw_names_find(&j->b->reach_names, id);
    if (reach == TW_NOT_FOUND)
        return tw_refuse_water(j->b, lake,
                               "has reach %" PRId64 " in its \"%s\", and there is no such reach. "
                               "Take it out.",
                               id, key);
    tw_tip *tip = is_outflow ? &tips_of(j, reach)->from : &tips_of(j, reach)->to;
    if (tip->kind == TW_TIP_UNSAID || (tip->kind == TW_TIP_LAKE && !tip->lake.given))
        *tip = (tw_tip){TW_TIP_LAKE, .lake = lake_id};
    return (tip->kind == TW_TIP_LAKE && tip->lake.value == lake_id.value) ||
           tw_refuse_reach(j->b, reach,
                           "is in the \"%s\" of lake %" PRId64 ", but its \"%s\" says otherwise. "
                           "Make them agree.",
                           key, lake_id.value, is_outflow ? "from" : "to");
}

static bool claim_all(const joiner *j, uint32_t index)
{
    const tw_table_lake *lake = &j->b->table->lakes.items[index];
    for (uint32_t i = 0; i < lake->inflows.count; i++)
        if (!claim(j, index, j->b->table->ids.items[lake->inflows.first + i], false))
            return false;
    return !lake->outflow.given || claim(j, index, lake->outflow.value, true);
}

/* `verb` is "begins" or "ends". */
static bool find_lake(const joiner *j, const tw_tip *tip, const tw_point *p, const char *verb,
                      uint32_t *lake)
{
    *lake =
        tip->lake.given ? tw_names_find(&j->b->lake_names, tip->lake.value) : water_at(j, p->at);
    if (!is_lake(*lake) && tip->lake.given)
        return tw_refuse_reach(j->b, p->reach,
                               "%s in lake %" PRId64 ", which isn't among the \"lakes\". Add the "
                               "lake, or correct the id.",
                               verb, tip->lake.value);
    if (!is_lake(*lake))
        return tw_refuse_reach(
            j->b, p->reach, "%s in a lake, it says, but none lies there. Move that end into one.",
            verb);
    const tw_table_lake *found = &j->b->table->lakes.items[*lake];
    return !(fabs((double)p->height_m - (float)found->level_m) > LEVEL_TOLERANCE_M) ||
           tw_refuse_reach(j->b, p->reach,
                           "%s at a height of %.7g m in lake %" PRId64 ", whose level is %.7g m. "
                           "Make them the same.",
                           verb, p->height_m, found->id.value, found->level_m);
}

static bool enter_lake(const joiner *j, uint32_t reach)
{
    tw_network *network = j->b->network;
    uint32_t lake;
    /* A lake that shares a surveyed river's outline has no id. The checker finds if it is there. */
    if (j->b->table->has_banks && !tips_of(j, reach)->to.lake.given &&
        !is_lake(water_at(j, tw_reach_tail(network, reach)->at)))
        return true;
    return find_lake(j, &tips_of(j, reach)->to, tw_reach_tail(network, reach), "ends", &lake) &&
           (j->b->level_of[lake] == TW_NOT_FOUND ||
            TW_PUSH(j->b->job, &network->inflows, (tw_link){reach, j->b->level_of[lake]}));
}

static bool leave_lake(const joiner *j, uint32_t reach)
{
    tw_network *network = j->b->network;
    uint32_t lake;
    if (!find_lake(j, &tips_of(j, reach)->from, tw_reach_head(network, reach), "begins", &lake))
        return false;
    if (j->b->level_of[lake] == TW_NOT_FOUND)
        return true;
    if (j->outflows[lake])
        return tw_refuse_water(j->b, lake,
                               "has two outflows, reach %" PRId64 " and reach %" PRId64 ". Let one "
                               "reach leave it, and split that.",
                               id_of(j, j->outflows[lake] - 1), id_of(j, reach));
    j->outflows[lake] = reach + 1;
    network->lakes.items[j->b->level_of[lake]].outflow = reach;
    return true;
}

/* ---- Junctions ------------------------------------------------------------------------------ */

static bool refuse_gap(const joiner *j, uint32_t from, uint32_t to)
{
    tw_vec head = tw_reach_head(j->b->network, to)->at;
    tw_vec at = tw_table_from_frame(j->b->half, head);
    return tw_refuse_reach(j->b, from,
                           "ends %.4g m from the head of reach %" PRId64 ", at [%.4f, %.4f]. Close "
                           "the gap, or say in its \"to\" how it ends.",
                           tw_distance(tw_reach_tail(j->b->network, from)->at, head), id_of(j, to),
                           at.x, at.y);
}

static bool add_link(const joiner *j, uint32_t from, uint32_t to)
{
    tw_network *network = j->b->network;
    const tw_point *tail = tw_reach_tail(network, from);
    const tw_point *head = tw_reach_head(network, to);
    if (!tw_equal(tail->at, head->at))
        return refuse_gap(j, from, to);
    if (head->height_m > tail->height_m)
        return tw_refuse_reach(j->b, from,
                               "ends at %.7g m, and so runs uphill into reach %" PRId64 ", which "
                               "begins at %.7g m. Make the heights the same.",
                               tail->height_m, id_of(j, to), head->height_m);
    j->is_fed[to] = true;
    return TW_PUSH(j->b->job, &network->links, (tw_link){from, to});
}

static bool link_by_name(const joiner *j, uint32_t reach, tw_id_span named)
{
    for (uint32_t i = 0; i < named.count; i++) {
        int64_t id = j->b->table->ids.items[named.first + i];
        uint32_t to = tw_names_find(&j->b->reach_names, id);
        if (to == TW_NOT_FOUND)
            return tw_refuse_reach(j->b, reach,
                                   "joins reach %" PRId64 ", and there is no such reach. Correct "
                                   "its \"to\".",
                                   id);
        if (!add_link(j, reach, to))
            return false;
    }
    return true;
}

static bool may_join(const joiner *j, uint32_t from, uint32_t to)
{
    return to != from && tips_of(j, to)->from.kind != TW_TIP_LAKE;
}

static bool link_by_place(const joiner *j, uint32_t reach)
{
    tw_vec at = tw_reach_tail(j->b->network, reach)->at;
    for (const tw_placed *head = tw_heads_from(j->heads, j->b->network->reaches.count, at);
         tw_equal(head->at, at); head++)
        if (may_join(j, reach, head->index) && !add_link(j, reach, head->index))
            return false;
    return true;
}

/* The nearest reach that it could have joined, or TW_NO_REACH. */
static uint32_t head_within(const joiner *j, uint32_t reach, double limit_m)
{
    tw_vec at = tw_reach_tail(j->b->network, reach)->at;
    uint32_t nearest = TW_NO_REACH;
    for (const tw_placed *head = tw_heads_from(j->heads, j->b->network->reaches.count,
                                               (tw_vec){at.x - limit_m, -INFINITY});
         head->at.x <= at.x + limit_m; head++) {
        if (may_join(j, reach, head->index) && tw_distance(head->at, at) <= limit_m) {
            limit_m = tw_distance(head->at, at);
            nearest = head->index;
        }
    }
    return nearest;
}

/* ---- Ends ----------------------------------------------------------------------------------- */

static bool enter_sea(const joiner *j, uint32_t reach)
{
    const tw_network *network = j->b->network;
    float height_m = tw_reach_tail(network, reach)->height_m;
    return height_m >= network->sea_level_m - LEVEL_TOLERANCE_M ||
           tw_refuse_reach(j->b, reach,
                           "ends at %.7g m, below the sea's level of %.7g m. Raise it to that.",
                           height_m, network->sea_level_m);
}

/* For a reach that joins no other. */
static tw_tip_kind guess_end(joiner *j, uint32_t reach)
{
    tw_vec at = tw_reach_tail(j->b->network, reach)->at;
    uint32_t water = water_at(j, at);
    if (water != TW_NOT_FOUND)
        return water == TW_THE_SEA ? TW_TIP_SEA : TW_TIP_LAKE;
    if (head_within(j, reach, tw_reach_tail(j->b->network, reach)->width_m) != TW_NO_REACH)
        return TW_TIP_CONFLUENCE;
    if (!tw_box_holds(tw_box_grow(tw_grid_box(j->b->grid), -j->b->grid->texel_m), at))
        return TW_TIP_EDGE;
    j->lost = j->lost_count++ ? j->lost : reach;
    return TW_TIP_SINK;
}

static bool refuse_lone_end(const joiner *j, uint32_t reach)
{
    uint32_t near = head_within(j, reach, 10.0 * tw_reach_tail(j->b->network, reach)->width_m);
    if (near != TW_NO_REACH)
        return refuse_gap(j, reach, near);
    return tw_refuse_reach(j->b, reach,
                           "ends at a confluence, but no reach begins there. Close the gap, cut "
                           "the river that it joins in two at that point, or change its \"to\".");
}

static bool end_alone(joiner *j, uint32_t reach)
{
    tw_tip *to = &tips_of(j, reach)->to;
    uint32_t *end = &j->b->network->reaches.items[reach].end;
    switch (to->kind == TW_TIP_UNSAID ? guess_end(j, reach) : to->kind) {
    case TW_TIP_CONFLUENCE:
        return refuse_lone_end(j, reach);
    case TW_TIP_LAKE:
        *end = TW_END_LAKE;
        return enter_lake(j, reach);
    case TW_TIP_SEA:
        *end = TW_END_SEA;
        return enter_sea(j, reach);
    case TW_TIP_EDGE:
        *end = TW_END_EDGE;
        return true;
    case TW_TIP_SINK:
        *end = to->stranded ? TW_END_STRANDED : TW_END_SINK;
        return true;
    default:
        return tw_refuse_reach(j->b, reach, "can't end at a spring. Correct its \"to\".");
    }
}

static bool end_reach(joiner *j, uint32_t reach)
{
    const tw_tip *to = &tips_of(j, reach)->to;
    size_t before = j->b->network->links.count;
    if ((to->kind == TW_TIP_CONFLUENCE || to->kind == TW_TIP_UNSAID) &&
        !(to->reaches.count ? link_by_name(j, reach, to->reaches) : link_by_place(j, reach)))
        return false;
    return j->b->network->links.count > before || end_alone(j, reach);
}

static bool begin_reach(const joiner *j, uint32_t reach)
{
    tw_tip_kind kind = tips_of(j, reach)->from.kind;
    if (kind == TW_TIP_SEA || kind == TW_TIP_SINK)
        return tw_refuse_reach(j->b, reach, "can't begin at a %s. Correct its \"from\".",
                               TW_TIP_NAMES[kind]);
    if (kind == TW_TIP_CONFLUENCE && !j->is_fed[reach])
        return tw_refuse_reach(j->b, reach,
                               "begins at a confluence, but no reach flows into it. Close the gap, "
                               "or make its \"from\" a spring.");
    bool seems_to_drain = kind == TW_TIP_UNSAID && !j->is_fed[reach] &&
                          is_lake(water_at(j, tw_reach_head(j->b->network, reach)->at));
    return !(kind == TW_TIP_LAKE || seems_to_drain) || leave_lake(j, reach);
}

bool tw_build_joins(const tw_builder *b)
{
    size_t count = b->network->reaches.count;
    joiner j = {b, tw_heads_sort(b->job, b->network), TW_NEW(b->job, bool, count),
                .outflows = TW_NEW(b->job, uint32_t, b->table->lakes.count)};
    bool ok = j.heads && j.is_fed && j.outflows;
    for (uint32_t i = 0; ok && i < b->table->lakes.count; i++)
        ok = claim_all(&j, i);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = end_reach(&j, i);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = begin_reach(&j, i);
    return ok && (j.lost_count == 0 ||
                  tw_warn(b->job,
                          "a reach with no \"to\" that ends at no other's head, lake, sea or edge "
                          "is taken to sink: %u of them, first reach %" PRId64,
                          j.lost_count, id_of(&j, j.lost)));
}
