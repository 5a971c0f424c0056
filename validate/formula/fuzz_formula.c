/* For libFuzzer: no text crashes the parser, and a value is the same in a block as alone.
 *
 *     CC=clang cmake -B build-fuzz -DWHORL_CUDA=OFF
 *     cmake --build build-fuzz --target fuzz_formula
 *     build-fuzz/validate/formula/fuzz_formula -max_len=2100 -max_total_time=600 */
#include "language/expression/expression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Parameter PARAMETERS[MAX_PARAMETERS] = {{"a", 0.5}, {"Re", 3}};
    char *text = strndup((const char *)data, size);
    Expression *formula = NULL;
    expression_check_name(text);
    if (expression_create(text, (Scope){"xyz", .parameters = PARAMETERS}, &formula) == OK) {
        const double point[3] = {0.7, 2, -1.3};
        double line[3] = {-1, 0, point[1]};
        expression_along(formula, point, 1, COUNT_OF(line), line);
        const double alone = expression_at(formula, point);
        if (alone != line[2] && !(isnan(alone) && isnan(line[2])))
            abort();
    }
    expression_destroy(formula);
    free(text);
    return 0;
}
