#include "run/start/placing.h"

#include "io/hdf/foreign.h"
#include "platform/base/random.h"
#include "platform/base/ranks.h"
#include "run/case/case.h"
#include "run/start/position_table.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char DATASET[] = "position";

static Status name_path(const ParticleFamily *settings, Status status)
{
    return status == OK ? OK
                        : FAIL(status, "particles.%s.path: %s", settings->name, failure_message());
}

/* A file that HDF5 cannot open is a table, unless its name says that it was meant to be binary. */
static bool is_table(const char *path)
{
    static const char *const BINARY[] = {"*.h5", "*.hdf*", "*.nc", "*.mat", "*.np[yz]"};
    for (int i = 0; i < COUNT_OF(BINARY); i++)
        if (fnmatch(BINARY[i], path, 0) == 0)
            return false;
    Input *input = NULL;
    const bool opens = input_open(path, &input) == OK;
    input_close(input);
    return !opens;
}

static Status count_rows(const Input *input, const Grid *grid, int64_t *total)
{
    Array array;
    TRY(input_array(input, DATASET, &array));
    const int dimensions = dimension_count(grid);
    if (array.axes != 2 || array.n[0] < 1 || array.n[1] != dimensions)
        return FAIL(BAD_INPUT, "%s: /%s has the shape %s, but must be count x %d%s",
                    input_path(input), DATASET, shape_text(&array).text, dimensions,
                    array.axes == 2 && array.n[0] == dimensions ? ". Transpose it" : "");
    *total = array.n[0];
    return OK;
}

Status family_total(const Grid *grid, const ParticleFamily *settings, int64_t *total)
{
    *total = settings->count + settings->positions.count;
    if (!*settings->path)
        return OK;
    if (is_table(settings->path)) {
        double *positions = NULL;
        const Status status = position_table_read(settings, grid, total, &positions);
        free(positions);
        return name_path(settings, status);
    }
    Input *input = NULL;
    Status status = input_open(settings->path, &input);
    if (status == OK)
        status = count_rows(input, grid, total);
    input_close(input);
    return name_path(settings, status);
}

int64_t family_total_or_zero(const Grid *grid, const ParticleFamily *settings)
{
    int64_t total = 0;
    return family_total(grid, settings, &total) == OK ? total : 0;
}

/* The ranks take pieces of the file in turn. */
static Status check_file_in_gap(MPI_Comm comm, const Input *input, const Array *array,
                                const Grid *grid, const ParticleFamily *settings)
{
    enum { PIECE = 8192 };
    double values[3 * PIECE];
    for (int64_t first = (int64_t)rank_of(comm) * PIECE; first < array->n[0];
         first += (int64_t)rank_count(comm) * PIECE) {
        const Part rows = {
            .values = values, .first = first, .count = MIN(PIECE, array->n[0] - first)};
        TRY(foreign_read(input, DATASET, array, &rows));
        for (int64_t i = 0; i < rows.count; i++)
            if (check_in_gap(grid, settings, values[i * array->n[1]]) != OK)
                return FAIL(BAD_INPUT, "%s: in /%s[%ld], %s", input_path(input), DATASET,
                            (long)(first + i), failure_message());
    }
    return OK;
}

Status family_check_file(MPI_Comm comm, const Grid *grid, const ParticleFamily *settings)
{
    if (!*settings->path)
        return OK;
    int64_t total = 0;
    TRY(agree(comm, family_total(grid, settings, &total)));
    if (is_table(settings->path))
        return OK;
    const Array array = particle_array(grid, total, 1);
    Input *input = NULL;
    Status status = agree(comm, input_open(settings->path, &input));
    if (status == OK)
        status = input_validate(comm, input, DATASET, &array);
    if (status == OK && grid->has_walls)
        status = agree(comm, check_file_in_gap(comm, input, &array, grid, settings));
    input_close(input);
    return name_path(settings, status);
}

static Status read_vectors(const Family *family, const Input *input, const char *name,
                           double *values)
{
    const Array array = particle_array(&family->context->grid, family->total, 1);
    const Part rows = family_rows(family, values);
    return foreign_read(input, name, &array, &rows);
}

static Status place_from_file(Family *family)
{
    Input *input = NULL;
    Status status = input_open(family->settings->path, &input);
    if (status == OK)
        status = read_vectors(family, input, DATASET, family->position);
    input_close(input);
    return name_path(family->settings, status);
}

