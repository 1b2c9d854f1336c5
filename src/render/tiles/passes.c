#include "render/tiles/passes.h"

#include "runtime/base/search.h"

/* Among models, the near plane is this share of the way to the ground, within these limits. Depth
 * then has steps of 0.3 m at 1 km, or finer. */
static const double NEAR_SHARE = 0.03, LEAST_NEAR_M = 0.2, MOST_NEAR_M = 4;

/* Room for what a tile doesn't know of: a river's sheet over its bed, and a fall's spray. */
static const double CLEARANCE_M = 40;

/* A larger flat tile shows no grain. A smaller one has vertices enough for the clouds' shadows. */
static const double NEAR_LEVEL_TILE_M = 1024;

/* A thing is reflected if it is so many times the least size that is drawn. */
static const double MIRROR_PIXELS = 1.7;

static double distance_to(const tw_shown_tile *shown)
{
    const tw_tile *tile = shown->tile;
    return tw_lens_distance_m(&shown->sighting->lens, tile->box, tile->range.low_m,
                              tile->range.high_m);
}

double tw_near_plane_m(const tw_drawing *d, const tw_shown_tiles *tiles)
{
    double ground_m = TW_EARTH_RADIUS_M;
    double anything_m = TW_EARTH_RADIUS_M;
    for (const tw_shown_tile *s = tiles->items; s < tiles->items + tiles->count; s++) {
        tw_box reach = tw_box_grow(s->tile->box, TW_WIDEST_MODEL_M);
        ground_m = tw_min(ground_m, distance_to(s));
        anything_m = tw_min(anything_m, tw_lens_distance_m(&s->sighting->lens, reach,
                                                           s->tile->range.low_m, s->tile->top_m));
    }
    /* The plane is furthest from the eye in the picture's corners. */
    double corner = hypot(1, hypot(d->lens.half_width, d->lens.half_height));
    return tw_max(0.5 * (anything_m - CLEARANCE_M) / corner,
                  tw_clamp(NEAR_SHARE * ground_m, LEAST_NEAR_M, MOST_NEAR_M));
}

/* Returns the program, or 0 on failure. */
static GLuint place_tile(tw_drawing *d, tw_program_name name, tw_relief relief,
                         const tw_shown_tile *shown)
{
    GLuint program = tw_use_program(d, name, relief);
    if (program)
        tw_place_square(d, program, shown->sighting, shown->tile->box, shown->quarters);
    return program;
}

/* Whether anything in the box, between those heights, may show in the picture being drawn. */
static bool may_show(const tw_drawing *d, const tw_shown_tile *shown, tw_box box, double high_m)
{
    const tw_lens *lens = &shown->sighting->lens;
    const tw_tile *tile = shown->tile;
    if (!d->in_mirror)
        return tw_lens_sees(lens, box, tile->range.low_m, high_m);
    /* An image lies towards the eye from its thing's foot, by up to this share of the way. */
    double height_m = high_m - d->mirror_m;
    double share = height_m / (height_m + lens->camera.altitude_m - d->mirror_m);
    double reach_m = share * (distance_to(shown) + tw_distance(box.min, box.max));
    return height_m > 0 && tile->least_bank_m < reach_m + TW_WIDEST_MODEL_M &&
           tw_lens_sees(lens, box, d->mirror_m - height_m, d->mirror_m);
}

/* ---- The ground ----------------------------------------------------------------------------- */

static unsigned quarters_in_sight(const tw_drawing *d, const tw_shown_tile *shown)
{
    const tw_tile *tile = shown->tile;
    unsigned seen = 0;
    for (int k = 0; k < 4; k++) {
        tw_box box =
            tw_box_of((tw_vec[]){tw_box_middle(tile->box), tw_box_corner(tile->box, k)}, 2);
        if (shown->quarters >> k & 1 && may_show(d, shown, box, tile->range.high_m))
            seen |= 1U << k;
    }
    return seen;
}

