#include "io/vector/columns.h"

#include "io/text/length.h"

#include <math.h>
#include <string.h>

static void add_place(tw_bound_column *bound, tw_cell_place place, const char *name)
{
    bound->name = bound->count ? bound->name : name;
    if (bound->count < TW_MAX_NAMESAKES)
        bound->places[bound->count++] = place;
}

/* GDAL gives a few of OpenStreetMap's tags columns of their own, and lists the rest in one. */
static void bind_name(const tw_strings *columns, const char *name, tw_bound_column *bound)
{
    size_t before = bound->count;
    for (size_t i = 0; i < columns->count; i++)
        if (tw_column_is_named(columns->items[i], name, strlen(name)))
            add_place(bound, (tw_cell_place){i, NULL}, name);
    for (size_t i = 0; bound->count == before && i < columns->count; i++)
        if (strcasecmp(columns->items[i], "other_tags") == 0)
            add_place(bound, (tw_cell_place){i, name}, name);
}

void tw_columns_bind(tw_columns *columns, tw_theme theme, const char *layer_name,
                     const char *const *given)
{
    columns->dataset = tw_dataset_recognise(theme, layer_name, &columns->names);
    for (int i = 0; i < TW_COLUMN_COUNT; i++) {
        const char *const *names =
            given && given[i] ? TW_NAMES(given[i]) : columns->dataset->names[i];
        columns->bound[i] = (tw_bound_column){.name = names ? *names : NULL};
        for (; names && *names; names++)
            bind_name(&columns->names, *names, &columns->bound[i]);
    }
}

/* Tags are listed as "key"=>"value","key"=>"value", with inner quotes escaped. */
static tw_cell_value tag_in(tw_slice tags, const char *key)
{
    static const char joint[] = "\"=>\"";
    const char *end = tags.text + tags.length;
    size_t length = strlen(key);
    for (const char *at = tags.text; (at = memmem(at, (size_t)(end - at), joint, strlen(joint)));) {
        const char *value = at + strlen(joint);
        const char *close = value;
        while (close < end && *close != '"')
            close += *close == '\\' && close + 1 < end ? 2 : 1;
        if ((size_t)(at - tags.text) > length && *(at - length - 1) == '"' &&
            memcmp(at - length, key, length) == 0)
            return (tw_cell_value){{value, (size_t)(close - value)}, NAN};
        at = close;
    }
    return TW_EMPTY_CELL;
}

static tw_cell_value cell_at(const tw_columns *columns, tw_cell_place place)
{
    tw_cell_value cell = columns->read(columns->row, place.column);
    return place.tag ? tag_in(cell.text, place.tag) : cell;
}

tw_cell_value tw_columns_cell(const tw_columns *columns, tw_column column)
{
    const tw_bound_column *bound = &columns->bound[column];
    for (size_t i = 0; i < bound->count; i++) {
        tw_cell_value cell = cell_at(columns, bound->places[i]);
        if (cell.text.length > 0)
            return cell;
    }
    return TW_EMPTY_CELL;
}

static bool begins_with(tw_slice text, const char *word)
{
    return text.length >= strlen(word) && strncasecmp(text.text, word, strlen(word)) == 0;
}

bool tw_begins_with_any(tw_slice text, const char *const *words)
{
    while (*words && !begins_with(text, *words))
        words++;
    return *words != NULL;
}

/* Where OSMnx has joined ways of several classes, it lists them, and the first will do. */
static tw_slice from_first_word(tw_slice text)
{
    while (text.length > 0 && strchr("[ '\"", text.text[0]))
        text = (tw_slice){text.text + 1, text.length - 1};
    return text;
}

