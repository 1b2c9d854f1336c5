/* Making outlines of lines: those of a relation or of the coast, which a clip may have broken.
 *
 * Lines travel as tw_rings that need not be closed, in degrees. */
#pragma once

#include "runtime/geo/rings.h"

/* OpenStreetMap's positions are whole numbers of 1e-7 degrees, so none lies on a line that is this
 * far from a round one. That spares the clipping every special case. */
#define TW_OFF_GRID_DEG 3.1e-8

/* Whether a line ends where it begins. */
static inline bool tw_line_is_closed(const tw_rings *lines, tw_ring line)
{
    return tw_equal(lines->points.items[line.first],
                    lines->points.items[line.first + line.count - 1]);
}

/* Makes a line of the points added since the last one. A lone point is dropped. */
bool tw_lines_end(tw_job *job, tw_rings *lines);

/* Appends the lines, joined wherever their ends meet. Unless `may_turn`, each keeps its direction,
 * and is joined only head to tail. */
bool tw_lines_join(tw_job *job, const tw_rings *lines, bool may_turn, tw_rings *joined);

/* Appends the lines, with each loose end that stops a little short of a side carried past it. A
 * clip that drops the nodes outside its box leaves them so. */
bool tw_lines_carry_out(tw_job *job, const tw_rings *lines, tw_box box, tw_rings *carried);

/* Appends what lies in the box. A piece that was cut ends exactly on a side. */
bool tw_lines_clip(tw_job *job, const tw_rings *lines, tw_box box, tw_rings *pieces);

/* Whether each of those pieces is closed, or runs from side to side. */
bool tw_pieces_span_box(const tw_rings *pieces, tw_box box);

/* Such pieces part the box in two. Appends the rings, all of tag 0, that fill one part even-odd:
 * the one that holds the south-west corner, or the other. */
bool tw_pieces_close_in_box(tw_job *job, const tw_rings *pieces, tw_box box, bool holds_corner,
                            tw_rings *rings);

/* Appends rings of tag 0, made by joining the nearest loose ends with straight lines. */
bool tw_lines_close_straight(tw_job *job, const tw_rings *lines, tw_rings *rings);
