/* A sprite is modelled as thousands of dabs in a unit cube, whose floor is the ground. */
#include "render/models/sprites.h"

#include "runtime/base/noise.h"
#include "runtime/base/sort.h"

#include <string.h>

enum {
    SIDE = 192, /* of one picture */
    VIEWS = 4,
    WIDTH = SIDE * VIEWS,
    LEVELS = 5, /* any smaller, and the pictures would run together */
};

/* A picture is this many cubes wide, as in shaders/render/sprites.vert.glsl. */
static const double FRAME = 1.2;

typedef struct {
    uint8_t (*pixels)[4]; /* of its row */
    float *depths;
    uint32_t seed, draws;
    tw_vec tilts[VIEWS]; /* the cosine and sine of each view's angle */
} easel;

static double pick(easel *e, double low, double high)
{
    return tw_mix(low, high, tw_random(e->seed, e->draws++));
}

static tw_vec3 along(tw_vec3 from, tw_vec3 way, double length)
{
    return (tw_vec3){from.x + way.x * length, from.y + way.y * length, from.z + way.z * length};
}

static tw_vec3 any_way(easel *e)
{
    double z = pick(e, -1, 1);
    tw_vec level = tw_scale(tw_heading_vector(pick(e, 0, 360)), sqrt(1 - z * z));
    return (tw_vec3){level.x, level.y, z};
}

/* The eye is to the south. */
static void dab(easel *e, tw_vec3 at, tw_vec3 normal, double radius, double brightness)
{
    double reach = tw_max(radius * SIDE / FRAME, 0.6);
    for (int view = 0; view < VIEWS && at.z >= 0; view++) {
        tw_vec tilt = e->tilts[view];
        tw_vec middle = {SIDE * (0.5 + at.x / FRAME),
                         SIDE * (0.5 + (at.y * tilt.y + (at.z - 0.5) * tilt.x) / FRAME)};
        float nearness = (float)(2 + at.z * tilt.y - at.y * tilt.x);
        const uint8_t paint[4] = {
            tw_share_to_byte(0.5 + 0.5 * normal.x),
            tw_share_to_byte(0.5 + 0.5 * (normal.y * tilt.y + normal.z * tilt.x)),
            tw_share_to_byte(brightness), UINT8_MAX};
        for (int y = (int)tw_max(middle.y - reach, 1); y < tw_min(middle.y + reach, SIDE - 1); y++)
            for (int x = (int)tw_max(middle.x - reach, 1); x < tw_min(middle.x + reach, SIDE - 1);
                 x++) {
                int i = y * WIDTH + view * SIDE + x;
                if (nearness <= e->depths[i] ||
                    tw_distance((tw_vec){x + 0.5, y + 0.5}, middle) > reach)
                    continue;
                e->depths[i] = nearness;
                memcpy(e->pixels[i], paint, sizeof paint);
            }
    }
}

static void trunk(easel *e, double height, double radius)
{
    for (int i = 0; i < 150; i++)
        dab(e, (tw_vec3){0, 0, height * i / 150}, (tw_vec3){0, -1, 0}, radius * (1 - i / 170.0),
            pick(e, 0.1, 0.2));
}

/* Boughs droop, and turn up at their tips, where the light is. */
static void conifer(easel *e, double spread, double lowest, double droop)
{
    trunk(e, 1, 0.013);
    for (int bough = 0; bough < 170; bough++) {
        double up = pow(pick(e, 0, 1), 1.15);
        double length = (spread * (1 - up) + 0.012) * pick(e, 0.6, 1.1);
        tw_vec out = tw_heading_vector(bough * 137.5);
        for (int i = 0; i < 420 * length; i++) {
            double t = sqrt(pick(e, 0, 1));
            tw_vec3 at = {out.x * length * t, out.y * length * t,
                          tw_mix(lowest, 0.98, up) - droop * length * t * (1.5 - t)};
            tw_vec3 stray = any_way(e);
            dab(e,
                along(at, (tw_vec3){stray.x, stray.y, 0.5 * stray.z - 0.3},
                      0.14 * length * (1.2 - t)),
                along((tw_vec3){0.65 * out.x, 0.65 * out.y, 0.45}, stray, 0.3), 0.004,
                (0.2 + 0.7 * t * t) * pick(e, 0.75, 1.15));
        }
    }
}

/* Clumps of leaves over a round crown. */
static void crown(easel *e, double middle, double width, double height, double leaf)
{
    for (int clump = 0; clump < 70; clump++) {
        tw_vec3 out = any_way(e);
        double depth = pick(e, 0.55, 1);
        tw_vec3 at = {out.x * width * depth, out.y * width * depth,
                      middle + out.z * height * depth};
        for (int i = 0; i < 150; i++) {
            tw_vec3 stray = any_way(e);
            dab(e, along(at, (tw_vec3){stray.x, stray.y, 0.7 * stray.z}, pick(e, 0.04, 0.11)),
                along(along((tw_vec3){0, 0, 0.1}, out, 0.55), stray, 0.4), leaf,
                depth * (0.68 + 0.14 * out.z + 0.2 * stray.z) * pick(e, 0.8, 1.15));
        }
    }
}

