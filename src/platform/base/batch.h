/* Many small runs on one device, in the same kernels.
 *
 * Each member runs its ordinary code, as a coroutine with a Device of its own. That device only
 * records the kernels that it is given. Once all members wait for theirs, like launches go out as
 * one, with a layer of blocks for each member. So a member needs to know nothing of the others, and
 * keeps the bits that it has alone. */
#pragma once

#include "platform/base/device.h"

typedef struct RunBatch RunBatch;
typedef void (*BatchWork)(void *context, int member);

/* For up to MAX_BATCH members, which may use no communicator that has another rank. Close it even
 * if this fails, and only after all that its members' devices hold. */
Status batch_open(const Device *device, int count, RunBatch **opened);
void batch_close(RunBatch *batch); /* takes NULL */

/* A member's device. Outside batch_work it serves too, but shares no launch. */
Device batch_device(const RunBatch *batch, int member);
/* Calls `work` for each member, and returns when all have. */
void batch_work(RunBatch *batch, BatchWork work, void *context);

/* What such a batch takes beside its members' own memory: on the host, and as much on a GPU. */
size_t batch_bytes(int count);
