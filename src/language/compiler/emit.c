#include "language/compiler/emit.h"

#include "language/expression/routine.h"
#include "platform/base/random.h"

#include <stdlib.h>
#include <string.h>

char *group_source(const System *system, const Trip *trip, int group)
{
    const Group *own = &trip->groups[group];
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fprintf(out,
            "#define INPUTS %d\n#define PRODUCTS %d\n#define IS_COSTLY %d\n#define IS_LONG %d\n",
            __builtin_popcountll(own->inputs), own->product_count, own->is_costly,
            own->is_costly && own->routine.count > 200);
    fputs("#define MULTIPLY ", out);
    routine_print(&system->tables.code, own->routine, own->inputs, own->product, out);
    if (group == 0 && trip->gauge.count > 0) {
        fputs("\n#define GAUGE ", out);
        routine_print(&system->tables.code, trip->gauge, own->inputs, 0, out);
    }
    fputs("\n", out);
    fclose(out);
    return text;
}

/* The arguments of `specialised`, in columns.cuh. */
static void summand_print(const Summand *summand, FILE *out)
{
    const bool is_literal = summand->constant == 0;
    fprintf(out, "%d, %a, %d, %d, %d, %d, %d, %d", is_literal, is_literal ? summand->factor : 0,
            summand->powers[0], summand->powers[1], summand->powers[2], summand->is_imaginary,
            summand->has_exponent, summand->spread != 0);
}

/* ADD(component, place in its span, source, the summand) for each. */
static void print_summands(const System *system, const Equation *equation, const Span *spans,
                           bool are_terms, FILE *out)
{
    for (int component = 0; component < equation->field_count; component++)
        for (int i = 0; i < spans[component].count; i++) {
            const Summand *own = &system->tables.summands[spans[component].first + i];
            const unsigned char *term = memchr(equation->terms, own->source, equation->term_count);
            fprintf(out, " ADD(%d, %d, %d, ", component, i,
                    are_terms ? (int)(term - equation->terms) : own->source);
            summand_print(own, out);
            fputs(")", out);
        }
}

/* LINK(place, has_kept, then for closing and for keeping: is used, (the summand)) for each. */
char *links_source(const System *system, const Trip *trip)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fputs("#define EACH_LINK(LINK)", out);
    for (int i = 0; i < trip->chains.starts[trip->chains.count]; i++) {
        const Link *link = &trip->chains.links[i];
        fprintf(out, " LINK(%d, %d", i, link->has_kept);
        for (int use = CLOSING; use <= KEEPING; use++) {
            fprintf(out, ", %d, (", link->summands[use] >= 0);
            summand_print(link->summands[use] >= 0 ? &system->tables.summands[link->summands[use]]
                                                   : &(Summand){0},
                          out);
            fputs(")", out);
        }
        fputs(")", out);
    }
    fputs("\n", out);
    fclose(out);
    return text;
}

char *equation_source(const System *system, const Equation *equation)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fprintf(out, "#define COMPONENTS %d\n#define TERMS %d\n#define EACH_NONLINEAR(ADD)",
            equation->field_count, equation->term_count);
    print_summands(system, equation, equation->nonlinear, true, out);
    fputs("\n#define EACH_LINEAR(ADD)", out);
    print_summands(system, equation, equation->late, false, out);
    fputs("\n", out);
    fclose(out);
    return text;
}

static Status take_fingerprint(char *text, uint64_t *fingerprint)
{
    if (!text)
        return FAIL(FAILED, "out of host memory for a kernel's source");
    *fingerprint = hash_text(0, text);
    free(text);
    return OK;
}

Status find_fingerprints(System *system)
{
    for (Trip *trip = system->trips; trip < system->trips + system->trip_count; trip++) {
        for (int i = 0; i < trip->group_count; i++)
            TRY(take_fingerprint(group_source(system, trip, i), &trip->groups[i].fingerprint));
        TRY(take_fingerprint(links_source(system, trip), &trip->links_fingerprint));
    }
    for (int i = 0; i < system->equation_count; i++)
        TRY(take_fingerprint(equation_source(system, &system->equations[i]),
                             &system->equations[i].fingerprint));
    return OK;
}
