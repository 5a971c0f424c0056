/* What a file is that HDF5 cannot open. */
#pragma once

#include "platform/base/status.h"

/* BAD_INPUT, with the file's format if its first bytes tell it, and the way to HDF5. */
Status refuse_unopened(const char *path);
