/* What every pass draws with: the shot in hand, the programs, and the shared textures. */
#pragma once

#include "render/draw/mesh.h"
#include "render/render.h"

/* Patterns repeat at whole fractions of this, so positions are handed over modulo it. */
#define TW_PATTERN_PERIOD_M 8192.0

typedef struct {
    double coarseness;         /* see tw_selection */
    double least_model_pixels; /* a model is gone at this size on the screen */
    const char *defines;       /* for the shaders */
    double cell_pixels;        /* the most that a cell of the terrain's mesh covers */
    double tree_range_m;       /* of the terrain's trees */
    double undergrowth_share;  /* of the range that its lesser plants and stones may have */
    double far_tile_m;         /* a tile this large has no pebbles or blades of grass */
    double slack;              /* see tw_terrain_view */
    bool is_unfiltered;        /* a software renderer pays for each texel that a lookup blends */
} tw_quality_settings;

/* The texture unit of each sampler. */
enum {
    TW_UNIT_GRAIN,
    TW_UNIT_CLOUD,
    TW_UNIT_STONE,
    TW_UNIT_SPRITE,
    TW_UNIT_TILE, /* the tile's own picture or map */
    TW_UNIT_BANK,
    TW_UNIT_SAMPLES,
    TW_UNIT_COUNT,
};

typedef enum {
    TW_PROGRAM_LAND,
    TW_PROGRAM_WATER,
    TW_PROGRAM_OVERLAY,
    TW_PROGRAM_SKY,
    TW_PROGRAM_CLOUDS,
    TW_PROGRAM_MODELS,
    TW_PROGRAM_TERRAIN,
    TW_PROGRAM_FAR_TERRAIN,
    TW_PROGRAM_TERRAIN_OVERLAY,
    TW_PROGRAM_LAKE,
    TW_PROGRAM_RIVER,
    TW_PROGRAM_OCEAN,
    TW_PROGRAM_SPRITES,
    TW_PROGRAM_POOL,
    TW_PROGRAM_VEIL,
    TW_PROGRAM_MIST,
    TW_PROGRAM_COUNT,
} tw_program_name;

typedef struct {
    tw_job *job;
    const tw_quality_settings *quality;
    const tw_terrain_view *terrain; /* NULL over flat land */
    bool in_world, is_software;
    GLuint programs[TW_PROGRAM_COUNT];    /* each is built when it is first used */
    GLuint grain, clouds, stone, sprites; /* textures */
    GLuint empty_array, index_buffer;     /* for vertices that a shader makes from their indices */
    size_t batched_triangles;             /* since they were last handed over */

    /* Of the picture being drawn, or last drawn. */
    tw_shot shot;
    tw_lens lens; /* in the area's frame, or a world's rolling one */
    tw_vec3 sun;  /* likewise */
} tw_drawing;

/* Makes the program current, and returns it; 0 on failure. */
GLuint tw_use_program(tw_drawing *d, tw_program_name name);

/* Draws the first `index_count` indices of a mesh, with the program in use. */
void tw_draw_triangles(tw_drawing *d, const tw_mesh_on_gpu *mesh, size_t index_count);

/* Draws a whole mesh on terrain. `program` is the one in use, or 0 to draw nothing. */
void tw_draw_mesh(tw_drawing *d, GLuint program, const tw_mesh_on_gpu *mesh);

/* Lets a software renderer's threads start on what has been drawn so far. */
void tw_hand_over(tw_drawing *d);
