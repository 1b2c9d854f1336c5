/* The named views of an area that has heights. They assume no size, and no river. */
#include "app/fly/tour.h"

enum {
    SIGHT_STEPS = 48,
    BEARINGS = 12,
    TARGETS = 5, /* along a fall */
    RISES = 8,
    SWINGS = 7,
};

static const double WIDEST_TREE_M = 10, STEEPEST_VIEW_RAD = 1.2;

/* The default sun is behind a camera that faces this way. */
static const double SUNLIT_HEADING_DEG = 55;

/* The least height over `at` that is clear of the ground, and from which no hill hides the target.
 */
static double clear_height_m(const tw_tour *tour, tw_vec at, tw_vec3 target, double clearance_m)
{
    double height_m = -INFINITY;
    for (int i = 0; i < SIGHT_STEPS * 3 / 4; i++) {
        double t = (double)i / SIGHT_STEPS;
        tw_vec p = tw_lerp(at, (tw_vec){target.x, target.y}, t);
        double ground_m = tw_surface_m(tour->area, tour->ground, p) + clearance_m * (1 - t);
        height_m = tw_max(height_m, target.z + (ground_m - target.z) / (1 - t));
    }
    return height_m;
}

/* From about that far off and that steeply above, and as near to `heading_deg` as the hills allow.
 */
static tw_camera look_at(const tw_tour *tour, tw_vec3 target, double far_m, double slope,
                         double heading_deg, double clearance_m)
{
    tw_camera best = {0};
    double least = INFINITY;
    for (int k = -BEARINGS / 2; k <= BEARINGS / 2; k++) {
        tw_vec at = tw_sub((tw_vec){target.x, target.y},
                           tw_scale(tw_heading_vector(heading_deg + 12 * k), far_m));
        double height_m =
            tw_max(clear_height_m(tour, at, target, clearance_m), target.z + slope * far_m);
        double cost = (height_m - target.z) / far_m + 0.002 * k * k +
                      (tw_kind_at(tour->area, at.x, at.y) == TW_OUTSIDE);
        if (cost < least) {
            least = cost;
            best = tw_camera_facing(at, height_m, target);
        }
    }
    return best;
}

static double heading_up(const tw_fall_info *fall)
{
    return tw_heading_of((tw_vec){fall->lip[0] - fall->foot[0], fall->lip[1] - fall->foot[1]});
}

/* From 0 to 1: how level the ground is below it, where a pool can lie and someone can stand. */
static double landing_of(const tw_area *area, const tw_fall_info *fall)
{
    double out_m = 10 + 0.5 * fall->drop_m;
    tw_vec at = tw_sub((tw_vec){fall->foot[0], fall->foot[1]},
                       tw_scale(tw_heading_vector(heading_up(fall)), out_m));
    double slope = (tw_uncarved_height_at(area, at.x, at.y) - fall->foot[2]) / out_m;
    return 1 / (1 + 40 * fmin(slope * slope, 1));
}

/* ---- A clear view of a fall ----------------------------------------------------------------- */

typedef struct {
    tw_vec3 eye, targets[TARGETS]; /* from its lip to its foot */
    unsigned hidden;               /* a bit for each */
} sight_lines;

/* A tree is taken for a cylinder with a blunt point, as wide as its picture is. */
static bool note_hidden(void *user, const tw_thing *tree)
{
    sight_lines *s = user;
    tw_vec eye = {s->eye.x, s->eye.y};
    tw_vec at = {tree->x_m, tree->y_m};
    double radius_m = (tree->form == TW_FORM_PLAIN ? 0.45 : 0.3) * tree->height_m;
    for (int k = 0; k < TARGETS; k++) {
        tw_vec target = {s->targets[k].x, s->targets[k].y};
        double t = tw_nearest_along(eye, target, at);
        double aside_m = tw_distance(at, tw_lerp(eye, target, t));
        if (aside_m >= radius_m)
            continue;
        double half = sqrt(radius_m * radius_m - aside_m * aside_m) / tw_distance(eye, target);
        double lowest_m = tw_min(tw_mix(s->eye.z, s->targets[k].z, tw_max(t - half, 0)),
                                 tw_mix(s->eye.z, s->targets[k].z, tw_min(t + half, 1)));
        s->hidden |=
            (unsigned)(lowest_m < tree->base_m + tree->height_m * (1 - 0.4 * aside_m / radius_m))
            << k;
    }
    return true;
}

