/* Paths, and files that appear whole or not at all. Nothing here is collective. */
#pragma once

#include "platform/base/status.h"

#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} FilePath;

FilePath file_path(const char *format, ...) __attribute__((format(printf, 1, 2)));

FilePath path_in(const char *directory, const char *name);
/* The directory that a path lies in. */
FilePath parent_path(const char *path);

/* A name for a file while it is being written. No two calls give the same: another launch may be
 * writing too, and on NFS another host may still know an earlier file by its name. */
FilePath partial_path(const char *path);
/* Whether a name is such a one, or that of a file which MPI-IO keeps beside it. */
bool is_partial_name(const char *name);

bool file_exists(const char *path);

/* FAILED, with the path and the reason that errno gives. */
Status cannot_write(const char *path);

/* Creates a directory and those above it, where they are missing. */
Status make_directories(const char *path);
/* A file that is not there counts as removed. */
Status remove_file(const char *path);

/* Returns when what this host has written to a file or a directory is on the disk. */
Status sync_file(const char *path);
/* Renames a partial file to `path`, for good. */
Status publish_file(const char *partial, const char *path);

/* A file's name without its folder, split before its last dot. */
typedef struct {
    char stem[NAME_MAX + 1];
    const char *extension; /* within the path, with the dot */
} FileName;
FileName file_name(const char *path);

/* NAME.edited.EXT for NAME.EXT: where a user's version of one of Whorl's files goes. */
FilePath edited_path(const char *path);
/* Keeps a file that is about to be replaced or removed, and may lose its own name at once. It gets
 * the name `kept`, or if that is taken STEM-2.EXT and so on, to which `kept` is then set. If there
 * is no such file, `kept` becomes empty. */
Status keep_file(const char *path, FilePath *kept);
/* The same, and the file loses its own name. */
Status move_file(const char *path, FilePath *kept);

/* Read or write all of `size` bytes at an offset. They are false otherwise, with errno set. */
bool read_at(int file, void *bytes, size_t size, int64_t offset);
bool write_at(int file, const void *bytes, size_t size, int64_t offset);

/* Writes, syncs and publishes a whole file. */
Status save_text(const char *path, const char *text);

/* Adds a line to a text file, which it creates if need be. */
Status append_line(const char *path, const char *line);

/* Takes disk space for a file's first `bytes`, creating the file if need be, so that a full disk
 * shows now and not within a write. A file system that cannot do that passes. */
Status reserve_space(const char *path, int64_t bytes);

/* Finds a text file's first line that starts with `start`, and copies the rest of it, if wanted. */
bool find_line(const char *path, const char *start, char *rest, size_t size);
