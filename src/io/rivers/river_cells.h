/* Reading the cells of a table of rivers that are more than a plain number. */
#pragma once

#include "io/vector/columns.h"

/* How the numbers of a column are spelt, where they are stored as text. */
typedef struct {
    unsigned seen;
    const char *doubtful; /* the first such as "1,200", and where it is */
} tw_spellings;

/* Notes a number's spelling. True if it is the one to quote, should the column be in doubt. */
bool tw_spellings_note(tw_spellings *spellings, tw_slice text);

/* Whether a mark may be a decimal one or for thousands, going by the whole column. */
bool tw_spellings_are_in_doubt(const tw_spellings *spellings);

/* Takes the next word from a list such as "12 13", "12,13" or "[12, no_data]", passing over those
 * that stand for nothing. False at its end. */
bool tw_next_listed(tw_slice *list, tw_slice *word);

/* Whether a cell of directions says that the line is drawn against the flow. */
bool tw_says_upstream(tw_cell_value cell);
