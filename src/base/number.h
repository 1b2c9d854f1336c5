/* Numbers in text, read the same way whatever the host program's locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Reads a finite decimal number that fills the text, but for blanks around it. The decimal mark is
 * a point or a comma. */
bool tw_parse_number(const char *text, size_t length, double *value);

/* Narrows the text to what lies between its leading and trailing blanks. */
void tw_trim(const char **text, size_t *length);
