// The colour of all water, whether it is painted on a tile or is a river's sheet. It follows
// hills.glsl in both stages.
uniform float open_sea; // as far as the distance to the shore goes

const float SHEET_PERIOD = 256.0; // seconds: TW_SHEET_PERIOD_S

// Hills cost a software renderer so much that it has little left for their water.
const bool CHEAP = QUALITY == 0 && RELIEF > 0;

struct Water {
    vec3 position;
    vec2 place; // in the patterns
    vec3 up;    // the normal of its calm surface
    vec2 slope; // of its ripples
    vec3 bed;
    float offshore, depth; // metres
    float blend;           // 0 in a river or a lake, and 1 in the sea
    float sunny;
};

vec3 foam_color(float sunny)
{
    return 0.86 * (skylight * 1.45 + sunlight * sunny * (0.45 + 0.35 * sun.z));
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

vec3 water_color(Water water)
{
    float far = length(water.position), pixel = far * pixel_angle;
    vec3 ray = water.position / far;
    // From far enough to show it repeating, the swell gives way to its mean.
    vec4 swell = CHEAP ? vec4(0.0) : (texture(grain_map, water.place * 3.0) - 0.5) * ramp_out(5e3, 24e3, far);
    float ruffled = 1.0 + 1.3 * swell.b;
    vec3 normal = normalize(water.up + vec3(water.position.xy * (1.0 / EARTH_RADIUS) - water.slope * ruffled - 0.03 * swell.xy, 0.0));

    float open = water.blend * min(water.offshore / (0.7 * water.offshore + 0.3 * open_sea), 1.0);
    vec3 body = mix(river_color * 0.8, sea_color * 0.9, water.blend * (0.62 + 0.38 * open));
    float shallow = 1.0 / (1.0 + water.offshore * water.offshore / (750.0 * ruffled) + pixel / 30.0);
    body = mix(body, body * 1.35 + vec3(0.04, 0.07, 0.05), mix(0.2, 0.9, water.blend) * shallow);
    body = under_water(water.bed, body, water.depth + 0.004 * far);
    body *= light_on(water.up, 0.3 + 0.7 * water.sunny) * (0.95 + 0.53 * swell.b - dot(water.slope, 0.9 * sun.xy + ray.xy));

    // Ripples too small to see still spread the sun's image, and blunt the sky's at a low angle.
    float distant = pixel / (pixel + 0.6);
    float grazing = 1.0 - clamp(-dot(ray, normal), 0.0, 1.0), squared = grazing * grazing;
    float fresnel = 0.025 + mix(0.8 * grazing, 0.4, distant) * squared * squared;
    vec3 mirrored = reflect(ray, normal);
    if (CHEAP) {
        float glint = max(60.0 * dot(mirrored, sun) - 59.0, 0.0);
        return mix(body, skylight * vec3(1.2, 1.55, 1.85), fresnel) + 0.6 * glint * glint * water.sunny;
    }
    vec3 sky = sky_color(mirrored, abs(mirrored.z) + 0.1 * distant);
#if RELIEF > 0
    // Inland, hills hide the lowest part of the sky.
    vec3 hills = mix(vec3(0.07, 0.11, 0.07), vec3(0.3, 0.22, 0.14), desert) * (skylight + sunlight * sun.z);
    sky = mix(sky, hills, 0.7 * (1.0 - water.blend) * (1.0 - distant) * ramp_out(0.05, 0.3, mirrored.z));
#endif
    float sharpness = mix(700.0, 70.0 / ruffled, distant);
    float glint = exp(sharpness * (dot(mirrored, sun) - 1.0)) * sharpness * 0.006 * (1.0 + 8.0 * fresnel);
    return mix(body, sky, fresnel) + sunlight * glint * water.sunny;
}
