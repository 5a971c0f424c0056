#include "flow/spectrum.h"

#include "base/random.h"
#include "base/ranks.h"
#include "flow/flow_kernels.h"
#include "flow/shell_sums.h"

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

/* E(s Δk) Δk for each shell s, from 0 to last_filled_shell. */
static void spectrum_energies(const Spectrum *spectrum, const Modes *modes, double *energies)
{
    const double width = shell_width(modes);
    const double scale = spectrum->count > 0 ? width : model_scale(&spectrum->model, width);
    energies[0] = 0;
    for (int shell = 1; shell <= last_filled_shell(modes); shell++)
        energies[shell] =
            scale * (spectrum->count > 0 ? table_density(spectrum, shell * width)
                                         : model_shape(&spectrum->model, shell * width));
}

/* `amplitudes` and `squares` are on the host, with a zero for each shell. */
static Status fill_shells(Flow *flow, const RandomField *field, const Spectrum *spectrum,
                          double *amplitudes, double *squares)
{
    const FlowKernels *kernels = flow_kernels(flow->device->kind, flow->settings.precision);
    const Index extent = modes_extent(&flow->modes);
    TRY(kernels->fill_unit_noise(flow->device, extent, field));
    TRY(shell_sums(flow, field->values, field->values, 3, squares));

    const int shells = shell_count(&flow->modes);
    spectrum_energies(spectrum, &flow->modes, amplitudes);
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
    TRY(kernels->scale_shells(flow->device, extent, field));
    return device_wait(flow->device);
}

Status flow_start_spectrum(Flow *flow, int field, const Spectrum *spectrum, int64_t seed)
{
    const size_t bytes = shell_count(&flow->modes) * sizeof(double);
    const Stream stream = field == VELOCITY_FIELD ? VELOCITY_STREAM : MAGNETIC_STREAM;
    Pool pool = {.device = flow->device};
    const RandomField random = {flow->modes, flow_field(flow, flow->state, field),
                                random_key(seed, stream), pool_take(&pool, bytes)};
    double *amplitudes = pool_take_host(&pool, bytes);
    double *squares = pool_take_host(&pool, bytes);
    Status status = agree(flow->comm, pool.status);
    if (status == OK)
        status = fill_shells(flow, &random, spectrum, amplitudes, squares);
    pool_release(&pool);
    return status;
}
