#include "platform/base/symbols.h"

#include <dlfcn.h>
#include <string.h>

Status symbols_load(const char *library, const Symbol *symbols, int count)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return FAIL(FAILED, "%s", dlerror());
    for (int i = 0; i < count; i++) {
        void *address = dlsym(handle, symbols[i].name);
        if (!address)
            return FAIL(FAILED, "%s has no %s", library, symbols[i].name);
        memcpy(symbols[i].pointer, &address, sizeof address);
    }
    return OK;
}
