/* The lines across a chain. They turn more gently than the centre line, fanning round a bend; each
 * reaches the top of the bank, unless it would first cross its neighbour and flip a triangle. */
#include "runtime/terrain/ground.h"

/* A line is square to the chord between points this many extents up and down the river. Those round
 * a right angle then just reach its inner bank. */
static const double CHORD_EXTENTS = 2.2;

/* Round a sharper bend a chord is under this share of its arc. Lines can't fan there, so they look
 * less far, and the two arms of the sheet overlap instead. */
static const double LEAST_CHORD = 0.68;

/* The cosine of the most that a line may be skewed, and so the most that it is lengthened. */
static const double LEAST_SQUARENESS = 0.35;

/* Of the way to where two lines would cross. */
static const double SHORT_OF_CROSSING = 0.999;

enum {
    HALVINGS = 5,
    WIDENINGS = 3,
};

static tw_vec direction_of(const tw_nodes *line, size_t segment)
{
    segment = segment + 1 < line->count ? segment : line->count - 2;
    return tw_unit(tw_sub(line->items[segment + 1].at, line->items[segment].at));
}

static double squareness(const tw_nodes *line, size_t i, tw_vec ahead)
{
    return tw_min(tw_dot(ahead, direction_of(line, i - (i > 0))),
                  tw_dot(ahead, direction_of(line, i)));
}

static tw_vec chord_of(const tw_nodes *line, double along_m, double window_m)
{
    return tw_sub(tw_node_along(line, along_m + window_m).at,
                  tw_node_along(line, along_m - window_m).at);
}

static tw_vec choose_ahead(const tw_nodes *line, size_t i, double window_m)
{
    double along_m = line->items[i].along_m;
    tw_vec chord = chord_of(line, along_m, window_m);
    for (int k = 0; k < HALVINGS && tw_length(chord) < LEAST_CHORD * 2 * window_m; k++) {
        window_m /= 2;
        chord = chord_of(line, along_m, window_m);
    }
    chord = tw_unit(chord);
    if (squareness(line, i, chord) >= LEAST_SQUARENESS)
        return chord;
    tw_vec mitre = tw_add(direction_of(line, i - (i > 0)), direction_of(line, i));
    return tw_length(mitre) > 1e-6 ? tw_unit(mitre) : tw_left(direction_of(line, i));
}

/* How far a point lies within the top of the bank of the river near node `i`. */
static double short_of_bank_m(const tw_carving *rules, const tw_nodes *line, size_t i,
                              double window_m, tw_vec p)
{
    const tw_node *a = &line->items[i];
    double along_m = a->along_m;
    while (a > line->items && a->along_m > along_m - window_m)
        a--;
    double most_m = 0;
    for (; a + 1 < line->items + line->count && a->along_m < along_m + window_m; a++) {
        double t = tw_nearest_along(a[0].at, a[1].at, p);
        double extent_m = tw_mix(tw_node_extent_m(rules, a), tw_node_extent_m(rules, a + 1), t);
        if (a->role == TW_CHANNEL)
            most_m = tw_max(most_m, extent_m - tw_distance(p, tw_lerp(a[0].at, a[1].at, t)));
    }
    return most_m;
}

static void draw_across(const tw_carving *rules, tw_nodes *line, size_t i)
{
    tw_node *node = &line->items[i];
    double extent_m = tw_node_extent_m(rules, node);
    double window_m = CHORD_EXTENTS * extent_m;
    tw_vec ahead = choose_ahead(line, i, window_m);
    node->ahead_x = (float)ahead.x;
    node->ahead_y = (float)ahead.y;
    double least_m =
        extent_m * (1 - node->narrowing) / tw_max(squareness(line, i, ahead), LEAST_SQUARENESS);
    for (int side = 0; side < 2; side++) {
        node->extents_m[side] = (float)least_m;
        for (int k = 0; k < WIDENINGS; k++) {
            double more_m =
                short_of_bank_m(rules, line, i, window_m, tw_node_across(node, 1 - 2 * side));
            node->extents_m[side] =
                (float)tw_min(node->extents_m[side] + more_m, extent_m / LEAST_SQUARENESS);
            if (more_m < 0.01)
                break;
        }
    }
}

/* Where two lines part sharply, the straight edge between their ends would cut the bend's outside.
 */
static void round_off(const tw_carving *rules, tw_nodes *line, size_t i)
{
    tw_node *a = &line->items[i];
    double turn = tw_cross(tw_node_ahead(a), tw_node_ahead(a + 1));
    double extent_m = tw_node_extent_m(rules, a);
    int side = turn > 0;
    for (int k = 0; fabs(turn) > 0.4 && k < WIDENINGS; k++) {
        tw_vec edge = tw_lerp(tw_node_across(a, 1 - 2 * side), tw_node_across(a + 1, 1 - 2 * side),
                              (k + 1.0) / (WIDENINGS + 1));
        float more_m = (float)short_of_bank_m(rules, line, i, CHORD_EXTENTS * extent_m, edge);
        a[0].extents_m[side] += more_m;
        a[1].extents_m[side] += more_m;
    }
}

/* `way` is 1 if the node lies downstream of the other. */
static void keep_clear(tw_node *node, const tw_node *other, double way)
{
    tw_vec normal = tw_scale(tw_node_ahead(other), way);
    double clear_m = tw_max(tw_dot(tw_sub(node->at, other->at), normal), 0);
    double leftward = tw_dot(tw_left(tw_node_ahead(node)), normal);
    float *extent_m = &node->extents_m[leftward > 0];
    if (*extent_m * fabs(leftward) > SHORT_OF_CROSSING * clear_m)
        *extent_m = (float)(SHORT_OF_CROSSING * clear_m / fabs(leftward));
}

void tw_keep_lines_clear(tw_nodes *line)
{
    for (size_t i = 0; i + 1 < line->count; i++) {
        keep_clear(&line->items[i], &line->items[i + 1], -1);
        keep_clear(&line->items[i + 1], &line->items[i], 1);
    }
}

/* The edge from a line that was cut short crosses the water inside the bend. Its neighbour reaches
 * farther, to take that edge over the sheet's other arm. */
static void make_up_for(const tw_carving *rules, const tw_node *cut, tw_node *neighbour)
{
    double extent_m = tw_node_extent_m(rules, cut);
    for (int side = 0; side < 2; side++)
        if (cut->narrowing == 0 && cut->extents_m[side] < 0.9 * extent_m &&
            neighbour->extents_m[side] >= 0.9 * extent_m)
            neighbour->extents_m[side] = (float)tw_max(neighbour->extents_m[side], 2 * extent_m);
}

void tw_arm_cross(const tw_carving *rules, tw_nodes *line)
{
    for (size_t i = 0; i < line->count; i++)
        draw_across(rules, line, i);
    for (size_t i = 0; i + 1 < line->count; i++)
        round_off(rules, line, i);
    tw_keep_lines_clear(line);
    for (size_t i = 0; i + 1 < line->count; i++) {
        make_up_for(rules, &line->items[i], &line->items[i + 1]);
        make_up_for(rules, &line->items[i + 1], &line->items[i]);
    }
    tw_keep_lines_clear(line);
}
