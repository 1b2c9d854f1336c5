// The colour of all water, whether it is painted on a tile or is a river's sheet. It follows
// hills.glsl in both stages.
uniform float open_sea; // as far as the distance to the shore goes
uniform sampler2D mirror_map; // alpha is what is open to the sky

const float SHEET_PERIOD = 256.0; // seconds: TW_SHEET_PERIOD_S

// Hills cost a software renderer so much that, beside them, it has no lookups to spare for water.
#ifdef WATER
const bool CHEAP = false;
#else
const bool CHEAP = QUALITY == 0 && RELIEF > 0;
#endif

struct Water {
    vec3 position;
    vec2 place; // in the patterns
    vec3 up;    // the normal of its calm surface
    vec2 slope; // of its ripples
    vec3 bed;
    float offshore, depth; // metres
    float blend;           // 0 in a river or a lake, and 1 in the sea
    float silt;            // 1 where the water is a SILTY river's, at sea too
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

#if QUALITY > 0
// The clouds that a ray meets as it leaves the water, as one flat layer. Alpha is their cover.
vec4 clouds_along(vec3 from, vec3 ray, float blur)
{
    float far = max(cloud_base + 0.25 * CLOUD_DEPTH - height_of(from), 0.0) / (abs(ray.z) + 0.02);
    vec2 place = cloud_place(from.xy + ray.xy * far);
    float thickness = textureLod(cloud_map, place, log2(1.0 + far * (2e-4 + 6e-4 * blur))).r - cloud_threshold;
    vec3 color = skylight * 1.15 + sunlight * mix(0.85, 0.4, clamp(thickness * 6.0, 0.0, 1.0));
    return vec4(color, smoothstep(-0.01, 0.1, thickness) * (0.7 - 0.45 * blur) * fade_out(6e3, 30e3, far));
}

// The land and what stands on it: see src/render/mirror.c. Alpha is their cover. A ripple that
// leans along the line of sight moves an image far more than one that leans across it, and those
// too small to see draw it out.
vec4 things_in_mirror(vec3 position, vec2 slope, float blur)
{
    float far = length(position), error = height_of(position) - mirror_height;
    vec2 ahead = position.xy / far;
    vec3 image = image_in_mirror(position) + far * vec3(0.05 * slope, 0.3 * dot(slope, ahead));
    vec4 sum = vec4(0.0);
    for (float k = -1.0; k <= 1.0; k++) {
        vec4 clip = eye_to_clip * vec4(image + UP * (k * far * (0.0015 + 0.003 * blur)), 1.0);
        sum += textureLod(mirror_map, 0.5 + 0.5 * clip.xy / clip.w, 0.0) / 3.0;
    }
    vec3 color = sum.rgb / max(1.0 - sum.a, 0.02);
    return vec4(color * color, (1.0 - sum.a) * fade_out(0.02, 0.07, abs(error) / far) * smoothstep(-6.0, -1.5, error));
}
#endif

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
#if SILTY
    // Thin silt turns the sea green before it turns it brown.
    body = mix(sea_color * 0.9, mix(sea_color, river_color, 0.45) * vec3(0.7, 1.35, 0.9), ramp(0.0, 0.45, water.silt));
    body = mix(body, river_color * 0.8, ramp(0.3, 0.9, water.silt + 0.5 * swell.b * (1.0 - water.silt)));
    water.depth *= 1.0 + 5.0 * water.silt;
#endif
    float shallow = 1.0 / (1.0 + water.offshore * water.offshore / (750.0 * ruffled) + pixel / 30.0);
    body = mix(body, body * 1.35 + vec3(0.04, 0.07, 0.05), mix(0.2, 0.9, water.blend) * shallow * (1.0 - water.silt));
    body = under_water(water.bed, body, water.depth + (QUALITY == 0 ? 0.004 : 0.0007) * far);
    body *= light_on(water.up, 0.3 + 0.7 * water.sunny) * (0.95 + 0.53 * swell.b - dot(water.slope, 0.9 * sun.xy + ray.xy));

    // Ripples too small to see still spread the sun's image, and blunt the sky's at a low angle.
    float distant = pixel / (pixel + 0.6);
    float grazing = 1.0 - clamp(-dot(ray, normal), 0.0, 1.0), squared = grazing * grazing;
    float fresnel = 0.025 + mix(0.8 * grazing, 0.4, distant) * squared * squared;
    vec3 mirrored = reflect(ray, normal);
    vec3 sky = sky_color(mirrored, abs(mirrored.z) + 0.1 * distant);
#if QUALITY > 0
    vec4 clouds = has(MIRRORED_CLOUDS) ? clouds_along(water.position, normalize(mix(mirrored, reflect(ray, UP), 0.6)), distant) : vec4(0.0);
    vec4 things = has(MIRRORED_THINGS) ? things_in_mirror(water.position, water.slope * ruffled, distant) : vec4(0.0);
    sky = mix(mix(sky, clouds.rgb, clouds.a), things.rgb, things.a);
    water.sunny *= 1.0 - things.a;
    // The eye adapts to dark water, and so sees more in it than a camera would.
    fresnel += (0.05 + 0.1 * squared) * (1.0 - water.silt) + (0.08 + 0.35 * squared) * things.a;
#endif
    float sharpness = mix(700.0, 70.0 / ruffled, distant);
    float off_sun = sharpness * (1.0 - dot(mirrored, sun)), near_sun = max(1.0 - 0.4 * off_sun, 0.0);
    float glint = (QUALITY == 0 ? near_sun * near_sun : exp(-off_sun)) * sharpness * 0.006 * (1.0 + 8.0 * fresnel);
    return mix(body, sky, min(fresnel, 0.9)) + sunlight * glint * water.sunny;
}
