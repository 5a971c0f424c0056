// A C++ program that includes MPI's header first, and calls both libraries.
#include <mpi.h>
#include <whorl_fft.h>
#include <whorl_flow.h>

int main()
{
    WhorlFftOptions options = {};
    options.n[0] = options.n[1] = options.n[2] = 8;
    WhorlFftLayout layout;
    const bool is_right = whorl_fft_layout(&options, 2, 1, &layout) == WHORL_FFT_OK &&
                          layout.x_first == 4 && whorl_flow_step(nullptr) == WHORL_FLOW_BAD_INPUT;
    return is_right ? 0 : 1;
}
