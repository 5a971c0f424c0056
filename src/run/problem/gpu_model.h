/* What a case comes to on a kind of GPU, which need not be on this host. */
#pragma once

#include "run/case/case.h"

/* From a compute capability as typed, such as 9.0 or 90. With NULL it is this host's first GPU. */
Status find_gpu_model(const char *capability, GpuModel *gpu);

/* BAD_INPUT, with the reason, if such a GPU runs the case on cuFFT's plans although it may take the
 * fused path. The case then says so too, and so its memory is counted for the path that runs. */
Status settle_path(Case *settings, GpuModel gpu);
