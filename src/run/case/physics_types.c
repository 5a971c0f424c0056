/* The sorts of value that only the physics and the forcing take. */
#include "run/case/numbers.h"
#include "run/case/types.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static Status read_pair(const Key *key, Node value, void *member)
{
    if (!node_is_list(value) || node_count(value) != 2)
        return refuse_value(key, value);
    for (int i = 0; i < 2; i++)
        TRY(number_type.read(key, node_item(value, i), (double *)member + i));
    return OK;
}

static Status read_band(const Key *key, Node value, void *member)
{
    const double *band = member;
    TRY(read_pair(key, value, member));
    if (band[0] < 0 || band[1] < band[0])
        return REFUSE(value, "%s must be %s, not [%g, %g]", key->name, key->type->expected, band[0],
                      band[1]);
    return OK;
}

static void write_pair(const Key *key, const void *member, FILE *out)
{
    (void)key;
    list_print(member, 2, number_print, out);
}

const Type pair_type = {"a list of two numbers, one for each wall", .read = read_pair,
                        .write = write_pair};
const Type band_type = {"a list [low, high] with 0 <= low <= high", .read = read_band,
                        .write = write_pair};

static Status read_end(const Key *key, Node value, void *member)
{
    *(double *)member = 0;
    return same_word(node_text(value), "never") ? OK : positive_type.read(key, value, member);
}

static void write_end(const Key *key, const void *member, FILE *out)
{
    if (*(const double *)member == 0)
        fputs("never", out);
    else
        positive_type.write(key, member, out);
}

const Type end_type = {"a positive time, or never", .read = read_end, .write = write_end};

static Status read_order(const Key *key, Node value, void *member)
{
    int64_t count = 0;
    TRY(read_whole_in(key, value, 1, 16, &count));
    *(int *)member = (int)count;
    return OK;
}

static void write_order(const Key *key, const void *member, FILE *out)
{
    (void)key;
    fprintf(out, "%d", *(const int *)member);
}

const Type order_type = {"a whole number from 1 to 16", .read = read_order, .write = write_order};

/* Datasets of a snapshot, vectors of fields.xdmf, and the first words of other columns. */
static const char *const FLUID_NAMES[] = {
    "u", "v", "w", "bx", "by", "bz", "buoyancy", "magnetic", "magnetic_field", "hyperviscous"};
static const char *const FILE_NAMES[] = {"pressure",    "velocity",    "vorticity", "vorticity_x",
                                         "vorticity_y", "vorticity_z", "time",      "budget",
                                         "modes",       "field",       "spectrum"};

bool is_plain_name(const char *name)
{
    for (const unsigned char *letter = (const unsigned char *)name; *letter; letter++)
        if (!isalnum(*letter) && *letter < 0x80 && *letter != '_' &&
            (letter == (const unsigned char *)name || !strchr("-.", *letter)))
            return false;
    return *name && strlen(name) < SCALAR_NAME_SIZE;
}

bool is_reserved_name(const char *name, bool has_velocity, NameOrder compare)
{
    for (int i = 0; i < COUNT_OF(FLUID_NAMES) && has_velocity; i++)
        if (compare(name, FLUID_NAMES[i]) == 0)
            return true;
    for (int i = 0; i < COUNT_OF(FILE_NAMES); i++)
        if (compare(name, FILE_NAMES[i]) == 0)
            return true;
    return false;
}

static Status read_name(Node value, const Physics *physics, char *name)
{
    const char *text = node_text(value);
    if (node_is_empty(value) || !is_plain_name(text))
        return REFUSE(value,
                      "physics.scalars: the name \"%.80s\" cannot name a dataset. It takes up to "
                      "%d letters, digits and _, with - or . after the first",
                      text, SCALAR_NAME_SIZE - 1);
    if (is_reserved_name(text, true, strcasecmp))
        return REFUSE(value, "physics.scalars: the name %s is reserved", text);
    for (int i = 0; i < physics->scalar_count; i++)
        if (strcmp(text, physics->scalars[i].name) == 0)
            return REFUSE(value, "physics.scalars: the name %s is repeated", text);
    snprintf(name, SCALAR_NAME_SIZE, "%s", text);
    return OK;
}

enum { NAME, DIFFUSIVITY, GRADIENT, PARTS };
static const char *const PART_NAMES[PARTS] = {"name", "diffusivity", "gradient"};

static Status find_parts(Node map, Node parts[PARTS])
{
    for (int pair = 0; pair < node_count(map); pair++) {
        const Node place = node_key(map, pair);
        int part = 0;
        while (part < PARTS && !same_word(node_text(place), PART_NAMES[part]))
            part++;
        if (part == PARTS)
            return REFUSE(place,
                          "unknown key physics.scalars.%.80s; a scalar has a name, a diffusivity "
                          "and a gradient",
                          node_text(place));
        if (parts[part].yaml)
            return REFUSE(place, "physics.scalars.%s is repeated", PART_NAMES[part]);
        parts[part] = node_value(map, pair);
    }
    return parts[NAME].yaml ? OK : REFUSE(map, "physics.scalars: a scalar needs a name");
}

static Status read_part(const Key *key, const Scalar *scalar, const Node parts[PARTS], int part,
                        const Type *type, void *member)
{
    char name[2 * SCALAR_NAME_SIZE];
    snprintf(name, sizeof name, "physics.scalars: the %s of %s", PART_NAMES[part], scalar->name);
    const Key single = {.name = name, .type = type, .parameters = key->parameters};
    return parts[part].yaml ? type->read(&single, parts[part], member) : OK;
}

static Status read_scalars(const Key *key, Node value, void *member)
{
    Physics *physics = (Physics *)((char *)member - offsetof(Physics, scalar_count));
    if (!node_is_list(value) || node_count(value) > MAX_SCALARS)
        return refuse_value(key, value);
    for (int i = 0; i < node_count(value); i++) {
        if (!node_is_map(node_item(value, i)))
            return refuse_value(key, node_item(value, i));
        Node parts[PARTS] = {0};
        Scalar *scalar = &physics->scalars[i];
        *scalar = (Scalar){.diffusivity = NAN}; /* the rules give it the viscosity */
        TRY(find_parts(node_item(value, i), parts));
        TRY(read_name(parts[NAME], physics, scalar->name));
        TRY(read_part(key, scalar, parts, DIFFUSIVITY, &non_negative_type, &scalar->diffusivity));
        TRY(read_part(key, scalar, parts, GRADIENT, &vector_type, scalar->gradient));
        physics->scalar_count = i + 1;
    }
    return OK;
}

static void write_scalars(const Key *key, const void *member, FILE *out)
{
    const Physics *physics =
        (const Physics *)((const char *)member - offsetof(Physics, scalar_count));
    fputs("[", out);
    for (int i = 0; i < physics->scalar_count; i++) {
        const Scalar *scalar = &physics->scalars[i];
        fprintf(out, "%s{name: \"%s\"", i > 0 ? ", " : "", scalar->name);
        /* A sweep writes its values as given, before the rules fill them in. */
        if (!isnan(scalar->diffusivity)) {
            fputs(", diffusivity: ", out);
            number_print(scalar->diffusivity, out);
        }
        fputs(", gradient: ", out);
        vector_type.write(key, scalar->gradient, out);
        fputs("}", out);
    }
    fputs("]", out);
}

_Static_assert(MAX_SCALARS == 8, "scalars_type quotes the limit");
const Type scalars_type = {"a list of up to 8 of {name, diffusivity, gradient}",
                           .read = read_scalars, .write = write_scalars};
