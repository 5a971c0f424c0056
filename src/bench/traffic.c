#include "bench/traffic.h"

#include "fft/layout.h"

int64_t pass_bytes(const FlowSettings *settings, int ranks, Pass pass)
{
    const int *n = settings->grid.n;
    Modes m = modes_of(&settings->grid, settings->precision, ranks, 0);
    modes_pack(&m, &(Pool){0});
    const System system = system_of(&settings->physics, &settings->grid);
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
        [X_INVERSE] = system.field_count * modes + system.input_count * before_exchange,
        [Y_INVERSE] = system.input_count * (after_exchange + lines),
        [Z_PRODUCTS] = (system.input_count + system.product_count) * lines,
        [Y_FORWARD] = system.product_count * lines + system.term_count * after_exchange,
        [X_FORWARD] = system.term_count * before_exchange + 4 * modes * system.field_count,
    };
    return elements[pass] * (int64_t)complex_bytes(settings->precision);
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
