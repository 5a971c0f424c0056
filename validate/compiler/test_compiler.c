/* What the compiler makes of equations, and what it refuses. */
#include "spectral/equations/formulas.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

static const Grid SOLID = {{64, 64, 64}, .length = {1, 2, 3}};
static const Grid FLAT = {{64, 64, 1}, {1, 2, 1}, .is_2d = true};

static Physics physics;
static System compiled;

/* With a scalar c and a tensor C, and a parameter a. */
static void type_in(const Grid *grid, const char *for_c, const char *for_velocity)
{
    physics = (Physics){.is_2d = grid->is_2d,
                        .parameters = {{"a", 0.5}},
                        .own_fields = {{"c", SCALAR_FIELD}, {"C", SYMMETRIC_FIELD}},
                        .equations = {{.name = "c"}, {.name = "velocity"}}};
    snprintf(physics.equations[0].text, sizeof physics.equations->text, "%s", for_c);
    snprintf(physics.equations[1].text, sizeof physics.equations->text, "%s", for_velocity);
    assert_ok(name_own_components(&physics));
}

static void expect_counts(const Grid *grid, int columns, int inputs, int products, int terms)
{
    assert_ok(system_of(&physics, grid, &compiled));
    const Trip *trip = last_trip(&compiled);
    assert_int_equal(trip->column_count, columns);
    assert_int_equal(trip->input_count, inputs);
    assert_int_equal(trip->product_count, products);
    assert_int_equal(trip->term_count, terms);
}

static void the_built_in_physics_takes_the_fewest_products_and_terms(void **state)
{
    (void)state;
    physics = (Physics){.viscosity = 1, .rotation = {1, 2, 3}, .drag = 1};
    expect_counts(&SOLID, 3, 3, 5, 4);
    physics.scalar_count = 1;
    expect_counts(&SOLID, 4, 4, 8, 6);
    physics = (Physics){.magnetic = {true, 1, {1, 0, 2}}};
    expect_counts(&SOLID, 6, 6, 8, 7);
    physics.is_2d = true;
    expect_counts(&FLAT, 4, 4, 3, 3);
    physics = (Physics){.les = {SMAGORINSKY, 0.1, 1}};
    expect_counts(&SOLID, 5, 8, 5, 4);
}

static void a_stress_joins_the_velocity_s_products(void **state)
{
    (void)state;
    type_in(&SOLID, "-advect(c) + a*lap(c^3 - c - lap(c))", "-div(outer(a*grad(c), grad(c)))");
    expect_counts(&SOLID, 5, 7, 9, 7);
    assert_int_equal(compiled.trip_count, 1);
}

static void an_operator_on_a_product_within_a_product_takes_one_earlier_trip(void **state)
{
    (void)state;
    type_in(&SOLID, "0", "c*grad(c^3 - c - lap(c))");
    assert_ok(system_of(&physics, &SOLID, &compiled));
    assert_int_equal(compiled.trip_count, 2);
    assert_int_equal(compiled.room.scratch, 1);
}

static void only_a_steady_real_factor_of_itself_is_exact(void **state)
{
    (void)state;
    type_in(&SOLID, "(1 - c)/a - 3*lap(c) + dx(dx(c)) + dx(c) + t*c + u",
            "[-u, -v, -2*w] - a*velocity");
    assert_ok(system_of(&physics, &SOLID, &compiled));
    const Damping *own = &compiled.equations[1].damping;
    assert_true(own->drag == 2 && own->diffusivity == -3 && own->count == 1);
    assert_true(own->terms->factor == 1 && own->terms->powers[X] == 2);
    assert_int_equal(last_trip(&compiled)->linear[3].count, 4);
    assert_true(compiled.equations[0].damping.drag == 0.5);
}

static void a_parameter_s_value_is_in_no_kernel(void **state)
{
    (void)state;
    uint64_t fingerprints[2] = {0};
    for (int i = 0; i < 2; i++) {
        type_in(&SOLID, "c^a + a*u + gaussian(v, a) + fraclap(c^2, a)", "a*c*velocity");
        physics.parameters->value = 0.5 + i;
        physics.rotation[Z] = physics.viscosity = 1 + i;
        assert_ok(system_of(&physics, &SOLID, &compiled));
        for (int j = 0; j < compiled.equation_count; j++)
            fingerprints[i] += compiled.equations[j].fingerprint;
        for (int j = 0; j < last_trip(&compiled)->group_count; j++)
            fingerprints[i] += last_trip(&compiled)->groups[j].fingerprint;
    }
    assert_int_equal(fingerprints[0], fingerprints[1]);
}

