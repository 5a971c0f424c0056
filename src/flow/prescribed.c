#include "flow/prescribed.h"

#include "base/ranks.h"
#include "equations/box.h"
#include "flow/pace.h"
#include "flow/prescribed_kernels.h"

/* A step that holds a jump of the modulation shrinks to this share of its length, and no further.
 */
static const double SHORTEST = 1e-7;

static const PrescribedKernels *kernels_of(const Flow *flow)
{
    return prescribed_kernels(flow->device->kind, flow->settings.precision);
}

/* The mean square that rounding may leave beside a force with this one. A formula such as
 * sin(100 x) rounds its argument, and so errs by a hundred roundings of a double or more. */
static double rounding_beside(const Flow *flow, double mean_square)
{
    return pow(fmax(8 * precision_epsilon(flow->settings.precision), 1e-13), 2) * mean_square;
}

/* The force on all modes is in the flow's rate. */
static Trimming trimming_of(const Flow *flow, const Equation *equation, int field, const int cut[3])
{
    return (Trimming){.modes = flow->modes,
                      .box = modes_box(&flow->modes, cut),
                      .field = flow_field(flow, flow->rate, field),
                      .equation = *equation};
}

static Status measure(Flow *flow, Trimming work, double sums[TRIM_SUMS])
{
    TRY(kernels_of(flow)->measure(flow->device, modes_extent(&flow->modes), &work, flow->planes));
    return reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, TRIM_SUMS, 0, sums);
}

/* Raises `cut` until the field has no more than `rounding` beyond it, by bisection on all axes. */
static Status widen_box(Flow *flow, const Equation *equation, int field, double rounding,
                        int cut[3])
{
    int enough[3] = {flow->modes.cut[X], flow->modes.cut[Y], flow->modes.cut[Z]};
    while (cut[X] < enough[X] || cut[Y] < enough[Y] || cut[Z] < enough[Z]) {
        int middle[3];
        for (int axis = X; axis <= Z; axis++)
            middle[axis] = (cut[axis] + enough[axis]) / 2;
        double sums[TRIM_SUMS];
        TRY(measure(flow, trimming_of(flow, equation, field, middle), sums));
        for (int axis = X; axis <= Z; axis++)
            if (sums[axis] <= rounding)
                enough[axis] = middle[axis];
            else
                cut[axis] = MIN(middle[axis] + 1, enough[axis]);
    }
    return OK;
}

/* Notes which of an equation's fields have more than rounding, and widens the box for them. */
static Status survey_equation(Flow *flow, const Equation *equation, const double *read_squares,
                              int cut[3], unsigned *forced)
{
    const int end = equation->field + equation->field_count;
    double whole = 0;
    for (int field = equation->field; field < end; field++)
        whole += read_squares[field];
    const double rounding = rounding_beside(flow, whole);
    for (int field = equation->field; field < end && whole > 0; field++) {
        double sums[TRIM_SUMS];
        TRY(measure(flow, trimming_of(flow, equation, field, cut), sums));
        if (sums[TRIM_SQUARE] <= rounding)
            continue;
        *forced |= 1U << field;
        TRY(widen_box(flow, equation, field, rounding, cut));
    }
    return OK;
}

/* Of the fields in its source, which the rate still holds. */
static Status find_sizes(Flow *flow, const System *system, Prescribed *force)
{
    force->damping = 0;
    for (int i = 0; i < system->equation_count; i++) {
        const Equation *equation = &system->equations[i];
        double square = 0;
        double damped = 0;
        for (int field = equation->field; field < equation->field + equation->field_count;
             field++) {
            double sums[TRIM_SUMS] = {0};
            if (force->source.fields[field])
                TRY(measure(flow, trimming_of(flow, equation, field, force->source.box.cut), sums));
            square += sums[TRIM_SQUARE];
            damped += sums[TRIM_DAMPED];
        }
        force->sizes[equation->field] = sqrt(square);
        if (square > 0)
            force->damping = fmax(force->damping, damped / square);
    }
    return OK;
}

static Status keep_on_box(Flow *flow, int field)
{
    Prescribed *force = &flow->force.prescribed;
    const Modes *box = &force->source.box;
    const size_t bytes = modes_per_field(box) * complex_bytes(flow->settings.precision);
    const Trimming work = {.modes = flow->modes,
                           .box = *box,
                           .field = flow_field(flow, flow->rate, field),
                           .kept = pool_take(&force->pool, bytes)};
    TRY(agree(flow->comm, force->pool.status));
    force->source.fields[field] = work.kept;
    return kernels_of(flow)->keep(flow->device, modes_extent(box), &work);
}

