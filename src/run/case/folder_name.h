/* The name of a sweep's run, such as grid-128_physics.reynolds-400. */
#pragma once

#include "run/case/given.h"

enum { FOLDER_NAME_SIZE = 160 };

typedef struct {
    char text[FOLDER_NAME_SIZE]; /* only letters, digits and . + - _ */
    uint64_t hash;               /* of the swept keys and values in full */
} FolderName;

/* A name that cannot spell out its values ends in their hash, so that no two runs share one. */
Status name_folder(const Given *swept, const Case *settings, FolderName *name);

/* One spelling for each value, so that 400 and 4e2 are the same run. A path stays as typed, so
 * that names do not depend on where the case file lies. */
Status format_swept(const Entry *entry, const Case *settings, char text[VALUE_SIZE]);
