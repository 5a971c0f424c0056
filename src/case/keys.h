/* The table of keys, which drives parsing, defaults, checks, help and writing.
 *
 * A new key takes a member of Case, a row in keys.c and a row in docs/case-files.md. A new sort of
 * value takes a Type in types.c, and a rule that ties keys together goes into rules.c. */
#pragma once

#include "case/case.h"
#include "case/document.h"

#include <stdio.h>

typedef struct Key Key;

/* A sort of value. `member` is the key's place in a Case. */
typedef struct {
    const char *expected; /* ends "time.end must be ..."; a key's words follow it */
    Status (*read)(const Key *key, Node value, void *member);
    void (*write)(const Key *key, const void *member, FILE *out); /* as YAML, on one line */
    bool is_text; /* on the command line, it is taken as typed and not as YAML */
} Type;

/* Each is named for its values; beside it is its member's type. */
extern const Type word_type;          /* an enum */
extern const Type word_set_type;      /* unsigned: BIT(value) of each */
extern const Type positive_type;      /* double */
extern const Type non_negative_type;  /* double */
extern const Type number_type;        /* double */
extern const Type signed_share_type;  /* double, from -1 to 1 */
extern const Type truth_type;         /* bool */
extern const Type interval_type;      /* double: a positive time, NEVER, EVERY_STEP or ENDS_ONLY */
extern const Type whole_type;         /* int64_t, from 0 */
extern const Type count_limit_type;   /* int64_t, with 0 for never */
extern const Type duration_type;      /* double: seconds, or NEVER */
extern const Type wall_limit_type;    /* double: seconds, NEVER or JOB_LIMIT */
extern const Type sides_type;         /* int[3] */
extern const Type coarser_sides_type; /* int[3], with 0 for the same */
extern const Type region_type;        /* int[3][2], with 0 for all */
extern const Type names_type;         /* FieldNames */
extern const Type formula_type;       /* char[MAX_FORMULA_LENGTH + 1] */
extern const Type lengths_type;       /* double[3] */
extern const Type vector_type;        /* double[3] */
extern const Type band_type;          /* double[2] */
extern const Type pair_type;          /* double[2] */
extern const Type families_type;      /* ParticleFamily[MAX_PARTICLE_FAMILIES] */
extern const Type end_type;           /* double: a positive time, with 0 for never */
extern const Type order_type;         /* int */
extern const Type scalars_type;       /* the scalar_count of a Physics, and with it its scalars */
extern const Type input_path_type;    /* char[PATH_SIZE] */
extern const Type output_path_type;   /* char[PATH_SIZE] */

enum {
    REQUIRED = 1 << 0,   /* it, or an alternative, must be given */
    MAY_CHANGE = 1 << 1, /* between the launches of one run */
    SHORTHAND = 1 << 2,  /* rules.c turns it into its alternative, which is written and compared */
    PER_LAUNCH = 1 << 3, /* it cannot be swept */
    STEERS = 1 << 4,     /* it may change too, and the results then differ from there on */
};

#define BIT(value) (1U << (value))

/* Holds if an earlier key of the table has one of some words. A zeroed one always holds. */
typedef struct {
    const char *key;
    unsigned words; /* BIT(value) of each */
} Condition;

/* Rows may share a name if their conditions exclude each other. */
struct Key {
    const char *name;
    const Type *type;
    size_t offset, size;      /* of its member */
    const char *const *words; /* by value, with NULL for a value that this row does not take */
    int word_count;
    const char *fallback; /* the default, as YAML; without one the member is zero, and unwritten */
    const char *between_walls; /* the default there, if it is another */
    unsigned flags;
    const char *choice; /* keys with the same choice are alternatives */
    Condition when;
    /* If not 0, the key is of a section that is either there as a whole or not at all. This is the
     * offset of the bool that says which; giving any of the section's keys sets it. */
    size_t presence;
    /* If not 0, the offset of a bool that says whether it was given, since zero is a value too. */
    size_t given;
    /* If not 0, the user names its items. The member is an array of them, each with this size: a
     * name of ITEM_NAME_SIZE, and then a value of `type`. */
    size_t item_size;
    bool in_2d; /* never in the table: key_write sets it for a two-dimensional case */
    const char *help;
};

extern const Key keys[];
extern const int key_count;

/* Names and words match in any letter case, and with any of - _ and space between their parts. */
bool same_word(const char *a, const char *b);

/* The first row with this name, or NULL. */
const Key *key_named(const char *name);
/* The row that a name such as parameters.wave is an item of, and the item's own name; or NULL. */
const Key *key_of_item(const char *name, const char **item);
/* The row with this name whose condition holds, or NULL. */
const Key *key_in_use(const Case *settings, const char *name);
/* Whether the name is that of some keys' section, as "time" is. */
bool is_section(const char *name);
/* Whether two rows are the same key, or alternatives. */
bool keys_compete(const Key *a, const Key *b);
/* Whether the case uses the key, and has a value for it. */
bool key_is_set(const Key *key, const Case *settings);
/* Whether case.yaml has it. */
bool key_is_written(const Key *key, const Case *settings);
/* Sets the message "unknown key ...", with the nearest name if one is near. */
void describe_unknown(const char *name);

enum { VALUE_SIZE = 8 * PATH_SIZE };

Status key_read(const Key *key, Node value, Case *settings);
void key_write(const Key *key, const Case *settings, FILE *out);
void key_format(const Key *key, const Case *settings, char text[VALUE_SIZE]);

Status item_read(const Key *key, const char *item, Node value, Case *settings);
Status item_read_text(const Key *key, const char *item, const char *yaml, Case *settings);
void items_write(const Key *key, const void *member, FILE *out);

/* An item of `particles` is a family's name and one of its keys. */
enum { ITEM_KEY_SIZE = SCALAR_NAME_SIZE + 16 };

/* A key's name, followed by that of its item unless that is "". */
typedef struct {
    char text[2 * ITEM_NAME_SIZE];
} FullName;
FullName full_name(const Key *key, const char *item);

/* Whether it needs no quoting as a dataset, a column, or part of a path in XDMF. */
bool is_plain_name(const char *name);

/* In YAML's double quotes. */
void text_print(const char *text, FILE *out);
/* BAD_INPUT: "time.end must be ..., not ...". */
Status refuse_value(const Key *key, Node value);

/* Whether two absolute paths name one input, which is no longer where it was: it was deleted, or
 * it has moved with a folder that also holds the run's directory or the working directory. */
bool input_has_moved(const char *was, const char *is, const char *directory);

/* Every key, with its values, its default and its meaning. */
void keys_print_help(FILE *out);
