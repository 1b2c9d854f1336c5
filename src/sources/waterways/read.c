/* The table's keys, and what each holds. */
#include "sources/waterways/scan.h"

#include <inttypes.h>
#include <string.h>

const char *const TW_TIP_NAMES[] = {"spring", "confluence", "lake", "sea", "edge", "sink"};

/* Far beyond any area, and within what a float holds and what a double holds to a millimetre. */
static const double MAX_NUMBER = 1e9;

static bool are_modest(const tw_scanner *s, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i]) > MAX_NUMBER)
            return tw_scan_fail(s, "%g is too large for \"%s\". Its units are metres and m3/s.",
                                values[i], s->key);
    return true;
}

static bool scan_level(tw_scanner *s, void *target)
{
    return tw_scan_number(s, target) &&
           (fabs(*(double *)target) <= TW_MAX_HEIGHT_M ||
            tw_scan_fail(s, "\"%s\" must be within %g km.", s->key, TW_MAX_HEIGHT_M / 1000));
}

static bool scan_listed_id(tw_scanner *s, void *target)
{
    tw_id id;
    ((tw_id_span *)target)->count++;
    return tw_scan_id(s, &id) && TW_PUSH(s->stream.job, &s->table->ids, id.value);
}

static bool scan_ids(tw_scanner *s, void *target)
{
    ((tw_id_span *)target)->first = (uint32_t)s->table->ids.count;
    return tw_scan_list(s, scan_listed_id, target);
}

static bool require(const tw_scanner *s, bool given, const char *what)
{
    return given || tw_scan_fail(s, "it needs %s.", what);
}

/* Until `leave`, messages name this thing. */
static bool enter(tw_scanner *s, const char *noun, const tw_id *id, const tw_json_member *members,
                  size_t count)
{
    s->noun = noun;
    s->id = id;
    return tw_scan_object(s, members, count);
}

static bool leave(tw_scanner *s, bool ok)
{
    s->noun = NULL;
    s->id = NULL;
    return ok;
}

/* ---- Reaches -------------------------------------------------------------------------------- */

/* `start` spells out what comes before the current. */
static bool check_current(const tw_scanner *s, const char *start, double blend)
{
    return (blend >= 0 && blend <= 1) ||
           tw_scan_fail(s,
                        "a row of \"%s\" that goes on past [%s] must give its flow east, its flow "
                        "north, and a blend from 0 to 1.",
                        s->key, start);
}

static bool scan_point(tw_scanner *s, void *target)
{
    tw_network *network = target;
    double v[9] = {[6] = NAN, [8] = NAN};
    if (!tw_scan_row(s, v, 6, 9, "rows of [x, y, height, width, depth, discharge]") ||
        !are_modest(s, v, 9))
        return false;
    tw_table_current current = {(uint32_t)network->points.count, (float)v[6], (float)v[7],
                                (float)v[8]};
    if (!isnan(v[6]) && !(check_current(s, "x, y, height, width, depth, discharge", v[8]) &&
                          TW_PUSH(s->stream.job, &s->table->currents, current)))
        return false;
    return TW_PUSH(s->stream.job, &network->points,
                   (tw_point){{v[0], v[1]},
                              (float)v[2],
                              (float)v[3],
                              (float)v[4],
                              (float)v[5],
                              .reach = (uint32_t)network->reaches.count});
}

static bool scan_line(tw_scanner *s, void *target)
{
    return tw_scan_list(s, scan_point, target);
}

static bool scan_tip_kind(tw_scanner *s, void *target)
{
    size_t index;
    bool ok = tw_scan_choice(s, TW_TIP_NAMES, TW_TIP_UNSAID, &index);
    *(tw_tip_kind *)target = (tw_tip_kind)index;
    return ok;
}

static bool scan_tip(tw_scanner *s, void *target)
{
    tw_tip *tip = target;
    const tw_json_member members[] = {
        {"kind", scan_tip_kind, &tip->kind},
        {"id", tw_scan_id, &tip->lake},
        {"reaches", scan_ids, &tip->reaches},
        {"stranded", tw_scan_truth, &tip->stranded},
        {"at", NULL, NULL},
    };
    return tw_scan_object(s, members, TW_COUNT(members)) &&
           require(s, tip->kind != TW_TIP_UNSAID, "a \"kind\" in its \"from\" and its \"to\"");
}

