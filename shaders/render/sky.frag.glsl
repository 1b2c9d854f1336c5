// Whatever the land doesn't cover: the sky, and the haze beyond a world's edge.
in vec3 sight;
out vec4 result;

void main()
{
    vec3 ray = normalize(sight);
    float rise = ray.z * inversesqrt(1.0 - ray.z * ray.z + 1e-6) + horizon_dip;
    float off_sun = 1.0 - dot(ray, sun);
    vec3 glare = sunlight * (6.0 * fade_out(4e-5, 7e-5, off_sun) + 0.5 / (1.0 + 900.0 * off_sun));
    vec3 color = rise > 0.0 ? sky_color(ray, rise * inversesqrt(1.0 + rise * rise)) + glare * smoothstep(0.0, 0.01, rise)
                            : beyond_color(ray);
    result = vec4(to_screen(color), 0.0);
}
