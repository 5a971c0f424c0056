! The module's types and constants mean to the library what they do to Fortran. It needs no MPI.
program test_module
    use, intrinsic :: iso_c_binding
    use whorl_fft
    implicit none

    type(WhorlFftOptions) :: options
    type(WhorlFftLayout) :: layout
    type(c_ptr) :: plan

    options = WhorlFftOptions(n=[9, 11, 14], values=WHORL_FFT_REAL, precision=WHORL_FFT_SINGLE, &
                              device=WHORL_FFT_GPU, exchange=WHORL_FFT_STAGED)
    if (whorl_fft_layout(options, 2, 1, layout) /= WHORL_FFT_OK) error stop "the layout failed"
    if (any([layout%x_first, layout%x_count, layout%y_first, layout%y_count, layout%field_row, &
             layout%spectrum_row] /= [5, 4, 6, 5, 16, 8])) error stop "the slabs are wrong"
    if (layout%spectrum_bytes /= 9*5*8*8) error stop "the precision is wrong"
    if (layout%plan_host_bytes /= 64*2**20) error stop "the exchange is not staged"

    options%exchange = WHORL_FFT_NCCL
    if (whorl_fft_layout(options, 2, 1, layout) /= WHORL_FFT_OK) error stop "NCCL is refused"
    options%chunk_planes = -7
    if (whorl_fft_layout(options, 2, 1, layout) /= WHORL_FFT_BAD_INPUT) error stop "no refusal"
    if (whorl_fft_message() /= "chunk_planes is -7, but must be from 0 to 32768") error stop "message"
    if (whorl_fft_create(0, options, plan) /= WHORL_FFT_BAD_INPUT) error stop "a plan without MPI"
    if (c_associated(plan)) error stop "the plan is not null"
end program