static bool scan_reach(tw_scanner *s, void *target)
{
    tw_table *table = target;
    tw_network *network = &table->network;
    tw_table_reach tips = {.from.kind = TW_TIP_UNSAID, .to.kind = TW_TIP_UNSAID};
    tw_id id = {0};
    const tw_json_member members[] = {
        {"id", tw_scan_id, &id},        {"line", scan_line, network},
        {"from", scan_tip, &tips.from}, {"to", scan_tip, &tips.to},
        {"order", NULL, NULL},          {"kind", NULL, NULL},
        {"length_m", NULL, NULL},       {"source_id", tw_scan_id, &tips.source_id},
    };
    uint32_t first = (uint32_t)network->points.count;
    bool ok = enter(s, "reach", &id, members, TW_COUNT(members)) &&
              require(s, id.given, "an \"id\"") &&
              require(s, network->points.count - first >= 2, "a \"line\" of two rows or more");
    tw_reach reach = {id.value, first, .count = (uint32_t)network->points.count - first};
    return leave(s, ok) && TW_PUSH(table->job, &network->reaches, reach) &&
           TW_PUSH(table->job, &table->reaches, tips);
}

static bool scan_reaches(tw_scanner *s, void *target)
{
    *(bool *)target = true;
    return tw_scan_list(s, scan_reach, s->table);
}

/* ---- Still water ---------------------------------------------------------------------------- */

static bool scan_corner(tw_scanner *s, void *target)
{
    tw_table_rings *rings = target;
    double v[9] = {[2] = NAN, [6] = NAN};
    if (!tw_scan_row(s, v, 2, 9, "rows of [x, y]") || !are_modest(s, v, 7))
        return false;
    tw_table_bank given = {0};
    if (!isnan(v[2])) {
        if (!(v[3] == TW_RIVER || v[3] == TW_LAKE || v[3] == TW_SEA) ||
            fabs(v[2]) > TW_MAX_HEIGHT_M)
            return tw_scan_fail(
                s,
                "\"%s\" takes rows of [x, y], or of [x, y, height, kind, flow east, "
                "flow north, blend, reach, row], whose kind is 1, 2 or 3.",
                s->key);
        if (!check_current(s, "x, y, height, kind", v[6]))
            return false;
        given = (tw_table_bank){
            {(float)v[4], (float)v[5], (float)v[2], (float)v[6], (uint32_t)v[3], TW_NO_SEGMENT},
            v[7],
            v[8]};
        s->table->has_banks = true;
    }
    return TW_PUSH(s->stream.job, &rings->outlines.points, (tw_vec){v[0], v[1]}) &&
           TW_PUSH(s->stream.job, &rings->banks, given);
}

static bool scan_ring(tw_scanner *s, void *target)
{
    tw_table_rings *rings = target;
    size_t before = rings->outlines.rings.count;
    size_t first = rings->banks.count;
    if (!tw_scan_list(s, scan_corner, rings) || !tw_rings_close(s->stream.job, &rings->outlines, 0))
        return false;
    if (rings->outlines.rings.count == before)
        return tw_scan_fail(s, "a ring of \"%s\" needs three corners or more.", s->key);
    tw_table_bank closing = rings->banks.items[first];
    return rings->banks.count == rings->outlines.points.count ||
           TW_PUSH(s->stream.job, &rings->banks, closing);
}

static bool scan_rings(tw_scanner *s, void *target)
{
    return tw_scan_list(s, scan_ring, target);
}

/* It may come before the holes or after them, so it is marked. */
static bool scan_outline(tw_scanner *s, void *target)
{
    tw_rings *rings = &s->table->lake_rings.outlines;
    *(bool *)target = true;
    if (!scan_ring(s, &s->table->lake_rings))
        return false;
    rings->rings.items[rings->rings.count - 1].tag = TW_LAKE;
    return true;
}

