/* A lock on a directory. The system drops it when its owner ends, however that happens. */
#pragma once

#include "platform/base/status.h"

/* BAD_INPUT if another process holds it. A file system without locks passes. */
Status lock_take(const char *directory, int *lock);
void lock_release(const char *directory, int lock);
