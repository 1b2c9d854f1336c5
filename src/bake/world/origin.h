/* What an area of a world was baked from, in the words of the command line. It is kept in the
 * area's stamp and in the index, so that a later run can tell an update from a mistake. */
#pragma once

#include "sources/region/region.h"

/* What an area may hold, and so may lose. */
typedef enum {
    TW_HELD_RIVERS,
    TW_HELD_BANKS, /* the water of surveyed rivers */
    TW_HELD_LAKES,
    TW_HELD_SEA,
    TW_HELD_HEIGHTS,
    TW_HELD_TOWNS,
    TW_HELD_ROADS,
    TW_HELD_IMAGERY,
    TW_HELD_LAND_USE,
    TW_HELD_BUILDINGS,
    TW_HELD_KINDS,
} tw_held;

/* The first two have a line for each flag. Both are empty if the area's baker kept no record. */
typedef struct {
    const char *files;    /* by name, without their folders */
    const char *settings; /* those that can change what is held, unless they have their defaults */
    const char *credits;
} tw_origin;

typedef TW_LIST(tw_origin) tw_origins;

/* How a run's files of one kind stand to those that an area was baked from. */
typedef enum {
    TW_OTHER_FILES,  /* some are left out, or the old ones are unknown */
    TW_RENAMED_FILE, /* they may go on under another name, or in another folder */
    TW_SAME_NAMES,   /* every name is there again */
    TW_SAME_FILES,   /* and so is every path */
} tw_kinship;

/* That of the areas that are drafted from the region. */
bool tw_origin_of(tw_job *job, const tw_region *region, tw_origin *origin);

/* Its `files`, with their folders. Regional downloads often have one name, and only these tell them
 * apart. They go in the stamps alone, so that what is shipped doesn't depend on them. */
const char *tw_origin_paths(tw_job *job, const tw_region *region);

/* In all three texts. */
bool tw_origins_equal(const tw_origin *a, const tw_origin *b);

/* By the names alone, so at most TW_SAME_NAMES. */
tw_kinship tw_origin_kinship(const tw_origin *old, const tw_origin *fresh, tw_held kind);

/* Of files whose names are the same, by their paths. `old` is "" if those aren't known. */
tw_kinship tw_paths_kinship(const char *old, const char *fresh, tw_held kind);

/* The files and the settings on one line, for a message. */
const char *tw_origin_flags(tw_job *job, const tw_origin *origin);

/* As a file stores them: the three texts of each, each closed by a zero. Unpacking points into the
 * bytes, and passes over an origin that is cut short. */
bool tw_origins_pack(tw_job *job, const tw_origin *origins, size_t count, tw_bytes *bytes);
bool tw_origins_unpack(tw_job *job, tw_bytes bytes, tw_origins *origins);