Status flow_set_force(Flow *flow, unsigned fields, FieldReader reader, void *context,
                      Modulation modulation, Removed removed[MAX_FIELDS])
{
    Prescribed *force = &flow->force.prescribed;
    modulation_release(&force->modulation);
    pool_release(&force->pool);
    *force = (Prescribed){.pool = {.device = flow->device}, .modulation = modulation};

    double squares[MAX_FIELDS];
    TRY(flow_read_fields(flow, (FieldSource){fields, reader, context}, flow->rate, squares,
                         removed));
    const System system = system_of(&flow->settings.physics, &flow->settings.grid);
    int cut[3] = {0};
    unsigned forced = 0;
    for (int i = 0; i < system.equation_count; i++)
        TRY(survey_equation(flow, &system.equations[i], squares, cut, &forced));
    force->source.box = modes_box(&flow->modes, cut);
    for (int field = 0; field < system.field_count; field++)
        if (forced >> field & 1)
            TRY(keep_on_box(flow, field));
    force->acts = forced != 0;
    return find_sizes(flow, &system, force);
}

static Status take_added_fields(Flow *flow, unsigned fields)
{
    Force *force = &flow->force;
    force->added.pool.device = flow->device;
    force->added.pool.status = OK;
    for (int field = 0; field < MAX_FIELDS; field++)
        if (fields >> field & 1 && !force->added_fields[field])
            force->added_fields[field] = pool_take(&force->added.pool, flow_field_bytes(flow));
    return agree(flow->comm, force->added.pool.status);
}

Status flow_set_added_force(Flow *flow, FieldSource source)
{
    const System system = system_of(&flow->settings.physics, &flow->settings.grid);
    const unsigned forced = whole_vectors(&flow->settings.physics, source.fields);
    double squares[MAX_FIELDS];
    TRY(flow_read_fields(flow, source, flow->rate, squares, NULL));
    TRY(take_added_fields(flow, forced));

    Prescribed *force = &flow->force.added;
    force->source = (SourceTerms){.box = flow->modes};
    for (int field = 0; field < system.field_count; field++) {
        if (!(forced >> field & 1))
            continue;
        force->source.fields[field] = flow->force.added_fields[field];
        TRY(device_copy(flow->device, flow->force.added_fields[field],
                        flow_field(flow, flow->rate, field), flow_field_bytes(flow)));
    }
    force->acts = forced != 0;
    return find_sizes(flow, &system, force);
}

/* Of the force at this gain, on a fluid at rest. A source of buoyancy moves it as t³. */
static double push_at_gain(const Flow *flow, const Prescribed *force, double gain)
{
    const Physics *physics = &flow->settings.physics;
    const double *sizes = force->sizes;
    const double push =
        sizes[VELOCITY_FIELD] + (physics->magnetic.present ? sizes[magnetic_field(physics)] : 0);
    const double lift = physics->buoyancy.present ? sizes[buoyancy_field(physics)] : 0;
    return fmax(push_frequency(&flow->modes, pow(gain * push, 2)),
                cbrt(gain * lift * cells_per_length(&flow->modes)) / 2);
}

/* The stages integrate diffusion exactly, but not the force's balance with it: hence `damping`. */
Status prescribed_bound_step(const Flow *flow, const Prescribed *force, double *step)
{
    const double angle = flow->settings.cfl / WAVE_MARGIN;
    *step = fmin(*step, angle / fmax(push_at_gain(flow, force, 1), force->damping));
    if (!force->modulation.at)
        return OK;
    const double shortest = SHORTEST * *step;
    double amplitude = 0;
    for (;;) {
        Swing swing;
        TRY(modulation_swing(&force->modulation, flow->now.time, *step, &swing));
        amplitude = fmax(amplitude, swing.peak);
        const double turned = fmax(*step > shortest ? swing_angle(&swing, amplitude) : 0,
                                   *step * push_at_gain(flow, force, swing.peak));
        if (turned <= angle * (1 + EDGE_SLACK))
            return OK;
        *step *= fmax(0.95 * angle / turned, 0.5);
    }
}

Status prescribed_feed(Flow *flow, const Prescribed *force, Feed feed)
{
    const Physics *physics = &flow->settings.physics;
    const Feeding work = {flow->modes, force->source, flow->state, buoyancy_field(physics),
                          feed.rate,   feed.gain};
    const Index box = modes_extent(&force->source.box);
    double powers[MAX_FIELDS];
    TRY(kernels_of(flow)->sum_power(flow->device, box, &work, flow->planes));
    TRY(reduce_planes(flow->comm, flow->planes, (int)box.i, MAX_FIELDS, 0, powers));
    ForceWork *done = &flow->force.last;
    for (int field = 0; field < field_count(physics); field++) {
        const bool is_scalar = field >= buoyancy_field(physics);
        const int first = is_scalar ? field : field - field % component_count(physics);
        done->injection[first] += feed.share * feed.gain * (is_scalar ? 2 : 1) * powers[field];
        done->size[field] += feed.share * fabs(feed.gain) * force->sizes[field];
    }
    return OK;
}
