/* Buildings, trees and bridges. The vertex shader fades each by its size on the screen. */
#include "runtime/base/search.h"
#include "render/state.h"

static double least_extent_m(const tw_renderer *renderer, const tw_shown_tile *square, tw_box box)
{
    return renderer->quality->least_model_pixels * renderer->lens.pixel_angle *
           tw_lens_distance_m(&square->sighting->lens, box);
}

/* How many of the source's things, largest first, can show somewhere in the square. */
static size_t count_showing(const tw_renderer *renderer, const tw_shown_tile *square)
{
    const tw_things *things = &square->source->things;
    double least_m = least_extent_m(renderer, square, square->box);
    size_t i;
    TW_SEARCH(i, things->count, things->items[i].extent_m > least_m);
    return renderer->shot.style.without_models ? 0 : i;
}

void tw_draw_models(tw_renderer *renderer)
{
    for (size_t i = 0; i < renderer->squares.count; i++) {
        const tw_shown_tile *square = &renderer->squares.items[i];
        size_t count = count_showing(renderer, square);
        GLuint program = count ? tw_use_program(renderer, TW_PROGRAM_MODELS) : 0;
        if (!program)
            continue;
        tw_set_shown_tile(renderer, program, square);
        tw_draw_triangles(renderer, square->source->vertex_array,
                          square->source->ends.items[count - 1]);
    }
}

static bool is_in_picture(const tw_renderer *renderer, const tw_shown_tile *square,
                          const tw_thing *thing)
{
    tw_vec at = {thing->x_m, thing->y_m};
    tw_vec pixel = tw_lens_project(&square->sighting->lens, at);
    return tw_box_holds(square->box, at) &&
           thing->extent_m > least_extent_m(renderer, square, (tw_box){at, at}) &&
           tw_box_holds((tw_box){{0, 0}, {renderer->lens.width, renderer->lens.height}}, pixel);
}

void tw_renderer_visit_drawn(const tw_renderer *renderer, tw_thing_visitor *visit, void *user)
{
    for (size_t i = 0; i < renderer->squares.count; i++) {
        const tw_shown_tile *square = &renderer->squares.items[i];
        const tw_thing *things = square->source->things.items;
        for (size_t k = 0, count = count_showing(renderer, square); k < count; k++)
            if (is_in_picture(renderer, square, &things[k]) && !visit(user, &things[k]))
                return;
    }
}
