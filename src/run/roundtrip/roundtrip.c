#include "run/roundtrip/roundtrip.h"

#include "io/directory/directory.h"
#include "io/formats/report.h"
#include "io/hdf/output.h"
#include "platform/base/clock.h"
#include "platform/base/ranks.h"
#include "run/case/phrases.h"
#include "run/migration/migration.h"
#include "run/roundtrip/timing.h"
#include "run/roundtrip/verify.h"
#include "spectral/modes/modes.h"

#include <stdlib.h>

#define SPECTRUM_DATASET "spectrum"

static const char *const FIELD_AXES[] = {"x", "y", "z"};
static const char *const SPECTRUM_AXES[] = {"kx", "ky", "kz"};

typedef struct {
    const Run *run;
    TransformShape shape;
    Layout layout;
    char *case_text;
    Input *input;
    Directory directory;
    Output *output; /* NULL if no file is wanted */
    Report *report;
    Exchange *exchange;
    Transform *transform;
    Pool pool;
    void *field, *spectrum;
    Verifier verifier;
    TripTimes times, baseline;
    double began, write_seconds;
    size_t bytes_sent; /* by this rank, in one forward transform */
} Roundtrip;

static Array array_of(const Case *settings)
{
    return array_on_grid(&settings->flow.grid, COMPLEX_VALUES, settings->flow.precision);
}

static Status take_buffers(Roundtrip *trip, int ranks)
{
    trip->field = pool_take(&trip->pool, trip->layout.field_bytes);
    trip->spectrum = ranks == 1 ? trip->field : pool_take(&trip->pool, trip->layout.spectrum_bytes);
    return verifier_prepare(&trip->verifier, &trip->pool);
}

Bytes roundtrip_bytes(const Case *settings, DeviceKind device, int ranks)
{
    const TransformShape shape = roundtrip_shape(settings);
    Roundtrip trip = {.layout = transform_layout(&shape, ranks, 0), .verifier.settings = settings};
    take_buffers(&trip, ranks);
    const bool has_files = start_path(settings) || settings->output.fields_every != NEVER;
    return (Bytes){.device = trip.pool.bytes.device + transform_bytes(&shape, device, ranks).device,
                   .host = trip.pool.bytes.host + (has_files ? piece_bytes : 0) +
                           exchange_bytes(device, settings->flow.exchange, ranks).host};
}

Status roundtrip_check(const Run *run)
{
    const Case *settings = run->settings;
    Directory directory;
    TRY(directory_check(run->comm, settings->output.directory, ROUNDTRIP_RESULTS, run->fresh,
                        start_path(settings), &directory));
    if (!start_path(settings))
        return OK;
    const Array array = array_of(settings);
    Input *input = NULL;
    Status status = agree(run->comm, input_open(start_path(settings), &input));
    if (status == OK)
        status = input_validate(run->comm, input, FIELD_DATASET, &array);
    input_close(input);
    return status;
}

/* All that can still refuse the case comes before an earlier run's files are removed. */
static Status begin(Roundtrip *trip)
{
    const Run *run = trip->run;
    const Case *settings = run->settings;
    TRY(agree(run->comm, case_to_yaml(settings, &trip->case_text)));
    if (start_path(settings))
        TRY(agree(run->comm, input_open(start_path(settings), &trip->input)));
    TRY(exchange_create(run->comm, run->device, settings->flow.exchange, &trip->exchange));
    TRY(report_create(run->comm, run->device, &trip->report));
    TRY(directory_open(run->comm, settings->output.directory, &trip->directory));
    TRY(migration_claim(&trip->directory, ROUNDTRIP_RESULTS, run->fresh, start_path(settings)));
    return run_begin_record(run, &trip->directory, trip->case_text);
}

static void announce(const Roundtrip *trip)
{
    const Run *run = trip->run;
    const int *n = trip->shape.grid.n;
    const int ranks = rank_count(run->comm);
    run_say(run, "round trip of %s on %d x %d x %d points in %s precision, %.3g GiB",
            case_word("initial.kind", run->settings->initial.kind), n[X], n[Y], n[Z],
            case_word("precision", trip->shape.precision),
            (double)trip->layout.plane_bytes * n[X] / GIB);
    run_say(run, "device: %s (%s), %d rank%s, exchange: %s",
            run->device->kind == GPU ? "gpu" : "cpu", run->device->name, ranks, plural(ranks),
            case_word("exchange", exchange_kind(trip->exchange)));
    if (report_warning(trip->report))
        run_say(run, "%s", report_warning(trip->report));
}

/* The wavenumbers are in the transform's order, as numpy.fft.fftfreq has them. */
static Status write_axis(Output *output, const Grid *grid, int axis)
{
    const int n = grid->n[axis];
    TRY(output_even_axis(output, FIELD_AXES[axis], n, 0, grid->length[axis] / n));
    double *wavenumbers = malloc(n * sizeof *wavenumbers);
    if (!wavenumbers)
        return FAIL(FAILED, "out of host memory for " ROUNDTRIP_FILE);
    for (int place = 0; place < n; place++)
        wavenumbers[place] = 2 * PI / grid->length[axis] * number_at(place, n);
    const Status status = output_axis(output, SPECTRUM_AXES[axis], n, wavenumbers);
    free(wavenumbers);
    return status;
}

