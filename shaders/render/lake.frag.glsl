// Level water: a lake, the sea, or the OCEAN beyond the area.
in vec3 position, place;
in vec4 air, in_tile;
in vec2 shore;
out vec4 result;

// `drift` is in whole repeats for each period of the clock.
vec4 waves(float repeats, vec2 drift)
{
    return texture(grain_map, place.xy * repeats - drift * water_clock) - 0.5;
}

float hills_let_through()
{
    return textureLod(tile_map, in_tile.xy, 0.0).b;
}

void main()
{
    float far = length(position), is_sea = in_tile.w;
    vec4 swell = QUALITY == 0 ? vec4(0.0) : waves(5.0, vec2(0.0)) * fade_out(5e3, 24e3, far);
    vec4 chop = waves(397.0, vec2(5.0, 3.0));
    vec2 slope = 0.5 * chop.xy;
#if QUALITY > 0
    slope += 0.4 * waves(1709.0, vec2(-9.0, 14.0)).xy;
    slope += 0.5 * is_sea * waves(67.0, vec2(3.0, 1.0)).xy + 0.25 * waves(5003.0, vec2(31.0, -12.0)).xy;
#endif
    slope *= mix(0.3, 0.7, is_sea) * (1.0 + 2.4 * swell.b);
    vec3 normal = normalize(vec3(position.xy / EARTH_RADIUS - slope, 1.0));
#ifdef OCEAN
    float sunny = QUALITY == 0 ? in_tile.z : sun_through_clouds(cloud_shadow_at(position)), share = 0.0;
#else
    float sunny = in_tile.z * hills_let_through(), share = 1.0;
#endif

    // A coarse mesh spreads the shallows far too wide, so they go with distance.
    float depth = min(shore.y * mix(0.9, 0.35, is_sea) + shore.x * shore.x * 0.005, 4.0) + far * 0.0004;
    vec3 deep = mix(river_color * vec3(0.45, 0.46, 0.52), sea_color * 0.75, is_sea) * (1.0 + 0.5 * swell.b);
    deep = mix(deep, river_color * mix(0.62, 1.5, is_sea), exp(-0.6 * depth));
    vec4 stones = QUALITY == 0 ? chop + 0.5 : texture(stone_map, (place.xy + slope * min(depth, 1.0) / PERIOD) * 1103.0);
    vec3 bed = mix(gravel_color(stones), vec3(0.6, 0.52, 0.36), is_sea);
    vec3 body = under_water(bed, deep, depth) * light_in_water(UP, sunny) * (1.0 - 1.5 * dot(slope, sun.xy));
    vec3 color = with_reflections(body, position, normal, sunny, 1.0 - is_sea);

#ifndef OCEAN
    float breaker = 2.0 * abs(fract(shore.x / 7.0 + 40.0 * water_clock + 1.4 * chop.b) - 0.5);
    float surf = smoothstep(0.55, 0.95, fade_out(0.0, 11.0, shore.x) * (0.55 + 0.45 * breaker) + 0.7 * chop.a * fade_out(4.0, 14.0, shore.x));
    color = mix(color, foam_color(sunny), 0.85 * surf * is_sea * fade_out(8.0, 32.0, tile_spacing));
#endif
    result = vec4(finish(color, air, share), share);
}
