/* Solves laplacian(u) = f in a periodic box of side 2 pi, on any number of ranks, and compares u
 * with the exact solution, sin x cos 2y cos 3z. */
#include <whorl_fft.h>

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 32, NY = 24, NZ = 20 };

static void require(int holds, const char *otherwise)
{
    if (holds)
        return;
    fprintf(stderr, "poisson: %s\n", otherwise);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

static void check(WhorlFftStatus status)
{
    require(status == WHORL_FFT_OK, whorl_fft_message());
}

static double solution(int i, int j, int k)
{
    const double side = 2 * acos(-1);
    return sin(side * i / NX) * cos(2 * side * j / NY) * cos(3 * side * k / NZ);
}

static int wavenumber(int index, int n)
{
    return 2 * index <= n ? index : index - n;
}

static void divide_by_laplacian(const WhorlFftLayout *layout, double complex *mode)
{
    for (int i = 0; i < NX; i++)
        for (int j = 0; j < layout->y_count; j++)
            for (int kz = 0; kz < layout->spectrum_row; kz++, mode++) {
                const int kx = wavenumber(i, NX);
                const int ky = wavenumber(layout->y_first + j, NY);
                const int square = kx * kx + ky * ky + kz * kz;
                *mode = square == 0 ? 0 : -*mode / square;
            }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    const WhorlFftOptions options = {.n = {NX, NY, NZ}, .values = WHORL_FFT_REAL};
    WhorlFftLayout layout;
    WhorlFft *plan = NULL;
    check(whorl_fft_layout(&options, ranks, rank, &layout));
    check(whorl_fft_create(MPI_COMM_WORLD, &options, &plan));
    double(*field)[NY][layout.field_row] = malloc(layout.field_bytes);
    double complex *spectrum = malloc(layout.spectrum_bytes);
    require(field && spectrum, "out of memory");

    for (int i = 0; i < layout.x_count; i++)
        for (int j = 0; j < NY; j++)
            for (int k = 0; k < NZ; k++)
                field[i][j][k] = -(1 + 4 + 9) * solution(layout.x_first + i, j, k);
    check(whorl_fft_forward(plan, field, spectrum));
    divide_by_laplacian(&layout, spectrum);
    check(whorl_fft_inverse(plan, spectrum, field));

    double squares = 0;
    for (int i = 0; i < layout.x_count; i++)
        for (int j = 0; j < NY; j++)
            for (int k = 0; k < NZ; k++)
                squares += pow(field[i][j][k] - solution(layout.x_first + i, j, k), 2);
    MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    const double error = sqrt(squares / (NX * NY * NZ));
    if (rank == 0)
        printf("root mean square error: %.2e\n", error);

    free(field);
    free(spectrum);
    whorl_fft_destroy(plan);
    MPI_Finalize();
    /* The bound on two transforms, 2.4e-14, times the root mean square of f, 5. */
    return error < 1.2e-13 ? EXIT_SUCCESS : EXIT_FAILURE;
}
