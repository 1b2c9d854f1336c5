#pragma once

#include "thalweg/water.h"

/* The flag for each option that a library's message may name. */
extern const tw_term TW_CLI_TERMS[];
