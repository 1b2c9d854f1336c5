/* The waterways table, a row to a line. It is the network itself, splits and all, so this one
 * export reads the network and not water.h. */
#include "sources/waterways/waterways.h"

#include "export/export.h"
#include "export/shortest.h"
#include "io/text/json.h"
#include "runtime/area/area.h"
#include "runtime/network/topology.h"
#include "sources/waterways/lookup.h"

#include <inttypes.h>

/* A creek can be jumped, and a stream waded or spanned by a tree. */
static const float CREEK_BELOW_M = 2, STREAM_BELOW_M = 10;

/* Just under half of a position's step, so that it rounds back to the same one. */
static const double POSITION_TOLERANCE_M = 0.499 / 1024;

/* Reaches that end in the same place, as a chain of indices plus one. */
typedef struct {
    uint32_t *first; /* by place */
    uint32_t *next;  /* by reach */
} chains;

typedef struct {
    tw_job *job;
    FILE *out;
    const tw_area *area;
    const tw_network *network;
    tw_vec half;
    bool has_banks;
    bool renumbers; /* the reaches' own ids aren't unique, or needn't be */
    const uint32_t *orders;
    const tw_placed *heads;
    tw_ring_index shores;
    int64_t *lake_ids;         /* by ring */
    uint32_t *entered, *left;  /* by reach: a lake's first ring, plus one */
    bool *is_fed;              /* by reach */
    chains tributaries, feeds; /* by the first reach that they join, and by a lake's first ring */
} writer;

static int64_t id_of(const writer *w, uint32_t reach)
{
    return w->renumbers ? (int64_t)reach + 1 : w->network->reaches.items[reach].id;
}

/* ---- Who meets whom ------------------------------------------------------------------------- */

/* A channel, or a lake with no level, is an outer ring and the holes that follow it. */
static bool begins_water(const writer *w, uint32_t ring)
{
    const tw_rings *shores = &w->network->shores;
    const tw_lake *lake = tw_network_lake_of_ring(w->network, ring);
    uint32_t tag = shores->rings.items[ring].tag;
    if (lake || tag == TW_SEA)
        return lake && lake->first_ring == ring;
    return ring == 0 || shores->rings.items[ring - 1].tag != tag ||
           tw_ring_area_m2(shores, shores->rings.items[ring]) > 0;
}

static bool name_lakes(writer *w)
{
    tw_names taken = {0};
    for (uint32_t i = 0; i < w->network->lakes.count; i++)
        if (!TW_PUSH(w->job, &taken, (tw_named){w->network->lakes.items[i].id, i}))
            return false;
    tw_names_sort(&taken);
    int64_t spare = 0;
    for (uint32_t ring = 0; ring < w->network->shores.rings.count; ring++) {
        const tw_lake *lake = tw_network_lake_of_ring(w->network, ring);
        if (!lake && begins_water(w, ring))
            while (tw_names_find(&taken, ++spare) != TW_NOT_FOUND)
                continue;
        w->lake_ids[ring] = lake ? lake->id : spare;
    }
    return true;
}

/* The first ring of the lake that a reach ends in, plus one; 0 if that can't be told. */
static uint32_t lake_entered(const writer *w, uint32_t reach)
{
    const tw_lake *lake = tw_network_lake_below(w->network, reach);
    if (lake || w->network->reaches.items[reach].end != TW_END_LAKE)
        return lake ? lake->first_ring + 1 : 0;
    const tw_ring *around = tw_ring_index_find(&w->shores, tw_reach_tail(w->network, reach)->at);
    if (!around || around->tag != TW_LAKE)
        return 0;
    uint32_t ring = (uint32_t)(around - w->network->shores.rings.items);
    while (!begins_water(w, ring))
        ring--;
    return ring + 1;
}

static void chain(const chains *c, uint32_t place, uint32_t reach)
{
    c->next[reach] = c->first[place];
    c->first[place] = reach + 1;
}

