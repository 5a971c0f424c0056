#include "tools/bench/bench.h"
#include "platform/base/ranks.h"
#include "run/problem/cost.h"
#include "spectral/modes/shells.h"
#include "tools/bench/traffic.h"
#include "tools/cli/cli.h"

#include <inttypes.h>
#include <stdio.h>

/* The benchmark makes its own start and takes its own steps; a case only has to name some. */
static const char DEFAULTS[] = "problem: flow\n"
                               "grid: 256\n"
                               "initial: {kind: formula, fields: {u: 0}}\n"
                               "physics: {viscosity: 0.000625}\n"
                               "time: {end: 0}\n";

static const char *const PASS_NAMES[WALL_PASS_COUNT] = {
    "x_inverse", "y_inverse",        "z_products",    "y_forward",
    "x_forward", "right_hand_sides", "banded_solves", "update"};

typedef struct {
    const FlowSettings *flow;
    int ranks;
    const Results *results;
} Page;

/* YAML 1.1 reads 1e-13 as text: a number needs its point. */
static void print_number(int depth, const char *key, double value)
{
    printf("%*s%s: ", 2 * depth, "", key);
    if (isfinite(value))
        printf("%#.4g\n", value);
    else
        printf("%s\n", isnan(value) ? ".nan" : value > 0 ? ".inf" : "-.inf");
}

/* In single quotes, only a quote is special. */
static void print_text(int depth, const char *key, const char *text)
{
    printf("%*s%s: '", 2 * depth, "", key);
    for (; *text; text++)
        printf(*text == '\'' ? "'%c" : "%c", *text);
    printf("'\n");
}

static void print_timing(int depth, const char *key, Timing time)
{
    printf("%*s%s: {median: %#.5g, min: %#.5g, max: %#.5g, repeats: %d}\n", 2 * depth, "", key,
           1e3 * time.median, 1e3 * time.least, 1e3 * time.most, time.repeats);
}

/* Returns whether there is more to say. */
static bool print_part(const char *name, const Measurement *part)
{
    if (was_timed(part) || *part->skipped)
        printf("%s:\n", name);
    if (*part->skipped)
        print_text(1, "skipped", part->skipped);
    if (!was_timed(part))
        return false;
    print_timing(1, "ms", part->time);
    print_number(1, "error", part->check.error);
    print_number(1, "error_bound", part->check.bound);
    return true;
}

static void print_ratio(const char *key, const Measurement *part, const Measurement *unit)
{
    if (was_timed(part) && was_timed(unit))
        print_number(1, key, part->time.median / unit->time.median);
}

static void print_stage(const Page *page, const char *name, const Measurement *part, int ranks)
{
    if (!print_part(name, part))
        return;
    print_ratio("bare_transforms", part, &page->results->bare_transform);
    print_number(1, "bytes_per_point",
                 (double)part->device_bytes * ranks / (double)grid_points(&page->flow->grid));
}

/* Bytes a second, read and written. */
static double copy_bandwidth(const Results *results)
{
    return 2 * (double)results->copied_bytes / results->copy.time.median;
}

static void print_passes(const Page *page)
{
    printf("passes:\n");
    const bool has_walls = page->flow->grid.has_walls;
    for (int pass = 0; pass < (has_walls ? WALL_PASS_COUNT : PASS_COUNT); pass++) {
        const Timing time = page->results->profile.passes[pass];
        const int64_t bytes = has_walls ? wall_pass_bytes(page->flow, page->ranks, pass)
                                        : pass_bytes(page->flow, page->ranks, pass);
        printf("  %s:\n", PASS_NAMES[pass]);
        print_timing(2, "ms", time);
        printf("    bytes: %" PRId64 "\n", bytes);
        if (was_timed(&page->results->copy))
            print_number(2, "share_of_copy",
                         (double)bytes / time.median / copy_bandwidth(page->results));
    }
}

static void print_exchange(const Page *page)
{
    const Results *results = page->results;
    const Profile *profile = &results->profile;
    const double alone = profile->exchange_alone.median;
    const int64_t textbook_bytes = textbook_bytes_sent(page->flow, page->ranks);
    printf("exchange:\n  kind: %s\n", case_word("exchange", (int)profile->exchange));
    print_timing(1, "ms", profile->exchange_alone);
    print_timing(1, "stage_with_overlap_ms", profile->with_overlap);
    print_timing(1, "stage_without_overlap_ms", profile->without_overlap);
    print_number(1, "share_hidden",
                 (profile->without_overlap.median - profile->with_overlap.median) / alone);
    printf("  bytes_sent: %" PRId64 "\n  textbook_bytes_sent: %" PRId64 "\n", profile->bytes_sent,
           textbook_bytes);
    print_number(1, "share_of_textbook_bytes",
                 (double)profile->bytes_sent / (double)textbook_bytes);
    if (was_timed(&results->one_rank_stage))
        print_number(1, "stage_over_one_rank_plus_exchange",
                     results->stage.time.median / (results->one_rank_stage.time.median + alone));
}

