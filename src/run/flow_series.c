/* series.csv */
#include "base/ranks.h"
#include "run/flow_run.h"

#include <inttypes.h>
#include <stdio.h>

enum { SCALAR_COLUMNS = 4 };

typedef struct {
    int count;
    const char *names[MAX_COLUMNS];
    char scalar_names[MAX_FIELDS][SCALAR_COLUMNS][SCALAR_NAME_SIZE + 16];
    double values[MAX_COLUMNS];
} Columns;

static void add(Columns *columns, const char *name, double value)
{
    columns->names[columns->count] = name;
    columns->values[columns->count++] = value;
}

static void add_scalar(const FlowRun *run, int field, Columns *columns)
{
    static const char *const SUFFIXES[SCALAR_COLUMNS] = {"variance", "dissipation", "production",
                                                         "residual"};
    const ScalarMeans *means = &run->means.fields[field];
    const double values[SCALAR_COLUMNS] = {means->variance, means->dissipation, means->production,
                                           run->budget.residuals[field]};
    for (int i = 0; i < SCALAR_COLUMNS; i++) {
        char *name = columns->scalar_names[field][i];
        snprintf(name, sizeof columns->scalar_names[field][i], "%s_%s",
                 field_name(&run->settings->flow.physics, field), SUFFIXES[i]);
        add(columns, name, values[i]);
    }
}

static void add_physics(const FlowRun *run, Columns *columns)
{
    const Physics *physics = &run->settings->flow.physics;
    const Means *means = &run->means;
    if (run->settings->has_hyperviscosity)
        add(columns, "hyperviscous_dissipation", means->hyperviscous_dissipation);
    if (physics->magnetic.present) {
        add(columns, "magnetic_energy", means->magnetic.energy);
        add(columns, "magnetic_dissipation", means->magnetic.dissipation);
        add(columns, "magnetic_helicity", means->magnetic.helicity);
        add(columns, "cross_helicity", means->magnetic.cross_helicity);
        add(columns, "magnetic_divergence", means->magnetic.divergence);
    }
    if (physics->buoyancy.present) {
        add(columns, "potential_energy", means->potential_energy);
        add(columns, "buoyancy_flux", means->buoyancy_flux);
    }
    for (int field = buoyancy_field(physics); field < field_count(physics); field++)
        add_scalar(run, field, columns);
}

/* The table of columns. Which there are may depend on the case, but not on the state. */
static void list_columns(const FlowRun *run, Columns *columns)
{
    const Means *means = &run->means;
    columns->count = 0;
    add(columns, "step", (double)run->flow->steps);
    add(columns, "time", run->flow->time);
    add(columns, "energy", means->energy);
    add(columns, "enstrophy", means->enstrophy);
    add(columns, "dissipation", means->dissipation);
    add(columns, "helicity", means->helicity);
    add(columns, "time_step", run->flow->last_step);
    add(columns, "cfl", run->flow->last_cfl);
    if (run->settings->flow.forcing.kind != UNFORCED)
        add(columns, "injection", run->flow->force.injection);
    add(columns, "budget_residual", run->budget.residuals[VELOCITY_FIELD]);
    add(columns, "reynolds_lambda", means->reynolds_lambda);
    add(columns, "integral_scale", means->integral_scale);
    add(columns, "taylor_scale", means->taylor_scale);
    add(columns, "kolmogorov_scale", means->kolmogorov_scale);
    add(columns, "kmax_eta", means->kmax_eta);
    add(columns, "divergence", means->divergence);
    add_physics(run, columns);
}

static bool keeps_series(const FlowRun *run)
{
    return rank_of(run->run->comm) == 0;
}

static Status roll_back(FlowRun *run, int64_t *rows)
{
    if (run->settings->output.series_every == NEVER && *rows == 0)
        return OK;
    Columns columns;
    list_columns(run, &columns);
    const FilePath path = directory_file(&run->directory, SERIES_FILE);
    Status status = OK;
    if (keeps_series(run))
        status = series_open(path.text, columns.names, columns.count, *rows, &run->series);
    TRY(agree(run->run->comm, status));
    if (run->series.rows < *rows)
        run_say(run->run, "warning: %s has lost %" PRId64 " of its %" PRId64 " rows", path.text,
                *rows - run->series.rows, *rows);
    *rows = run->series.rows;
    MPI_Bcast(rows, 1, MPI_INT64_T, 0, run->run->comm);
    return OK;
}

/* To save a collective call, a failure waits for the vote at the step's end. */
static Status write_row(FlowRun *run, int64_t number)
{
    (void)number;
    if (keeps_series(run)) {
        Columns columns;
        list_columns(run, &columns);
        series_append(&run->series, columns.values);
    }
    return OK;
}

static Status sync_rows(FlowRun *run)
{
    return agree(run->run->comm, series_sync(&run->series));
}

const Writer series_writer = {"series", offsetof(Case, output.series_every), roll_back, write_row,
                              sync_rows};
