#include "solver/fourier/spectrum.h"

#include "platform/base/random.h"
#include "platform/base/ranks.h"
#include "solver/flow/flow_kernels.h"
#include "solver/statistics/shell_sums.h"

/* At this many times its peak, the model has fallen below 1e-27 of it. */
enum { MODEL_REACH = 6 };

int last_filled_shell(const Modes *modes)
{
    double reach = 0;
    for (int axis = X; axis <= Z; axis++)
        reach = fmax(reach, modes->unit[axis] * modes->cut[axis]);
    return shell_at(modes, reach);
}

static double model_shape(const ModelSpectrum *model, double k)
{
    const double squared = pow(k / model->peak, 2);
    return squared * squared * exp(-2 * squared);
}

/* The sum goes on beyond the grid, so that no shell's energy depends on the grid. */
static double model_scale(const ModelSpectrum *model, double width)
{
    double sum = 0;
    for (int shell = 1; (shell - 1) * width < MODEL_REACH * model->peak; shell++)
        sum += model_shape(model, shell * width);
    return model->energy / sum;
}

static double between(SpectrumPoint a, SpectrumPoint b, double k)
{
    if (a.k > 0 && a.density > 0 && b.density > 0)
        return a.density * pow(b.density / a.density, log(k / a.k) / log(b.k / a.k));
    return a.density + (b.density - a.density) * (k - a.k) / (b.k - a.k);
}

double table_density(const Spectrum *table, double k)
{
    for (int i = 0; i < table->count; i++) {
        const SpectrumPoint point = table->points[i];
        if (fabs(point.k - k) <= EDGE_SLACK * k)
            return point.density;
        if (point.k > k)
            return i == 0 ? 0 : between(table->points[i - 1], point, k);
    }
    return 0;
}

/* Sets the energy of each shell, up to last_filled_shell. `squares` is 0 for one without modes. */
typedef void (*ShellEnergies)(const void *context, const Modes *modes, const double *squares,
                              double *energies);

/* E(s Δk) Δk for each shell s. One that the sphere's edge cuts gets its retained modes' share. */
static void spectrum_energies(const void *context, const Modes *modes, const double *squares,
                              double *energies)
{
    (void)squares;
    const Spectrum *spectrum = context;
    const double width = shell_width(modes);
    const double scale = spectrum->count > 0 ? width : model_scale(&spectrum->model, width);
    energies[0] = 0;
    for (int shell = 1; shell <= last_filled_shell(modes); shell++) {
        energies[shell] =
            scale * (spectrum->count > 0 ? table_density(spectrum, shell * width)
                                         : model_shape(&spectrum->model, shell * width));
        if (energies[shell] > 0 && modes->grid.dealias == PHASE_SHIFT)
            energies[shell] *= shell_retained_share(modes, shell);
    }
}

static void noise_energies(const void *context, const Modes *modes, const double *squares,
                           double *energies)
{
    double reach = 4 * shell_width(modes);
    for (int axis = X; axis <= Z; axis++)
        reach = fmax(reach, modes->cut[axis] > 0 ? 2 * modes->unit[axis] : 0);
    const int last = MIN(shell_at(modes, reach), last_filled_shell(modes));
    int filled = 0;
    for (int shell = 1; shell <= last; shell++)
        filled += squares[shell] > 0;
    for (int shell = 1; shell <= last; shell++)
        energies[shell] = pow(*(const double *)context, 2) / 2 / filled;
}

typedef struct {
    RandomField field;
    ShellEnergies energies;
    const void *context;
} Filling;

/* `amplitudes` and `squares` are on the host, with a zero for each shell. */
static Status fill_shells(Flow *flow, const Filling *filling, double *amplitudes, double *squares)
{
    const RandomField *field = &filling->field;
    const Index extent = modes_extent(&flow->modes);
    TRY(fill_unit_noise(flow->device, flow->settings.precision, extent, field));
    TRY(shell_sums(flow, field->values, field->values, component_count(&flow->settings.physics),
                   squares));

    const int shells = shell_count(&flow->modes);
    filling->energies(filling->context, &flow->modes, squares, amplitudes);
    double largest = 0;
    for (int shell = 0; shell < shells; shell++) {
        amplitudes[shell] = squares[shell] > 0 ? sqrt(2 * amplitudes[shell] / squares[shell]) : 0;
        largest = fmax(largest, amplitudes[shell]);
    }
    if (largest == 0)
        return FAIL(BAD_INPUT, "the spectrum has no energy at this grid's wavenumbers, %g to %g",
                    shell_width(&flow->modes),
                    shell_width(&flow->modes) * last_filled_shell(&flow->modes));
    TRY(device_copy_now(flow->device, field->amplitudes, amplitudes, shells * sizeof(double)));
    TRY(scale_shells(flow->device, flow->settings.precision, extent, field));
    return device_wait(flow->device);
}

static Status fill(Flow *flow, Filling filling)
{
    const size_t bytes = shell_count(&flow->modes) * sizeof(double);
    Pool pool = {.device = flow->device};
    filling.field.amplitudes = pool_take(&pool, bytes);
    double *amplitudes = pool_take_host(&pool, bytes);
    double *squares = pool_take_host(&pool, bytes);
    Status status = agree(flow->comm, pool.status);
    if (status == OK)
        status = fill_shells(flow, &filling, amplitudes, squares);
    pool_release(&pool);
    return status;
}

Status flow_start_spectrum(Flow *flow, int field, const Spectrum *spectrum, int64_t seed)
{
    const Stream stream = field == VELOCITY_FIELD ? VELOCITY_STREAM : MAGNETIC_STREAM;
    const RandomField random = {.modes = flow->modes,
                                .values = flow_field(flow, flow->state, field),
                                .key = random_key(seed, stream)};
    return fill(flow, (Filling){random, spectrum_energies, spectrum});
}

Status flow_add_noise(Flow *flow, double size, int64_t seed)
{
    const RandomField random = {.modes = flow->modes,
                                .values = flow->rate,
                                .key = random_key(seed, NOISE_STREAM),
                                .sum = flow->state};
    return size == 0 ? OK : fill(flow, (Filling){random, noise_energies, &size});
}
