/* The shortest text that reads back as the same value. */
#pragma once

#include <stdio.h>

/* Reads back as the same float. */
void tw_put_float(FILE *stream, float value);

/* Reads back as the same double. */
void tw_put_double(FILE *stream, double value);

/* The fewest decimals that bring it within `tolerance`, and no more than nine. */
void tw_put_within(FILE *stream, double value, double tolerance);
