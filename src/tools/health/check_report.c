#include "tools/health/check_report.h"

static const char *const VERDICTS[] = {[PASS] = "passed", [SKIP] = "skipped", [FAULT] = "failed"};

static const struct {
    const char *key, *before;
    double factor; /* from the report's unit to the table's */
    const char *after;
} FIGURES[FIGURE_COUNT] = {
    [SECONDS] = {"seconds", "", 1e3, " ms"},
    [SECONDS_WITH_TRANSFERS] = {"seconds_with_transfers", "", 1e3, " ms with transfers"},
    [LAPACK_SECONDS] = {"lapack_seconds", "LAPACK ", 1e3, " ms"},
    [BANDWIDTH] = {"bandwidth_gb_per_second", "", 1, " GB/s"},
    [SHARE_OF_PEAK] = {"percent_of_peak", "", 1, "% of peak"},
    [GIGAFLOPS] = {"gigaflops", "", 1, " GFLOP/s"},
    [SINGULAR_INDEX] = {"singular_index", "matrix ", 1, " is reported singular"},
};

static void report_known(Report *report, const char *key, double value)
{
    if (!isnan(value))
        report_number(report, key, value);
}

static void show_gpu(const CheckReport *output, const Identity *gpu, int sharers)
{
    fprintf(output->out,
            "  GPU %d, %s: memory clock %d MHz, bus %d bits, peak %.0f GB/s\n"
            "  driver %s (CUDA %d), CUDA runtime %d, cuFFT %d, cuBLAS %d\n",
            gpu->index, gpu->uuid, gpu->memory_khz / 1000, gpu->bus_bits, peak_bandwidth(gpu),
            gpu->driver, gpu->cuda_driver, gpu->cuda_runtime, gpu->cufft, gpu->cublas);
    if (*gpu->nvml_fault)
        fprintf(output->out, "  gpu.csv cannot cover it: %s\n", gpu->nvml_fault);
    Report *report = output->report;
    report_quoted(report, "uuid", gpu->uuid);
    report_integer(report, "index", gpu->index);
    report_integer(report, "ranks_on_gpu", sharers);
    report_integer(report, "memory_clock_mhz", gpu->memory_khz / 1000);
    report_integer(report, "bus_width_bits", gpu->bus_bits);
    report_known(report, "peak_gb_per_second", peak_bandwidth(gpu));
    report_quoted(report, "driver", gpu->driver);
    report_integer(report, "cuda_driver", gpu->cuda_driver);
    report_integer(report, "cuda_runtime", gpu->cuda_runtime);
    report_integer(report, "cufft", gpu->cufft);
    report_integer(report, "cublas", gpu->cublas);
    report_text(report, "nvml", *gpu->nvml_fault ? "false" : "true");
}

void show_devices(const CheckReport *output, const Identity *all)
{
    for (int rank = 0; rank < output->ranks; rank++) {
        const Identity *own = &all[rank];
        const double free_gib = (double)own->free_bytes / GIB;
        const double total_gib = (double)own->total_bytes / GIB;
        fprintf(output->out, "rank %d on %s: %s, %.1f of %.1f GiB free\n", rank, own->host,
                own->name, free_gib, total_gib);
        report_item(output->report, "devices");
        report_integer(output->report, "rank", rank);
        report_quoted(output->report, "host", own->host);
        report_quoted(output->report, "name", own->name);
        report_number(output->report, "free_gib", free_gib);
        report_number(output->report, "total_gib", total_gib);
        if (*own->uuid)
            show_gpu(output, own, ranks_on_gpu(all, output->ranks, rank));
    }
    report_item(output->report, NULL);
}

void show_capacity(const CheckReport *output, const Identity *all, const int sides[2])
{
    int smallest = 0;
    size_t least = SIZE_MAX;
    for (int rank = 0; rank < output->ranks; rank++) {
        const size_t share = all[rank].free_bytes / ranks_on_gpu(all, output->ranks, rank);
        smallest = share < least ? rank : smallest;
        least = MIN(least, share);
    }
    fprintf(output->out,
            "the smallest free memory (rank %d) allows a flow of %d³ in double, or %d³ in single\n",
            smallest, sides[DOUBLE], sides[SINGLE]);
    report_integer(output->report, "smallest_rank", smallest);
    report_integer(output->report, "largest_grid_double", sides[DOUBLE]);
    report_integer(output->report, "largest_grid_single", sides[SINGLE]);
}

void show_heading(const CheckReport *output)
{
    fprintf(output->out, "\n%-34s %-8s %-9s %-9s  %s\n", "check", "verdict", "error", "tolerance",
            output->ranks > 1 ? "figures of the slowest rank" : "figures");
    fflush(output->out);
}

static void report_finding(Report *report, const char *name, int rank, const Finding *finding)
{
    report_item(report, "checks");
    report_text(report, "check", name);
    report_integer(report, "rank", rank);
    report_text(report, "verdict", VERDICTS[finding->verdict]);
    if (!isnan(finding->tolerance)) {
        report_number(report, "error", finding->error);
        report_number(report, "tolerance", finding->tolerance);
    }
    for (int i = 0; i < FIGURE_COUNT; i++)
        report_known(report, FIGURES[i].key, finding->figures[i]);
    if (*finding->pipeline)
        report_text(report, "pipeline", finding->pipeline);
    if (*finding->reason)
        report_quoted(report, "reason", finding->reason);
    report_item(report, NULL);
}

static void print_figures(FILE *out, const Finding *finding)
{
    const char *separator = "";
    for (int i = 0; i < FIGURE_COUNT; i++) {
        const double value = FIGURES[i].factor * finding->figures[i];
        if (isnan(value))
            continue;
        fprintf(out, "%s%s%.*g%s", separator, FIGURES[i].before,
                value < 100 ? 3 : (int)log10(fmin(value + 0.5, 1e9)) + 1, value, FIGURES[i].after);
        separator = ", ";
    }
    if (*finding->pipeline)
        fprintf(out, "%s%s pipeline", separator, finding->pipeline);
    fprintf(out, "%s\n", finding->verdict == SKIP ? finding->reason : "");
}

void show_check(const CheckReport *output, const char *name, const Identity *identities,
                const Finding *all)
{
    Finding row = all[0];
    const Finding *slowest = all;
    for (int rank = 0; rank < output->ranks; rank++) {
        report_finding(output->report, name, rank, &all[rank]);
        row.verdict = MAX(row.verdict, all[rank].verdict);
        row.error = larger(row.error, all[rank].error);
        if (all[rank].figures[SECONDS] > slowest->figures[SECONDS])
            slowest = &all[rank];
    }
    fprintf(output->out, "%-34s %-8s ", name, VERDICTS[row.verdict]);
    if (isnan(row.tolerance))
        fprintf(output->out, "%-9s %-9s  ", "-", "-");
    else
        fprintf(output->out, "%-9.2g %-9.2g  ", row.error, row.tolerance);
    print_figures(output->out, slowest);
    for (int rank = 0; rank < output->ranks; rank++)
        if (all[rank].verdict == FAULT)
            fprintf(output->out, "  rank %d on %s: %s\n", rank, identities[rank].host,
                    all[rank].reason);
    fflush(output->out);
}

void show_warnings(const CheckReport *output, const Warnings *warnings)
{
    fputc('\n', output->out);
    for (int i = 0; i < warnings->count; i++) {
        fprintf(output->out, "warning: %s\n", warnings->lines[i]);
        report_item(output->report, "warnings");
        report_quoted(output->report, "message", warnings->lines[i]);
    }
    report_item(output->report, NULL);
}
