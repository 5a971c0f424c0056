#include "spectral/pipeline/fused/sides.h"

bool is_fast_side(int n)
{
    if (n < SHORTEST_FAST_SIDE || n > LONGEST_FAST_SIDE)
        return false;
    const int odd = n / (n & -n);
    return odd == 1 || odd == 3 || odd == 5 || odd == 9;
}

int next_fast_side(int n, int direction)
{
    for (int side = MIN(n, LONGEST_FAST_SIDE + 1) + direction;
         side > 0 && side <= LONGEST_FAST_SIDE; side += direction)
        if (is_fast_side(side))
            return side;
    return 0;
}
