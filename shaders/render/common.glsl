// What every shader of the renderer begins with: the frame's uniforms, depth, light, haze and clouds.
// Positions are metres from the eye, with z up. Colours are lit as their squares.

struct Box {
    vec2 from, to;
};

// Filled by src/render/uniforms.c. Each vec3 has a scalar after it, so that there is no padding.
layout(std140) uniform Frame {
    mat4 eye_to_clip;
    Box gaps[32];               // a WORLD's cells that have nothing to draw: see along_graticule
    vec3 right;                 // reaching to the edge of the picture
    float pixel_angle;          // metres a pixel, for each metre of distance
    vec3 up;                    // reaching to the top of the picture
    float least_model_pixels;   // the size at which a model is gone
    vec3 forward;
    float texel_side;           // of the area's field
    vec3 sun;
    float cloud_scale;          // periods of the cloud map in a metre
    vec3 eye;                   // in the area; its height is over floor_height
    float cloud_threshold;      // the map's thickness at which cloud begins
    vec3 river_color;
    float second_ripples_share; // the first set has the rest
    vec3 sea_color;
    bool shows_mask;
    // A software renderer would work these out again for every pixel.
    vec3 sunlight;
    float haze_glow;            // the share of the sunlight that haze has, towards the sun
    vec3 skylight;
    float sky_steepness;        // how quickly it darkens above the horizon
    vec3 haze_light;
    float horizon_dip;          // the sine of its angle below level
    vec3 zenith;
    float sun_run;              // metres towards the sun, for each of height
    vec2 eye_in_clouds;         // in the cloud map
    vec2 true_north;            // over a WORLD
    float first_ripples_drift, second_ripples_drift; // in seconds
    float near_plane;
    float floor_height;
    float cloud_base; // over the floor
    // The one clock, as a share of its period. A pattern moves by a whole number of times this, and
    // by nothing else, so it neither shears nor jumps when the clock wraps.
    float water_clock;
    float sheet_range; // how far off the rivers' sheets are drawn
    float mirror_height; // over the floor; vast if nothing is reflected
    bool in_mirror;      // it is the reflections that are being drawn

    // Only over a WORLD:
    float parallel_curvature; // of the eye's own
    float world_range;        // nothing is drawn beyond it
    float widest_fade;        // towards a gap
    int gap_count;
};

// Of the mesh being drawn.
uniform vec2 mesh_from_eye, mesh_in_pattern; // its origin, from the eye and in the patterns' period
uniform vec2 mesh_turn;                      // from its area's frame to the picture's, in a WORLD
uniform float desert;                        // 1 if its area is one
uniform float tile_side;

uniform sampler2D grain_map, cloud_map, stone_map;

const float EARTH_RADIUS = 6371e3;
const float CLOUD_DEPTH = 620.0;
const float PERIOD = 8192.0; // metres; patterns repeat a whole number of times in it
const float PLAIN = 0.0, WALL = 1.0, TILES = 2.0, DECK = 3.0, MASONRY = 4.0, WAKE = 5.0; // tw_material
const vec3 UP = vec3(0.0, 0.0, 1.0);

// The bits of tw_effect. OMITTED has those that are left out.
const int MIRRORED_THINGS = 1, MIRRORED_CLOUDS = 2, STREAKS = 4, SHALLOWS = 8, SURF = 16, BANKS = 32;

bool has(int effect)
{
    return (OMITTED & effect) == 0;
}

// Eases from 1 down to 0. GLSL leaves a smoothstep with its edges reversed undefined.
float fade_out(float from, float to, float value)
{
    return 1.0 - smoothstep(from, to, value);
}

// There are dozens of these to a pixel, and the lowest quality can't afford to ease them.
float ramp(float from, float to, float value)
{
    float share = clamp((value - from) * (1.0 / (to - from)), 0.0, 1.0);
    return QUALITY == 0 ? share : share * share * (3.0 - 2.0 * share);
}

float ramp_out(float from, float to, float value)
{
    return 1.0 - ramp(from, to, value);
}

// ---- Places ----

vec2 turned(vec2 v)
{
#ifdef WORLD
    return vec2(v.x * mesh_turn.x - v.y * mesh_turn.y, v.x * mesh_turn.y + v.y * mesh_turn.x);
#else
    return v;
#endif
}

// Of a point, over the floor.
float height_of(vec3 position)
{
    return position.z + eye.z + dot(position.xy, position.xy) / (2.0 * EARTH_RADIUS);
}

vec3 image_in_mirror(vec3 position)
{
    return vec3(position.xy, position.z - 2.0 * (height_of(position) - mirror_height));
}

// ---- Light ----

