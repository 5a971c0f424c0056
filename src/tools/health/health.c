#include "tools/health/health.h"

#include "platform/base/clock.h"
#include "platform/base/ranks.h"
#include "platform/base/timed_barrier.h"
#include "tools/health/check_list.h"
#include "tools/health/check_report.h"

#include <stdlib.h>
#include <string.h>

/* Shorter times are mostly noise. */
static const double LEAST_SECONDS = 1e-4;

typedef struct {
    double times; /* the median rank's time */
    const char *check;
} Slowness;

typedef struct {
    Checker checker;
    AvailableMemory available;
    CheckList list;
    Directory directory;
    CheckReport output;
    MPI_Comm spare;
    bool is_first;
    char algebra_fault[256];
    /* One for each rank. */
    Identity *identities;
    Finding *findings; /* of the last check */
    Slowness *slowest;
    Warnings warnings;
    int failures;
    char first_failure[MESSAGE_SIZE / 2];
} Health;

/* All that can refuse the settings. */
static Status begin(Health *health, const HealthSettings *settings)
{
    const Run *run = &health->checker.run;
    const int ranks = health->output.ranks;
    health->identities = calloc(ranks, sizeof(Identity));
    health->findings = calloc(ranks, sizeof(Finding));
    health->slowest = calloc(ranks, sizeof(Slowness));
    if (!health->identities || !health->findings || !health->slowest)
        return FAIL(FAILED, "out of host memory for the findings");
    TRY(memory_measure(run->comm, run->device, &health->available));
    check_list_make(settings, run->device->kind, &health->list);
    TRY(agree(run->comm, check_list_fits(&health->list, run)));
    TRY(exchange_create(run->comm, run->device, run->settings->flow.exchange,
                        &health->checker.exchange));
    TRY(report_create(run->comm, run->device, &health->output.report));
    return directory_open(run->comm, run->settings->output.directory, &health->directory);
}

/* A cuBLAS that does not start fails the checks that need it, and leaves the others to run. */
static void open_algebra(Health *health)
{
    Checker *checker = &health->checker;
    if (checker->run.device->kind == CPU)
        checker->algebra = algebra_of_loops(checker->run.device);
#ifdef WHORL_HAS_CUDA
    else if (algebra_of_cublas(checker->run.device, &checker->algebra) != OK)
        snprintf(health->algebra_fault, sizeof health->algebra_fault, "%s", failure_message());
#endif
    if (algebra_of_lapack(&checker->lapack) != OK && health->is_first)
        fprintf(health->output.out, "note: no LAPACK to compare with (%s)\n", failure_message());
}

static Status take_inventory(Health *health)
{
    const Run *run = &health->checker.run;
    Identity own;
    TRY(agree(run->comm, identify(run, &own)));
    own.cublas = health->checker.algebra.version;
    health->checker.peak_bandwidth = peak_bandwidth(&own);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, health->identities, sizeof own, MPI_BYTE, run->comm);
    int sides[2];
    TRY(largest_flow(run, DOUBLE, &sides[DOUBLE]));
    TRY(largest_flow(run, SINGLE, &sides[SINGLE]));
    if (!health->is_first)
        return OK;

    show_devices(&health->output, health->identities);
    show_capacity(&health->output, health->identities, sides);
    warn_of_placement(health->identities, health->output.ranks, &health->warnings);
    const char *waste = report_warning(health->output.report);
    if (waste && strstr(waste, "idle"))
        warn_of(&health->warnings, "idle GPUs: %s", waste + strlen("warning: "));
    show_heading(&health->output);
    return OK;
}

/* Fails only if this rank has left the others waiting within a check. */
static Status run_check_on_rank(Health *health, const ListedCheck *check, Finding *finding)
{
    Checker *checker = &health->checker;
    Status status = OK;
    if (check->kind == LOCAL_ALGEBRA && *health->algebra_fault)
        status = FAIL(FAILED, "%s", health->algebra_fault);
    if (check->kind == COLLECTIVE) /* a GPU that has faulted stays so */
        status = agree(checker->run.comm, device_wait(checker->run.device));
    if (status == OK)
        status = check->run(checker, &check->task, finding);
    if (status != OK)
        finding_fault(finding, "%s", failure_message());
    pool_release(&checker->pool);
    return check->kind != COLLECTIVE || timed_barrier(health->spare, status) ? OK : status;
}

