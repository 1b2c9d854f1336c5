/* What every pass draws with: the shot in hand, the programs, and the shared textures. */
#pragma once

#include "render/draw/mesh.h"
#include "render/render.h"

/* Patterns repeat at whole fractions of this, so positions are handed over modulo it. */
#define TW_PATTERN_PERIOD_M 8192.0

typedef struct {
    const char *defines; /* for the shaders */
    double coarseness,
        hill_coarseness; /* the most pixels of the screen that a tile's pixel may cover */
    double least_model_pixels, least_tree_pixels; /* each is gone at this size on the screen */
    double undergrowth_share;                     /* of its range, that it is drawn to */
    uint32_t cells;                               /* a side of a tile's mesh, on hills */
    double slack;      /* a thinned mesh strays by up to twice this many of its cells */
    double far_tile_m; /* a tile this large has no pebbles or blades of grass */
    bool
        is_cheap; /* it suits a software renderer, which pays for each texel that a lookup blends */
} tw_quality_settings;

/* The texture unit of each sampler. */
enum {
    TW_UNIT_GRAIN,
    TW_UNIT_CLOUD,
    TW_UNIT_STONE,
    TW_UNIT_SPRITE,
    TW_UNIT_MIRROR,
    TW_UNIT_PICTURE, /* this and the rest are a tile's */
    TW_UNIT_RELIEF,
    TW_UNIT_BANK,
    TW_UNIT_LOOK,
    TW_UNIT_THREADS,
    TW_UNIT_MOOD,
    TW_UNIT_COUNT,
};

typedef enum {
    TW_PROGRAM_FAR_LAND, /* these five are one shader, with what isn't needed left out */
    TW_PROGRAM_LAND,
    TW_PROGRAM_SHORE,
    TW_PROGRAM_WATER,
    TW_PROGRAM_OVERLAY,
    TW_PROGRAM_MODELS,
    TW_PROGRAM_SPRITES,
    TW_PROGRAM_SHEET,
    TW_PROGRAM_POOL,
    TW_PROGRAM_VEIL,
    TW_PROGRAM_MIST,
    TW_PROGRAM_SKY,
    TW_PROGRAM_CLOUDS,
    TW_PROGRAM_FLAT_CLOUDS,
    TW_PROGRAM_COUNT,
} tw_program_name;

/* How much a program knows of the lie of the land. */
typedef enum {
    TW_LEVEL,
    TW_FAR_HILLS,
    TW_HILLS,
    TW_RELIEFS,
} tw_relief;

/* An area, as the eye sees it. */
typedef struct {
    const tw_area_view *view;
    tw_lens lens; /* in its frame */
    tw_vec turn;  /* from its frame to the one that the picture is drawn in */
} tw_sighting;

typedef struct {
    tw_job *job;
    const tw_quality_settings *quality;
    bool in_world, is_software;
    GLuint programs[TW_PROGRAM_COUNT][TW_RELIEFS]; /* each is built when it is first used */
    GLuint grain, clouds, stone, sprites;          /* textures; the last two likewise */
    GLuint empty_array;                            /* for vertices that a shader makes up */
    size_t batched_triangles;                      /* since they were last handed over */

    /* Of the picture being drawn, or last drawn. */
    tw_shot shot;
    tw_lens lens; /* in the area's frame, or a world's rolling one */
    tw_vec3 sun;  /* likewise */
    size_t sighting_count;
    tw_sighting sightings[TW_MOST_AREA_VIEWS]; /* nearest first */
    double range_m;                            /* nothing is drawn beyond this */
    double floor_m;  /* the haze and the horizon go by the height over this, which is positive */
    double mirror_m; /* the level that things are reflected in; NaN if none is */
    bool in_mirror;  /* it is their reflections that are being drawn */
} tw_drawing;

/* Whether this picture's water may show the things round it. */
static inline bool tw_reflects(const tw_drawing *d)
{
    return !d->quality->is_cheap && d->shot.style.overlay == TW_OVERLAY_NONE &&
           !(d->shot.style.omitted & TW_MIRRORED_THINGS);
}

/* Makes the program current, and returns it; 0 on failure. */
GLuint tw_use_program(tw_drawing *d, tw_program_name name, tw_relief relief);

/* Deletes those that have been built. */
void tw_forget_programs(tw_drawing *d);

/* Tells the program in use where a mesh's origin lies, in an area's frame. */
void tw_place_mesh(const tw_drawing *d, GLuint program, const tw_sighting *sighting, tw_vec origin);

/* The same for one that fills a square. `quarters` has a bit for each whose things are drawn. */
void tw_place_square(const tw_drawing *d, GLuint program, const tw_sighting *sighting, tw_box box,
                     unsigned quarters);

/* Draws a mesh's indices from `first` up to `end`, with the program in use. */
void tw_draw_triangles(tw_drawing *d, const tw_mesh_on_gpu *mesh, size_t first, size_t end);

/* Lets a software renderer's threads start on what has been drawn so far. */
void tw_hand_over(tw_drawing *d);
