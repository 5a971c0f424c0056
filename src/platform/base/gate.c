/* This is no part of the folder's archive, all of which a shared library hides. */
#include "platform/base/gate.h"

#include "platform/base/c_locale.h"
#include "platform/base/gpu_choice.h"

#include <pthread.h>

/* Visible, so that the dynamic linker makes one of it for both libraries. They share MPI and FFTW's
 * planner. */
__attribute__((visibility("default"), weak)) pthread_mutex_t whorl_gate_lock =
    PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

Gate gate_enter(const Device *device)
{
    pthread_mutex_lock(&whorl_gate_lock);
    Gate gate = {.locale = use_c_locale()};
    fegetenv(&gate.floating_point);
    fesetenv(FE_DFL_ENV);
    if (device && device->kind == GPU)
        gpu_select(device->index);
    return gate;
}

void gate_leave(const Gate *gate)
{
    fesetenv(&gate->floating_point);
    uselocale(gate->locale);
    pthread_mutex_unlock(&whorl_gate_lock);
}

int gate_call_back(const Gate *gate, int (*function)(void *context), void *context)
{
    uselocale(gate->locale);
    fesetenv(&gate->floating_point);
    const int result = function(context);
    fesetenv(FE_DFL_ENV);
    use_c_locale();
    return result;
}
