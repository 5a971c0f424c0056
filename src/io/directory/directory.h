/* A run's output directory. Every call that returns a Status is collective, and all ranks return
 * the same one. */
#pragma once

#include "io/directory/own_files.h"

#include <mpi.h>

typedef struct {
    MPI_Comm comm;
    FilePath path;
    ResultKind results; /* what it holds from earlier runs */
    int new_levels;     /* on rank 0: how many directories were created for it, itself included */
    int lock;           /* on rank 0, a descriptor; 0 for none */
} Directory;

/* Creates the directory if need be, and locks it until directory_close or the process's end. One
 * that cannot be written, or that another run holds, is BAD_INPUT. Validate all else first. */
Status directory_open(MPI_Comm comm, const char *path, Directory *directory);
/* Removes new directories that have stayed empty. Also takes a zeroed Directory, or one that failed
 * to open. */
void directory_close(Directory *directory);

/* Makes way for a run that will write results of a kind. With `fresh`, or for one round trip
 * after another, it removes Whorl's own files and no others. Otherwise it leaves results of the
 * same kind to the caller, and refuses those of another. It also refuses an `input`, the file
 * that the run starts from or NULL, that is one of Whorl's own there. */
Status directory_claim(Directory *directory, ResultKind kind, bool fresh, const char *input);

/* Refuses what directory_open and directory_claim would, short of the lock, but changes nothing.
 * Its Directory needs no closing, and has the results that the claim would leave. */
Status directory_check(MPI_Comm comm, const char *path, ResultKind kind, bool fresh,
                       const char *input, Directory *directory);

/* As in directory_file(directory, REPORT_FILE).text */
FilePath directory_file(const Directory *directory, const char *name);

/* File `number` of a folder, such as fields/000012.h5. */
FilePath directory_numbered(const Directory *directory, const char *folder, int64_t number);
/* Creates a folder, unless it is there. */
Status directory_make_folder(const Directory *directory, const char *folder);

Status directory_save_case(const Directory *directory, const char *case_text, Log log);
