#include "flow/shell_sums_kernels.h"

#include "base/loop.h"
#include "equations/shells.h"
#include "flow/shell_modes.h"

/* Each place gathers its own modes, since scattering them would add in no fixed order. */
FORMULA void gather_shell(const ShellProducts *products, Index place)
{
    const Modes *modes = &products->modes;
    const int shell = (int)place.k;
    double sum = 0;
    for (int column = 0; column < modes->count[X]; column++) {
        Index at = {place.j, column, 0};
        for (at.k = start_of_run(modes, at, Z, shell); at.k < modes->count[Z]; at.k++) {
            const int found = shell_of(modes, at);
            if (found > shell)
                break;
            if (found == shell)
                sum += mode_weight(at) *
                       fields_inner(modes, products->a, products->b, products->count, at);
        }
    }
    products->sums[place.j * products->shells + shell] = sum;
}

LOOP(gather_shells, ShellProducts, gather_shell)

const ShellSumsKernels VARIANT(shell_sums_kernels) = {gather_shells};
