// What the shaders of an area with heights share. It follows common.glsl in both stages.
uniform vec2 mesh_from_eye, mesh_in_pattern; // its origin, from the eye and in the patterns' period
uniform float tile_side, tile_spacing;       // the second is of its vertices
uniform sampler2D stone_map, tile_map, sprite_map;

const float PERIOD = 8192.0; // metres; patterns repeat a whole number of times in it
const vec3 UP = vec3(0.0, 0.0, 1.0);

#ifdef DESERT
const float DRY = 1.0;
#else
const float DRY = 0.0;
#endif

// ---- Vertices ----

vec3 from_eye(vec3 vertex)
{
    return on_earth(mesh_from_eye + vertex.xy, vertex.z - floor_height);
}

vec3 pattern_place(vec3 vertex)
{
    return vec3(mesh_in_pattern + vertex.xy, vertex.z) / PERIOD;
}

vec2 tile_place(vec3 vertex)
{
    return (vertex.xy / tile_side * 64.0 + 0.5) / 65.0;
}

// Depth must be linear in position, or a large triangle sags between its vertices, and water sinks
// behind its own bed. `pull` is metres towards the eye, for what must win against a surface that it
// lies on.
vec4 to_clip(vec3 position, float pull)
{
    vec4 clip = eye_to_clip * vec4(position, 1.0);
    clip.z = clip.w - 2.0 * near_plane / max(1.0 - pull / length(position), 0.5);
    return clip;
}

// The air before a point. rgb: the light that it adds; a: the share of the point's own that is left.
vec4 open_air(vec3 position)
{
    vec3 hidden = haze_amount(position * 1.5, max(position.z + eye.z, 0.0));
    return vec4(haze_color(normalize(position)) * hidden * vec3(0.8, 0.92, 1.1) / (1.0 + vec3(-0.2, -0.08, 0.1) * hidden.g), 1.0 - hidden.g);
}

// The same, but the area's edge melts into what is behind it, unless the sea goes on from there.
vec4 air_before(vec3 position)
{
    vec3 ray = normalize(position);
    vec2 band = min(0.07 * area_half_size, 0.1 * length(position));
    vec2 within = smoothstep(0.0, 1.0, (area_half_size - abs(eye.xy + position.xy)) / band);
    float rise = ray.z + sqrt(2.0 * eye.z / EARTH_RADIUS);
    vec3 behind = rise > 0.0 ? sky_color(ray, rise) : beyond_color(ray);
    return mix(vec4(behind, 0.0), open_air(position), max(within.x * within.y, sea_goes_on));
}

// ---- Light ----

vec3 light_on(vec3 normal, float sunny)
{
    vec3 bounced = sunlight() * vec3(0.11, 0.11, 0.08) * sun.z;
    return mix(bounced, skylight() * 1.1, 0.55 + 0.45 * normal.z) + sunlight() * (1.25 * sunny * max(dot(normal, sun), 0.0));
}

vec3 foam_color(float sunny)
{
    return 0.86 * (skylight() * 1.45 + sunlight() * sunny * (0.45 + 0.35 * sun.z));
}

// `share` is how much of the pixel is water.
vec3 finish(vec3 color, vec4 air, float share)
{
    return shows_mask ? vec3(share) : to_screen(color * air.a + air.rgb);
}

// ---- Water ----

const float SHEET_PERIOD = 256.0; // seconds: TW_SHEET_PERIOD_S

// 0 where the rivers' sheets draw the water, and 1 where the field does.
float beyond_sheets(float far)
{
    return smoothstep(0.72 * sheet_range, 0.86 * sheet_range + 1e-3, far);
}

vec3 gravel_color(vec4 stone)
{
    vec3 pebble = mix(vec3(0.15, 0.135, 0.11), vec3(0.3, 0.285, 0.25), stone.b);
    return mix(pebble, pebble * vec3(1.6, 1.2, 0.8), DRY) * (0.45 + 0.9 * stone.a);
}

// What comes up through the surface: the bed, fading to the water's own colour.
vec3 under_water(vec3 bed, vec3 deep, float depth)
{
#if QUALITY == 0
    return mix(deep, bed * vec3(0.42, 0.55, 0.54), 1.0 / (1.0 + depth * (1.0 + 3.0 * depth)));
#else
    return mix(deep, bed * 0.55, exp(-depth * vec3(2.6, 1.25, 1.35)));
#endif
}

// Adds what the surface mirrors. Inland, the lowest part of the sky is hidden by hills.
#if QUALITY == 0
vec3 with_reflections(vec3 body, vec3 position, vec3 normal, float sunny, float inland)
{
    vec3 ray = normalize(position);
    float grazing = clamp(1.0 + dot(ray, normal), 0.0, 1.0);
    grazing *= grazing;
    float glint = max(60.0 * dot(reflect(ray, normal), sun) - 59.0, 0.0);
    return mix(body, skylight() * vec3(1.2, 1.55, 1.85), 0.03 + (0.55 - 0.3 * inland) * grazing * grazing) + 0.7 * glint * glint * sunny;
}
#else
vec3 with_reflections(vec3 body, vec3 position, vec3 normal, float sunny, float inland)
{
    vec3 ray = normalize(position);
    vec3 mirrored = reflect(ray, normal);
    float distant = length(position) * pixel_angle;
    distant /= distant + 0.6;
    float grazing = 1.0 - clamp(-dot(ray, normal), 0.0, 1.0);
    float fresnel = 0.035 + mix(0.8, 0.4, distant) * grazing * grazing * grazing * grazing;
    vec3 hills = mix(vec3(0.07, 0.11, 0.07), vec3(0.3, 0.22, 0.14), DRY) * (skylight() + sunlight() * sun.z);
    vec3 sky = sky_color(mirrored, abs(mirrored.z) + 0.1 * distant);
    sky = mix(sky, hills, inland * (1.0 - distant) * fade_out(0.05, 0.3, mirrored.z));
    float sharpness = mix(900.0, 80.0, distant);
    float glint = exp(sharpness * (dot(mirrored, sun) - 1.0)) * sharpness * 0.005 * (1.0 + 8.0 * fresnel);
    return mix(body, sky, fresnel) + sunlight() * glint * sunny;
}
#endif

// A river's own colour, and how much of the sky its banks hide. Its sheet and the water that is
// painted on the ground beyond must agree in these, or a ring would follow the eye.
#define DEEP_RIVER (river_color * vec3(0.62, 0.56, 0.52))
const float RIVER_INLAND = 0.8;

vec3 light_in_water(vec3 up, float sunny)
{
    return light_on(up, 0.25 + 0.75 * sunny);
}
