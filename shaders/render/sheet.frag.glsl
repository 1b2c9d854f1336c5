// A river's sheet. Its patterns are laid out by travel time, so they stretch where it runs fast.
in vec3 position, place, surface, leftward;
in vec4 air, flow, water;
out vec4 result;

// `repeats` is a whole number of them in the clock's period.
vec4 carried(float width, float repeats)
{
    return texture(grain_map, vec2(flow.x / width, (flow.y / SHEET_PERIOD - water_clock) * repeats)) - 0.5;
}

void main()
{
    float far = length(position), bank = water.x, foam = max(flow.z, 0.0);
    float sunny = water.z;
    // A wide river is deep long before its next vertex.
    float depth = max(water.y, 0.15 * (-bank - 3.0));
    vec4 broad = carried(9.0, 23.0), fine = carried(2.3, 97.0);
#if QUALITY > 0
    fine += 0.6 * carried(0.9, 251.0);
#endif
    vec3 up = normalize(surface);
    vec2 slope = (0.3 * broad.xy + 0.36 * fine.xy) * (0.8 + 2.2 * foam);
    vec4 stones = texture(stone_map, (place.xy + slope * min(depth, 0.5) * 0.5 / PERIOD) * 1103.0);
    float seen_through = depth * (2.0 + 0.3 * min(-bank, 3.0)) + 0.1 * fade_out(-0.2, 0.4, bank);
    vec2 rippled = slope.x * leftward.xy + slope.y * cross(leftward, up).xy;
    vec3 color = water_color(Water(position, place.xy, up, rippled, gravel_color(stones.b, stones.a), max(-bank, 0.0), max(seen_through, 0.0), place.z, float(SILTY), sunny));
    color = mix(color, river_color * vec3(2.5, 1.6, 1.6) * light_on(up, 0.3 + 0.7 * sunny), 0.7 * foam);

    // Foam comes in streaks that spread until they meet. It gathers behind stones, which stay put.
    float streaks = 0.9 * broad.b + 0.45 * broad.a + 0.75 * fine.b + 0.4 * fine.a;
    float riffles = QUALITY == 0 ? 0.6 * (stones.b - 0.5) : textureLod(grain_map, place.xy * 307.0, 2.0).b - 0.5;
    // Even the steepest run has dark rock and green pools between its steps.
    float ledges = ramp(0.2, 0.55, cascade(height_of(position)) + 0.7 * streaks);
    color = mix(color, vec3(0.07, 0.1, 0.1) * light_on(up, sunny), 0.75 * foam * (1.0 - ledges));
    float white = smoothstep(0.42, 0.78, 0.1 - 0.36 * (1.0 - ledges) * foam + 0.78 * sqrt(foam) + streaks * (0.75 + 0.25 * foam) + 0.7 * riffles * (1.0 - foam) - 0.2 * smoothstep(-0.4, 0.3, bank));
    color = mix(color, foam_color(sunny) * mix(vec3(0.36, 0.48, 0.54), vec3(0.95), smoothstep(-0.25, 0.35, streaks)), white);

    // Close by, the bank cuts the sheet off. Far off it is too coarse to, and the distance does.
    float pixel = max(fwidth(flow.x), 1e-3);
    float edge = mix(0.55, 0.0, smoothstep(70.0, 200.0, far));
    // Where it gives way to other water its sides go first, so that it ends in a tongue.
    float opacity = pow(clamp(flow.w, 0.0, 1.0), 1.5 + 12.0 * water.w * water.w);
    float share = clamp(0.5 + (edge - bank) / pixel, 0.0, 1.0) * opacity * fade_out(0.86 * sheet_range, sheet_range + 1e-3, far);
    result = vec4(finish(color, air, 1.0), share);
}
