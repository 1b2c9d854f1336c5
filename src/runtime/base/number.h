/* Numbers in text, read and written the same way whatever the host program's locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Reads a finite decimal number that fills the text, but for blanks around it. The decimal mark is
 * a point or a comma. */
bool tw_parse_number(const char *text, size_t length, double *value);

/* Narrows the text to what lies between its leading and trailing blanks. */
void tw_trim(const char **text, size_t *length);

enum {
    TW_NUMBER_ROOM = 320 /* for any double with up to 9 decimals */
};

/* As "%.*f" would, but several times faster, and its last digit may differ where the value is
 * within rounding of a tie. `decimals` is from 1 to 9, and a number of over 15 digits gets none.
 * Returns a place in `room`. */
const char *tw_format_fixed(char room[TW_NUMBER_ROOM], double value, int decimals);
