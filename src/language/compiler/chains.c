#include "language/compiler/chains.h"

/* The summand of a product in a term that has others too, or -1. */
static int summand_with(const Summand *summands, Span term, int product)
{
    for (int i = term.first; i < term.first + term.count && term.count > 1; i++)
        if (summands[i].source == product)
            return i;
    return -1;
}

/* If it can be, it is one whose product the next term has too. */
static int closing_summand(const Summand *summands, const Trip *trip, int term, int taken)
{
    const Span own = trip->terms[term];
    const Span next = term + 1 < trip->term_count ? trip->terms[term + 1] : (Span){0};
    int closing = -1;
    for (int i = own.first; i < own.first + own.count; i++)
        if (i != taken && (closing < 0 || summand_with(summands, next, summands[i].source) >= 0))
            closing = i;
    return closing;
}

void list_chains(const Summand *summands, Trip *trip)
{
    Chains *chains = &trip->chains;
    Link *next = chains->links;
    for (int term = 0; term < trip->term_count; term++) {
        const Span own = trip->terms[term];
        const int shared = term > 0 ? summand_with(summands, own, next[-1].product) : -1;
        const int closing = closing_summand(summands, trip, term, shared);
        bool has_kept = shared >= 0;
        if (has_kept)
            next[-1].summands[KEEPING] = (short)shared;
        else
            chains->starts[chains->count++] = next - chains->links;
        for (int i = own.first; i < own.first + own.count; i++)
            if (i != shared && i != closing) {
                *next++ = (Link){{-1, (short)i}, summands[i].source, 0, has_kept};
                has_kept = true;
            }
        *next++ = (Link){{(short)closing, -1}, summands[closing].source, term, has_kept};
    }
    chains->starts[chains->count] = next - chains->links;
}