static void record_findings(Health *health, const ListedCheck *check)
{
    const int ranks = health->output.ranks;
    const double median = median_seconds(health->findings, ranks);
    bool failed = false;
    for (int rank = 0; rank < ranks; rank++) {
        const Finding *finding = &health->findings[rank];
        if (finding->verdict == FAULT && !*health->first_failure)
            snprintf(health->first_failure, sizeof health->first_failure, "%s, rank %d on %s: %s",
                     check->name, rank, health->identities[rank].host, finding->reason);
        failed = failed || finding->verdict == FAULT;
        if (check->kind == COLLECTIVE || !(finding->figures[SECONDS] > LEAST_SECONDS))
            continue;
        const double times = finding->figures[SECONDS] / median;
        if (times > health->slowest[rank].times)
            health->slowest[rank] = (Slowness){times, check->name};
    }
    health->failures += failed;
    show_check(&health->output, check->name, health->identities, health->findings);
}

/* Rank 0's verdict. */
static Status conclude(Health *health)
{
    const int ranks = health->output.ranks;
    for (int rank = 0; rank < ranks; rank++)
        warn_of_speed(health->identities, ranks, rank, health->slowest[rank].times,
                      health->slowest[rank].check, &health->warnings);
    show_warnings(&health->output, &health->warnings);
    if (health->failures == 0)
        return OK;
    return FAIL(FAILED, "%d of %d checks failed; the first is %s", health->failures,
                health->list.count, health->first_failure);
}

static Status run_checks(Health *health, const HealthSettings *settings)
{
    const double start = clock_seconds();
    MPI_Comm comm = health->checker.run.comm;
    TRY(begin(health, settings));
    open_algebra(health);
    TRY(take_inventory(health));
    for (int i = 0; i < health->list.count; i++) {
        Finding finding = finding_blank();
        TRY(run_check_on_rank(health, &health->list.checks[i], &finding));
        MPI_Gather(&finding, sizeof finding, MPI_BYTE, health->findings, sizeof finding, MPI_BYTE,
                   0, comm);
        if (health->is_first)
            record_findings(health, &health->list.checks[i]);
    }
    const Status verdict = agree(comm, health->is_first ? conclude(health) : OK);
    const FilePath path = directory_file(&health->directory, DEVICES_FILE);
    report_text(health->output.report, "verdict", verdict == OK ? "passed" : "failed");
    report_timer(health->output.report, "total", clock_seconds() - start);
    TRY(report_save(health->output.report, verdict, path.text));
    if (health->is_first)
        fprintf(health->output.out, "%s in %.1f s; the figures are in %s\n",
                verdict == OK ? "passed" : "failed", clock_seconds() - start, path.text);
    return verdict;
}

Status health_check(MPI_Comm comm, Device *device, const HealthSettings *settings, FILE *out)
{
    Health health = {.output = {.out = out, .ranks = rank_count(comm)},
                     .is_first = rank_of(comm) == 0};
    Checker *checker = &health.checker;
    checker->run = (Run){.comm = comm,
                         .device = device,
                         .available = &health.available,
                         .settings = &settings->roundtrip};
    checker->pool.device = device;
    MPI_Comm_dup(comm, &health.spare);
    const Status status = run_checks(&health, settings);
    if (status == OK) /* or it may hold a barrier that the others never came to */
        MPI_Comm_free(&health.spare);
    if (checker->algebra.close)
        checker->algebra.close(&checker->algebra);
    exchange_destroy(checker->exchange);
    report_destroy(health.output.report);
    directory_close(&health.directory);
    free(health.identities);
    free(health.findings);
    free(health.slowest);
    return status;
}
