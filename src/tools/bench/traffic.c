#include "tools/bench/traffic.h"

#include "solver/chebyshev/step.h"
#include "spectral/fft/layout.h"

int64_t pass_bytes(const FlowSettings *settings, int ranks, Pass pass)
{
    const int *n = settings->grid.n;
    Modes m = modes_of(&settings->grid, settings->precision, ranks, 0);
    modes_pack(&m, &(Pool){0});
    System system;
    if (flow_stage_system(settings, &system) != OK)
        return 0;
    const Trip *trip = last_trip(&system);
    const int64_t planes = slab_of(n[X], ranks, 0).count;
    int64_t own_rows = 0;
    int64_t all_rows = 0;
    for (int row = 0; row < m.count[Y]; row++) {
        own_rows += row < m.rows.count ? row_length(&m, row) : 0;
        all_rows += row_length(&m, row);
    }

    /* One field's elements, from one pass to the next. */
    const int64_t modes = m.is_packed ? modes_per_field(&m) : own_rows * m.count[X];
    const int64_t before_exchange = own_rows * n[X];
    const int64_t after_exchange = planes * all_rows;
    const int64_t lines = settings->grid.is_2d ? after_exchange : planes * n[Y] * m.count[Z];
    const int64_t elements[PASS_COUNT] = {
        [X_INVERSE] = system.field_count * modes + trip->column_count * before_exchange,
        [Y_INVERSE] = trip->column_count * after_exchange + trip->input_count * lines,
        [Z_PRODUCTS] = (trip->input_count + trip->product_count) * lines,
        [Y_FORWARD] = trip->product_count * lines + trip->term_count * after_exchange,
        [X_FORWARD] = trip->term_count * before_exchange + 4 * modes * system.field_count,
    };
    return elements[pass] * (int64_t)complex_bytes(settings->precision);
}

int64_t wall_pass_bytes(const FlowSettings *settings, int ranks, int pass)
{
    if (pass < X_FORWARD)
        return pass_bytes(settings, ranks, pass);
    const Modes m = modes_of(&settings->grid, settings->precision, ranks, 0);
    System system;
    if (flow_stage_system(settings, &system) != OK)
        return 0;
    const Trip *trip = last_trip(&system);
    int64_t columns = 0;
    for (int row = 0; row < m.rows.count; row++)
        columns += row_length(&m, row);
    const int64_t own = (int64_t)complex_bytes(settings->precision);
    const int64_t wide = (int64_t)complex_bytes(DOUBLE);
    const int64_t unknowns = 1 + field_table(&settings->physics).count;
    if (pass == X_FORWARD)
        return trip->term_count * columns * (m.grid.n[X] + m.count[X]) * own;
    /* The solves sweep down and up, and keep a real factor for each unknown and one more. */
    const int64_t each[WALL_PASS_COUNT] = {
        [WALL_SIDES] =
            (trip->term_count + system.field_count + 2 * unknowns) * own + unknowns * wide,
        [WALL_SOLVES] = (5 * unknowns + 1) * wide,
        [WALL_UPDATE] = unknowns * wide + 2 * own * system.field_count};
    return each[pass] * columns * m.count[X];
}

int64_t textbook_bytes_sent(const FlowSettings *settings, int ranks)
{
    const TransformShape shape = {settings->grid, settings->precision, .real = true};
    int64_t bytes = 0;
    for (int rank = 0; rank < ranks; rank++) {
        const Layout layout = transform_layout(&shape, ranks, rank);
        bytes += (int64_t)layout.row_bytes * layout.x.count * (shape.grid.n[Y] - layout.y.count);
    }
    return 9 * bytes;
}
