! Solves laplacian(u) = f in a periodic box of side 2 pi, on any number of ranks, and compares u
! with the exact solution, sin x cos 2y cos 3z.
program poisson
    use, intrinsic :: iso_c_binding, only: c_ptr, dp => c_double
    use, intrinsic :: iso_fortran_env, only: error_unit
    use mpi
    use whorl_fft
    implicit none

    integer, parameter :: nx = 32, ny = 24, nz = 20
    real(dp), parameter :: side = 2*acos(-1.0_dp)
    type(WhorlFftOptions) :: options
    type(WhorlFftLayout) :: layout
    type(c_ptr) :: plan
    real(dp), allocatable :: field(:, :, :), exact(:, :, :)
    complex(dp), allocatable :: spectrum(:, :, :)
    real(dp) :: squares, error
    integer :: rank, ranks, ierror, i, j, k

    call MPI_Init(ierror)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)

    options = WhorlFftOptions(n=[nx, ny, nz], values=WHORL_FFT_REAL)
    call check(whorl_fft_layout(options, ranks, rank, layout))
    call check(whorl_fft_create(MPI_COMM_WORLD, options, plan))
    ! z runs fastest. An empty slab still needs an address.
    allocate (field(layout%field_row, ny, max(layout%x_count, 1)), exact(nz, ny, layout%x_count))
    allocate (spectrum(layout%spectrum_row, max(layout%y_count, 1), nx))

    do concurrent(i=1:layout%x_count, j=1:ny, k=1:nz)
        exact(k, j, i) = sin(side*(layout%x_first + i - 1)/nx)*cos(2*side*(j - 1)/ny) &
                         *cos(3*side*(k - 1)/nz)
    end do
    field(:nz, :, :layout%x_count) = -(1 + 4 + 9)*exact
    call check(whorl_fft_forward(plan, field, spectrum))
    call divide_by_laplacian()
    call check(whorl_fft_inverse(plan, spectrum, field))

    squares = sum((field(:nz, :, :layout%x_count) - exact)**2)
    call MPI_Allreduce(squares, error, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
    error = sqrt(error/(nx*ny*nz))
    if (rank == 0) print "(a, es8.2)", "root mean square error: ", error

    deallocate (field, exact, spectrum)
    call whorl_fft_destroy(plan)
    call MPI_Finalize(ierror)
    ! The bound on two transforms, 2.4e-14, times the root mean square of f, 5.
    if (.not. error < 1.2e-13_dp) error stop 1

contains

    subroutine check(status)
        integer, intent(in) :: status

        if (status == WHORL_FFT_OK) return
        write (error_unit, "(2a)") "poisson: ", whorl_fft_message()
        call MPI_Abort(MPI_COMM_WORLD, 1, ierror)
    end subroutine

    integer function wavenumber(place, n)
        integer, intent(in) :: place, n

        wavenumber = merge(place, place - n, 2*place <= n)
    end function

    subroutine divide_by_laplacian()
        integer :: square

        do i = 1, nx
            do j = 1, layout%y_count
                do k = 1, layout%spectrum_row
                    square = wavenumber(i - 1, nx)**2 + wavenumber(layout%y_first + j - 1, ny)**2 &
                             + (k - 1)**2
                    spectrum(k, j, i) = spectrum(k, j, i)*merge(0, -1, square == 0)/max(square, 1)
                end do
            end do
        end do
    end subroutine
end program