static void find_meetings(const writer *w)
{
    const tw_network *network = w->network;
    for (size_t i = 0; i < network->links.count; i++)
        w->is_fed[network->links.items[i].to] = true;
    for (size_t i = 0; i < network->lakes.count; i++)
        if (network->lakes.items[i].outflow != TW_NO_REACH)
            w->left[network->lakes.items[i].outflow] = network->lakes.items[i].first_ring + 1;
    for (uint32_t reach = (uint32_t)network->reaches.count; reach-- > 0;) {
        tw_links links = tw_network_links_from(network, reach);
        w->entered[reach] = lake_entered(w, reach);
        if (links.count > 0)
            chain(&w->tributaries, links.items->to, reach);
        if (w->entered[reach])
            chain(&w->feeds, w->entered[reach] - 1, reach);
    }
}

static bool prepare(writer *w)
{
    tw_job *job = w->job;
    size_t reaches = w->network->reaches.count;
    size_t rings = w->network->shores.rings.count;
    w->orders = tw_network_orders(job, w->network);
    w->heads = tw_heads_sort(job, w->network);
    w->lake_ids = TW_NEW(job, int64_t, rings);
    w->entered = TW_NEW(job, uint32_t, reaches);
    w->left = TW_NEW(job, uint32_t, reaches);
    w->is_fed = TW_NEW(job, bool, reaches);
    w->tributaries = (chains){TW_NEW(job, uint32_t, reaches), TW_NEW(job, uint32_t, reaches)};
    w->feeds = (chains){TW_NEW(job, uint32_t, rings), TW_NEW(job, uint32_t, reaches)};
    tw_names names;
    if (job->error.status != TW_OK || !tw_ring_index_build(job, &w->network->shores, &w->shores) ||
        !name_lakes(w) || !tw_names_of_reaches(job, w->network, &names))
        return false;
    find_meetings(w);
    w->renumbers = w->has_banks || tw_names_sort(&names);
    return w->has_banks || !w->renumbers ||
           tw_warn(job, "some reaches share an id, so the table numbers them all afresh");
}

/* True if it joins just those reaches that a reader would find where it ends. */
static bool is_told_by_place(const writer *w, uint32_t reach, tw_links links)
{
    tw_vec at = tw_reach_tail(w->network, reach)->at;
    uint32_t met = 0;
    for (const tw_placed *head = tw_heads_from(w->heads, w->network->reaches.count, at);
         tw_equal(head->at, at); head++)
        if (head->index != reach && !w->left[head->index] &&
            (met == links.count || links.items[met++].to != head->index))
            return false;
    return met == links.count;
}

/* ---- Values --------------------------------------------------------------------------------- */

static void put(const writer *w, const char *text)
{
    fputs_unlocked(text, w->out);
}

static void put_float(const writer *w, const char *before, float value)
{
    put(w, before);
    tw_put_float(w->out, value);
}

/* What is worked out, and never read back. */
static void put_derived(const writer *w, const char *before, double value, double steps)
{
    put(w, before);
    tw_put_within(w->out, rint(value * steps) / steps, 0);
}

/* Opens a row, and leaves it open. */
static void put_place(const writer *w, const char *before, tw_vec at)
{
    at = tw_table_from_frame(w->half, at);
    put(w, before);
    put(w, "[");
    tw_put_within(w->out, at.x, POSITION_TOLERANCE_M);
    put(w, ", ");
    tw_put_within(w->out, at.y, POSITION_TOLERANCE_M);
}

static void put_current(const writer *w, float flow_x_mps, float flow_y_mps, float blend)
{
    put_float(w, ", ", flow_x_mps);
    put_float(w, ", ", flow_y_mps);
    put_float(w, ", ", blend);
}

static void put_chain(const writer *w, const char *before, const chains *c, uint32_t place)
{
    fprintf(w->out, "%s[", before);
    for (uint32_t at = c->first[place]; at; at = c->next[at - 1])
        fprintf(w->out, "%" PRId64 "%s", id_of(w, at - 1), c->next[at - 1] ? ", " : "");
    put(w, "]");
}

static void put_joined(const writer *w, const char *before, tw_links links)
{
    fprintf(w->out, "%s[", before);
    for (size_t i = 0; i < links.count; i++)
        fprintf(w->out, "%s%" PRId64, i ? ", " : "", id_of(w, links.items[i].to));
    put(w, "]");
}

