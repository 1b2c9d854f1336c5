/* Reads JSON of a known shape straight into C values. A million rows never become a tree. */
#pragma once

#include "io/text/json_stream.h"
#include "sources/waterways/waterways.h"

typedef struct {
    tw_json_stream stream;
    tw_table *table;
    const char *noun; /* for messages: "reach", "lake" and so on, or NULL at the top */
    const tw_id *id;  /* of that thing */
    const char *key;
    bool has_warned;
} tw_scanner;

typedef bool tw_scan(tw_scanner *s, void *target);

/* A member with no `scan` is known, and passed over. So is one that is null. */
typedef struct {
    const char *key;
    tw_scan *scan;
    void *target;
} tw_json_member;

/* Names the file, the line and the thing in hand. */
bool tw_scan_fail(const tw_scanner *s, const char *format, ...) TW_PRINTF(2);

/* Scans each member that it knows into its target, and warns of the first that it doesn't. */
bool tw_scan_object(tw_scanner *s, const tw_json_member *members, size_t count);

/* Scans every item with the same target. */
bool tw_scan_list(tw_scanner *s, tw_scan *item, void *target);

/* From `least` to `most` numbers, which `form` spells out. */
bool tw_scan_row(tw_scanner *s, double *values, size_t least, size_t most, const char *form);

/* A text that must be one of `names`. */
bool tw_scan_choice(tw_scanner *s, const char *const *names, size_t count, size_t *index);

tw_scan tw_scan_number; /* double */
tw_scan tw_scan_exact;  /* double: slower, and right to its last bit */
tw_scan tw_scan_id;     /* tw_id */
tw_scan tw_scan_truth;  /* bool */
tw_scan tw_scan_text;   /* const char * */
