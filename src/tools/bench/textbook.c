/* The stage as most codes write it: nine whole transforms, on arrays that hold every mode. */
#include "tools/bench/parts.h"
#include "tools/bench/textbook_kernels.h"

typedef struct {
    const Bench *bench;
    const BarePlans *plans;
    TextbookFields fields;
    void *plan_work;
    double step;
    int next_stage;
} Textbook;

/* With no device in the pool, this only counts. */
static void allocate(Textbook *textbook, Pool *pool)
{
    const FlowSettings *flow = &textbook->bench->flow;
    const int64_t field_bytes = round_up((int64_t)textbook->plans->field_bytes, ROW_ALIGNMENT);
    TextbookFields *fields = &textbook->fields;
    fields->viscosity = flow->physics.viscosity;
    fields->velocity =
        (Spectra){.modes = modes_of(&flow->grid, flow->precision, 1, 0),
                  .is_full = true,
                  .field_stride = field_bytes / (int64_t)complex_bytes(flow->precision),
                  .field_count = 3,
                  .vector_count = 1};
    fields->velocity.state = pool_take(pool, 3 * field_bytes);
    fields->velocity.rate = pool_take(pool, 3 * field_bytes);
    fields->work = pool_take(pool, TEXTBOOK_WORK_FIELDS * field_bytes);
    textbook->plan_work = pool_take(pool, textbook->plans->work_bytes);
}

static Status transform_fields(const Textbook *textbook, const LocalPlan *plan, int count)
{
    const size_t stride =
        textbook->fields.velocity.field_stride * complex_bytes(textbook->bench->flow.precision);
    for (int field = 0; field < count; field++) {
        void *values = (char *)textbook->fields.work + field * stride;
        TRY(local_plan_run(plan, values, values, textbook->plan_work));
    }
    return OK;
}

static Status take_stage(void *context)
{
    Textbook *textbook = context;
    TextbookFields *fields = &textbook->fields;
    const FlowSettings *flow = &textbook->bench->flow;
    const Device *device = textbook->bench->device;
    const int *n = flow->grid.n;
    const Scheme scheme = scheme_of(flow->scheme, &flow->grid);
    fields->stage = scheme_stage(&scheme, textbook->next_stage, textbook->step);
    textbook->next_stage = (textbook->next_stage + 1) % scheme_stage_count(flow->scheme);

    TRY(take_curl(device, flow->precision, (Index){n[X], n[Y], n[Z] / 2 + 1}, fields));
    TRY(transform_fields(textbook, textbook->plans->inverse, TEXTBOOK_WORK_FIELDS));
    TRY(multiply_points(device, flow->precision, (Index){n[X], n[Y], n[Z]}, fields));
    TRY(transform_fields(textbook, textbook->plans->forward, 3));
    return update_modes(device, flow->precision, modes_extent(&fields->velocity.modes), fields);
}

static Status check_and_time(Textbook *textbook, const FirstStep *first, Measurement *part)
{
    const Bench *bench = textbook->bench;
    const Site site = {bench->comm, bench->device, bench->flow.precision};
    Fingerprint velocity;
    TRY(spectra_fill(site, &textbook->fields.velocity));
    do
        TRY(take_stage(textbook));
    while (textbook->next_stage > 0);
    TRY(take_fingerprint(site, &textbook->fields.velocity, &velocity));
    part->check = check_agreement(&bench->flow, &velocity, &first->velocity);

    const Work work = {bench->comm,         bench->device, .run = take_stage,
                       .context = textbook, .units = 1,    .is_warm = true};
    return time_work(&work, &part->time);
}

Status time_textbook_stage(const Bench *bench, const BarePlans *plans, const FirstStep *first,
                           Measurement *part)
{
    Textbook textbook = {.bench = bench, .plans = plans, .step = first->length};
    Pool counter = {0};
    allocate(&textbook, &counter);
    part->device_bytes = counter.bytes.device;
    TRY(bench_fits(bench, part->device_bytes));

    Pool pool = {.device = bench->device};
    allocate(&textbook, &pool);
    const Status status = pool.status == OK ? check_and_time(&textbook, first, part) : pool.status;
    pool_release(&pool);
    return status;
}
