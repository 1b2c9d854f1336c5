// What every shader of the viewer begins with: the frame's uniforms, light, haze and clouds.
// Positions are metres from the eye, with z up. Colours are lit as their squares.

// Filled by src/render/frame.c.
layout(std140) uniform Frame {
    mat4 eye_to_clip;
    vec4 right, up; // reaching to the edge of the picture
    vec4 forward;   // w: metres a pixel, for each metre of distance
    vec4 sun;
    vec4 eye;  // where it is in the area; w: the size in pixels at which a model is gone
    vec4 area; // xy: half its size; z: the overlay; w: a texel
    vec4 river_color, sea_color;
    vec4 weather; // xy: the eye in the cloud map; z: that map's scale; w: the thickness of no cloud
    vec4 clock;   // xy: seconds of drift for the two sets of ripples; z: the second's share
    // Only over a WORLD:
    vec4 globe;    // xy: true north; z: the curvature of the eye's parallel
    vec4 reach;    // x: the range; y: the widest fade; z: the count of gaps
    vec4 gaps[32]; // west, south, east, north: see along_graticule
    // Only over a TERRAIN, where eye.z is measured from its floor:
    vec4 land;    // x: that floor; y: the snow line; z: the tree line
    vec4 sea;     // x: its level; y: 1 if it goes on past the edge; z: the clouds' base; w: how much lower snow lies on ridges
    vec4 streams; // x: the clock; y: how far sheets are drawn; z: how far trees are; w: the share of their own range that lesser sprites get
};

uniform sampler2D grain_map, cloud_map;

const float EARTH_RADIUS = 6371e3;
const float CLOUD_DEPTH = 620.0;
#ifdef TERRAIN
#define CLOUD_BASE sea.z
#else
const float CLOUD_BASE = 1900.0;
#endif

vec3 on_earth(vec2 from_eye, float height)
{
    return vec3(from_eye, height - eye.z - dot(from_eye, from_eye) / (2.0 * EARTH_RADIUS));
}

// From a square's own frame to the picture's.
#ifdef WORLD
uniform vec4 turn;

vec2 turned(vec2 v)
{
    return vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}
#else
#define turned(v) (v)
#endif

// Eases from 1 down to 0. GLSL leaves a smoothstep with its edges reversed undefined.
float fade_out(float from, float to, float value)
{
    return 1.0 - smoothstep(from, to, value);
}

// ---- Light ----

float daylight()
{
    return smoothstep(-0.05, 0.55, sun.z);
}

vec3 sunlight()
{
    return mix(vec3(1.25, 0.62, 0.28), vec3(1.0, 0.95, 0.86), daylight()) * smoothstep(-0.03, 0.1, sun.z);
}

vec3 skylight()
{
    return mix(vec3(0.15, 0.16, 0.24), vec3(0.26, 0.305, 0.36), daylight());
}

// ---- Air ----

vec3 haze_color(vec3 ray)
{
    float towards = max(dot(ray, sun.xyz), 0.0);
    towards *= towards;
    return mix(vec3(0.3, 0.29, 0.37), vec3(0.53, 0.67, 0.79), daylight()) +
           sunlight() * towards * towards * mix(0.42, 0.2, daylight());
}

// What lies beyond the area: land too deep in haze to make out.
vec3 beyond_color(vec3 ray)
{
    float below = max(-ray.z - sqrt(2.0 * eye.z / EARTH_RADIUS), 0.0);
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
    vec2 p = vec2(from_eye.x * globe.y - from_eye.y * globe.x, dot(from_eye, globe.xy));
    float shrink = length(vec2(0.0, 1.0) - globe.z * p);
    float east = p.x / (1.0 - globe.z * p.y), t = globe.z * east * globe.z * east;
    // A series for the arctangent, which a GPU's own is too rough to give near the equator.
    east *= (15.0 + 4.0 * t) / (15.0 + 9.0 * t);
    return vec3(east, (2.0 * p.y - globe.z * dot(p, p)) / (1.0 + shrink), shrink);
}

// The ground fades at the end of the range, and towards each cell that has nothing to draw.
float inside_area(vec3 position)
{
    vec3 at = along_graticule(position.xy);
    float clear = reach.y;
    for (int i = 0; i < int(reach.z); i++)
        clear = min(clear, length((at.xy - clamp(at.xy, gaps[i].xy, gaps[i].zw)) * vec2(at.z, 1.0)));
    return smoothstep(0.0, min(reach.y, 0.3 * length(position)), clear) *
           fade_out(0.6 * reach.x, reach.x, length(position.xy));
}
#else
// The edge fades over a band that narrows as the eye comes near, so that a corner can be visited.
float inside_area(vec3 position)
{
    vec2 band = min(0.28 * area.xy, 0.3 * length(position));
    vec2 within = smoothstep(0.0, 1.0, (area.xy - abs(eye.xy + position.xy)) / band);
    return within.x * within.y;
}
#endif

// `rise` is the sine of the angle above the horizon.
vec3 sky_color(vec3 ray, float rise)
{
    float thin = 1.0 - 1.0 / (1.0 + eye.z / 14e3);
    vec3 zenith = mix(vec3(0.035, 0.19, 0.55), vec3(0.0, 0.04, 0.24), thin) * mix(0.3, 1.0, daylight());
    float low = 1.0 / (1.0 + max(rise, 0.0) * mix(4.0, 9.0, thin));
    return mix(zenith, haze_color(ray), low * low);
}

// ---- Clouds ----

vec2 cloud_place(vec2 from_eye)
{
    return weather.xy + from_eye * weather.z;
}

vec2 cloud_shadow_place(vec2 from_eye)
{
    return cloud_place(from_eye + sun.xy * (CLOUD_BASE + 0.2 * CLOUD_DEPTH) / max(sun.z, 0.15));
}

vec2 cloud_shadow_at(vec3 position)
{
    return cloud_shadow_place(position.xy - sun.xy * (position.z + eye.z) / max(sun.z, 0.15));
}

float sun_through_clouds(vec2 place)
{
    return 1.0 - 0.8 * smoothstep(-0.015, 0.06, textureLod(cloud_map, place, 0.0).r - weather.w);
}

// Rolls the highlights off, and undoes the squaring.
vec3 to_screen(vec3 color)
{
    vec3 over = max(color - 0.75, 0.0);
    return sqrt(min(color, 0.75) + over / (1.0 + 4.0 * over));
}