static int count_hidden(const tw_scenery *scenery, sight_lines lines)
{
    tw_box box = tw_box_of((tw_vec[]){{lines.eye.x, lines.eye.y},
                                      {lines.targets[0].x, lines.targets[0].y},
                                      {lines.targets[TARGETS - 1].x, lines.targets[TARGETS - 1].y}},
                           3);
    box = tw_box_grow(box, WIDEST_TREE_M);
    tw_scenery_request request = {sizeof request, box.min.x, box.min.y,
                                  box.max.x,      box.max.y, .kinds = 1U << TW_THING_TREE};
    tw_scenery_visit(scenery, &request, note_hidden, &lines);
    int count = 0;
    for (int k = 0; k < TARGETS; k++)
        count += lines.hidden >> k & 1 ? 1 : 0;
    return count;
}

/* The eye swings round the fall and rises, by as little as gets every tree out of the way. Where
 * crowns meet over the water nothing does, and the view that shows the most is taken. */
static tw_camera clear_of_trees(const tw_tour *tour, const tw_fall_info *fall, tw_vec3 target,
                                tw_camera camera)
{
    tw_scenery_options options = TW_INIT_WITH(tw_scenery_options, .seed = tour->seed,
                                              .ground = tour->ground, .shared = tour->in_world);
    tw_scenery *scenery = tw_scenery_open_with(tour->area, &options, NULL);
    sight_lines lines = {0};
    for (int k = 0; k < TARGETS; k++)
        lines.targets[k] = tw_fall_course(tour->area, fall, k / (TARGETS - 1.0));
    tw_vec middle = {target.x, target.y};
    tw_vec out = tw_sub(camera.at, middle);
    double rise = atan2(camera.altitude_m - target.z, tw_length(out));
    double far_m = tw_length(out) / cos(rise);
    double least = INFINITY;
    for (int i = 0; scenery && i < RISES * SWINGS && least >= 1; i++) {
        int step = i / SWINGS;
        int swing = (i % SWINGS + 1) / 2 * (i % SWINGS % 2 ? 1 : -1);
        double angle = tw_mix(rise, STEEPEST_VIEW_RAD, step / (RISES - 1.0));
        tw_vec at = tw_add(
            middle, tw_scale(tw_turn(tw_unit(out), tw_clockwise(15 * swing)), far_m * cos(angle)));
        lines.eye = (tw_vec3){
            at.x, at.y, tw_max(target.z + far_m * sin(angle), clear_height_m(tour, at, target, 3))};
        double cost = count_hidden(scenery, lines) + (double)i / (RISES * SWINGS);
        if (cost < least && tw_kind_at(tour->area, at.x, at.y) != TW_OUTSIDE) {
            least = cost;
            camera = tw_camera_facing(at, lines.eye.z, target);
        }
    }
    tw_scenery_close(scenery);
    return camera;
}

