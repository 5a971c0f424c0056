#include "tools/bench/parts.h"

#include "platform/base/ranks.h"
#include "run/case/phrases.h"

Status bench_fits(const Bench *bench, size_t bytes)
{
    return agree(bench->comm, bytes <= bench->free_bytes
                                  ? OK
                                  : FAIL(BAD_INPUT, "it needs %s of memory, but %s is free",
                                         name_size((double)bytes).text,
                                         name_size((double)bench->free_bytes).text));
}