/* `rows` is on the host, and has every particle's position, `pitch` values apart. */
static Status place_from_rows(Family *family, const double *rows, int pitch)
{
    const ParticleContext *context = family->context;
    const size_t bytes = dimension_count(&context->grid) * sizeof(double);
    if (family->count == 0)
        return OK;
    TRY(device_copy_rows(context->device, family->position, bytes, rows + family->first * pitch,
                         pitch * sizeof(double), bytes, family->count));
    return device_wait(context->device);
}

static Status place_from_table(Family *family)
{
    const Grid *grid = &family->context->grid;
    int64_t total = 0;
    double *positions = NULL;
    Status status = position_table_read(family->settings, grid, &total, &positions);
    if (status == OK)
        status = total == family->total
                     ? place_from_rows(family, positions, dimension_count(grid))
                     : FAIL(BAD_INPUT, "%s has changed its length", family->settings->path);
    free(positions);
    return name_path(family->settings, status);
}

/* A particle's place depends on the seed, its family's name and its number, and on nothing else. */
static Status place_at_random(Family *family, int64_t seed)
{
    Scattering scattering = {family->context->grid, family->settings->radius, seed, family->first,
                             family->position};
    for (const char *letter = family->settings->name; *letter; letter++)
        scattering.key = random_key(scattering.key, (unsigned char)*letter);
    return scatter_particles(family->context->device, DOUBLE, family_extent(family), &scattering);
}

Status family_place(Family *family, int64_t seed)
{
    const ParticleFamily *settings = family->settings;
    if (*settings->path)
        return is_table(settings->path) ? place_from_table(family) : place_from_file(family);
    return settings->count > 0 ? place_at_random(family, seed)
                               : place_from_rows(family, (const double *)settings->positions.at, 3);
}

/* A file may have moved with its folder. */
static bool starts_alike(const ParticleFamily *a, const ParticleFamily *b)
{
    if (*a->path && *b->path)
        return strcmp(strrchr(a->path, '/'), strrchr(b->path, '/')) == 0;
    return !*a->path && a->positions.count == b->positions.count &&
           memcmp(a->positions.at, b->positions.at, a->positions.count * sizeof *a->positions.at) ==
               0;
}

/* The family of that name in the checkpoint's case. Failing that, the same. */
static ParticleFamily parent_family(const Input *checkpoint, const ParticleFamily *settings)
{
    ParticleFamily found = *settings;
    char *yaml = input_text(checkpoint, "case");
    Case *parent = malloc(sizeof *parent);
    if (yaml && parent && case_parse(input_path(checkpoint), yaml, NO_OVERRIDES, parent) == OK)
        for (int i = 0; i < MAX_PARTICLE_FAMILIES; i++)
            if (strcmp(parent->particles[i].name, settings->name) == 0)
                found = parent->particles[i];
    free(parent);
    free(yaml);
    return found;
}

/* Whether the case names places that the checkpoint's did not. Probes are always where it says. */
static bool has_new_places(const Input *checkpoint, const ParticleFamily *settings)
{
    if (settings->count > 0 || settings->fixed)
        return settings->count == 0;
    const ParticleFamily parent = parent_family(checkpoint, settings);
    return !starts_alike(settings, &parent);
}

bool family_goes_on(const Input *checkpoint, const ParticleFamily *settings)
{
    const Array one = {.kind = INTEGER_VALUES, .precision = DOUBLE};
    int64_t released = 0;
    return input_whole(checkpoint, checkpoint_name(settings, "released").text, &one, &released) ==
               OK &&
           released && !has_new_places(checkpoint, settings);
}

Status family_check_inherited(const Input *checkpoint, const Grid *grid,
                              const ParticleFamily *settings)
{
    int64_t total = 0;
    Array stored;
    TRY(family_total(grid, settings, &total));
    TRY(input_array(checkpoint, checkpoint_name(settings, "position").text, &stored));
    if (stored.n[0] == total)
        return OK;
    return FAIL(BAD_INPUT,
                "particles.%s has %ld particles, but would go on from the %ld of that name in %s. "
                "Give it another name to start it anew",
                settings->name, (long)total, (long)stored.n[0], input_path(checkpoint));
}

Status family_inherit(Family *family, const Input *checkpoint)
{
    const FilePath velocity = checkpoint_name(family->settings, "velocity");
    TRY(read_vectors(family, checkpoint, checkpoint_name(family->settings, "position").text,
                     family->position));
    const ParticleFamily parent = parent_family(checkpoint, family->settings);
    TRY(family_keep_stuck(family, &parent));
    family->released = !family->velocity || input_has(checkpoint, velocity.text);
    if (family->velocity && family->released)
        return read_vectors(family, checkpoint, velocity.text, family->velocity);
    return OK;
}