static void print_grid(int depth, const Grid *grid)
{
    printf("%*sgrid: [%d, %d", 2 * depth, "", grid->n[X], grid->n[Y]);
    printf(grid->is_2d ? "]\n" : ", %d]\n", grid->n[Z]);
}

static void print_rules(const RuleCost *rules)
{
    printf("time_to_solution:\n");
    double seconds[DEALIAS_RULES];
    for (int rule = 0; rule < DEALIAS_RULES; rule++) {
        const FlowSettings *flow = &rules[rule].flow;
        const Measurement *stage = &rules[rule].stage;
        printf("  %s:\n", case_word("dealias", rule));
        seconds[rule] = stage->time.median * scheme_stage_count(flow->scheme) / expected_step(flow);
        if (!was_timed(stage)) {
            print_text(2, "skipped", stage->skipped);
            continue;
        }
        const Modes modes = modes_of(&flow->grid, flow->precision, 1, 0);
        print_grid(2, &flow->grid);
        print_number(2, "kmax", largest_wavenumber(&modes));
        print_number(2, "gib", (double)stage->device_bytes / GIB);
        print_timing(2, "stage_ms", stage->time);
        print_number(2, "seconds_per_unit_time", seconds[rule]);
    }
    if (was_timed(&rules[TWO_THIRDS].stage) && was_timed(&rules[PHASE_SHIFT].stage))
        print_number(1, "ratio", seconds[PHASE_SHIFT] / seconds[TWO_THIRDS]);
}

static void print_page(const Page *page, const Device *device)
{
    const Results *results = page->results;
    print_grid(0, &page->flow->grid);
    printf("precision: %s\n", case_word("precision", (int)page->flow->precision));
    printf("fields: %d\n", field_count(&page->flow->physics));
    printf("device: %s\n", device->kind == GPU ? "gpu" : "cpu");
    print_text(0, "device_name", device->name);
    printf("ranks: %d\n", page->ranks);
    printf("pipeline: %s\n", case_word("pipeline", (int)results->profile.path));

    if (print_part("copy", &results->copy))
        print_number(1, "gb_per_second", copy_bandwidth(results) / 1e9);
    print_part("bare_transform", &results->bare_transform);
    print_part("transform", &results->transform);
    print_ratio("bare_transforms", &results->transform, &results->bare_transform);
    print_stage(page, "textbook_stage", &results->textbook_stage, 1);
    print_stage(page, "plain_stage", &results->plain_stage, page->ranks);
    print_stage(page, "one_rank_stage", &results->one_rank_stage, 1);
    print_stage(page, "stage", &results->stage, page->ranks);
    print_ratio("plain_stages", &results->stage, &results->plain_stage);
    print_passes(page);
    if (page->ranks > 1)
        print_exchange(page);
    if (page->flow->grid.dealias != ONE_HALF &&
        was_timed(&results->rules[page->flow->grid.dealias].stage))
        print_rules(results->rules);
}

static Status read_settings(Arguments arguments, Case *settings)
{
    TRY(take_options(&arguments, NULL, 0));
    TRY(case_parse("bench", DEFAULTS, (Overrides){arguments.words, arguments.count}, settings));
    settings->flow.lyapunov = 0;
    return settings->problem == PROBLEM_FLOW ? OK
                                             : FAIL(BAD_INPUT, "problem: bench times only a flow");
}

static Status run_and_print(Device *device, const Case *settings)
{
    Results results;
    TRY(bench_run(MPI_COMM_WORLD, device, settings, &results));
    if (rank_of(MPI_COMM_WORLD) != 0)
        return OK;
    print_page(&(Page){&settings->flow, rank_count(MPI_COMM_WORLD), &results}, device);
    const Status verdict = bench_verdict(&results);
    printf("checks: %s\n", verdict == OK ? "passed" : "failed");
    return verdict;
}

Status command_bench(Arguments arguments)
{
    Case settings = {0};
    Device device;
    Status status = read_settings(arguments, &settings);
    status = launch_silently_on_device(status, settings.device, &device);
    if (status == OK)
        status = run_and_print(&device, &settings);
    device_close(&device);
    return status;
}
