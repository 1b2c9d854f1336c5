#include "io/vector/shapelib.h"

#include <stdbool.h>
#include <strings.h>

typedef struct {
    FILE *main;  /* the .shp or the .dbf */
    FILE *index; /* the .shx */
} streams;

/* The hooks of shapelib 1.5 carry no context, so the "file name" is the address of the streams. */
static SAFile hand_over(const char *name, const char *access)
{
    (void)access;
    void *address = NULL;
    char extension[4] = "";
    if (sscanf(name, "%p.%3s", &address, extension) != 2 || strcasecmp(extension, "cpg") == 0)
        return NULL;
    streams *offered = address;
    FILE **slot = strcasecmp(extension, "shx") == 0 ? &offered->index : &offered->main;
    FILE *stream = *slot;
    *slot = NULL;
    return (SAFile)stream;
}

#ifdef SHAPELIB_VERSION_MAJOR /* 1.6 added this macro, and a context to the hook */
static SAFile hand_over_with_context(const char *name, const char *access, void *context)
{
    (void)context;
    return hand_over(name, access);
}
#define OPEN_HOOK hand_over_with_context
#else
#define OPEN_HOOK hand_over
#endif

static void stay_quiet(const char *message)
{
    (void)message;
}

static void *open_streams(streams offered, bool is_table)
{
    SAHooks hooks;
    SASetupDefaultHooks(&hooks);
    hooks.FOpen = OPEN_HOOK;
    hooks.Error = stay_quiet;
    char name[32];
    snprintf(name, sizeof name, "%p", (void *)&offered);
    void *handle =
        is_table ? (void *)DBFOpenLL(name, "rb", &hooks) : (void *)SHPOpenLL(name, "rb", &hooks);
    if (offered.main)
        fclose(offered.main);
    if (offered.index)
        fclose(offered.index);
    return handle;
}

SHPHandle tw_shapelib_open_shp(FILE *shp, FILE *shx)
{
    return open_streams((streams){shp, shx}, false);
}

DBFHandle tw_shapelib_open_dbf(FILE *dbf)
{
    return open_streams((streams){dbf, NULL}, true);
}