/* The first of a column's cells that is of a known class; NULL if none is. */
static const tw_class *find_class(const tw_columns *columns, tw_column column, bool *is_classed)
{
    const tw_bound_column *bound = &columns->bound[column];
    for (size_t i = 0; i < bound->count; i++) {
        tw_slice word = from_first_word(cell_at(columns, bound->places[i]).text);
        for (const tw_class *class = columns->dataset->classes; word.length && class->prefix;
             class ++)
            if (begins_with(word, class->prefix))
                return class;
        /* Among raw tags only the first name is a class: `type` may be that of anything. */
        *is_classed |= word.length > 0 && (i == 0 || !bound->places[i].tag);
    }
    return NULL;
}

bool tw_columns_classify(const tw_columns *columns, const tw_class **class)
{
    tw_intake intake = columns->dataset->intake;
    bool is_classed = false;
    *class = find_class(columns, TW_COLUMN_CLASS, &is_classed);
    if (*class ? (*class)->size == 0
               : columns->bound[TW_COLUMN_CLASS].count > 0 && intake != TW_TAKE_ANY &&
                     !(intake == TW_TAKE_CLASSED && is_classed))
        return false;
    const tw_class *finer = find_class(columns, TW_COLUMN_DETAIL, &is_classed);
    *class = finer ? finer : *class;
    return !*class || (*class)->size > 0;
}

/* Whether any of a column's cells is a positive number, or begins with one of the words. */
static bool says(const tw_columns *columns, tw_column column, const char *const *words)
{
    const tw_bound_column *bound = &columns->bound[column];
    for (size_t i = 0; i < bound->count; i++) {
        tw_cell_value cell = cell_at(columns, bound->places[i]);
        if (cell.number > 0 || tw_begins_with_any(from_first_word(cell.text), words))
            return true;
    }
    return false;
}

/* Geofabrik writes T or F. A passage under a building is at the level of the ground. */
bool tw_columns_say_tunnel(const tw_columns *columns)
{
    return says(columns, TW_COLUMN_TUNNEL,
                TW_NAMES("y", "t", "1", "culvert", "flooded", "siphon")) ||
           tw_begins_with_any(tw_columns_cell(columns, TW_COLUMN_LOCATION).text,
                              TW_NAMES("underground", "indoor", "roof"));
}

/* Microsoft writes -1 where it has no height. Nothing that is built measures over a kilometre. */
static float measure_in(tw_cell_value cell)
{
    tw_slice digits;
    double value = isnan(cell.number) && cell.text.length > 0 ? tw_parse_length(cell.text, &digits)
                                                              : cell.number;
    return value > 0 && value <= 1000 ? (float)value : 0;
}

tw_structure tw_columns_structure(const tw_columns *columns)
{
    const char *const *bridges =
        TW_NAMES("y", "t", "1", "bridge", "viaduct", "aqueduct", "boardwalk", "cantilever",
                 "covered", "movable", "suspension", "swing");
    const char *const *blanks = TW_NAMES("-", "0", "na", "n/a", "none", "null", "unknown");
    tw_structure s = {.width_m = measure_in(tw_columns_cell(columns, TW_COLUMN_WIDTH)),
                      .is_bridge = says(columns, TW_COLUMN_BRIDGE, bridges)};
    /* Apart, since each cell's text lasts only until the next is read. */
    s.is_one_way = says(columns, TW_COLUMN_ONE_WAY, TW_NAMES("y", "true", "1", "-1"));
    s.lanes = measure_in(tw_columns_cell(columns, TW_COLUMN_LANES));
    s.storeys = measure_in(tw_columns_cell(columns, TW_COLUMN_STOREYS));
    tw_cell_value height = tw_columns_cell(columns, TW_COLUMN_HEIGHT);
    s.height_m = measure_in(height);
    s.is_unclear = s.height_m == 0 && height.text.length > 0 && !(height.number <= 0) &&
                   !tw_begins_with_any(height.text, blanks);
    tw_slice roof = tw_columns_cell(columns, TW_COLUMN_ROOF).text;
    if (roof.length > 0 && !tw_begins_with_any(roof, blanks))
        s.roof = begins_with(roof, "flat") ? TW_ROOF_FLAT : TW_ROOF_PITCHED;
    return s;
}
