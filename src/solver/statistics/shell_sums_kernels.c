#include "solver/statistics/shell_sums_kernels.h"

#include "platform/base/loop.h"
#include "solver/flow/shell_modes.h"
#include "spectral/modes/shells.h"

POINTWISE void add_mode(const ShellProducts *products, Index at, double *sum)
{
    *sum += mode_multiplicity(&products->modes, at) *
            fields_inner(&products->modes, products->a, products->b, products->count, at);
}

/* Adds a shell's modes on one of a row's lines (see lines_in_row). */
POINTWISE void add_line(const ShellProducts *products, int64_t row, int64_t line, int shell,
                        double *sum)
{
    const Modes *modes = &products->modes;
    const bool is_2d = modes->grid.is_2d;
    const int axis = is_2d ? X : Z;
    Index at = {row, is_2d ? 0 : line, is_2d ? line : 0};
    if (!is_mode(modes, at))
        return;
    for (int64_t m = start_of_run(modes, at, axis, shell); m <= modes->cut[axis]; m++) {
        if (is_2d)
            at.j = m;
        else
            at.k = m;
        const int found = shell_of(modes, at);
        if (found > shell)
            break;
        if (found < shell)
            continue;
        add_mode(products, at, sum);
        const Index mirrored = {row, modes->count[X] - m, line};
        if (is_2d && m > 0)
            add_mode(products, mirrored, sum);
    }
}

/* Each place gathers its own modes, since scattering them would add in no fixed order. */
POINTWISE void gather_shell(const ShellProducts *products, Index place)
{
    double sum = 0;
    for (int line = 0; line < lines_in_row(&products->modes); line++)
        add_line(products, place.j, line, (int)place.k, &sum);
    products->sums[place.j * products->shells + place.k] = sum;
}

POINTWISE void add_last_shell(const ShellProducts *products, Index place, double *total)
{
    add_line(products, place.i, place.j, products->shells - 1, total);
}

LOOP(gather_shells, ShellProducts, gather_shell)
REDUCTION(sum_last_shell, ShellProducts, add_last_shell, 1, 0)
