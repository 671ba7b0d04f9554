#pragma once

#include "harness/core/base/text.h"

#include <stdio.h>

/* A file that takes its name only once it is whole, so that no reader, crash or full disk ever
 * meets half of it. It keeps the mode and the group of the file that it replaces. */
struct replacement {
    FILE *stream;
    char *path, *draft_path;
    /* The draft is an unnamed file, and gets `draft_path` only when it is committed. */
    bool nameless;
};

bool replacement_open(struct replacement *file, const char *path, struct error *error);
bool replacement_commit(struct replacement *file, struct error *error);

bool write_file(const char *path, const void *bytes, size_t size, struct error *error);

/* Every page and figure has these words near its end. */
#define SIGNATURE "Written by warpgauge"
enum { SIGNED_WITHIN_BYTES = 128 };
/* Whether there is a file with some content, which does not have these words near its end. */
bool file_lacks_mark(const char *path, const char *mark);
/* Fails if writing there would destroy a file that lacks the SIGNATURE. */
bool check_replaceable(const char *path, struct error *error);

/* The caller frees *text, which ends in a NUL beyond *size. */
bool read_file(const char *path, size_t limit_bytes, char **text, size_t *size,
               struct error *error);

/* Makes the folder and any missing parents. */
bool make_folders(const char *path, struct error *error);
/* A new, private one. The caller removes and frees it. NULL on failure. */
char *make_temporary_folder(struct error *error);
void remove_tree(const char *path);
bool is_folder(const char *path);
bool path_exists(const char *path);

/* The whole path of `name` in the first of these folders that has it, seen from the program's own
 * folder; else NULL. The caller frees it. */
char *find_beside_program(struct words folders, const char *name);

/* Fails with errno's cause, and the remedy where there is a plain one. */
bool fail_to_write(struct error *error, const char *path);
