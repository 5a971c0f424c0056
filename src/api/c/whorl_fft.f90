! Whorl's distributed transform for Fortran. The names and their meaning are those of whorl_fft.h.
!
! C's last index is Fortran's first. So a rank holds field(field_row, ny, x_count) and
! spectrum(spectrum_row, y_count, nx), and n is still [nx, ny, nz]. x_first and y_first count from 0.
module whorl_fft
    use, intrinsic :: iso_c_binding
    implicit none
    private

    integer(c_int), parameter, public :: &
        WHORL_FFT_OK = 0, WHORL_FFT_FAILED = 1, WHORL_FFT_BAD_INPUT = 2, &
        WHORL_FFT_COMPLEX = 0, WHORL_FFT_REAL = 1, &
        WHORL_FFT_DOUBLE = 0, WHORL_FFT_SINGLE = 1, &
        WHORL_FFT_CPU = 0, WHORL_FFT_GPU = 1, &
        WHORL_FFT_AUTO = 0, WHORL_FFT_DIRECT = 1, WHORL_FFT_STAGED = 2, WHORL_FFT_NCCL = 3

    type, bind(c), public :: WhorlFftOptions
        integer(c_int) :: n(3) = 0
        integer(c_int) :: values = WHORL_FFT_COMPLEX
        integer(c_int) :: precision = WHORL_FFT_DOUBLE
        integer(c_int) :: device = WHORL_FFT_CPU
        integer(c_int) :: exchange = WHORL_FFT_AUTO
        integer(c_int) :: unscaled_inverse = 0
        integer(c_int) :: chunk_planes = 0
        type(c_ptr) :: stream = c_null_ptr
    end type

    type, bind(c), public :: WhorlFftLayout
        integer(c_int) :: x_first, x_count, y_first, y_count, field_row, spectrum_row
        integer(c_size_t) :: field_bytes, spectrum_bytes, plan_device_bytes, plan_host_bytes
    end type

    public :: whorl_fft_message, whorl_fft_layout, whorl_fft_create, whorl_fft_destroy, &
              whorl_fft_exchange, whorl_fft_forward, whorl_fft_inverse

    interface
        integer(c_int) function whorl_fft_layout(options, ranks, rank, layout) bind(c)
            import
            type(WhorlFftOptions), intent(in) :: options
            integer(c_int), value :: ranks, rank
            type(WhorlFftLayout), intent(out) :: layout
        end function

        ! comm is the mpi module's integer; with mpi_f08, give comm%MPI_VAL.
        integer(c_int) function whorl_fft_create(comm, options, plan) &
            bind(c, name="whorl_fft_create_fortran")
            import
            integer(c_int), value :: comm
            type(WhorlFftOptions), intent(in) :: options
            type(c_ptr), intent(out) :: plan
        end function

        subroutine whorl_fft_destroy(plan) bind(c)
            import
            type(c_ptr), value :: plan
        end subroutine

        integer(c_int) function whorl_fft_exchange(plan) bind(c)
            import
            type(c_ptr), value :: plan
        end function

        integer(c_int) function whorl_fft_forward(plan, field, spectrum) bind(c)
            import
            type(c_ptr), value :: plan
            type(*), intent(inout) :: field(*), spectrum(*)
        end function

        integer(c_int) function whorl_fft_inverse(plan, spectrum, field) bind(c)
            import
            type(c_ptr), value :: plan
            type(*), intent(inout) :: spectrum(*), field(*)
        end function

        type(c_ptr) function c_message() bind(c, name="whorl_fft_message")
            import
        end function

        integer(c_size_t) function strlen(text) bind(c)
            import
            type(c_ptr), value :: text
        end function
    end interface

contains

    function whorl_fft_message() result(message)
        character(len=:), allocatable :: message
        character(kind=c_char), pointer :: letters(:)

        call c_f_pointer(c_message(), letters, [strlen(c_message())])
        allocate (character(len=size(letters)) :: message)
        message = transfer(letters, message)
    end function
end module
