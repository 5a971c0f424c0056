/* For libFuzzer: no text crashes the parser or the compiler. Its lines are two equations, two
 * definitions and a quantity, and its first byte chooses the grid.
 *
 *     CC=clang cmake -B build-fuzz -DWHORL_CUDA=OFF
 *     cmake --build build-fuzz --target fuzz_equations
 *     build-fuzz/validate/compiler/fuzz_equations -max_len=2100 -max_total_time=600 */
#include "language/compiler/describe.h"
#include "spectral/equations/bounds.h"
#include "spectral/equations/formulas.h"

#include <stdlib.h>
#include <string.h>

/* A value is the same in a block as alone. */
static void check_expression(const Physics *physics, const Grid *grid, const char *text)
{
    Expression *formula = NULL;
    formula_expression(physics, grid, (Formula){IN_FORCE, .text = text}, &formula);
    if (!formula)
        return;
    const double point[3] = {0.7, 2, -1.3};
    double line[3] = {-1, 0, point[1]};
    expression_along(formula, point, 1, COUNT_OF(line), line);
    const double alone = expression_at(formula, point);
    if (alone != line[2] && !(isnan(alone) && isnan(line[2])))
        abort();
    expression_destroy(formula);
}

static void use_equations(const Physics *physics, const Grid *grid, System *system)
{
    if (system_of(physics, grid, system) != OK)
        abort();
    const Modes modes = modes_of(grid, DOUBLE, 1, 0);
    const char *names[MAX_FIELDS];
    Magnitude sizes[MAX_FIELDS];
    for (int i = 0; i < system->field_count; i++) {
        names[i] = field_name(physics, i);
        sizes[i] = (Magnitude){1, 2, 1};
    }
    rounding_of_sides(system, &modes, sizes, (double[MAX_FIELDS]){0});
    FILE *nowhere = fopen("/dev/null", "w");
    system_describe(system, names, 2, nowhere);
    fclose(nowhere);
    Expression *drivers[MAX_DRIVERS];
    int count = 0;
    equations_drivers(physics, grid, drivers, &count);
    while (count > 0)
        expression_destroy(drivers[--count]);
    system_of_pressure(physics, grid, system);
}

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Physics physics = {.parameters = {{"a", 0.5}, {"Re", 3}},
                              .own_fields = {{"c", SCALAR_FIELD}, {"C", SYMMETRIC_FIELD}},
                              .definitions = {{.name = "f"}, {.name = "g"}},
                              .equations = {{.name = "c"}, {.name = "velocity"}}};
    static System system;
    char quantity[MAX_FORMULA_LENGTH + 1];
    char *const lines[] = {physics.equations[0].text, physics.equations[1].text,
                           physics.definitions[0].text, physics.definitions[1].text, quantity};
    char *text = strndup((const char *)data, size);
    physics.is_2d = *text % 2;
    const Grid grid = {{16, 16, physics.is_2d ? 1 : 16}, {1, 2, 3}, .is_2d = physics.is_2d};
    const char *line = text + (*text != 0);
    for (int i = 0; i < COUNT_OF(lines); i++) {
        const int length = (int)strcspn(line, "\n");
        snprintf(lines[i], sizeof quantity, "%.*s", MAX(length, 1), length ? line : "0");
        line += length + (line[length] != 0);
    }
    free(text);
    name_own_components(&physics);
    if (equations_check(&physics, &grid, &(const NamedFormula *){NULL}) == OK)
        use_equations(&physics, &grid, &system);
    formulas_as_modes(&physics, &grid, &(Formula){IN_QUANTITY, .text = quantity}, 1, &system);
    formula_check(&physics, &grid, (Formula){IN_START, .text = quantity}, NULL);
    check_expression(&physics, &grid, quantity);
    expression_check_name(quantity);
    return 0;
}
