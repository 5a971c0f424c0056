#include "run/sweep/batches.h"

#include "platform/base/batch.h"
#include "platform/base/random.h"
#include "run/problem/gpu_model.h"
#include "run/problem/runners.h"

/* A GPU is busy enough with so many points at a time. */
static const double MOST_POINTS = 0x1p25;

typedef struct {
    const char *reason; /* why it goes in turn, or NULL */
    uint64_t form;      /* the same for runs that launch the same kernels */
    double points;
    Bytes bytes;
} Candidate;

static const char *site_reason(const BatchSite *site)
{
    if (site->limit == 1)
        return "--batch is 1";
    if (site->ranks > 1)
        return "a run has several ranks; give --group-size 1";
    return site->device == CPU && site->limit == 0 ? "a CPU gains nothing from batches" : NULL;
}

static const char *case_reason(Case *settings, const BatchSite *site)
{
    if (!is_simulation(settings))
        return "they are round trips";
    if (settings->has_particles)
        return "they have particles";
    if (settings->output.gpu_every != NEVER)
        return "output.gpu_every samples the GPU for one run";
    if (site->device == GPU &&
        (settle_path(settings, site->gpu) != OK || settings->flow.path == PATH_LIBRARY))
        return "they run on cuFFT's plans";
    return 2 * (double)grid_points(&settings->flow.grid) > MOST_POINTS ? "one of them fills a GPU"
                                                                       : NULL;
}

static Status find_form(const FlowSettings *flow, uint64_t *form)
{
    System system;
    TRY(flow_stage_system(flow, &system));
    const Grid *grid = &flow->grid;
    const int64_t traits[] = {grid->n[X],    grid->n[Y],      grid->n[Z],  grid->has_walls,
                              grid->dealias, flow->precision, flow->scheme};
    *form = system_fingerprint(&system);
    for (int i = 0; i < COUNT_OF(traits); i++)
        *form = random_key(*form, traits[i]);
    return OK;
}

static Status examine(const Sweep *sweep, const BatchSite *site, int run, Candidate *candidate)
{
    *candidate = (Candidate){.reason = site_reason(site)};
    if (candidate->reason)
        return OK;
    Case settings;
    TRY(sweep_case(sweep, run, &settings));
    candidate->reason = case_reason(&settings, site);
    if (candidate->reason)
        return OK;
    candidate->points = (double)grid_points(&settings.flow.grid);
    candidate->bytes = run_bytes(&settings, site->device, 1);
    return find_form(&settings.flow, &candidate->form);
}

/* Half of the memory is left for what no count has, such as the libraries' plans for each member.
 */
static void size_batch(const BatchSite *site, Candidate largest, LikeRuns *batch)
{
    const size_t own = batch_bytes(1);
    const Bytes each = {largest.bytes.device + own, largest.bytes.host + own};
    const size_t on_host = each.host + (site->device == CPU ? each.device : 0);
    double members =
        fmin(MOST_POINTS / largest.points, (double)site->free.host / 2 / (double)on_host);
    if (site->device == GPU)
        members = fmin(members, (double)site->free.device / 2 / (double)each.device);
    const int limit = site->limit > 0 ? MIN(site->limit, MAX_BATCH) : MAX_BATCH;
    batch->members = (int)fmax(fmin(members, MIN(batch->count, limit)), 1);
    batch->bytes = (Bytes){batch->members * each.device, batch->members * each.host};
    if (batch->members == 1)
        batch->reason = batch->count == 1 ? "no other run has the same grid and form of equations"
                                          : "the memory holds only one";
}

/* Moves a run forward, and keeps the order of those that it passes. */
static void bring_forward(int *runs, Candidate *candidates, int from, int to)
{
    const int run = runs[from];
    const Candidate candidate = candidates[from];
    for (; from > to; from--) {
        runs[from] = runs[from - 1];
        candidates[from] = candidates[from - 1];
    }
    runs[to] = run;
    candidates[to] = candidate;
}

Status list_batches(const Sweep *sweep, const BatchSite *site, int *runs, int count,
                    LikeRuns *batches, int *batch_count)
{
    Candidate candidates[count + 1];
    for (int i = 0; i < count; i++)
        TRY(examine(sweep, site, runs[i], &candidates[i]));
    *batch_count = 0;
    for (int first = 0; first < count;) {
        Candidate largest = candidates[first];
        LikeRuns batch = {first, 1, 1, .reason = largest.reason};
        for (int i = first + 1; i < count && !largest.reason; i++) {
            if (candidates[i].reason || candidates[i].form != largest.form)
                continue;
            largest.bytes = (Bytes){MAX(largest.bytes.device, candidates[i].bytes.device),
                                    MAX(largest.bytes.host, candidates[i].bytes.host)};
            bring_forward(runs, candidates, i, first + batch.count++);
        }
        if (!largest.reason)
            size_batch(site, largest, &batch);
        batches[(*batch_count)++] = batch;
        first += batch.count;
    }
    return OK;
}
