/* Landforms by the hundred, and a flood fill of the tests' own to judge them by. */
#pragma once

#include "sources/generate/landform/landform.h"
#include "support/testing.h"

typedef struct {
    tw_job job;
    uint32_t seed;
    tw_landform landform;
    tw_scape scape;
    const char *name; /* for messages */
} specimen;

/* `tires` forces the fall-backs. The caller ends the job. */
void make_specimen(specimen *sp, uint32_t seed, tw_landform landform, bool tires);

/* At the default size and the smallest; and with a tenth as many seeds, tall, wide and large. */
void for_each_specimen(tw_landform landform, bool tires, uint32_t seeds, void (*judge)(specimen *));

enum {
    WEST = 1,
    EAST = 2,
    NORTH = 4,
    SOUTH = 8
};

/* Of the pieces that steps through the sides of tiles join. */
typedef struct {
    uint32_t count;
    uint32_t inland; /* how many touch no edge */
    unsigned edges;  /* that any touches */
} pieces;

pieces pieces_of(specimen *sp, unsigned set);
