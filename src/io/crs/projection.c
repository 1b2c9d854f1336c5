#include "io/crs/projection.h"

#include <string.h>

static void stay_silent(void *context, int level, const char *message)
{
    (void)context, (void)level, (void)message;
}

static bool load(tw_job *job, tw_projection *projection)
{
    if (projection->context)
        return true;
    if (!tw_library_load(job, TW_PROJ_LIBRARY, "libproj-dev", TW_PROJ_CALLS(TW_CALL_NAME),
                         &projection->calls))
        return false;
    projection->context = projection->calls.proj_context_create();
    if (!projection->context)
        return tw_fail(job, TW_ERROR_MEMORY, "out of memory, while starting PROJ");
    projection->calls.proj_log_func(projection->context, NULL, stay_silent);
    /* The bytes of an area must not depend on what could be downloaded. */
    projection->calls.proj_context_set_enable_network(projection->context, false);
    return true;
}

/* With longitude or easting first, whatever order the system's authority gives. It is done to each
 * system, since doing it to the finished transform would lose FORCE_OVER. */
static PJ *system_named(const tw_projection *p, const char *name)
{
    PJ *official = p->calls.proj_create(p->context, name);
    PJ *plain = official ? p->calls.proj_normalize_for_visualization(p->context, official) : NULL;
    p->calls.proj_destroy(official);
    return plain;
}

static PJ *transform_to(const tw_projection *p, const char *system, bool allow_guess)
{
    const char *const options[] = {"FORCE_OVER=YES", allow_guess ? NULL : "ALLOW_BALLPARK=NO",
                                   NULL};
    PJ *from = system_named(p, "EPSG:4326");
    PJ *to = system_named(p, system);
    PJ *transform =
        from && to ? p->calls.proj_create_crs_to_crs_from_pj(p->context, from, to, NULL, options)
                   : NULL;
    p->calls.proj_destroy(to);
    p->calls.proj_destroy(from);
    return transform;
}

/* With no known shift between two datums, PROJ quietly takes them for the same. */
static bool warn_if_guessed(tw_job *job, const char *path, const char *system,
                            const tw_projection *p)
{
    /* A GeoTIFF may name WGS 84 by its ellipsoid alone. */
    if (strstr(system, "+ellps=WGS84") || strstr(system, "ELLIPSOID[\"WGS 84\""))
        return true;
    PJ *known = transform_to(p, system, false);
    p->calls.proj_destroy(known);
    return known || tw_warn(job,
                            "PROJ knows no shift from the datum of %s to WGS 84, so it may lie "
                            "hundreds of metres off",
                            path);
}

bool tw_projection_open(tw_job *job, const char *path, const char *system,
                        tw_projection *projection)
{
    if (!load(job, projection))
        return false;
    /* PROJ would take a bare word for part of some system's name: "foo" gives Amersfoort. */
    projection->transform = strpbrk(system, "[:=") ? transform_to(projection, system, true) : NULL;
    if (projection->transform)
        return warn_if_guessed(job, path, system, projection);
    return tw_fail(job, TW_ERROR_FORMAT,
                   "%s: PROJ doesn't know its coordinate system (%.60s). Convert it to EPSG:4326.",
                   path, system);
}

void tw_projection_close(tw_projection *projection)
{
    if (projection->context) {
        projection->calls.proj_destroy(projection->transform);
        projection->calls.proj_context_destroy(projection->context);
    }
    *projection = (tw_projection){0};
}

static tw_vec apply(const tw_projection *projection, PJ_DIRECTION direction, tw_vec p)
{
    if (!projection->transform)
        return p;
    PJ_COORD result = projection->calls.proj_trans(projection->transform, direction,
                                                   (PJ_COORD){.xyzt = {p.x, p.y, 0, HUGE_VAL}});
    return (tw_vec){result.xy.x, result.xy.y};
}

tw_vec tw_projection_from_degrees(const tw_projection *projection, tw_vec degrees)
{
    return apply(projection, PJ_FWD, degrees);
}

tw_vec tw_projection_to_degrees(const tw_projection *projection, tw_vec at)
{
    return apply(projection, PJ_INV, at);
}
