/* The distributed transform, from a field in x-slabs to its spectrum in y-slabs, and back. */
#pragma once

#include "platform/exchange/exchange.h"
#include "spectral/fft/layout.h"

typedef struct Transform Transform;

/* Collective, and all ranks return the same status. The exchange is one on the same ranks, and
 * must outlive the transform. */
Status transform_create(MPI_Comm comm, Device *device, Exchange *exchange,
                        const TransformShape *shape, Transform **transform);
void transform_destroy(Transform *transform); /* takes NULL */

/* Collective. Each destroys its input, and its last work may still be queued when it returns.
 * Both arrays are aligned to 16 bytes. On one rank they may be the same, which is fastest. */
Status transform_forward(Transform *t, void *field, void *spectrum);
Status transform_inverse(Transform *t, void *spectrum, void *field);
