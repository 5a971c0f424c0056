/* Fourier series along every axis, for a periodic box. */
#pragma once

#include "solver/flow/basis.h"

extern const Basis fourier_basis;