static void describe_ground(GLuint program, const tw_shown_tile *shown)
{
    const tw_area_view *view = shown->sighting->view;
    const tw_tile *tile = shown->tile;
    const GLuint maps[] = {tile->picture, tile->relief,  tile->bank,
                           tile->look,    tile->threads, tile->mood};
    for (GLuint k = 0; k < TW_COUNT(maps); k++)
        tw_gl_bind_texture(TW_UNIT_PICTURE + k, maps[k]);
    tw_gl_set_vec(program, "area_middle", tw_scale(tile->box.min, -1));
    tw_gl_set_vec(program, "area_half_size", tw_half_size_m(&view->info));
    if (!tile->relief)
        return;
    tw_gl_set_float(program, "relief_side", tile->relief_side);
    tw_gl_set_float(program, "snow_rise", tile->snow_rise_m);
    tw_gl_set_float(program, "snow_line", tile->climate.snow_line_m);
    tw_gl_set_float(program, "snow_lower_on_ridges", tile->climate.snow_lower_on_ridges_m);
    tw_gl_set_float(program, "tree_line", tile->climate.tree_line_m);
    tw_gl_set_float(program, "sea_level",
                    view->has_sea ? view->info.sea_level_m : -TW_EARTH_RADIUS_M);
}

static tw_program_name program_for(const tw_drawing *d, const tw_tile *tile, int wetness)
{
    if (d->shot.style.overlay == TW_OVERLAY_FIELD)
        return TW_PROGRAM_OVERLAY;
    if (wetness == TW_ALL_LAND && d->quality->is_cheap && !tile->relief &&
        tile->box.max.x - tile->box.min.x > NEAR_LEVEL_TILE_M)
        return TW_PROGRAM_FAR_LAND;
    return d->in_mirror ? TW_PROGRAM_LAND : (tw_program_name)(TW_PROGRAM_LAND + wetness);
}

static void draw_tile(tw_drawing *d, const tw_shown_tile *shown)
{
    const tw_tile *tile = shown->tile;
    unsigned seen = quarters_in_sight(d, shown);
    bool is_far = d->in_mirror || tile->box.max.x - tile->box.min.x >= d->quality->far_tile_m;
    tw_relief relief = !tile->relief ? TW_LEVEL : is_far ? TW_FAR_HILLS : TW_HILLS;
    for (int wetness = 0; wetness < (d->in_mirror ? TW_ALL_WATER : TW_WETNESSES) && seen;
         wetness++) {
        const uint32_t *starts = &tile->parts[(ptrdiff_t)4 * wetness];
        GLuint program =
            starts[0] < starts[4] ? place_tile(d, program_for(d, tile, wetness), relief, shown) : 0;
        if (!program)
            continue;
        describe_ground(program, shown);
        for (int first = 0, end = 0; first < 4; first = ++end) {
            while (end < 4 && seen >> end & 1)
                end++;
            tw_draw_triangles(d, &tile->ground, starts[first], starts[end]);
        }
    }
}

void tw_draw_ground(tw_drawing *d, const tw_shown_tiles *tiles)
{
    glDisable(GL_BLEND);
    for (size_t i = 0; i < tiles->count; i++)
        draw_tile(d, &tiles->items[i]);
}

/* ---- Models, which the vertex shaders fade by their size on the screen ---------------------- */

static bool shows_models(const tw_drawing *d, const tw_shown_tile *shown)
{
    const tw_tile *tile = shown->tile;
    return !d->shot.style.without_models && d->shot.style.overlay != TW_OVERLAY_MASK &&
           may_show(d, shown, tw_box_grow(tile->box, TW_WIDEST_MODEL_M), tile->top_m);
}

/* How many of the things, largest first, can show somewhere in the tile. */
static size_t count_showing(const tw_drawing *d, const tw_shown_tile *shown,
                            const tw_things *things, double least_pixels)
{
    double least_m = least_pixels * d->lens.pixel_angle * distance_to(shown) *
                     (d->in_mirror ? MIRROR_PIXELS : 1);
    size_t i;
    TW_SEARCH(i, things->count, things->items[i].extent_m > least_m);
    return i;
}

