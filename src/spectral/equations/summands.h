/* A system's linear parts, for one mode. */
#pragma once

#include "spectral/equations/operands.h"
#include "spectral/modes/vectors.h"

/* It is rare, and so stays out of a kernel's unrolled loops. */
#ifdef __CUDACC__
static __host__ __device__ __noinline__
#else
static inline
#endif
    double
    smooth_factor(double k_squared, double exponent, double spread)
{
    return (exponent == 0 ? 1 : pow(k_squared, exponent)) * exp(-spread * k_squared);
}

/* The part of a summand that depends on |k| alone. It is in double, where a small factor and a high
 * power stay in range. */
POINTWISE double radial_part(const Summand *summand, double k_squared)
{
    double part = summand->factor;
    if (!summand->has_exponent)
        return summand->spread == 0 ? part : part * smooth_factor(k_squared, 0, summand->spread);
    if (k_squared == 0)
        return 0;
    const double size = fabs(summand->exponent);
    if (size != rint(size) || size > 64 || summand->spread != 0)
        return part * smooth_factor(k_squared, summand->exponent, summand->spread);
    const double base = summand->exponent < 0 ? 1 / k_squared : k_squared;
    for (int i = 0; i < (int)size; i++)
        part *= base;
    return part;
}

POINTWISE Real times_power(Real factor, Real base, int exponent)
{
    for (int i = 0; i < exponent; i++)
        factor *= base;
    return factor;
}

/* Its symbol, but for any i. */
POINTWISE Real summand_size(const Summand *summand, Vector k)
{
    Real size = (Real)radial_part(summand, length_squared(k));
    size = times_power(size, k.at[X], summand->powers[X]);
    size = times_power(size, k.at[Y], summand->powers[Y]);
    return times_power(size, k.at[Z], summand->powers[Z]);
}

POINTWISE Complex apply_summand(const Summand *summand, Vector k, Complex source)
{
    return scale(summand_size(summand, k), summand->is_imaginary ? times_i(source) : source);
}

/* Not for UNITY. */
POINTWISE const Complex *operand_field(const Operands *operands, const Modes *modes, int source)
{
    const int beyond = source - operands->field_count;
    if (beyond == 0)
        return (const Complex *)operands->pressure;
    return (const Complex *)(beyond < 0 ? operands->state : operands->scratch) +
           (beyond < 0 ? source : beyond - 1) * modes_per_field(modes);
}

POINTWISE Complex unity_at(Vector k)
{
    return complex_of(length_squared(k) == 0, 0);
}

/* Summands of fields, at a mode and its offset. */
POINTWISE Complex sum_of_fields(const Summand *table, Span span, const Operands *operands,
                                const Modes *modes, Vector k, int64_t offset)
{
    Complex sum = {0, 0};
    for (const Summand *summand = table + span.first; summand < table + span.first + span.count;
         summand++) {
        const Complex source = summand->source == UNITY
                                   ? unity_at(k)
                                   : operand_field(operands, modes, summand->source)[offset];
        sum = add(sum, apply_summand(summand, k, source));
    }
    return sum;
}

/* A summand of the y passes, for one kz: a + b ky. */
typedef struct {
    Complex a, b;
} Planar;

POINTWISE Planar planar_of(double factor, int y_power, int z_power, bool is_imaginary, Real kz)
{
    const Real size = times_power((Real)factor, kz, z_power);
    const Complex symbol = is_imaginary ? complex_of(0, size) : complex_of(size, 0);
    const Complex zero = {0, 0};
    const Planar planar = {y_power ? zero : symbol, y_power ? symbol : zero};
    return planar;
}

POINTWISE Complex apply_planar(Planar planar, Real ky, Complex source)
{
    return multiply(add_scaled(planar.a, ky, planar.b), source);
}
