#include "spectral/pipeline/fused/chains.h"

static const Summand *summand_with(const Summand *summands, Span term, int product)
{
    for (int i = term.first; i < term.first + term.count && term.count > 1; i++)
        if (summands[i].source == product)
            return &summands[i];
    return NULL;
}

static void use(Link *link, int how, const Summand *summand)
{
    link->product = summand->source;
    link->is_used[how] = true;
    link->factors[how] = summand->factor;
    link->y_powers[how] = summand->powers[Y];
    link->z_powers[how] = summand->powers[Z];
    link->is_imaginary[how] = summand->is_imaginary;
    link->is_plain = how == CLOSING && !link->has_kept && is_unit_summand(summand);
}

/* The one that closes a term: if it can be, one whose product the next term has too. */
static const Summand *closing_summand(const Trip *trip, const Summand *summands, int term,
                                      const Summand *first)
{
    const Summand *closing = NULL;
    const Span own = trip->terms[term];
    for (const Summand *summand = summands + own.first; summand < summands + own.first + own.count;
         summand++)
        if (summand != first &&
            (!closing || (term + 1 < trip->term_count &&
                          summand_with(summands, trip->terms[term + 1], summand->source))))
            closing = summand;
    return closing;
}

int list_chains(const Trip *trip, const Summand *summands, YForward *work)
{
    int chains = 0;
    Link *next = work->links;
    for (int term = 0; term < trip->term_count; term++) {
        const Span own = trip->terms[term];
        const Summand *shared = term > 0 ? summand_with(summands, own, next[-1].product) : NULL;
        if (shared)
            use(next - 1, KEEPING, shared);
        else
            work->starts[chains++] = next - work->links;
        const Summand *closing = closing_summand(trip, summands, term, shared);
        bool has_kept = shared;
        for (const Summand *summand = summands + own.first;
             summand < summands + own.first + own.count; summand++)
            if (summand != shared && summand != closing) {
                next->has_kept = has_kept;
                has_kept = true;
                use(next++, KEEPING, summand);
            }
        next->has_kept = has_kept;
        next->term = term;
        use(next++, CLOSING, closing);
    }
    work->starts[chains] = next - work->links;
    return chains;
}