// Flat land takes a little more of a low sun than its slope would give, as real ground does, being
// rough.
vec3 light_on(vec3 normal, float sunny)
{
    vec3 bounced = sunlight * vec3(0.1, 0.1, 0.075) * sun.z;
    float facing = max(dot(normal, sun), 0.0);
    return mix(bounced, skylight, 0.55 + 0.45 * normal.z) + sunlight * (sunny * facing * (1.35 - 0.38 * facing));
}

// ---- Air ----

vec3 haze_color(vec3 ray)
{
    float towards = max(dot(ray, sun), 0.0);
    towards *= towards;
    return haze_light + sunlight * (towards * towards * haze_glow);
}

// What lies beyond a world: land too deep in haze to make out.
vec3 beyond_color(vec3 ray)
{
    float below = max(-ray.z - horizon_dip, 0.0);
    return haze_color(ray) * mix(vec3(1.0), vec3(0.5, 0.52, 0.46), below / (below + 0.13));
}

// How much of a point's own colour the air hides, in red, green and blue.
vec3 haze_amount(vec3 position, float height)
{
    // The mean density along the ray, of a haze that thins upward, and a little of the air above.
    const float SCALE = 2200.0;
    float rise = max(abs(eye.z - height), 1.0) / SCALE;
    float density = exp(-min(eye.z, height) / SCALE) * (1.0 - exp(-rise)) / rise;
    float depth = length(position) * (density / 66e3 + 1.0 / 520e3);
    return 1.0 - exp(-depth * vec3(0.75, 0.92, 1.12));
}

#ifdef WORLD
// xy: longitude and latitude from the eye's, as metres along its parallel and its meridian.
// z: how much shorter the parallel is here. Near the eye, parallels are circles round one point.
vec3 along_graticule(vec2 from_eye)
{
    vec2 p = vec2(from_eye.x * true_north.y - from_eye.y * true_north.x, dot(from_eye, true_north));
    float shrink = length(vec2(0.0, 1.0) - parallel_curvature * p);
    float east = p.x / (1.0 - parallel_curvature * p.y), t = parallel_curvature * east * parallel_curvature * east;
    // A series for the arctangent, which a GPU's own is too rough to give near the equator.
    east *= (15.0 + 4.0 * t) / (15.0 + 9.0 * t);
    return vec3(east, (2.0 * p.y - parallel_curvature * dot(p, p)) / (1.0 + shrink), shrink);
}

// The land fades at the end of the range, and towards each cell that has nothing to draw.
float inside_area(vec3 position)
{
    vec3 at = along_graticule(position.xy);
    float clear = widest_fade;
    for (int i = 0; i < gap_count; i++)
        clear = min(clear, length((at.xy - clamp(at.xy, gaps[i].from, gaps[i].to)) * vec2(at.z, 1.0)));
    return smoothstep(0.0, min(widest_fade, 0.3 * length(position)), clear) *
           fade_out(0.6 * world_range, world_range, length(position.xy));
}
#endif

// `rise` is the sine of the angle above the horizon.
vec3 sky_color(vec3 ray, float rise)
{
    float low = 1.0 / (1.0 + max(rise, 0.0) * sky_steepness);
    return mix(zenith, haze_color(ray), low * low);
}

// The air before a point. rgb: the light that it adds; a: the share of the point's own that is left.
vec4 air_before(vec3 position)
{
    vec3 ray = normalize(position);
    vec3 hidden = haze_amount(position * 1.1, max(height_of(position), 0.0));
    vec4 air = vec4(haze_color(ray) * hidden, 1.0 - hidden.g);
#ifdef WORLD
    float rise = ray.z + horizon_dip;
    air = mix(vec4(rise > 0.0 ? sky_color(ray, rise) : beyond_color(ray), 0.0), air, inside_area(position));
#endif
    return air;
}

// ---- Clouds ----

vec2 cloud_place(vec2 from_eye)
{
    return eye_in_clouds + from_eye * cloud_scale;
}

vec2 cloud_shadow_at(vec3 position)
{
    return cloud_place(position.xy + sun.xy * (cloud_base + 0.2 * CLOUD_DEPTH - height_of(position)) * sun_run);
}

float sun_through_clouds(vec2 place)
{
    return 1.0 - 0.8 * smoothstep(-0.015, 0.06, textureLod(cloud_map, place, 0.0).r - cloud_threshold);
}

// Rolls the highlights off, and undoes the squaring. Multisampling carries a triangle's values on
// past its edge, where they may be negative.
vec3 to_screen(vec3 color)
{
    vec3 over = max(color - 0.75, 0.0);
    return sqrt(clamp(color, 0.0, 0.75) + over / (1.0 + 4.0 * over));
}

// `share` is how much of the pixel is water.
vec3 finish(vec3 color, vec4 air, float share)
{
    return shows_mask ? vec3(share) : to_screen(color * air.a + air.rgb);
}
