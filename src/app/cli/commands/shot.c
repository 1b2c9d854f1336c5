#include "app/cli/viewing.h"
#include "io/raster/picture.h"

typedef struct {
    const char *output, *mask;
    uint32_t pixels[2];
} request;

static bool count_thing(void *counts, const tw_thing *thing)
{
    ((json_int_t *)counts)[thing->kind]++;
    return true;
}

static bool print_result(tw_cli *cli, const request *r, const tw_studio *studio,
                         const tw_viewing *viewing)
{
    if (!cli->json)
        return tw_cli_print_written(cli, r->output) &&
               (!r->mask || tw_cli_print_written(cli, r->mask));
    const tw_camera *camera = &viewing->shot.camera;
    json_int_t counts[TW_THING_BRIDGE + 1] = {0};
    tw_renderer_visit_drawn(studio->renderer, count_thing, counts);
    // clang-format off
    return tw_cli_print_json(cli, json_pack("{so so so s{sI sI sI}}",
        "output", tw_json_text(r->output),
        "renderer", tw_json_text(tw_gpu_name()),
        "camera", tw_camera_json(viewing, camera, tw_viewing_height_m(viewing, camera)),
        "drawn",
            "buildings", counts[TW_THING_BUILDING],
            "trees", counts[TW_THING_TREE],
            "bridge_spans", counts[TW_THING_BRIDGE]));
    // clang-format on
}

static bool shoot(tw_cli *cli, const request *r, tw_viewing *viewing)
{
    viewing->shot.width = r->pixels[0];
    viewing->shot.height = r->pixels[1];
    tw_studio studio;
    tw_picture color;
    tw_picture water;
    tw_subject subject = {viewing->area, viewing->world, .seed = viewing->seed};
    bool ok = tw_studio_open(&cli->job, subject, &studio) &&
              tw_studio_shoot(&studio, viewing->shot, &color, &water) &&
              (!r->mask || tw_png_write(&cli->job, r->mask, &water)) &&
              tw_png_write(&cli->job, r->output, &color) && print_result(cli, r, &studio, viewing);
    tw_studio_close(&studio);
    return ok;
}

static bool run(tw_cli *cli)
{
    request r = {.pixels = {1280, 720}};
    const tw_flag flags[] = {
        {"-o", &TW_OUTPUT, &r.output, "the PNG to write"},
        {"--pixels", &TW_PIXELS, r.pixels, "its size (1280x720)"},
        {"--mask", &TW_OUTPUT, &r.mask, "also write a PNG that is white where water was drawn"},
    };
    tw_viewing viewing;
    bool ok = tw_viewing_parse(cli, flags, TW_COUNT(flags), &viewing);
    const char *input = cli->arguments.count ? cli->arguments.items[0] : NULL;
    return ok && tw_cli_require(cli, r.output, "-o PNG, the picture to write") &&
           tw_cli_protect(cli, r.output, input) && tw_cli_protect(cli, r.mask, input) &&
           tw_cli_protect(cli, r.mask, r.output) && shoot(cli, &r, &viewing);
}

const tw_command tw_shot_command = {
    "shot", "Take a picture of an area or a world, with no window",
    "[AREA|WORLD] --at LAT,LON --altitude LENGTH -o PNG  or  [AREA] --view NAME -o PNG",
    "bangkok.thalweg --at 13.68,100.52 --altitude 4km -o city.png", run};