/* A ball with faces split off it, half sunk in the ground. */
static void stone(easel *e, tw_vec at, double radius)
{
    tw_vec3 faces[22];
    for (size_t k = 0; k < TW_COUNT(faces); k++)
        faces[k] = along((tw_vec3){0}, any_way(e), 1 / pick(e, 0.68, 0.95));
    double tone = pick(e, 0.65, 0.95);
    for (int i = 0; i < 70000 * radius * radius; i++) {
        tw_vec3 way = any_way(e);
        tw_vec3 normal = way;
        double most = 1;
        for (const tw_vec3 *f = faces; f < faces + TW_COUNT(faces); f++) {
            double past = way.x * f->x + way.y * f->y + way.z * f->z;
            normal = past > most ? along(along((tw_vec3){0}, way, 0.3), *f, 0.55) : normal;
            most = tw_max(most, past);
        }
        double mottle = 0.14 * tw_noise(e->seed, 5 * way.x + 3 * way.z, 5 * way.y - 4 * way.z, 0);
        dab(e,
            along((tw_vec3){at.x, at.y, 0.3 * radius}, (tw_vec3){way.x, way.y, 0.8 * way.z},
                  radius / most),
            normal, 0.011,
            tone * (0.55 + 0.35 * tw_smoothstep(-0.4, 0.3, way.z) + mottle + pick(e, -0.06, 0.06)));
    }
}

static void tuft(easel *e, int blades, double head_radius)
{
    for (int blade = 0; blade < blades; blade++) {
        tw_vec out = tw_heading_vector(pick(e, 0, 360));
        double from = pick(e, 0, 0.33);
        double lean = pick(e, -0.1, 0.2);
        double height = pick(e, 0.2, 0.62) * (1 - from) + 8 * head_radius;
        double tone = pick(e, 0.7, 1);
        for (int i = 0; i <= 90; i++) {
            double t = i / 90.0;
            tw_vec at = tw_scale(out, from + lean * t * t);
            bool is_head = i == 90 && head_radius > 0;
            dab(e, (tw_vec3){at.x, at.y, height * t}, (tw_vec3){0.35 * out.x, 0.35 * out.y, 0.85},
                is_head ? head_radius : 0.006 * (1.2 - t),
                is_head ? 1 : tone * (0.5 + 0.42 * t) * (head_radius > 0 ? 0.4 : 1));
        }
    }
}

/* Straight stems, each with a few leaves that stream one way. */
static void reeds(easel *e)
{
    for (int stem = 0; stem < 70; stem++) {
        tw_vec foot = tw_scale(tw_heading_vector(pick(e, 0, 360)), 0.34 * sqrt(pick(e, 0, 1)));
        double height = pick(e, 0.55, 0.95);
        double tone = pick(e, 0.65, 1);
        for (int i = 0; i <= 150; i++) {
            double t = i / 150.0;
            tw_vec3 at = {foot.x * (1 + 0.25 * t * t), foot.y, height * t};
            dab(e, at, (tw_vec3){foot.x, foot.y, 0.8}, t > 0.9 ? 0.008 : 0.003,
                tone * (0.35 + 0.65 * t));
            for (int k = 0; i % 37 == 30 && k < 20; k++)
                dab(e, along(at, (tw_vec3){0.8, 0.2, 0.9 - k / 25.0}, k * 0.006),
                    (tw_vec3){0, 0, 1}, 0.003, tone * (0.5 + 0.5 * t));
        }
    }
}

static void model(easel *e, tw_sprite_kind kind)
{
    if (kind == TW_SPRITE_SPRUCE || kind == TW_SPRITE_FIR)
        conifer(e, kind == TW_SPRITE_FIR ? 0.29 : 0.22, 0.17, kind == TW_SPRITE_FIR ? 0.4 : 0.9);
    if (kind == TW_SPRITE_BEECH) {
        trunk(e, 0.7, 0.024);
        crown(e, 0.57, 0.3, 0.35, 0.006);
    }
    if (kind == TW_SPRITE_REEDS)
        reeds(e);
    if (kind == TW_SPRITE_BUSH)
        crown(e, 0.25, 0.36, 0.3, 0.008);
    if (kind == TW_SPRITE_BOULDER)
        stone(e, (tw_vec){0, 0}, 0.48);
    for (int i = 0; kind == TW_SPRITE_COBBLES && i < 9; i++)
        stone(e, tw_scale(tw_heading_vector(137.5 * i), 0.13 * sqrt(i)), pick(e, 0.06, 0.17));
    if (kind == TW_SPRITE_GRASS || kind == TW_SPRITE_FLOWERS)
        tuft(e, kind == TW_SPRITE_GRASS ? 110 : 12, kind == TW_SPRITE_GRASS ? 0 : 0.026);
}

