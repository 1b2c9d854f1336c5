/* Finding reaches and lakes by their ids, and reaches by where they begin. */
#pragma once

#include "runtime/geo/placed.h"
#include "runtime/network/network.h"

#define TW_NOT_FOUND UINT32_MAX

typedef struct {
    int64_t id;
    uint32_t index;
} tw_named;

typedef TW_LIST(tw_named) tw_names;

/* Returns one whose id is repeated, or NULL. */
const tw_named *tw_names_sort(tw_names *names);

/* The index that has this id in a sorted list, or TW_NOT_FOUND. */
uint32_t tw_names_find(const tw_names *names, int64_t id);

/* Unsorted. */
bool tw_names_of_reaches(tw_job *job, const tw_network *network, tw_names *names);

/* The reaches' heads, by x, then y, then reach. A last one lies infinitely far east. */
const tw_placed *tw_heads_sort(tw_job *job, const tw_network *network);

/* The first that isn't before `at`. `count` is that of the reaches. */
const tw_placed *tw_heads_from(const tw_placed *heads, size_t count, tw_vec at);
