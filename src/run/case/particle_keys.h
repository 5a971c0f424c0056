/* The keys of a family of particles. Their offsets are into a ParticleFamily. */
#pragma once

#include "run/case/types.h"

/* The key that ends an item such as drops.count, or NULL. */
const Key *family_part(const char *item);
Status refuse_part(Node place, const char *item);
/* The value takes the place of the key's alternatives too. */
Status part_read(const Key *part, Node value, const Parameter *parameters, ParticleFamily *family);
