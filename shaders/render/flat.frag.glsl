// A flat tile: as LAND alone, with its WATER, or under an OVERLAY. Alpha is the share of water.
in vec3 position;
in vec2 in_source, in_pattern, shadow_place;
in vec3 haze, hidden;
#ifdef WORLD
in float inside;
#endif
out vec4 result;

const float PERIOD = 8192.0; // metres; patterns repeat a whole number of times in it

// Textures have their outer texels centred on the source's edges.
vec2 texel_place(float side)
{
    return (in_source * (side - 1.0) + 0.5) / side;
}

// Several lookups along the pixel's length keep the land sharp at a low angle. A software
// renderer's own anisotropic filter is tens of times slower than this.
vec4 painted_land()
{
    const int TAPS = QUALITY == 0 ? 1 : QUALITY == 1 ? 3 : 6;
    vec2 place = texel_place(256.0);
    vec2 a = dFdx(place), b = dFdy(place);
    vec2 longer = dot(a, a) > dot(b, b) ? a : b;
    float length_squared = dot(longer, longer) + 1e-16;
    float area_covered = a.x * b.y - a.y * b.x;
    float narrowest = length_squared / (QUALITY == 0 ? 2.5 : float(TAPS * TAPS));
    float level = 0.5 * log2(max(area_covered * area_covered / length_squared, narrowest)) + 7.75;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < TAPS; i++)
        sum += textureLod(tile_map, place + longer * ((float(i) + 0.5) / float(TAPS) - 0.5), level);
    return sum / float(TAPS);
}

vec3 land_color(vec3 painted)
{
    float grain = texture(grain_map, in_pattern * 41.0).b;
#if QUALITY > 0
    grain += 0.8 * (texture(grain_map, in_pattern * 907.0).b - 0.5);
#endif
    painted *= 0.83 + 0.34 * grain;
    return painted * painted;
}

#ifndef LAND
struct Water {
    float bank;  // metres, negative in water
    float share; // of this pixel
    float pixel; // metres, across the bank
    float half_width, blend;
    vec2 flow;
};

Water find_water()
{
    vec2 place = texel_place(samples_a_side);
    float spacing = source_side / (samples_a_side - 1.0);
    vec4 look = texture(sample_map, place);
    Water water;
    water.bank = texture(bank_map, place).r;
    water.flow = (look.xy * 255.0 - 128.0) / 32.0;
    water.blend = look.z;
    water.half_width = look.w * (255.0 / 32.0) * spacing;

    // The field has a crease down a river's middle, where its own slope says nothing of the pixel.
    vec2 across = vec2(-water.flow.y, water.flow.x) / (length(water.flow) + 0.02);
    vec2 step = vec2(dot(dFdx(in_source), across), dot(dFdy(in_source), across)) * source_side;
    water.pixel = max(length(vec2(dFdx(water.bank), dFdy(water.bank))), length(step)) + 1e-4;

    // A river thinner than a pixel is drawn wider and fainter, so that it stays one calm line.
    float sampled = max(water.half_width, 0.6 * spacing);
    float widening = clamp(0.8 * water.pixel - sampled, 0.0, 5.0 * spacing) * float(look.w < 0.99);
    float strength = mix(0.85, 1.0, water.half_width / (sampled + widening));
    water.share = clamp(0.5 - (water.bank - widening) / water.pixel, 0.0, 1.0) * strength;
    water.half_width += 1e3 * smoothstep(0.9, 1.0, look.w);
    return water;
}

// Two sets of ripples drift with the flow, each fading out before it jumps back.
vec2 ripples(vec2 flow, float repeats)
{
    vec2 drift = flow / PERIOD;
    vec2 first = texture(grain_map, (in_pattern - drift * first_ripples_drift) * repeats).xy;
    vec2 second = texture(grain_map, (in_pattern - drift * second_ripples_drift) * repeats + 0.37).xy;
    float evenness = inversesqrt(second_ripples_share * second_ripples_share + (1.0 - second_ripples_share) * (1.0 - second_ripples_share));
    return (mix(first, second, second_ripples_share) - 0.5) * evenness;
}

