#include "support/photos.h"

stage *open_stage(tw_area *area)
{
    stage *s = test_malloc(sizeof *s);
    *s = (stage){.job = tw_job_begin(NULL), .area = area};
    assert_ok(tw_studio_open(&s->job, (tw_subject){.area = area}, &s->studio), s->job.error);
    return s;
}

void close_stage(stage *s)
{
    tw_studio_close(&s->studio);
    tw_area_close(s->area);
    tw_job_end(&s->job, NULL);
    test_free(s);
}

tw_shot from_above(tw_vec at, double altitude_m, uint32_t pixels)
{
    tw_shot shot = {.camera = {at, altitude_m, 0, -90},
                    .style = TW_DEFAULT_STYLE,
                    .width = pixels,
                    .height = pixels};
    shot.style.cloud_cover = 0;
    return shot;
}

photo take(stage *s, tw_shot shot)
{
    photo p = {.shot = shot};
    assert_ok(tw_studio_shoot(&s->studio, shot, &p.color, &p.water), s->job.error);
    return p;
}

/* In pixels from the top left. The Earth's curve puts far ground lower. */
static tw_vec pixel_of(const photo *p, tw_vec at)
{
    tw_vec offset = tw_sub(at, p->shot.camera.at);
    double below_m = p->shot.camera.altitude_m + tw_dot(offset, offset) / (2 * 6371e3);
    return tw_scale((tw_vec){0.5 + offset.x / below_m, 0.5 - offset.y / below_m}, p->shot.height);
}

bool shows(const photo *p, tw_vec at)
{
    tw_vec pixel = pixel_of(p, at);
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x < p->shot.width && pixel.y < p->shot.height;
}

static size_t index_of(const photo *p, tw_vec at)
{
    assert_that(shows(p, at), "%.1f, %.1f is out of the picture", at.x, at.y);
    tw_vec pixel = pixel_of(p, at);
    return (size_t)pixel.y * p->shot.width + (size_t)pixel.x;
}

const uint8_t *color_at(const photo *p, tw_vec at)
{
    return &p->color.pixels[3 * index_of(p, at)];
}

double water_at(const photo *p, tw_vec at)
{
    return p->water.pixels[index_of(p, at)] / 255.0;
}

double mean_difference(const tw_picture *a, const tw_picture *b)
{
    size_t count = (size_t)a->width * a->height * a->channels;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += abs(a->pixels[i] - b->pixels[i]);
    return sum / (double)count;
}
