#include "solver/statistics/spectra_kernels.h"

#include "platform/base/loop.h"
#include "solver/flow/shell_modes.h"

/* The toroidal part is horizontal and across k. A mode with kx = ky = 0 has none. */
POINTWISE void add_toroidal_and_poloidal(Vector k, const Complex u[3], double weight, double *sums)
{
    const double horizontal = (double)k.at[X] * k.at[X] + (double)k.at[Y] * k.at[Y];
    if (horizontal == 0) {
        sums[SHELL_POLOIDAL] += weight * vector_inner(u, u);
        return;
    }
    const Complex across = cross(k, u, Z);
    const Complex along = mix(k.at[X], u[X], k.at[Y], u[Y]);
    const double share = weight / horizontal;
    sums[SHELL_TOROIDAL] += share * inner(across, across);
    sums[SHELL_POLOIDAL] += share * inner(along, along) + weight * inner(u[Z], u[Z]);
}

POINTWISE void add_mode(SpectraKind kind, const ShellGathering *work, Index at, double *sums)
{
    const Modes *modes = &work->modes;
    const int count = kind == OF_PLAIN ? work->count : kind == OF_VELOCITY_2D ? 2 : 3;
    const double weight = mode_multiplicity(modes, at);
    const double transfer = weight * fields_inner(modes, work->field, work->term, count, at);
    sums[SHELL_SQUARE] += weight * fields_inner(modes, work->field, work->field, count, at);
    sums[SHELL_TRANSFER] += transfer;
    if (kind == OF_VELOCITY_2D)
        sums[SHELL_ENSTROPHY_TRANSFER] += mode_k_squared(modes, at) * transfer;
    if (kind != OF_VELOCITY && kind != OF_MAGNETIC)
        return;

    const Vector k = wavevector(modes, at);
    Complex u[3];
    load_mode(modes, work->field, at, 3, u);
    const Complex curl_u[3] = {curl(k, u, X), curl(k, u, Y), curl(k, u, Z)};
    const double helicity = weight * vector_inner(u, curl_u);
    if (kind == OF_VELOCITY) {
        sums[SHELL_HELICITY] += helicity;
        add_toroidal_and_poloidal(k, u, weight, sums);
    } else if (length_squared(k) > 0) {
        sums[SHELL_HELICITY] += helicity / length_squared(k); /* A is curl B / |k|² */
    }
}

/* The shell's modes in a row are a run along z for each mx. */
POINTWISE void add_row(SpectraKind kind, const ShellGathering *work, int64_t row, int shell,
                       double *sums)
{
    const Modes *modes = &work->modes;
    for (int column = 0; column < modes->count[X]; column++) {
        Index at = {row, column, 0};
        for (at.k = start_of_run(modes, at, Z, shell); at.k < modes->count[Z]; at.k++) {
            const int found = shell_of(modes, at);
            if (found > shell)
                break;
            if (found == shell)
                add_mode(kind, work, at, sums);
        }
    }
}

/* In two dimensions they are a run along x, and its mirror image, for each my. */
POINTWISE void add_row_2d(SpectraKind kind, const ShellGathering *work, int64_t row, int shell,
                          double *sums)
{
    const Modes *modes = &work->modes;
    for (int place = 0; place < modes->count[Z]; place++) {
        Index at = {row, 0, place};
        if (!is_mode(modes, at))
            break;
        for (at.j = start_of_run(modes, at, X, shell); at.j <= modes->cut[X]; at.j++) {
            const int found = shell_of(modes, at);
            if (found > shell)
                break;
            const Index mirror = {row, modes->count[X] - at.j, place};
            if (found == shell)
                add_mode(kind, work, at, sums);
            if (found == shell && at.j > 0)
                add_mode(kind, work, mirror, sums);
        }
    }
}

/* Each place gathers its own modes, since scattering them would add in no fixed order. */
POINTWISE void gather(SpectraKind kind, const ShellGathering *work, Index place)
{
    double sums[MAX_SHELL_SUMS] = {0};
    if (kind == OF_VELOCITY_2D || (kind == OF_PLAIN && work->modes.grid.is_2d))
        add_row_2d(kind, work, place.j, (int)place.k, sums);
    else
        add_row(kind, work, place.j, (int)place.k, sums);
    for (int64_t sum = 0; sum < shell_sum_count(kind); sum++)
        work->sums[(sum * work->modes.rows.count + place.j) * work->shells + place.k] = sums[sum];
}

/* With the kind a constant, each of these keeps its sums in registers. */
#define GATHERING(name, kind)                                                                      \
    POINTWISE void name##_at(const ShellGathering *work, Index place)                              \
    {                                                                                              \
        gather(kind, work, place);                                                                 \
    }                                                                                              \
    LOOP(name, ShellGathering, name##_at)

GATHERING(gather_plain, OF_PLAIN)
GATHERING(gather_velocity_2d, OF_VELOCITY_2D)
GATHERING(gather_velocity, OF_VELOCITY)
GATHERING(gather_magnetic, OF_MAGNETIC)

Status VARIANT(gather_spectra)(const Device *device, Index extent, const ShellGathering *work)
{
    switch (work->kind) {
    case OF_VELOCITY_2D:
        return VARIANT(gather_velocity_2d)(device, extent, work);
    case OF_VELOCITY:
        return VARIANT(gather_velocity)(device, extent, work);
    case OF_MAGNETIC:
        return VARIANT(gather_magnetic)(device, extent, work);
    default:
        return VARIANT(gather_plain)(device, extent, work);
    }
}
