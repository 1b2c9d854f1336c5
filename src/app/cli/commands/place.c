#include "app/cli/answers.h"
#include "app/cli/flags.h"
#include "export/geojson.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *around, *output;
    double radius_m;
    double max_slope_deg; /* NaN unless it was given */
    uint32_t seed;
    bool in_metres;
} request;

typedef struct listing listing;

struct listing {
    const request *request;
    tw_vec center;
    const tw_ground *ground; /* NULL if the area is flat */
    double max_slope;        /* 0 unless it was given */
    tw_features features;    /* a table uses only its output */
    void (*write)(listing *l, const tw_thing *thing);
    json_int_t counts[TW_THING_TREE + 1];
};

static tw_vec corner_of(const tw_thing *thing, int i)
{
    return (tw_vec){thing->corners[i % 4][0], thing->corners[i % 4][1]};
}

static double crown_m(const tw_thing *tree)
{
    return tw_distance(corner_of(tree, 0), corner_of(tree, 1));
}

static void write_building(tw_features *features, const tw_thing *building, const char *more)
{
    tw_vec ring[5];
    for (int i = 0; i < 5; i++)
        ring[i] = corner_of(building, i);
    tw_feature_begin(features, "Polygon",
                     "\"kind\": \"building\", \"height_m\": %.2f, \"top_height_m\": %.2f, "
                     "\"variety\": %" PRIu32 "%s",
                     building->height_m, building->top_height_m, building->variety, more);
    fputc('[', features->output.stream);
    tw_feature_line(features, ring, TW_COUNT(ring));
    fputc(']', features->output.stream);
}

static void write_tree(tw_features *features, const tw_thing *tree, const char *more)
{
    tw_feature_begin(features, "Point",
                     "\"kind\": \"tree\", \"height_m\": %.2f, \"crown_m\": %.2f, "
                     "\"variety\": %" PRIu32 "%s",
                     tree->height_m, crown_m(tree), tree->variety, more);
    tw_feature_position(features, (tw_vec){tree->x_m, tree->y_m});
}

static void write_feature(listing *l, const tw_thing *thing)
{
    char ground[48] = "";
    if (l->ground)
        snprintf(ground, sizeof ground, ", \"ground_m\": %.3f", thing->base_m);
    (thing->kind == TW_THING_TREE ? write_tree : write_building)(&l->features, thing, ground);
    tw_feature_end(&l->features);
}

static const char TABLE_HEADER[] = "kind,lat,lon,x_m,y_m,height_m,top_height_m,variety,crown_m,"
                                   "x1_m,y1_m,x2_m,y2_m,x3_m,y3_m,x4_m,y4_m";

static void write_row(listing *l, const tw_thing *thing)
{
    FILE *stream = l->features.output.stream;
    bool is_tree = thing->kind == TW_THING_TREE;
    tw_vec degrees;
    tw_area_to_lat_lon(l->features.export->area, thing->x_m, thing->y_m, &degrees.y, &degrees.x);
    fputs(is_tree ? "tree," : "building,", stream);
    if (isnan(degrees.x))
        fputc(',', stream);
    else
        fprintf(stream, "%.8f,%.8f", degrees.y, degrees.x);
    fprintf(stream, ",%.3f,%.3f,%.2f,%.2f,%" PRIu32 ",", thing->x_m, thing->y_m, thing->height_m,
            thing->top_height_m, thing->variety);
    if (is_tree)
        fprintf(stream, "%.2f,,,,,,,,", crown_m(thing));
    for (int i = 0; !is_tree && i < 4; i++)
        fprintf(stream, ",%.3f,%.3f", thing->corners[i][0], thing->corners[i][1]);
    if (l->ground)
        fprintf(stream, ",%.3f", thing->base_m);
    fputc('\n', stream);
}

/* Scenery judges slope more coarsely than this, and lets trees stand on more. */
static bool is_level_enough(const listing *l, const tw_thing *thing)
{
    if (l->max_slope == 0)
        return true;
    if (thing->kind == TW_THING_TREE)
        return tw_slope_at(l->ground, thing->x_m, thing->y_m) <= l->max_slope;
    tw_footprint walls = {.size = sizeof walls,
                          .outline = (const double *)thing->corners,
                          .outline_count = 4,
                          .ground = l->ground,
                          .max_slope = l->max_slope};
    return tw_is_dry(l->features.export->area, &walls);
}

static bool list_thing(void *user, const tw_thing *thing)
{
    listing *l = user;
    if (tw_distance(l->center, (tw_vec){thing->x_m, thing->y_m}) <= l->request->radius_m &&
        is_level_enough(l, thing)) {
        l->counts[thing->kind]++;
        l->write(l, thing);
    }
    return !ferror(l->features.output.stream);
}

