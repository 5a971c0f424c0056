#include "particles/placing.h"

#include "base/random.h"
#include "base/ranks.h"

static const char DATASET[] = "position";

static Status name_path(const ParticleFamily *settings, Status status)
{
    return status == OK ? OK
                        : FAIL(status, "particles.%s.path: %s", settings->name, failure_message());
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

Status family_check_file(MPI_Comm comm, const Grid *grid, const ParticleFamily *settings)
{
    if (!*settings->path)
        return OK;
    int64_t total = 0;
    TRY(agree(comm, family_total(grid, settings, &total)));
    const Array array = particle_array(grid, total, 1);
    Input *input = NULL;
    Status status = agree(comm, input_open(settings->path, &input));
    if (status == OK)
        status = input_validate(comm, input, DATASET, &array);
    input_close(input);
    return name_path(settings, status);
}

static Status read_vectors(const Family *family, const Input *input, const char *name,
                           double *values)
{
    const Array array = particle_array(&family->venue->grid, family->total, 1);
    const Part rows = family_rows(family, values);
    return input_read(input, name, &array, &rows);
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

static Status place_from_list(Family *family)
{
    const Venue *venue = family->venue;
    const size_t bytes = dimension_count(&venue->grid) * sizeof(double);
    if (family->count == 0)
        return OK;
    TRY(device_copy_rows(venue->device, family->position, bytes,
                         family->settings->positions.at[family->first], sizeof(double[3]), bytes,
                         family->count));
    return device_wait(venue->device);
}

/* A particle's place depends on the seed, its family's name and its number, and on nothing else. */
static Status place_at_random(Family *family, int64_t seed)
{
    Scattering scattering = {family->venue->grid, seed, family->first, family->position};
    for (const char *letter = family->settings->name; *letter; letter++)
        scattering.key = random_key(scattering.key, (unsigned char)*letter);
    return family_kernels(family)->scatter(family->venue->device, family_extent(family),
                                           &scattering);
}

Status family_place(Family *family, int64_t seed)
{
    if (*family->settings->path)
        return place_from_file(family);
    return family->settings->count > 0 ? place_at_random(family, seed) : place_from_list(family);
}

bool family_is_in(const Input *checkpoint, const ParticleFamily *settings)
{
    const Array one = {.kind = INTEGER_VALUES, .precision = DOUBLE};
    int64_t released = 0;
    const Part part = whole_array(&one, &released);
    return input_read(checkpoint, checkpoint_name(settings, "released").text, &one, &part) == OK &&
           released;
}

Status family_check_heir(const Input *checkpoint, const Grid *grid, const ParticleFamily *settings)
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
    family->released = !family->velocity || input_has(checkpoint, velocity.text);
    if (family->velocity && family->released)
        return read_vectors(family, checkpoint, velocity.text, family->velocity);
    return OK;
}