/* Each item of a list begins a line. `count` is of those so far. */
static void begin_item(const writer *w, size_t *count, int indent)
{
    fprintf(w->out, "%s\n%*s", (*count)++ ? "," : "", indent, "");
}

static void end_list(const writer *w, size_t count, int indent)
{
    fprintf(w->out, "%s%*s]", count ? "\n" : "", count ? indent : 0, "");
}

/* ---- Reaches -------------------------------------------------------------------------------- */

/* Leaves the object open. */
static void put_tip(const writer *w, const char *key, tw_tip_kind kind, uint32_t lake, tw_vec at)
{
    fprintf(w->out, ",\n     \"%s\": {\"kind\": \"%s\"", key, TW_TIP_NAMES[kind]);
    if (lake)
        fprintf(w->out, ", \"id\": %" PRId64, w->lake_ids[lake - 1]);
    put_place(w, ", \"at\": ", at);
    put(w, "]");
}

static tw_tip_kind beginning_of(const writer *w, uint32_t reach)
{
    if (w->left[reach] || w->is_fed[reach])
        return w->left[reach] ? TW_TIP_LAKE : TW_TIP_CONFLUENCE;
    tw_vec at = tw_reach_head(w->network, reach)->at;
    return fabs(at.x) < w->half.x && fabs(at.y) < w->half.y ? TW_TIP_SPRING : TW_TIP_EDGE;
}

static void put_tips(const writer *w, uint32_t reach)
{
    static const tw_tip_kind by_end[] = {TW_TIP_CONFLUENCE, TW_TIP_SEA,  TW_TIP_LAKE,
                                         TW_TIP_SINK,       TW_TIP_EDGE, TW_TIP_SINK};
    uint32_t end = w->network->reaches.items[reach].end;
    tw_links links = tw_network_links_from(w->network, reach);
    put_tip(w, "from", beginning_of(w, reach), w->left[reach],
            tw_reach_head(w->network, reach)->at);
    put(w, "}");
    put_tip(w, "to", by_end[end], w->entered[reach], tw_reach_tail(w->network, reach)->at);
    if (links.count > 0 && !is_told_by_place(w, reach, links))
        put_joined(w, ", \"reaches\": ", links);
    put(w, end == TW_END_STRANDED ? ", \"stranded\": true}" : "}");
}

static const char *kind_of(const tw_point *points, uint32_t count)
{
    double widest_m = 0;
    for (uint32_t i = 0; i < count; i++)
        widest_m = tw_max(widest_m, points[i].width_m);
    if (widest_m < CREEK_BELOW_M)
        return "creek";
    return widest_m < STREAM_BELOW_M ? "stream" : "river";
}

static void put_reach(const writer *w, uint32_t reach)
{
    const tw_point *points = tw_reach_head(w->network, reach);
    uint32_t count = w->network->reaches.items[reach].count;
    fprintf(w->out, "{\"id\": %" PRId64 ", \"order\": %u, \"kind\": \"%s\"", id_of(w, reach),
            w->orders[reach], kind_of(points, count));
    if (w->has_banks)
        fprintf(w->out, ", \"source_id\": %" PRId64, w->network->reaches.items[reach].id);
    put_derived(w, ", \"length_m\": ", tw_points_length_m(points, count), 100);
    put_tips(w, reach);
    put(w, ",\n     \"line\": [");
    for (const tw_point *p = points; p < points + count; p++) {
        put_place(w, p > points ? "],\n      " : "\n      ", p->at);
        put_float(w, ", ", p->height_m);
        put_float(w, ", ", p->width_m);
        put_float(w, ", ", p->depth_m);
        put_float(w, ", ", p->discharge_m3s);
        if (w->has_banks)
            put_current(w, p->flow_x_mps, p->flow_y_mps, p->blend);
    }
    put(w, "]\n    ]}");
}

static void put_reaches(const writer *w)
{
    size_t count = 0;
    put(w, ",\n  \"reaches\": [");
    for (uint32_t i = 0; i < w->network->reaches.count; i++) {
        begin_item(w, &count, 4);
        put_reach(w, i);
    }
    end_list(w, count, 2);
}

/* ---- Shores --------------------------------------------------------------------------------- */

