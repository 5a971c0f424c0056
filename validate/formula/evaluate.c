/* For test_random_formulas.py. Prints each line's formula along y, through x = 0.7 and z = -1.3. */
#include "language/expression/expression.h"

#include <stdio.h>
#include <string.h>

int main(void)
{
    enum { POINTS = 150 };
    static const Parameter PARAMETERS[MAX_PARAMETERS] = {{"a", 0.5}, {"Re", 3}};
    char text[MAX_FORMULA_LENGTH + 2];
    while (fgets(text, sizeof text, stdin)) {
        text[strcspn(text, "\n")] = 0;
        Expression *formula = NULL;
        if (expression_create(text, (Scope){"xyz", .parameters = PARAMETERS}, &formula) != OK) {
            fprintf(stderr, "%s\n", failure_message());
            return BAD_INPUT;
        }
        double values[POINTS];
        for (int i = 0; i < POINTS; i++)
            values[i] = i / 32. - 2;
        expression_along(formula, (double[]){0.7, 0, -1.3}, 1, POINTS, values);
        for (int i = 0; i < POINTS; i++)
            printf("%.17g%c", values[i], i + 1 < POINTS ? ' ' : '\n');
        expression_destroy(formula);
    }
    return 0;
}