static bool scan_lake(tw_scanner *s, void *target)
{
    tw_table *table = target;
    tw_table_lake lake = {.level_m = NAN,
                          .first_ring = (uint32_t)table->lake_rings.outlines.rings.count};
    bool has_outline = false;
    const tw_json_member members[] = {
        {"id", tw_scan_id, &lake.id},
        {"level_m", scan_level, &lake.level_m},
        {"max_depth_m", scan_level, &lake.max_depth_m},
        {"outline", scan_outline, &has_outline},
        {"holes", scan_rings, &table->lake_rings},
        {"inflows", scan_ids, &lake.inflows},
        {"outflow", tw_scan_id, &lake.outflow},
        {"area_ha", NULL, NULL},
    };
    bool ok = enter(s, "lake", &lake.id, members, TW_COUNT(members)) &&
              require(s, lake.id.given, "an \"id\"") && require(s, has_outline, "an \"outline\"") &&
              require(s, lake.max_depth_m >= 0, "a \"max_depth_m\" of 0 or more");
    lake.ring_count = (uint32_t)table->lake_rings.outlines.rings.count - lake.first_ring;
    return leave(s, ok) && TW_PUSH(table->job, &table->lakes, lake);
}

static bool scan_lakes(tw_scanner *s, void *target)
{
    return tw_scan_list(s, scan_lake, target);
}

static bool scan_channel(tw_scanner *s, void *target)
{
    tw_table *table = target;
    tw_table_lake channel = {.level_m = NAN,
                             .first_ring = (uint32_t)table->lake_rings.outlines.rings.count,
                             .is_channel = true};
    bool has_outline = false;
    const tw_json_member members[] = {{"id", tw_scan_id, &channel.id},
                                      {"outline", scan_outline, &has_outline},
                                      {"holes", scan_rings, &table->lake_rings}};
    bool ok = enter(s, "channel", &channel.id, members, TW_COUNT(members)) &&
              require(s, channel.id.given, "an \"id\"") &&
              require(s, has_outline, "an \"outline\"");
    channel.ring_count = (uint32_t)table->lake_rings.outlines.rings.count - channel.first_ring;
    table->has_banks = true;
    return leave(s, ok) && TW_PUSH(table->job, &table->lakes, channel);
}

static bool scan_channels(tw_scanner *s, void *target)
{
    return tw_scan_list(s, scan_channel, target);
}

static bool scan_sea(tw_scanner *s, void *target)
{
    tw_table *table = target;
    double level_m = 0;
    const tw_json_member members[] = {{"level_m", scan_level, &level_m},
                                      {"outlines", scan_rings, &table->sea}};
    bool ok = tw_scan_object(s, members, TW_COUNT(members));
    table->network.sea_level_m = ok ? (float)level_m : 0;
    return ok;
}

/* ---- Falls ---------------------------------------------------------------------------------- */

static bool scan_spot(tw_scanner *s, void *target)
{
    double v[3] = {0, 0, NAN};
    bool ok = tw_scan_row(s, v, 2, 3, "[x, y] or [x, y, height]") && are_modest(s, v, 3);
    *(tw_table_point *)target = (tw_table_point){{v[0], v[1]}, v[2]};
    return ok;
}

static bool scan_cause(tw_scanner *s, void *target)
{
    const char *names[TW_FALL_SEA_CLIFF + 1];
    for (size_t i = 0; i < TW_COUNT(names); i++)
        names[i] = tw_fall_cause_name((tw_fall_cause)i);
    size_t index;
    bool ok = tw_scan_choice(s, names, TW_COUNT(names), &index);
    *(tw_fall_cause *)target = ok ? (tw_fall_cause)index : TW_FALL_STEP;
    return ok;
}

static bool scan_fall(tw_scanner *s, void *target)
{
    tw_table *table = target;
    tw_table_fall fall = {.lip.at.x = NAN, .foot.at.x = NAN};
    const tw_json_member members[] = {
        {"reach", tw_scan_id, &fall.reach},
        {"lip", scan_spot, &fall.lip},
        {"foot", scan_spot, &fall.foot},
        {"why", scan_cause, &fall.cause},
        {"along_m", NULL, NULL},
        {"drop_m", NULL, NULL},
        {"run_m", NULL, NULL},
    };
    bool ok = enter(s, "fall of reach", &fall.reach, members, TW_COUNT(members)) &&
              require(s, fall.reach.given, "a \"reach\"") &&
              require(s, !isnan(fall.lip.at.x + fall.foot.at.x), "a \"lip\" and a \"foot\"");
    return leave(s, ok) && TW_PUSH(table->job, &table->falls, fall);
}