static void put_bank(const writer *w, const tw_bank *bank)
{
    put_float(w, ", ", bank->height_m);
    fprintf(w->out, ", %u", bank->kind);
    put_current(w, bank->flow_x_mps, bank->flow_y_mps, bank->blend);
    if (bank->segment == TW_NO_SEGMENT)
        return;
    uint32_t reach = w->network->points.items[bank->segment].reach;
    fprintf(w->out, ", %" PRId64 ", %u", id_of(w, reach),
            bank->segment - w->network->reaches.items[reach].first + 1);
}

static void put_ring(const writer *w, uint32_t index)
{
    tw_ring ring = w->network->shores.rings.items[index];
    for (uint32_t i = 0; i < ring.count; i++) {
        put_place(w, i ? "],\n      " : "[\n      ",
                  w->network->shores.points.items[ring.first + i]);
        if (w->has_banks)
            put_bank(w, &w->network->banks.items[ring.first + i]);
    }
    put(w, "]\n    ]");
}

static void put_lake_facts(const writer *w, uint32_t first, uint32_t end)
{
    const tw_lake *lake = tw_network_lake_of_ring(w->network, first);
    double area_m2 = 0;
    for (uint32_t ring = first; ring < end; ring++)
        area_m2 += tw_ring_area_m2(&w->network->shores, w->network->shores.rings.items[ring]);
    if (lake) {
        put_float(w, ", \"level_m\": ", lake->level_m);
        put_float(w, ", \"max_depth_m\": ", lake->max_depth_m);
    } else {
        put(w, ", \"level_m\": null, \"max_depth_m\": null");
    }
    put_derived(w, ", \"area_ha\": ", area_m2 / 1e4, 1e4);
    put_chain(w, ",\n     \"inflows\": ", &w->feeds, first);
    if (lake && lake->outflow != TW_NO_REACH)
        fprintf(w->out, ", \"outflow\": %" PRId64, id_of(w, lake->outflow));
    else
        put(w, ", \"outflow\": null");
}

static void put_water(const writer *w, uint32_t first)
{
    const tw_rings *shores = &w->network->shores;
    uint32_t end = first + 1;
    uint32_t tag = shores->rings.items[first].tag;
    while (end < shores->rings.count && shores->rings.items[end].tag == tag &&
           !begins_water(w, end))
        end++;
    fprintf(w->out, "{\"id\": %" PRId64, w->lake_ids[first]);
    if (tag == TW_LAKE)
        put_lake_facts(w, first, end);
    put(w, ",\n     \"outline\": ");
    put_ring(w, first);
    put(w, ", \"holes\": [");
    for (uint32_t ring = first + 1; ring < end; ring++) {
        put(w, ring > first + 1 ? ", " : "");
        put_ring(w, ring);
    }
    put(w, "]}");
}

static void put_waters(const writer *w, const char *key, tw_kind tag)
{
    size_t count = 0;
    fprintf(w->out, ",\n  \"%s\": [", key);
    for (uint32_t ring = 0; ring < w->network->shores.rings.count; ring++) {
        if (w->network->shores.rings.items[ring].tag == tag && begins_water(w, ring)) {
            begin_item(w, &count, 4);
            put_water(w, ring);
        }
    }
    end_list(w, count, 2);
}

static void put_sea(const writer *w)
{
    size_t count = 0;
    put_float(w, ",\n  \"sea\": {\"level_m\": ", w->network->sea_level_m);
    put(w, ", \"outlines\": [");
    for (uint32_t ring = 0; ring < w->network->shores.rings.count; ring++) {
        if (w->network->shores.rings.items[ring].tag == TW_SEA) {
            begin_item(w, &count, 4);
            put_ring(w, ring);
        }
    }
    end_list(w, count, 2);
    put(w, "}");
}

/* ---- Places along the way ------------------------------------------------------------------- */

static void put_spot(const writer *w, const char *before, const double spot[3])
{
    put_place(w, before, (tw_vec){spot[0], spot[1]});
    put_float(w, ", ", (float)spot[2]);
    put(w, "]");
}

