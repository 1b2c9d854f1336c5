/* The renderer's insides, shared by its passes. */
#pragma once

#include "render/render.h"
#include "render/view/globe.h"
#include "render/water/falls.h"
#include "render/water/sheets.h"

typedef struct {
    double coarseness;         /* see tw_selection */
    double least_model_pixels; /* a model is gone at this size on the screen */
    const char *defines;       /* for the shaders */
    double cell_pixels;        /* the most that a cell of a country's mesh covers */
    double tree_range_m;       /* of a country's trees */
    double undergrowth_share;  /* of the range that its lesser plants and stones may have */
    double far_tile_m;         /* a tile this large has no pebbles or blades of grass */
    double slack;              /* see tw_terrain_view */
    bool is_unfiltered;        /* a software renderer pays for each texel that a lookup blends */
} tw_quality_settings;

enum {
    TW_UNIT_GRAIN,
    TW_UNIT_CLOUD,
    TW_UNIT_GROUND,
    TW_UNIT_BANK,
    TW_UNIT_SAMPLES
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

struct tw_renderer {
    tw_job *job;
    tw_area_view alone; /* of a single area; */
    tw_atlas *atlas;    /* or else, of a world: */
    tw_rolling_frame rolling;
    tw_surroundings around;
    const tw_quality_settings *quality;
    bool is_software;
    size_t batched_triangles; /* since they were last handed over */
    tw_tile_cache *cache;
    GLuint programs[TW_PROGRAM_COUNT]; /* each is built when it is first used */
    GLuint grain, clouds;
    GLuint frame_buffer; /* of uniforms */
    GLuint empty_array, cell_buffer;

    /* Of an area that has heights. */
    tw_terrain_view country;
    tw_loaded_sheets rivers;
    tw_shown_falls falls;
    tw_mesh_on_gpu ocean;
    GLuint stone, sprites;

    /* Of the picture being drawn, or last drawn. */
    tw_shot shot;
    tw_lens lens; /* in the area's frame, or a world's rolling one */
    tw_vec3 sun;  /* likewise */
    tw_sighting sightings[TW_MOST_AREA_VIEWS];
    tw_shown_tiles squares;
};

/* Makes the program current, and returns it; 0 on failure. */
GLuint tw_use_program(tw_renderer *renderer, tw_program_name name);

void tw_upload_frame(const tw_renderer *renderer);
void tw_draw_flat(tw_renderer *renderer);
void tw_draw_models(tw_renderer *renderer);
void tw_draw_screen(tw_renderer *renderer, tw_program_name name);
void tw_draw_triangles(tw_renderer *renderer, GLuint vertex_array, size_t index_count);

/* For an area that has heights, in place of the ground, the sky and the models. */
bool tw_stream_water(tw_renderer *renderer);
void tw_draw_terrain(tw_renderer *renderer);
double tw_sprite_range_m(const tw_renderer *renderer);

/* In the camera's datum. Over a country, the clouds clear its summits. */
double tw_cloud_base_m(const tw_renderer *renderer);

/* Tells the program where a square lies, and which part of its source it is. */
void tw_set_shown_tile(const tw_renderer *renderer, GLuint program, const tw_shown_tile *square);

/* Patterns repeat at whole fractions of this, so positions are handed over modulo it. */
#define TW_PATTERN_PERIOD_M 8192.0
