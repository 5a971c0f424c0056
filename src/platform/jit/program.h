/* A kernel's source with its options, ready to be compiled while Whorl runs. */
#pragma once

#include "platform/base/common.h"

/* Files that the build has put into the program, under the names by which they are included. */
typedef struct {
    int count;
    const char *const *names;
    const char *const *texts;
} Sources;

typedef struct {
    const Sources *sources;
    const char *name; /* of its one kernel, which has C linkage */
    char text[512];   /* its definitions, and then the #include of its file */
    char *generated;  /* more definitions, which come first; or NULL. Its holder frees it. */
} Program;

/* The kernel `name` of the file folder/name.cu. */
Program program_of(const Sources *sources, const char *folder, const char *name);
/* A hash of its own text, without the files that it includes. */
uint64_t program_key(const Program *program);
void program_define(Program *program, const char *macro, int value);
/* With commas between the values. */
void program_define_list(Program *program, const char *macro, const int *values, int count);
