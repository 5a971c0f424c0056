#include "spectral/equations/system.h"

#include "spectral/equations/buoyancy.h"
#include "spectral/equations/smagorinsky.h"
#include "spectral/modes/shells.h"

#include <string.h>

/* A law's first `plain` products are terms as they are. Each two neighbours among the rest pair. */
static const struct {
    int fields, products, plain;
} laws[2][3] = {
    {[MOMENTUM] = {3, 5, 2}, [INDUCTION] = {3, 3, 3}, [SCALAR] = {1, 3, 1}},
    {[MOMENTUM] = {2, 2, 2}, [INDUCTION] = {2, 1, 1}, [SCALAR] = {1, 2, 2}}, /* in 2D */
};

static const int STRAIN_AXES[STRAIN_COMPONENTS][2] = {
    [S_XY] = {X, Y}, [S_XZ] = {X, Z}, [S_YY] = {Y, Y}, [S_YZ] = {Y, Z}, [S_ZZ] = {Z, Z}};

/* A system on its way, with what it is built from. */
typedef struct {
    System system;
    const Physics *physics;
    Modes modes;
    int listed; /* the inputs of the last group */
} Builder;

static bool is_smagorinsky(const Builder *builder)
{
    return builder->physics->les.model == SMAGORINSKY;
}

static ProductGroup *last_group(Builder *builder)
{
    return &builder->system.groups[builder->system.group_count - 1];
}

static void use_inputs(Builder *builder, int first, int count)
{
    for (int i = 0; i < count; i++)
        last_group(builder)->inputs[builder->listed++] = first + i;
}

static int add_input(System *system, StageInput input)
{
    system->inputs[system->input_count] = input;
    return system->input_count++;
}

/* Starts with the inputs that all groups share. `prandtl` is the turbulent one. */
static ProductGroup *add_group(Builder *builder, Coupling coupling, double prandtl)
{
    System *system = &builder->system;
    const Physics *physics = builder->physics;
    ProductGroup *group = &system->groups[system->group_count++];
    *group = (ProductGroup){.coupling = coupling, .product = system->product_count};
    builder->listed = 0;
    use_inputs(builder, VELOCITY_FIELD, component_count(physics));
    if (!is_smagorinsky(builder))
        return group;
    use_inputs(builder, field_count(physics), STRAIN_COMPONENTS);
    const double length = physics->les.constant * PI / largest_wavenumber(&builder->modes);
    group->mixing_length_squared = length * length / prandtl;
    return group;
}

static Equation *add_equation(Builder *builder, Law law, double diffusivity)
{
    System *system = &builder->system;
    const Physics *physics = builder->physics;
    const int plain = laws[physics->is_2d][law].plain;
    const int products = laws[physics->is_2d][law].products;
    Equation *equation = &system->equations[system->equation_count++];
    *equation = (Equation){.law = law,
                           .field = system->field_count,
                           .field_count = laws[physics->is_2d][law].fields,
                           .term = system->term_count,
                           .diffusivity = diffusivity,
                           .kmax = largest_wavenumber(&builder->modes)};
    if (law == MOMENTUM || physics->hyperviscosity.acts_on_all)
        equation->hyperviscosity = physics->hyperviscosity;
    if (physics->les.model == SPECTRAL_MODEL)
        equation->eddy_share = law == MOMENTUM ? 1 : 1 / physics->les.prandtl;
    for (int i = 0; i < products; i++)
        if (i != plain)
            system->terms[system->term_count++] =
                (Term){.last = system->product_count + i, .paired = i > plain};
    equation->term_count = system->term_count - equation->term;
    system->field_count += equation->field_count;
    system->product_count += products;
    if (is_smagorinsky(builder)) {
        equation->subgrid_term = system->term_count;
        system->terms[system->term_count++] = (Term){.last = system->product_count++};
    }
    return equation;
}

static void add_velocity(Builder *builder)
{
    static const Coupling couplings[2][2] = {{VELOCITY_ALONE, WITH_MAGNETIC},
                                             {VELOCITY_ALONE_2D, WITH_MAGNETIC_2D}};
    const Physics *physics = builder->physics;
    const Magnetic *magnetic = &physics->magnetic;
    ProductGroup *group = add_group(
        builder,
        is_smagorinsky(builder) ? WITH_STRAIN : couplings[physics->is_2d][magnetic->present], 1);
    for (int axis = X; axis <= Z; axis++)
        group->inverse_spacing[axis] = inverse_spacing(&builder->modes, axis);
    group->in_sphere = builder->modes.grid.dealias == PHASE_SHIFT;

    Equation *momentum = add_equation(builder, MOMENTUM, physics->viscosity);
    momentum->drag = physics->drag;
    momentum->hypoviscosity = physics->hypoviscosity;
    memcpy(momentum->rotation, physics->rotation, sizeof momentum->rotation);
    if (!magnetic->present)
        return;
    const Equation *induction = add_equation(builder, INDUCTION, magnetic->diffusivity);
    use_inputs(builder, induction->field, induction->field_count);
    memcpy(group->mean, magnetic->mean, sizeof group->mean);
}

static Equation *add_scalar(Builder *builder, double diffusivity, const double gradient[3])
{
    const Coupling coupling = is_smagorinsky(builder)   ? WITH_STRAIN_AND_SCALAR
                              : builder->physics->is_2d ? WITH_SCALAR_2D
                                                        : WITH_SCALAR;
    add_group(builder, coupling, builder->physics->les.prandtl);
    Equation *equation = add_equation(builder, SCALAR, diffusivity);
    memcpy(equation->gradient, gradient, sizeof equation->gradient);
    use_inputs(builder, equation->field, 1);
    for (int axis = X; axis <= Z && is_smagorinsky(builder); axis++) {
        const StageInput derivative = {DERIVATIVE_INPUT, equation->field, {axis, axis}};
        use_inputs(builder, add_input(&builder->system, derivative), 1);
    }
    return equation;
}

System system_of(const Physics *physics, const Grid *grid)
{
    Builder builder = {.physics = physics, .modes = modes_of(grid, DOUBLE, 1, 0)};
    for (int field = 0; field < field_count(physics); field++)
        add_input(&builder.system, (StageInput){.kind = FIELD_INPUT, .field = field});
    for (int i = 0; i < STRAIN_COMPONENTS && is_smagorinsky(&builder); i++)
        add_input(
            &builder.system,
            (StageInput){STRAIN_INPUT, VELOCITY_FIELD, {STRAIN_AXES[i][0], STRAIN_AXES[i][1]}});

    add_velocity(&builder);
    if (physics->buoyancy.present) {
        double gradient[3] = {0};
        gradient[upward_axis(grid)] = buoyancy_gradient(physics->buoyancy.frequency);
        add_scalar(&builder, physics->buoyancy.diffusivity, gradient)->is_buoyancy = true;
    }
    for (int i = 0; i < physics->scalar_count; i++)
        add_scalar(&builder, physics->scalars[i].diffusivity, physics->scalars[i].gradient);
    return builder.system;
}