static Status create_file(Roundtrip *trip)
{
    const Array array = array_of(trip->run->settings);
    if (trip->run->settings->output.fields_every == NEVER)
        return OK;
    TRY(output_create(trip->run->comm, directory_file(&trip->directory, ROUNDTRIP_FILE).text,
                      "roundtrip", trip->case_text, &trip->output));
    TRY(output_define(trip->output, SPECTRUM_DATASET, &array));
    TRY(output_define(trip->output, FIELD_DATASET, &array));
    for (int axis = X; axis <= Z; axis++)
        TRY(write_axis(trip->output, &trip->run->settings->flow.grid, axis));
    TRY(output_label(trip->output, SPECTRUM_DATASET, SPECTRUM_AXES));
    return output_label(trip->output, FIELD_DATASET, FIELD_AXES);
}

static Status write_slab(Roundtrip *trip, const char *name, void *values, int axis, Slab slab)
{
    if (!trip->output)
        return OK;
    const double start = clock_seconds();
    const Part part = {trip->run->device, values, axis, slab.first, slab.count, 0};
    TRY(output_write(trip->output, name, trip->shape.precision, &part));
    trip->write_seconds += clock_seconds() - start;
    return OK;
}

/* The checked trip also warms up the timed ones. */
static Status travel(void *context)
{
    Roundtrip *trip = context;
    const Run *run = trip->run;
    Verifier *verifier = &trip->verifier;
    *verifier = (Verifier){
        .comm = run->comm, .device = run->device, .settings = run->settings, .input = trip->input};
    TRY(create_file(trip));
    TRY(time_baseline(run, &trip->shape, &trip->baseline));
    TRY(transform_create(run->comm, run->device, trip->exchange, &trip->shape, &trip->transform));
    TRY(agree(run->comm, take_buffers(trip, rank_count(run->comm))));

    TRY(verifier_fill(verifier, trip->field));
    TRY(transform_forward(trip->transform, trip->field, trip->spectrum));
    trip->bytes_sent = exchange_bytes_sent(trip->exchange);
    TRY(verifier_check_spectrum(verifier, trip->spectrum));
    TRY(write_slab(trip, SPECTRUM_DATASET, trip->spectrum, Y, trip->layout.y));
    TRY(transform_inverse(trip->transform, trip->spectrum, trip->field));
    TRY(verifier_check_field(verifier, trip->field));
    TRY(write_slab(trip, FIELD_DATASET, trip->field, X, trip->layout.x));

    return time_transform(run, trip->transform, trip->field, trip->spectrum, &trip->times);
}

static void show_checks(const Roundtrip *trip)
{
    for (int i = 0; i < trip->verifier.check_count; i++) {
        const Check *check = &trip->verifier.checks[i];
        run_say(trip->run, "%-22s error %.2e, tolerance %.2e", check->title, check->error,
                check->tolerance);
        report_number(trip->report, check->error_key, check->error);
        report_number(trip->report, check->tolerance_key, check->tolerance);
    }
}

static void show_speed(const Roundtrip *trip)
{
    const TripTimes *times = &trip->times;
    const double seconds = times->forward + times->inverse;
    /* Each direction reads and writes the field once for each axis, at the least. */
    const double bandwidth = 12e-9 * trip->layout.plane_bytes * trip->shape.grid.n[X] / seconds;
    run_say(trip->run, "forward %.4g ms, inverse %.4g ms, %.4g GB/s", 1e3 * times->forward,
            1e3 * times->inverse, bandwidth);
    report_number(trip->report, "forward_seconds", times->forward);
    report_number(trip->report, "inverse_seconds", times->inverse);
    report_number(trip->report, "bandwidth_gb_per_second", bandwidth);
    report_integer(trip->report, "bytes_sent", (int64_t)trip->bytes_sent);

    const double baseline = trip->baseline.forward + trip->baseline.inverse;
    if (baseline == 0)
        return;
    run_say(trip->run, "both take %.3f times the %.4g ms of %s's own 3D plan on one rank",
            seconds / baseline, 1e3 * baseline, trip->run->device->kind == GPU ? "cuFFT" : "FFTW");
    report_number(trip->report, "baseline_seconds", baseline);
    report_number(trip->report, "baseline_ratio", seconds / baseline);
}

/* A trip that fails its checks keeps its file, to be looked into. */
static Status conclude(void *context, Status status)
{
    Roundtrip *trip = context;
    const double closing = clock_seconds();
    if (trip->output)
        status = output_close(trip->output, status, NULL);
    trip->write_seconds += clock_seconds() - closing;
    report_text(trip->report, "exchange", case_word("exchange", exchange_kind(trip->exchange)));
    if (status == OK) {
        show_checks(trip);
        show_speed(trip);
        status = verifier_verdict(&trip->verifier);
    }
    report_timer(trip->report, "write", trip->write_seconds);
    report_timer(trip->report, "total", clock_seconds() - trip->began);
    TRY(run_end_record(trip->run, &trip->directory, trip->report, status));
    if (status == OK)
        run_say(trip->run, "passed; the results are in %s", trip->run->settings->output.directory);
    return status;
}

Status run_roundtrip(const Run *run)
{
    Roundtrip trip = {.run = run,
                      .began = clock_seconds(),
                      .shape = roundtrip_shape(run->settings),
                      .pool.device = run->device};
    trip.layout = transform_layout(&trip.shape, rank_count(run->comm), rank_of(run->comm));
    Status status = begin(&trip);
    if (status == OK) {
        announce(&trip);
        status = run_guarded(run, travel, conclude, &trip);
    }
    pool_release(&trip.pool);
    transform_destroy(trip.transform);
    exchange_destroy(trip.exchange);
    report_destroy(trip.report);
    directory_close(&trip.directory);
    input_close(trip.input);
    free(trip.case_text);
    return status;
}
