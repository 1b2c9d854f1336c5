#include "io/file/on_demand.h"

#include <dlfcn.h>
#include <string.h>

bool tw_library_load(tw_job *job, const char *library, const char *package, const char *names,
                     void *calls)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    void *address = handle;
    for (char *slot = calls; address && *names;
         names += strlen(names) + 1, slot += sizeof address) {
        address = dlsym(handle, names);
        memcpy(slot, &address, sizeof address);
    }
    return address || tw_fail(job, TW_ERROR_SYSTEM, "%s. Install it; on Debian: apt install %s",
                              dlerror(), package);
}
