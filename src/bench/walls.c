/* Whorl's stage between walls. */
#include "start/walls.h"
#include "base/ranks.h"
#include "bench/profile.h"
#include "flow/pace.h"
#include "start/force.h"
#include "walls/means.h"
#include "walls/start.h"

/* No step is longer than the one before. */
static Status take_step(void *context)
{
    WallFlow *walls = context;
    const FlowTime *now = &walls->flow->now;
    return walls_step(walls, now->steps > 0 ? now->time + now->last_step : INFINITY);
}

static Status take_middle_stage(void *walls)
{
    return walls_stage(walls, 1);
}

/* After the timed steps: the largest coefficient of div u, over the speed and the grid's spacing.
 * It is NaN if the flow has blown up. */
static Status check_divergence(WallFlow *walls, Accuracy *check)
{
    const FlowSettings *settings = &walls->flow->settings;
    WallMeans means;
    TRY(walls_means(walls, &means));
    const double speed = sqrt(2 * means.accounts[VELOCITY_FIELD].amount);
    *check = (Accuracy){.error = means.divergence / (speed * cells_per_length(&walls->flow->modes)),
                        .bound = transform_bound(&settings->grid, settings->precision)};
    return OK;
}

static Status read_force(const Bench *bench, WallFlow *walls)
{
    if (!is_prescribed(&bench->flow.forcing))
        return OK;
    Start start = {.settings = bench->settings, .flow = walls->flow};
    TRY(force_check(bench->comm, bench->settings));
    TRY(report_create(bench->comm, bench->device, &start.report));
    const Status status = start_wall_force(&start, walls);
    report_destroy(start.report);
    return status;
}

static Status time_and_check(WallFlow *walls, Measurement *part, Profile *profile)
{
    TRY(walls_start_laminar(walls));
    TRY(walls_add_noise(walls, 1, 0));
    TRY(take_step(walls));
    TRY(time_warm(walls->flow, take_step, walls, WALL_STAGES, &part->time));
    TRY(check_divergence(walls, &part->check));
    const Staged staged = {walls->flow, take_middle_stage, walls, &walls->stopwatch};
    return profile ? take_profile(&staged, part->time.repeats, profile) : OK;
}

Status time_wall_stage(const Bench *bench, Measurement *part, Profile *profile)
{
    Device *device = bench->device;
    TRY(bench_fits(bench, walls_bytes(&bench->flow, device->kind, rank_count(bench->comm)).device));
    const size_t before = device->allocated;
    WallFlow walls;
    Status status = walls_open(bench->comm, device, &bench->flow, &walls);
    if (status == OK)
        status = read_force(bench, &walls);
    part->device_bytes = device->allocated - before;
    if (status == OK)
        status = time_and_check(&walls, part, profile);
    walls_close(&walls);
    return status;
}
