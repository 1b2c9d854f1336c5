/* Lengths as people type them. */
#pragma once

#include "io/text/csv.h"

/* "120", "120 m", "0.3km", "30 ft", "12'6\"", "~5", or the middle of "3-5". NaN for anything else.
 * `digits` is the part of the text that is its first number. */
double tw_parse_length(tw_slice text, tw_slice *digits);

/* Takes the start of the text, for as long as it is (or isn't) made of those characters. */
tw_slice tw_take_span(tw_slice *text, const char *characters, bool of_them);
