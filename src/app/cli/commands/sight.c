#include "app/cli/answers.h"
#include "app/cli/flags.h"

typedef struct {
    const char *landmark;
    bool in_metres;
    tw_sight sight;
} request;

static bool parse(tw_cli *cli, request *r)
{
    tw_sight *s = &r->sight;
    tw_sight_init(s, sizeof *s);
    /* It is read once --xy is known, which may come after it. */
    const tw_value place = {TW_POSITION.placeholder, TW_POSITION.expected, TW_NAME.parse};
    const tw_flag flags[] = {
        {"--landmark", &place, &r->landmark, "where it stands"},
        {"--height", &TW_LENGTH, &s->height_m, "how tall it is"},
        {"--xy", &TW_SWITCH, &r->in_metres, "positions are metres east and north of the centre"},
        {"--eye", &TW_LENGTH, &s->eye_height_m, "the eye's height over the ground (1.7m)"},
        {"--ray-spacing", &TW_LENGTH, &s->ray_spacing_m, "between rays, up the landmark (5m)"},
        {"--step", &TW_LENGTH, &s->step_m, "between tests of the ground, along a ray (15m)"},
        {"--curved", &TW_SWITCH, &s->curved, "let the Earth's curve hide things too"},
    };
    return tw_cli_parse(cli, flags, TW_COUNT(flags), 1, SIZE_MAX) &&
           tw_cli_require(cli, cli->arguments.count > 1, "where the eye is, after the area") &&
           tw_cli_require(cli, r->landmark, "--landmark LAT,LON") &&
           tw_cli_require(cli, s->height_m > 0, "--height LENGTH, above 0") &&
           tw_cli_require(cli, tw_min(s->ray_spacing_m, s->step_m) >= TW_LEAST_SIGHT_STEP_M,
                          "at least 0.01m for --ray-spacing and --step");
}

static bool locate(tw_cli *cli, const request *r, const char *what, const char *text, tw_vec *at)
{
    return tw_cli_value(cli, what, r->in_metres ? &TW_METRES : &TW_POSITION, text, at) &&
           tw_cli_locate(cli, what, text, r->in_metres, at) &&
           (!isnan(tw_height_at(cli->ground, at->x, at->y)) ||
            tw_fail(&cli->job, TW_ERROR_NO_DATA,
                    "%s %s is where the area has no heights. Choose a place within its data.", what,
                    text));
}

static bool look(tw_cli *cli, tw_sight sight, const char *typed, tw_vec eye)
{
    sight.eye_x_m = eye.x;
    sight.eye_y_m = eye.y;
    double visible_m = tw_visible_m(cli->ground, &sight);
    double distance_m = tw_distance(eye, (tw_vec){sight.x_m, sight.y_m});
    if (cli->json)
        return tw_cli_print_json(cli,
                                 json_pack("{so so so}", "visible_m", tw_json_number(visible_m, 3),
                                           "height_m", tw_json_number(sight.height_m, 3),
                                           "distance_m", tw_json_number(distance_m, 3)));
    printf("%s: %g m of %g m visible, %.0f m away\n", typed, visible_m, sight.height_m, distance_m);
    return true;
}

static bool run(tw_cli *cli)
{
    request r = {0};
    tw_vec landmark;
    if (!parse(cli, &r) || !tw_cli_open_area(cli, cli->arguments.items[0]) ||
        !tw_cli_open_ground(cli, true) || !locate(cli, &r, "--landmark", r.landmark, &landmark))
        return false;
    r.sight.x_m = landmark.x;
    r.sight.y_m = landmark.y;
    const char **words = cli->arguments.items + 1;
    size_t count = cli->arguments.count - 1;
    tw_vec *eyes = TW_NEW(&cli->job, tw_vec, count);
    bool ok = eyes != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = locate(cli, &r, "the eye", words[i], &eyes[i]);
    for (size_t i = 0; ok && i < count; i++)
        ok = look(cli, r.sight, words[i], eyes[i]);
    return ok;
}

const tw_command tw_sight_command = {
    "sight", "Ask how much of a tall landmark shows over the land",
    "AREA --landmark LAT,LON --height LENGTH LAT,LON...",
    "alps.thalweg --landmark 45.92,6.87 --height 300m 45.89,6.80 45.98,6.93", run};