static void put_falls(const writer *w)
{
    size_t count = 0;
    put(w, ",\n  \"falls\": [");
    for (tw_fall_info fall = {.size = sizeof fall}; tw_area_fall(w->area, count, &fall);) {
        begin_item(w, &count, 4);
        fprintf(w->out, "{\"reach\": %" PRId64, id_of(w, (uint32_t)fall.reach));
        put_derived(w, ", \"along_m\": ", fall.along_m, 100);
        put_spot(w, ", \"lip\": ", fall.lip);
        put_spot(w, ", \"foot\": ", fall.foot);
        put_derived(w, ", \"drop_m\": ", fall.drop_m, 100);
        put_derived(w, ", \"run_m\": ", fall.run_m, 100);
        fprintf(w->out, ", \"why\": \"%s\"}", tw_fall_cause_name(fall.cause));
    }
    end_list(w, count, 2);
}

/* Where one reach only runs on into another, there is none. */
static void put_confluences(const writer *w)
{
    size_t count = 0;
    put(w, ",\n  \"confluences\": [");
    for (uint32_t reach = 0; reach < w->network->reaches.count; reach++) {
        uint32_t first = w->tributaries.first[reach];
        tw_links links = first ? tw_network_links_from(w->network, first - 1) : (tw_links){0};
        if (!first || (!w->tributaries.next[first - 1] && links.count == 1))
            continue;
        begin_item(w, &count, 4);
        put_place(w, "{\"at\": ", tw_reach_head(w->network, reach)->at);
        put_float(w, "], \"height_m\": ", tw_reach_head(w->network, reach)->height_m);
        put_chain(w, ", \"inflows\": ", &w->tributaries, reach);
        put_joined(w, ", \"outflows\": ", links);
        put(w, "}");
    }
    end_list(w, count, 2);
}

static void put_mouths(const writer *w)
{
    size_t count = 0;
    put(w, ",\n  \"mouths\": [");
    for (uint32_t reach = 0; reach < w->network->reaches.count; reach++) {
        const tw_point *tail = tw_reach_tail(w->network, reach);
        if (w->network->reaches.items[reach].end != TW_END_SEA)
            continue;
        begin_item(w, &count, 4);
        fprintf(w->out, "{\"reach\": %" PRId64, id_of(w, reach));
        put_place(w, ", \"at\": ", tail->at);
        put_float(w, "], \"width_m\": ", tail->width_m);
        put_float(w, ", \"discharge_m3s\": ", tail->discharge_m3s);
        put(w, "}");
    }
    end_list(w, count, 2);
}

static void put_header(const writer *w, const char *credits)
{
    const tw_area_header *header = &w->area->header;
    fprintf(w->out,
            "{\n  \"version\": %d,\n  \"grid\": {\"columns\": %u, \"rows\": %u, \"texel_m\": ",
            w->has_banks ? TW_TABLE_VERSION : TW_PLAIN_TABLE_VERSION, header->grid.columns,
            header->grid.rows);
    tw_put_double(w->out, header->grid.texel_m);
    put(w, header->on_earth ? "},\n  \"center\": [" : "},\n  \"center\": null");
    if (header->on_earth) {
        tw_put_double(w->out, header->center.y);
        put(w, ", ");
        tw_put_double(w->out, header->center.x);
        put(w, "]");
    }
    fprintf(w->out, ",\n  \"credits\": %s", credits);
}

bool tw_export_waterways(const tw_export *export)
{
    const tw_area *area = export->area;
    writer w = {export->job, .area = area, .network = &area->network,
                .half = tw_grid_box(&area->header.grid).max,
                .has_banks = area->network.banks.count > 0};
    const char *credits = tw_json_print(w.job, tw_json_text(area->credits));
    tw_output output;
    if (!credits || !prepare(&w) || !tw_export_open(export, &output))
        return false;
    w.out = output.stream;
    put_header(&w, credits);
    put_reaches(&w);
    put_waters(&w, "lakes", TW_LAKE);
    if (w.has_banks)
        put_waters(&w, "channels", TW_RIVER);
    put_falls(&w);
    put_confluences(&w);
    put_mouths(&w);
    put_sea(&w);
    put(&w, "\n}\n");
    return tw_export_close(export, &output);
}
