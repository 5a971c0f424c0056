/* One key of a case: its row, and how its value is read and written. keys.h has the table. */
#pragma once

#include "run/case/case.h"
#include "run/case/document.h"

#include <ctype.h>
#include <stdio.h>

typedef struct Key Key;

/* A sort of value. `member` is the key's place in a Case. */
typedef struct {
    const char *expected; /* ends "time.end must be ..."; a key's words follow it */
    Status (*read)(const Key *key, Node value, void *member);
    void (*write)(const Key *key, const void *member, FILE *out); /* as YAML, on one line */
    bool is_text; /* on the command line, it is taken as typed and not as YAML */
} Type;

enum {
    REQUIRED = 1 << 0,   /* it, or an alternative, must be given */
    MAY_CHANGE = 1 << 1, /* between the launches of one run */
    SHORTHAND = 1 << 2,  /* rules.c turns it into its alternative, which is written and compared */
    PER_LAUNCH = 1 << 3, /* it cannot be swept */
    STEERS = 1 << 4,     /* it may change too, and the results then differ from there on */
    MAY_GROW = 1 << 5,   /* it may gain items, or a first value, and lose or change none */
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
    const Parameter *parameters; /* nor this: key_read sets it, for numbers that are formulas */
    const char *help;
};

static inline int folded(char letter)
{
    return letter == '_' || letter == ' ' ? '-' : tolower((unsigned char)letter);
}

/* Names and words match in any letter case, and with any of - _ and space between their parts. */
bool same_word(const char *a, const char *b);

/* What follows `start` in `text`, if it matches so; or else NULL. */
const char *after_word(const char *text, const char *start);

/* Whether two rows are the same key, or alternatives. */
bool keys_compete(const Key *a, const Key *b);

enum { VALUE_SIZE = 8 * PATH_SIZE };

Status key_read(const Key *key, Node value, Case *settings);
void key_write(const Key *key, const Case *settings, FILE *out);
void key_format(const Key *key, const Case *settings, char text[VALUE_SIZE]);

Status item_read(const Key *key, const char *item, Node value, Case *settings);
Status item_read_text(const Key *key, const char *item, const char *yaml, Case *settings);

/* An item of `particles` is a family's name and one of its keys. */
enum { ITEM_KEY_SIZE = SCALAR_NAME_SIZE + 16 };

/* A key's name, followed by that of its item unless that is "". */
typedef struct {
    char text[2 * ITEM_NAME_SIZE];
} FullName;
FullName full_name(const Key *key, const char *item);

/* In YAML's double quotes. */
void text_print(const char *text, FILE *out);
/* BAD_INPUT: "time.end must be ..., not ...". */
Status refuse_value(const Key *key, Node value);
/* These evaluate a formula of the parameters, or refuse it so. */
Status read_number(const Key *key, Node value, void *number);
Status read_whole_in(const Key *key, Node value, int64_t least, int64_t most, int64_t *whole);

/* The words whose bit is set, as in "a, b or c". */
void words_print(const Key *key, unsigned wanted, FILE *out);
