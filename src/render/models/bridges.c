#include "render/models/modeller.h"

static const double DECK_M = 1.3, PARAPET_M = 1.1, PARAPET_WIDTH_M = 0.6, PIER_M = 2.4;
static const double RIB_M = 3, POST_M = 1.2;

/* An iron arch is a lattice this deep, of bays about as long. */
static const double TRUSS_M = 7, CHORD_M = 1.1, BRACE_M = 0.6;

static const float CONCRETE[3] = {0.76F, 0.75F, 0.71F}, IRON[3] = {0.42F, 0.46F, 0.5F};

static void add_leg(tw_modeller *b, double thickness_m, double bottom_m, double top_m)
{
    double share = tw_min(thickness_m / tw_thing_size(b->thing).x, 1);
    tw_prism leg = tw_prism_of(b->thing, (tw_box){{0, 0.15}, {share, 0.85}},
                               (tw_vec){bottom_m, bottom_m}, (tw_vec){top_m, top_m});
    if (bottom_m < top_m)
        tw_add_sides(b, &leg, 1);
}

/* Its top runs from one height to another. */
static void add_beam(tw_modeller *b, tw_box uv, tw_vec top_m, double depth_m)
{
    tw_prism beam = tw_prism_of(b->thing, uv, tw_sub(top_m, (tw_vec){depth_m, depth_m}), top_m);
    tw_add_sides(b, &beam, 2);
    tw_add_face(b, beam.high);
    tw_add_underside(b, &beam);
}

/* Two chords, with crossed braces between them. */
static void add_truss(tw_modeller *b, tw_vec top_m, double depth_m)
{
    tw_vec bottom_m = tw_sub(top_m, (tw_vec){depth_m, depth_m});
    int bays = (int)tw_clamp(round(tw_thing_size(b->thing).x / depth_m), 1, 8);
    add_beam(b, (tw_box){{0, 0}, {1, 1}}, top_m, CHORD_M);
    add_beam(b, (tw_box){{0, 0}, {1, 1}}, bottom_m, CHORD_M);
    for (int i = 0; i < 2 * bays; i++) {
        double from = floor(i / 2.0) / bays;
        double to = from + 1.0 / bays;
        tw_vec start_m = i & 1 ? top_m : bottom_m;
        tw_vec end_m = i & 1 ? bottom_m : top_m;
        tw_vec brace_m = {tw_mix(start_m.x, start_m.y, from), tw_mix(end_m.x, end_m.y, to)};
        tw_prism brace = tw_prism_of(b->thing, (tw_box){{from, 0.05}, {to, 0.95}},
                                     tw_sub(brace_m, (tw_vec){BRACE_M, BRACE_M}), brace_m);
        tw_add_sides(b, &brace, 2);
    }
}

/* The current breaks on it, and leaves a wake from its downstream end. */
static void add_pier(tw_modeller *b, double top_m)
{
    const tw_thing *span = b->thing;
    tw_vec at = tw_thing_at(span, PIER_M / 2 / tw_thing_size(span).x, 0.5);
    add_leg(b, PIER_M, tw_footing_m(b, at, span->height_m - span->pier_m), top_m);
    tw_water water = TW_INIT(tw_water);
    if (tw_water_at(b->site->view->area, at.x, at.y, &water) != TW_RIVER)
        return;
    tw_vec flow_mps = {water.flow_x_mps, water.flow_y_mps};
    tw_vec end = tw_scale(tw_sub(tw_thing_corner(span, 3), tw_thing_corner(span, 0)), 0.3);
    tw_add_wake(b, tw_dot(end, flow_mps) > 0 ? tw_add(at, end) : tw_sub(at, end), 1.6 * PIER_M,
                flow_mps);
}

void tw_add_span(tw_modeller *b)
{
    const tw_thing *span = b->thing;
    double parapet = tw_min(PARAPET_WIDTH_M / tw_thing_size(span).y, 0.1);
    tw_vec road_m = {span->height_m, span->top_height_m};
    tw_vec under_m = tw_sub(road_m, (tw_vec){DECK_M, DECK_M});
    bool is_arched = span->arch_m[0] > 0 || span->arch_m[1] > 0;
    tw_prism deck = tw_prism_of(span, (tw_box){{0, 0}, {1, 1}}, under_m, road_m);
    tw_dip_pen(b, span->color, TW_MATERIAL_DECK);
    tw_add_face(b, deck.high);
    bool is_iron = is_arched && span->form != TW_FORM_PLAIN;
    tw_dip_pen(b, is_iron ? IRON : CONCRETE, TW_MATERIAL_DECK);
    tw_add_underside(b, &deck);
    for (int side = 0; side < 2; side++) {
        double from = side ? 1 - parapet : 0;
        tw_prism wall = tw_prism_of(span, (tw_box){{0, from}, {1, from + parapet}}, under_m,
                                    tw_add(road_m, (tw_vec){PARAPET_M, PARAPET_M}));
        tw_add_sides(b, &wall, 2);
        tw_add_face(b, wall.high);
    }
    b->pen.material = TW_MATERIAL_PLAIN;
    if (is_arched) {
        tw_vec arch_m = tw_sub(road_m, (tw_vec){span->arch_m[0], span->arch_m[1]});
        if (is_iron)
            add_truss(b, arch_m, TRUSS_M);
        else
            add_beam(b, (tw_box){{0, 0.1}, {1, 0.9}}, arch_m, RIB_M);
        add_leg(b, POST_M, arch_m.x, under_m.x);
    }
    tw_dip_pen(b, CONCRETE, TW_MATERIAL_PLAIN);
    if (span->pier_m > 0)
        add_pier(b, under_m.x);
}
