/* What the checks share, and the checks themselves. */
#pragma once

#include "run/launch/run.h"
#include "tools/health/algebra.h"
#include "tools/health/findings.h"

typedef struct {
    Run run;               /* its case is the round trip */
    Algebra algebra;       /* the device's */
    Algebra lapack;        /* zeroed where there is none */
    Exchange *exchange;    /* the one that a run would take */
    double peak_bandwidth; /* GB/s; NaN on a CPU */
    Pool pool;             /* one check's memory; whoever calls the check releases it */
} Checker;

/* Work that must give the same bits each time. */
typedef struct {
    Status (*reset)(const void *context); /* not timed; if NULL, the result is zeroed */
    Status (*work)(const void *context);
    const void *context;
    void *result; /* on the device */
    size_t bytes;
    void *copy; /* on the host, for the first result */
} Trial;

/* Takes this much of the checker's pool, on the host. */
#define TRIAL_BYTES (4 * MIB)

/* Does the work a few times, finds its best time, and faults a result that changes. */
Status trial_run(Checker *checker, const Trial *trial, Finding *finding);

/* The size of one check. */
typedef struct {
    Precision precision;
    int rows, columns, terms; /* of a product */
    int order, batch;         /* of an LU factorisation */
    ExchangeKind exchange;
} Task;

/* A wrong result is a finding; only a call that fails is a Status. Each of the first four takes its
 * memory first, and stops there if the pool only counts. The others are collective. */
Status check_vector(Checker *checker, const Task *task, Finding *finding);
Status check_product(Checker *checker, const Task *task, Finding *finding);
Status check_lu(Checker *checker, const Task *task, Finding *finding);
Status check_singular(Checker *checker, const Task *task, Finding *finding);
Status check_exchange(Checker *checker, const Task *task, Finding *finding);
Status check_roundtrip(Checker *checker, const Task *task, Finding *finding);
Status check_stage(Checker *checker, const Task *task, Finding *finding);

/* The verifiers of the addition and the all-to-all. They read host memory. */
void verify_sums(const double *sums, int64_t count, Finding *finding);
/* A rank's inbox has `words` from each other rank, starting with the one before it. */
void verify_inbox(const uint64_t *inbox, int64_t words, int rank, int ranks, Finding *finding);
uint64_t message_word(int sender, int receiver, int64_t place);

/* STOPPED if the pool only counts, or else whether it had the memory. */
static inline Status memory_taken(const Pool *pool)
{
    return pool->device ? pool->status : STOPPED;
}
