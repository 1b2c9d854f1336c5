/* Linked in under the sanitizers. SDL unloads the graphics driver when a window closes, and then
 * LeakSanitizer can't tell that what the driver kept is not ours. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