vec3 water_color(Water water, vec3 light, float sunny)
{
    vec2 flow = mix(turned(water.flow) * 2.0, vec2(0.7, 0.3), water.blend);
    // From far enough to show it repeating, the swell gives way to its mean.
    vec4 swell = mix(texture(grain_map, in_pattern * 3.0), vec4(0.5), smoothstep(5e3, 24e3, length(position)));
    float ruffled = 0.35 + 1.3 * swell.b;
    vec2 slope = 0.34 * ripples(flow, 331.0);
#if QUALITY > 0
    slope += 0.26 * ripples(flow * 2.0, 59.0) + 0.22 * ripples(flow, 1531.0);
#endif
    vec3 normal = normalize(vec3(-slope * ruffled - 0.03 * (swell.xy - 0.5) + position.xy / EARTH_RADIUS, 1.0));
    vec3 ray = normalize(position);
    vec3 mirrored = reflect(ray, normal);

    float depth = max(-water.bank, 0.0);
    float shallow = 1.0 / (1.0 + depth * depth / (1500.0 * swell.b) + water.pixel / 30.0);
    float open = water.blend * depth / (depth + 900.0);
    vec3 body = mix(river_color, sea_color, water.blend * (0.55 + 0.62 * open));
    body = mix(body, body * 1.35 + vec3(0.06, 0.08, 0.05), 0.7 * shallow);
    body *= mix(light, skylight() + sunlight() * sun.z, 0.35) * (0.72 + 0.56 * swell.b - 0.9 * dot(slope, sun.xy) - 1.1 * dot(slope, ray.xy));

    // Ripples too small to see still spread the sun's image, and blunt the sky's at a low angle.
    float distant = length(position) * pixel_angle;
    distant /= distant + 0.6;
    float grazing = 1.0 - clamp(-dot(ray, normal), 0.0, 1.0);
    float fresnel = 0.025 + mix(0.8, 0.4, distant) * pow(grazing, mix(5.0, 4.0, distant));
    float sharpness = mix(700.0, 70.0 / ruffled, distant);
    float glint = exp(sharpness * (dot(mirrored, sun) - 1.0)) * sharpness * 0.006 * (1.0 + 8.0 * fresnel);
    return mix(body, sky_color(mirrored, abs(mirrored.z) + 0.1 * distant), fresnel) + sunlight() * glint * sunny;
}
#endif

#ifdef OVERLAY
vec3 overlaid(vec3 color, Water water)
{
    if (shows_mask)
        return vec3(water.share * water.share);
    float level = water.bank / (2.048 * texel_side); // a contour each 100 m, at the default texel
    float line = fade_out(0.0, 1.2, abs(fract(level + 0.5) - 0.5) / (fwidth(level) + 1e-4));
    vec3 tint = water.bank < 0.0 ? vec3(0.02, 0.15, 0.9) : vec3(1.0, 0.3, 0.02);
    float near = 1.0 - min(abs(level) / 20.4, 1.0);
    return mix(mix(color, tint, 0.6 * near * near), vec3(1.0), line * fade_out(0.1, 0.5, fwidth(level)) * 0.7 * near);
}
#endif

void main()
{
    vec4 painted = painted_land();
    float sunny = painted.a * sun_through_clouds(shadow_place);
    vec3 light = skylight() + sunlight() * sunny * sqrt(max(sun.z, 0.0)) * 0.87;
    vec3 color = land_color(painted.rgb);
    float share = 0.0;
#ifdef LAND
    color *= light;
#else
    Water water = find_water();
    share = water.share;
    // Silt along the shore, and a dark line where it is wet.
    color = mix(color, vec3(0.25, 0.22, 0.14), 0.6 * fade_out(2.0, 7.0, water.bank));
    color *= 1.0 - 0.5 * fade_out(0.8, 2.2 + water.pixel, water.bank) * 2.0 / (2.0 + water.pixel);
    color = mix(color * light, water_color(water, light, sunny), share);
#endif
    color = mix(color, haze, hidden);
#ifdef WORLD
    bool shown = inside > 0.0;
#else
    float inside = inside_area(position);
    vec2 beyond = abs(eye.xy + position.xy) - area_half_size;
    bool shown = max(beyond.x, beyond.y) <= 0.0;
#endif
    color = mix(beyond_color(normalize(position)), color, inside);
#ifdef OVERLAY
    color = overlaid(color, water);
#endif
    result = vec4(to_screen(color), shown ? share : 0.0);
}