GLuint tw_sprite_texture(tw_job *job, bool is_unfiltered)
{
    size_t row = (size_t)WIDTH * SIDE;
    uint8_t(*pixels)[4] = tw_alloc(job, row * TW_SPRITE_KINDS, 4);
    float *depths = TW_NEW(job, float, row *TW_SPRITE_KINDS);
    if (!pixels || !depths)
        return 0;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t kind = 0; kind < TW_SPRITE_KINDS; kind++) {
        easel e = {pixels + kind * row, depths + kind * row, .seed = kind};
        for (int view = 0; view < VIEWS; view++)
            e.tilts[view] = tw_heading_vector(90 - 30 * view);
        model(&e, (tw_sprite_kind)kind);
    }
    GLuint texture =
        tw_gl_texture(GL_RGBA8, WIDTH, SIDE * TW_SPRITE_KINDS, pixels, TW_TEXTURE_MIPMAPS);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, LEVELS);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    is_unfiltered ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_unfiltered ? GL_NEAREST : GL_LINEAR);
    tw_release(job, pixels);
    tw_release(job, depths);
    return texture;
}

tw_sprite tw_sprite_of(const tw_thing *thing)
{
    static const uint8_t KINDS[] = {
        [TW_FORM_PLAIN] = TW_SPRITE_BEECH,     [TW_FORM_SPRUCE] = TW_SPRITE_SPRUCE,
        [TW_FORM_FIR] = TW_SPRITE_FIR,         [TW_FORM_BUSH] = TW_SPRITE_BUSH,
        [TW_FORM_GRASS] = TW_SPRITE_GRASS,     [TW_FORM_FLOWERS] = TW_SPRITE_FLOWERS,
        [TW_FORM_BOULDER] = TW_SPRITE_BOULDER, [TW_FORM_COBBLES] = TW_SPRITE_COBBLES,
        [TW_FORM_REEDS] = TW_SPRITE_REEDS};
    tw_sprite sprite = {.size_m = thing->height_m,
                        .kind = KINDS[thing->form < TW_COUNT(KINDS) ? thing->form : TW_FORM_PLAIN],
                        .variety = (uint8_t)thing->variety};
    for (int c = 0; c < 3; c++)
        sprite.color[c] = tw_share_to_byte(thing->color[c]);
    return sprite;
}

static int longest_range_first(const void *a, const void *b)
{
    const tw_sprite *first = a;
    const tw_sprite *second = b;
    if (first->range_m != second->range_m)
        return TW_COMPARE(second->range_m, first->range_m);
    return TW_COMPARE(first->foot[0], second->foot[0]);
}

bool tw_sprites_finish(tw_job *job, tw_sprites *sprites)
{
    TW_SORT(sprites, longest_range_first);
    if (!TW_RESERVE(job, sprites, 3 * sprites->count))
        return false;
    sprites->count *= 4;
    for (size_t i = sprites->count; i-- > 0;)
        sprites->items[i] = sprites->items[i / 4];
    return true;
}

bool tw_sprites_upload(tw_job *job, const tw_sprites *sprites, tw_sprites_on_gpu *on_gpu)
{
    static const uint32_t CORNERS[] = {0, 1, 3, 0, 3, 2};
    size_t count = sprites->count / 4;
    uint32_t *indices = TW_NEW(job, uint32_t, 6 * count);
    uint16_t *ranges_m = TW_NEW(job, uint16_t, count);
    if (!indices || !ranges_m || count == 0)
        return indices && ranges_m;
    for (size_t i = 0; i < 6 * count; i++)
        indices[i] = (uint32_t)(i / 6 * 4) + CORNERS[i % 6];
    for (size_t i = 0; i < count; i++)
        ranges_m[i] = sprites->items[4 * i].range_m;
    size_t stride = sizeof(tw_sprite);
    *on_gpu = (tw_sprites_on_gpu){tw_mesh_begin_upload((tw_vec){0, 0}, sprites->items,
                                                       sprites->count * stride, indices, 6 * count),
                                  count, ranges_m};
    tw_gl_attribute(0, 4, GL_FLOAT, false, stride, offsetof(tw_sprite, foot));
    tw_gl_attribute(1, 4, GL_UNSIGNED_BYTE, true, stride, offsetof(tw_sprite, color));
    tw_gl_attribute(2, 2, GL_UNSIGNED_BYTE, false, stride, offsetof(tw_sprite, kind));
    tw_gl_attribute(3, 1, GL_UNSIGNED_SHORT, false, stride, offsetof(tw_sprite, range_m));
    glBindVertexArray(0);
    tw_release(job, indices);
    return true;
}