/* Each is drawn to its own range, times `scale`. */
static void draw_sprites(tw_drawing *d, const tw_shown_tile *shown,
                         const tw_sprites_on_gpu *sprites, double scale)
{
    double least_m = distance_to(shown) / scale * (d->in_mirror ? MIRROR_PIXELS : 1);
    size_t count;
    TW_SEARCH(count, sprites->count, sprites->ranges_m[count] > least_m);
    GLuint program = count ? place_tile(d, TW_PROGRAM_SPRITES, TW_LEVEL, shown) : 0;
    if (!program)
        return;
    tw_gl_bind_texture(TW_UNIT_SPRITE, d->sprites);
    d->sprites = d->sprites ? d->sprites : tw_sprite_texture(d->job, d->quality->is_cheap);
    tw_gl_set_float(program, "range_scale", scale);
    tw_draw_triangles(d, &sprites->mesh, 0, 6 * count);
}

void tw_draw_models(tw_drawing *d, const tw_shown_tiles *tiles)
{
    const tw_quality_settings *quality = d->quality;
    const tw_shown_tile *end = tiles->items + tiles->count;
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO,
                        d->in_mirror ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
    for (const tw_shown_tile *s = tiles->items; s < end; s++) {
        size_t count = count_showing(d, s, &s->tile->things, quality->least_model_pixels);
        if (count && shows_models(d, s) && place_tile(d, TW_PROGRAM_MODELS, TW_LEVEL, s))
            tw_draw_triangles(d, &s->tile->models, 0, s->tile->ends.items[count - 1]);
    }
}

/* A sprite's alpha only cuts out its shape. */
void tw_draw_sprites(tw_drawing *d, const tw_shown_tiles *tiles)
{
    const tw_quality_settings *quality = d->quality;
    const tw_shown_tile *end = tiles->items + tiles->count;
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ZERO, GL_ZERO,
                        quality->is_cheap || d->in_mirror ? GL_ZERO : GL_ONE);
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    for (const tw_shown_tile *s = tiles->items; s < end; s++) {
        if (!shows_models(d, s))
            continue;
        draw_sprites(
            d, s, &s->tile->tree_sprites,
            1 / (TW_TREE_RANGE_EXTENTS * quality->least_tree_pixels * d->lens.pixel_angle));
        draw_sprites(d, s, &s->tile->undergrowth, quality->undergrowth_share);
    }
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
}

static bool visit_showing(const tw_drawing *d, const tw_shown_tile *shown, const tw_things *things,
                          double least_pixels, tw_thing_visitor *visit, void *user)
{
    const tw_lens *lens = &shown->sighting->lens;
    tw_vec middle = tw_box_middle(shown->tile->box);
    for (size_t i = 0, count = count_showing(d, shown, things, least_pixels); i < count; i++) {
        const tw_thing *thing = &things->items[i];
        tw_vec at = {thing->x_m, thing->y_m};
        double far_m = tw_lens_distance_m(lens, (tw_box){at, at}, thing->base_m, thing->base_m);
        if (thing->kind != TW_THING_QUAY &&
            shown->quarters >> ((at.x >= middle.x) + 2 * (at.y >= middle.y)) & 1 &&
            thing->extent_m > least_pixels * lens->pixel_angle * far_m &&
            tw_box_holds((tw_box){{0, 0}, {lens->width, lens->height}},
                         tw_lens_project(lens, at, thing->base_m)) &&
            !visit(user, thing))
            return false;
    }
    return true;
}

void tw_visit_drawn_models(const tw_drawing *d, const tw_shown_tiles *tiles,
                           tw_thing_visitor *visit, void *user)
{
    const tw_quality_settings *quality = d->quality;
    for (const tw_shown_tile *s = tiles->items; s < tiles->items + tiles->count; s++)
        if (shows_models(d, s) &&
            !(visit_showing(d, s, &s->tile->things, quality->least_model_pixels, visit, user) &&
              visit_showing(d, s, &s->tile->trees, quality->least_tree_pixels, visit, user)))
            return;
}
