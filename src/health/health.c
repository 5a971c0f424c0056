#include "health/health.h"

#include "base/clock.h"
#include "base/meeting.h"
#include "base/ranks.h"
#include "health/agenda.h"
#include "health/tell.h"

#include <stdlib.h>
#include <string.h>

/* Shorter times are mostly noise. */
static const double TELLING_SECONDS = 1e-4;

typedef struct {
    double times; /* the median rank's time */
    const char *check;
} Slowness;

typedef struct {
    Exam exam;
    Room room;
    Agenda agenda;
    Directory directory;
    Teller teller;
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
    const Run *run = &health->exam.run;
    const int ranks = health->teller.ranks;
    health->identities = calloc(ranks, sizeof(Identity));
    health->findings = calloc(ranks, sizeof(Finding));
    health->slowest = calloc(ranks, sizeof(Slowness));
    if (!health->identities || !health->findings || !health->slowest)
        return FAIL(FAILED, "out of host memory for the findings");
    TRY(room_measure(run->comm, run->device, &health->room));
    agenda_make(settings, run->device->kind, &health->agenda);
    TRY(agree(run->comm, agenda_fits(&health->agenda, run)));
    TRY(exchange_create(run->comm, run->device, run->settings->flow.exchange,
                        &health->exam.exchange));
    TRY(report_create(run->comm, run->device, &health->teller.report));
    return directory_open(run->comm, run->settings->output.directory, &health->directory);
}

/* A cuBLAS that does not start fails the checks that need it, and leaves the others to run. */
static void open_algebra(Health *health)
{
    Exam *exam = &health->exam;
    if (exam->run.device->kind == CPU)
        exam->algebra = algebra_of_loops(exam->run.device);
#ifdef WHORL_HAS_CUDA
    else if (algebra_of_cublas(exam->run.device, &exam->algebra) != OK)
        snprintf(health->algebra_fault, sizeof health->algebra_fault, "%s", failure_message());
#endif
    if (algebra_of_lapack(&exam->lapack) != OK && health->is_first)
        fprintf(health->teller.out, "note: no LAPACK to compare with (%s)\n", failure_message());
}

static Status take_inventory(Health *health)
{
    const Run *run = &health->exam.run;
    Identity own;
    TRY(agree(run->comm, identify(run, &own)));
    own.cublas = health->exam.algebra.version;
    health->exam.peak_bandwidth = peak_bandwidth(&own);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, health->identities, sizeof own, MPI_BYTE, run->comm);
    int sides[2];
    TRY(largest_flow(run, DOUBLE, &sides[DOUBLE]));
    TRY(largest_flow(run, SINGLE, &sides[SINGLE]));
    if (!health->is_first)
        return OK;

    tell_devices(&health->teller, health->identities);
    tell_capacity(&health->teller, health->identities, sides);
    warn_of_placement(health->identities, health->teller.ranks, &health->warnings);
    const char *waste = report_warning(health->teller.report);
    if (waste && strstr(waste, "idle"))
        warn_of(&health->warnings, "idle GPUs: %s", waste + strlen("warning: "));
    tell_heading(&health->teller);
    return OK;
}

/* Fails only if this rank has left the others waiting within a check. */
static Status run_item(Health *health, const Item *item, Finding *finding)
{
    Exam *exam = &health->exam;
    Status status = OK;
    if (item->manner == WITH_ALGEBRA && *health->algebra_fault)
        status = FAIL(FAILED, "%s", health->algebra_fault);
    if (item->manner == TOGETHER) /* a GPU that has faulted stays so */
        status = agree(exam->run.comm, device_wait(exam->run.device));
    if (status == OK)
        status = item->check(exam, &item->task, finding);
    if (status != OK)
        finding_fault(finding, "%s", failure_message());
    pool_release(&exam->pool);
    return item->manner != TOGETHER || all_arrive(health->spare, status) ? OK : status;
}

static void take_note(Health *health, const Item *item)
{
    const int ranks = health->teller.ranks;
    const double median = median_seconds(health->findings, ranks);
    bool failed = false;
    for (int rank = 0; rank < ranks; rank++) {
        const Finding *finding = &health->findings[rank];
        if (finding->verdict == FAULT && !*health->first_failure)
            snprintf(health->first_failure, sizeof health->first_failure, "%s, rank %d on %s: %s",
                     item->name, rank, health->identities[rank].host, finding->reason);
        failed = failed || finding->verdict == FAULT;
        if (item->manner == TOGETHER || !(finding->figures[SECONDS] > TELLING_SECONDS))
            continue;
        const double times = finding->figures[SECONDS] / median;
        if (times > health->slowest[rank].times)
            health->slowest[rank] = (Slowness){times, item->name};
    }
    health->failures += failed;
    tell_check(&health->teller, item->name, health->identities, health->findings);
}

/* Rank 0's verdict. */
static Status conclude(Health *health)
{
    const int ranks = health->teller.ranks;
    for (int rank = 0; rank < ranks; rank++)
        warn_of_speed(health->identities, ranks, rank, health->slowest[rank].times,
                      health->slowest[rank].check, &health->warnings);
    tell_warnings(&health->teller, &health->warnings);
    if (health->failures == 0)
        return OK;
    return FAIL(FAILED, "%d of %d checks failed; the first is %s", health->failures,
                health->agenda.count, health->first_failure);
}

static Status examine(Health *health, const HealthSettings *settings)
{
    const double start = clock_seconds();
    MPI_Comm comm = health->exam.run.comm;
    TRY(begin(health, settings));
    open_algebra(health);
    TRY(take_inventory(health));
    for (int i = 0; i < health->agenda.count; i++) {
        Finding finding = finding_blank();
        TRY(run_item(health, &health->agenda.items[i], &finding));
        MPI_Gather(&finding, sizeof finding, MPI_BYTE, health->findings, sizeof finding, MPI_BYTE,
                   0, comm);
        if (health->is_first)
            take_note(health, &health->agenda.items[i]);
    }
    const Status verdict = agree(comm, health->is_first ? conclude(health) : OK);
    const FilePath path = directory_file(&health->directory, DEVICES_FILE);
    report_text(health->teller.report, "verdict", verdict == OK ? "passed" : "failed");
    report_timer(health->teller.report, "total", clock_seconds() - start);
    TRY(report_save(health->teller.report, verdict, path.text));
    if (health->is_first)
        fprintf(health->teller.out, "%s in %.1f s; the figures are in %s\n",
                verdict == OK ? "passed" : "failed", clock_seconds() - start, path.text);
    return verdict;
}

Status health_examine(MPI_Comm comm, Device *device, const HealthSettings *settings, FILE *out)
{
    Health health = {.teller = {.out = out, .ranks = rank_count(comm)},
                     .is_first = rank_of(comm) == 0};
    Exam *exam = &health.exam;
    exam->run = (Run){
        .comm = comm, .device = device, .room = &health.room, .settings = &settings->roundtrip};
    exam->pool.device = device;
    MPI_Comm_dup(comm, &health.spare);
    const Status status = examine(&health, settings);
    if (status == OK) /* or it may hold a meeting that the others never came to */
        MPI_Comm_free(&health.spare);
    if (exam->algebra.close)
        exam->algebra.close(&exam->algebra);
    exchange_destroy(exam->exchange);
    report_destroy(health.teller.report);
    directory_close(&health.directory);
    free(health.identities);
    free(health.findings);
    free(health.slowest);
    return status;
}