/* The finest fall is tall, sheer and wide, lands well, and has the sun on its face. */
static tw_camera view_of_fall(const tw_tour *tour)
{
    tw_fall_info best = {0};
    double most = -1;
    tw_fall_info fall = {.size = sizeof fall};
    for (size_t i = 0; tw_area_fall(tour->area, i, &fall); i++) {
        double sheerness = fall.drop_m / hypot(fall.drop_m, fall.run_m);
        double sunny = 2 + cos((heading_up(&fall) - SUNLIT_HEADING_DEG) * TW_RADIANS_PER_DEGREE);
        double merit = sqrt(tw_min(fall.drop_m, 150)) * pow(sheerness, 3) * fall.width_m * sunny *
                       landing_of(tour->area, &fall);
        if (merit > most) {
            most = merit;
            best = fall;
        }
    }
    tw_vec3 target = {tw_mix(best.foot[0], best.lip[0], 0.4),
                      tw_mix(best.foot[1], best.lip[1], 0.4), best.foot[2] + 0.4 * best.drop_m};
    double far_m = 14 + 1.1 * best.drop_m + 0.3 * best.run_m + 1.5 * best.width_m;
    tw_camera camera =
        look_at(tour, target, far_m, -0.05, heading_up(&best), tw_min(3 + 0.25 * best.drop_m, 28));
    return clear_of_trees(tour, &best, target, camera);
}

/* ---- Views of the land ---------------------------------------------------------------------- */

static tw_vec3 on_ground(const tw_tour *tour, tw_vec at)
{
    return (tw_vec3){at.x, at.y, tw_surface_m(tour->area, tour->ground, at)};
}

/* A view is good if the ground rises ahead, and the area's edge is neither ahead nor underfoot. */
static double merit_of(const tw_tour *tour, tw_vec at, double heading_deg, double far_m)
{
    static const double STEPS[] = {-1.2, 1, 2, 3};
    double merit = 0.08 * cos((heading_deg - SUNLIT_HEADING_DEG) * TW_RADIANS_PER_DEGREE);
    double here_m = on_ground(tour, at).z;
    for (size_t i = 0; i < TW_COUNT(STEPS); i++)
        for (int aside_deg = -35; aside_deg <= 35; aside_deg += 35) {
            tw_vec p =
                tw_add(at, tw_scale(tw_heading_vector(heading_deg + aside_deg), STEPS[i] * far_m));
            double rise_m = tw_uncarved_height_at(tour->area, p.x, p.y) - here_m;
            merit += isnan(rise_m) ? -1 / (STEPS[i] * STEPS[i]) : rise_m / (STEPS[i] * far_m) / 3;
        }
    return merit;
}

/* Over the best of the tour's points from `first` on. */
static tw_camera view_over_river(const tw_tour *tour, size_t first, double far_m)
{
    tw_camera best = {0};
    double most = -INFINITY;
    for (size_t i = first; i < tour->river.count; i += tour->river.count / 16 + 1)
        for (int k = 0; k < BEARINGS; k++) {
            tw_camera tried = {tour->river.items[i], .heading_deg = 360.0 * k / BEARINGS};
            double merit = merit_of(tour, tried.at, tried.heading_deg, far_m);
            best = merit > most ? tried : best;
            most = tw_max(merit, most);
        }
    best = look_at(tour, on_ground(tour, best.at), far_m, 0.27, best.heading_deg, 0.1 * far_m);
    best.pitch_deg += 8; /* to leave room for the skyline */
    return best;
}

tw_camera tw_outlook(const tw_tour *tour, tw_view view)
{
    tw_area_info info = tw_info_of(tour->area);
    tw_vec half = tw_half_size_m(&info);
    double size_m = 2 * tw_max(half.x, half.y);
    if (view == TW_VIEW_FALL && info.fall_count > 0)
        return view_of_fall(tour);
    if (view == TW_VIEW_PLAIN)
        return look_at(tour, on_ground(tour, (tw_vec){0, 0}), tw_min(0.85 * size_m, 80e3), 0.55, 0,
                       10);
    /* A river that only runs off the edge is better seen from a little way up it. */
    size_t last = tour->river.count - 1;
    tw_vec end = tour->river.items[last];
    bool runs_off = tw_min(half.x - fabs(end.x), half.y - fabs(end.y)) < 2 * info.texel_m;
    if (view == TW_VIEW_MOUTH)
        return view_over_river(tour, runs_off ? last * 3 / 4 : last, tw_min(0.08 * size_m, 1000));
    return view_over_river(tour, 0, tw_min(0.16 * size_m, 2500));
}