static Status check(const Grid *grid)
{
    return equations_check(&physics, grid, &(const NamedFormula *){NULL});
}

static void a_mistake_has_its_position_and_its_cause(void **state)
{
    (void)state;
    static const char *const MISTAKES[][2] = {
        {"c + velocity", "position 3 of \"c + velocity\": + stands between a number and a vector"},
        {"velocity*C", "* needs a number on one side"},
        {"1/velocity", "/ needs a number on its right"},
        {"sin(velocity)", "sin takes numbers, not a vector"},
        {"grad(c)", "is a vector, but c is a number"},
        {"div(c)", "div takes a vector or a tensor"},
        {"grad(C)", "grad takes a number or a vector"},
        {"dot(velocity)", "dot takes two arguments, not 1"},
        {"norm([1, 2])", "a vector has 3 components here, not 2"},
        {"velocity[0]", "a component is written a_x"},
        {"C_x", "C is a tensor in 3 dimensions, and has no C_x"},
        {"fraclap(c, t)", "the power of fraclap must be a finite number"},
        {"noise(1)", "noise is only for initial.fields"},
        {"pressure", "pressure is only for the quantities"},
        {"laplacian(c)", "write lap, not laplacian"},
        {"dt(c) = c", "write the right-hand side alone, not dt"},
        {"c/(a - a)", "a term's coefficient is not finite"},
        {"phi", "unknown name phi; this formula may use x, y, z, t, velocity, u, v, w, c, C,"},
    };
    for (int i = 0; i < COUNT_OF(MISTAKES); i++) {
        type_in(&SOLID, MISTAKES[i][0], "0");
        assert_fails(check(&SOLID), BAD_INPUT, MISTAKES[i][1]);
    }
    const NamedFormula *culprit = NULL;
    type_in(&SOLID, "c/a", "velocity/(a - a)");
    assert_fails(equations_check(&physics, &SOLID, &culprit), BAD_INPUT, "not finite");
    assert_ptr_equal(culprit, &physics.equations[1]);
    type_in(&FLAT, "dz(c)", "0");
    assert_fails(check(&FLAT), BAD_INPUT, "no dz in two dimensions");
}

/* d0 is c, and each later one is a formula of the one before. */
static void define_in_a_row(const char *format, int count)
{
    char last[8];
    snprintf(last, sizeof last, "d%d", count - 1);
    type_in(&SOLID, last, "0");
    for (int i = 0; i < count; i++) {
        NamedFormula *own = &physics.definitions[i];
        snprintf(own->name, sizeof own->name, "d%d", i);
        snprintf(own->text, sizeof own->text, i ? format : "c + x", i - 1, i - 1, i - 1);
    }
}

static void definitions_that_expand_exponentially_are_refused(void **state)
{
    (void)state;
    define_in_a_row("d%d + 2*d%d", MAX_DEFINITIONS);
    assert_fails(check(&SOLID), BAD_INPUT, "written out");
    define_in_a_row("dx(sin(d%d)*d%d*d%d)", MAX_DEFINITIONS);
    assert_fails(check(&SOLID), BAD_INPUT, "written out");
    define_in_a_row("c*invlap(c*d%d)", MAX_DEFINITIONS);
    assert_fails(check(&SOLID), BAD_INPUT, "more than 8 passes");
    /* Products share their parts, and so do not expand. */
    define_in_a_row("sin(d%d)*cos(d%d)", MAX_DEFINITIONS);
    assert_ok(check(&SOLID));
    strcpy(physics.definitions[0].text, "d2");
    assert_fails(check(&SOLID), BAD_INPUT, "d0 is defined by itself, in a circle of d0, d1, d2");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_physics_takes_the_fewest_products_and_terms),
        cmocka_unit_test(a_stress_joins_the_velocity_s_products),
        cmocka_unit_test(an_operator_on_a_product_within_a_product_takes_one_earlier_trip),
        cmocka_unit_test(only_a_steady_real_factor_of_itself_is_exact),
        cmocka_unit_test(a_parameter_s_value_is_in_no_kernel),
        cmocka_unit_test(a_mistake_has_its_position_and_its_cause),
        cmocka_unit_test(definitions_that_expand_exponentially_are_refused),
    };
    return RUN_TESTS(argc, argv, tests);
}
