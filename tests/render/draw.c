/* A whole program on the renderer alone. It draws the middle of an area from 2 km up, and prints
 * the share of the picture that is water, then its mean red, green and blue. */
#include "render/render.h"

#include <stdio.h>

enum {
    SIDE = 64
};

static double mean(const tw_picture *picture, size_t channel)
{
    double sum = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        sum += picture->pixels[i * picture->channels + channel];
    return sum / (SIDE * SIDE * UINT8_MAX);
}

int main(int argc, char **argv)
{
    tw_job job = tw_job_begin(NULL);
    tw_area *area = tw_area_open(argv[argc - 1], NULL, &job.error);
    tw_shot shot = {.camera = {.altitude_m = 2000, .pitch_deg = -90},
                    .style = TW_DEFAULT_STYLE,
                    .width = SIDE,
                    .height = SIDE};
    shot.style.cloud_cover = 0;
    tw_studio studio = {0};
    tw_picture color;
    tw_picture water;
    if (area && tw_studio_open(&job, (tw_subject){.area = area}, &studio) &&
        tw_studio_shoot(&studio, shot, &color, &water))
        printf("%f %f %f %f\n", mean(&water, 0), mean(&color, 0), mean(&color, 1), mean(&color, 2));
    else
        fprintf(stderr, "%s\n", job.error.message);
    tw_studio_close(&studio);
    tw_area_close(area);
    return !tw_job_end(&job, NULL);
}
