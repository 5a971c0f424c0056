/* Compiled kernels on disk, a file for each. A file is written under a name of its own and renamed,
 * and is checked when it is read. So whatever is wrong with the cache only makes it miss. */
#pragma once

#include "platform/base/files.h"
#include "platform/jit/compiler.h"

/* $WHORL_CACHE, or else whorl/ in the user's cache folder. It is empty if there is no home. */
FilePath cache_directory(void);

/* Of the sources, the options, the architecture and the compiler's version. */
uint64_t cache_key(const Program *program, int architecture);

bool cache_read(uint64_t key, Binary *binary);
Status cache_write(uint64_t key, const Binary *binary);
