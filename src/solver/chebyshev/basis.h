/* Chebyshev series across the gap between two walls, and Fourier series along them. */
#pragma once

#include "solver/flow/basis.h"

extern const Basis chebyshev_basis;