static bool scan_falls(tw_scanner *s, void *target)
{
    ((tw_table *)target)->has_falls = true;
    return tw_scan_list(s, scan_fall, target);
}

/* ---- The whole ------------------------------------------------------------------------------ */

static bool scan_version(tw_scanner *s, void *target)
{
    tw_id *version = target;
    return tw_scan_id(s, version) &&
           ((version->value >= TW_PLAIN_TABLE_VERSION && version->value <= TW_TABLE_VERSION) ||
            tw_scan_fail(s,
                         "the table is of version %" PRId64
                         ", and this Thalweg reads up to version "
                         "%d. Use a newer one.",
                         version->value, TW_TABLE_VERSION));
}

static bool is_side(tw_id texels)
{
    return texels.value >= 2 && texels.value <= TW_MAX_RESOLUTION;
}

static bool scan_grid(tw_scanner *s, void *target)
{
    tw_grid *grid = target;
    tw_id columns = {0};
    tw_id rows = {0};
    const tw_json_member members[] = {{"columns", tw_scan_id, &columns},
                                      {"rows", tw_scan_id, &rows},
                                      {"texel_m", tw_scan_exact, &grid->texel_m}};
    if (!tw_scan_object(s, members, TW_COUNT(members)))
        return false;
    grid->columns = (uint32_t)columns.value;
    grid->rows = (uint32_t)rows.value;
    return (is_side(columns) && is_side(rows) && grid->texel_m > 0) ||
           tw_scan_fail(s,
                        "\"grid\" needs \"columns\" and \"rows\" from 2 to %d, and a "
                        "\"texel_m\" of more than 0.",
                        TW_MAX_RESOLUTION);
}

static bool scan_degrees(tw_scanner *s, void *target)
{
    tw_vec *center = target;
    double extra;
    if (isnan(center->x))
        return tw_scan_exact(s, isnan(center->y) ? &center->y : &center->x);
    center->x = INFINITY;
    return tw_scan_exact(s, &extra);
}

static bool scan_center(tw_scanner *s, void *target)
{
    const tw_vec *center = target;
    return tw_scan_list(s, scan_degrees, target) &&
           ((fabs(center->y) <= 90 && fabs(center->x) <= 180) ||
            tw_scan_fail(s, "\"center\" must be [latitude, longitude] in degrees, or null."));
}

static bool scan_table(tw_scanner *s, tw_table *table)
{
    tw_id version;
    bool has_reaches = false;
    const tw_json_member members[] = {
        {"version", scan_version, &version},
        {"grid", scan_grid, &table->grid},
        {"center", scan_center, &table->center},
        {"credits", tw_scan_text, (void *)&table->credits},
        {"reaches", scan_reaches, &has_reaches},
        {"lakes", scan_lakes, table},
        {"channels", scan_channels, table},
        {"falls", scan_falls, table},
        {"sea", scan_sea, table},
        {"confluences", NULL, NULL},
        {"mouths", NULL, NULL},
    };
    bool is_object = s->stream.at[strspn(s->stream.at, " \t\r\n")] == '{';
    if (is_object && !tw_scan_object(s, members, TW_COUNT(members)))
        return false;
    if (!has_reaches)
        return tw_fail(table->job, TW_ERROR_FORMAT,
                       "%s: it isn't a waterways table, which is a JSON object with a list of "
                       "\"reaches\". The waterways export writes one; GeoJSON goes to `rivers`.",
                       table->path);
    tw_json_skip(&s->stream, '\0');
    return s->stream.at == s->stream.end ||
           tw_scan_fail(s, "more follows the table's last '}'. Take it out.");
}

bool tw_table_read(tw_job *job, const char *path, tw_bytes bytes, tw_table *table)
{
    *table = (tw_table){job, path, .center = {NAN, NAN}};
    tw_slice text;
    if (!tw_text_decode(job, path, bytes, &text))
        return false;
    tw_scanner s = {{job, path, text.text, text.text, text.text + text.length}, table, .key = ""};
    return scan_table(&s, table);
}
