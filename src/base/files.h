/* Paths, and files that appear whole or not at all. Nothing here is collective. */
#pragma once

#include "base/status.h"

#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} FilePath;

FilePath file_path(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The name that a file has while it is being written. */
#define PARTIAL_SUFFIX ".part"
FilePath partial_path(const char *path);

bool file_exists(const char *path);

/* FAILED, with the path and the reason that errno gives. */
Status cannot_write(const char *path);

/* Creates a directory and those above it, where they are missing. */
Status make_directories(const char *path);
/* A file that is not there counts as removed. */
Status remove_file(const char *path);

/* Returns when what this host has written to a file or a directory is on the disk. */
Status sync_file(const char *path);
/* Renames the partial file to `path`, for good. */
Status publish_file(const char *path);

/* Writes, syncs and publishes a whole file. */
Status save_text(const char *path, const char *text);

/* Takes disk space for a file's first `bytes`, creating the file if need be, so that a full disk
 * shows now and not within a write. A file system that cannot do that passes. */
Status reserve_space(const char *path, int64_t bytes);

/* Finds a text file's first line that starts with `start`, and copies the rest of it, if wanted. */
bool find_line(const char *path, const char *start, char *rest, size_t size);