static void list_things(tw_job *job, listing *l)
{
    tw_box box = tw_box_grow((tw_box){l->center, l->center}, l->request->radius_m);
    tw_scenery_request wanted = {.size = sizeof wanted,
                                 .min_x_m = box.min.x,
                                 .min_y_m = box.min.y,
                                 .max_x_m = box.max.x,
                                 .max_y_m = box.max.y,
                                 .kinds = 1U << TW_THING_BUILDING | 1U << TW_THING_TREE};
    uint32_t seed = l->request->seed;
    tw_scenery *scenery = l->ground ? tw_scenery_open_on(l->ground, seed, l->max_slope, &job->error)
                                    : tw_scenery_open(l->features.export->area, seed, &job->error);
    if (scenery)
        tw_scenery_visit(scenery, &wanted, list_thing, l);
    tw_scenery_close(scenery);
}

static bool write_geojson(const tw_export *export, listing *l)
{
    if (!tw_features_open(export, &l->features))
        return false;
    l->write = write_feature;
    list_things(export->job, l);
    return tw_features_close(&l->features);
}

static bool write_table(const tw_export *export, listing *l)
{
    l->features.export = export;
    if (!tw_output_open(export->job, export->path, &l->features.output))
        return false;
    fprintf(l->features.output.stream, "%s%s\n", TABLE_HEADER, l->ground ? ",ground_m" : "");
    l->write = write_row;
    list_things(export->job, l);
    return tw_output_close(export->job, &l->features.output);
}

static bool has_extension(const char *path, const char *extension)
{
    return strcasecmp(tw_path_extension(path), extension) == 0;
}

static bool check_format(tw_cli *cli, const char *path)
{
    return has_extension(path, ".geojson") || has_extension(path, ".json") ||
           has_extension(path, ".csv") ||
           tw_fail(&cli->job, TW_ERROR_ARGUMENT,
                   "%s: its name doesn't say what to write. End it in .geojson or .csv.", path);
}

static bool open_at_center(tw_cli *cli, const request *r, tw_vec *center)
{
    return tw_cli_value(cli, "--around", r->in_metres ? &TW_METRES : &TW_POSITION, r->around,
                        center) &&
           tw_cli_open_area(cli, cli->arguments.items[0]) &&
           tw_cli_locate(cli, "--around", r->around, r->in_metres, center) &&
           tw_cli_open_ground(cli, !isnan(r->max_slope_deg));
}

static bool print_counts(tw_cli *cli, const listing *l)
{
    const char *path = l->request->output;
    json_int_t buildings = l->counts[TW_THING_BUILDING];
    json_int_t trees = l->counts[TW_THING_TREE];
    if (cli->json)
        return tw_cli_print_json(cli, json_pack("{so sI sI}", "output", tw_json_text(path),
                                                "buildings", buildings, "trees", trees));
    printf("Wrote %s: %" JSON_INTEGER_FORMAT " buildings and %" JSON_INTEGER_FORMAT " trees\n",
           path, buildings, trees);
    return true;
}

static bool parse_slope(const char *text, void *target)
{
    const double *degrees = target;
    return TW_NUMBER.parse(text, target) && *degrees > 0 && *degrees < 90;
}

static bool parse(tw_cli *cli, request *r)
{
    /* It is read once --xy is known, which may come after it. */
    const tw_value place = {TW_POSITION.placeholder, TW_POSITION.expected, TW_NAME.parse};
    const tw_value slope = {"DEGREES", "an angle between 0 and 90, such as 20", parse_slope};
    const tw_flag flags[] = {
        {"--around", &place, &r->around, "the middle of the circle to list"},
        {"--radius", &TW_LENGTH, &r->radius_m, "its radius (5km)"},
        {"--xy", &TW_SWITCH, &r->in_metres, "--around is metres east and north of the centre"},
        {"--max-slope", &slope, &r->max_slope_deg, "the steepest ground that anything stands on"},
        {"--seed", &TW_WHOLE, &r->seed, "the same as fly's and shot's (0)"},
        {"-o", &TW_OUTPUT, &r->output, "the .geojson or .csv file to write"},
    };
    return tw_cli_parse(cli, flags, TW_COUNT(flags), 1, 1) &&
           tw_cli_require(cli, r->around, "--around LAT,LON") &&
           tw_cli_require(cli, r->output, "-o FILE.geojson or -o FILE.csv") &&
           check_format(cli, r->output) && tw_cli_protect(cli, r->output, cli->arguments.items[0]);
}

static bool run(tw_cli *cli)
{
    request r = {.radius_m = 5000, .max_slope_deg = NAN};
    listing l = {.request = &r};
    if (!parse(cli, &r) || !open_at_center(cli, &r, &l.center))
        return false;
    l.ground = cli->ground;
    l.max_slope = isnan(r.max_slope_deg) ? 0 : tan(r.max_slope_deg * TW_RADIANS_PER_DEGREE);
    tw_export export = tw_export_of(&cli->job, cli->area, r.output);
    return (has_extension(r.output, ".csv") ? write_table : write_geojson)(&export, &l) &&
           print_counts(cli, &l);
}

const tw_command tw_place_command = {
    "place", "List the buildings and trees round a place",
    "AREA --around LAT,LON --radius LENGTH -o FILE.geojson|.csv",
    "bangkok.thalweg --around 13.75,100.5 --radius 1km -o city.geojson", run};
