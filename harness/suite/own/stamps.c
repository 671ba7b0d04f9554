#include "harness/suite/own/stamps.h"

#include "harness/core/base/files.h"
#include "harness/core/base/units.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Unlike the time of modification, that of the last change cannot be set back, as by `cp -p`. */
char *stamp_of(const char *path)
{
    struct stat file;
    return stat(path, &file) != 0 ? text_copy("")
                                  : text_format("%jd.%09ld/%jd %s\n", (intmax_t)file.st_ctim.tv_sec,
                                                file.st_ctim.tv_nsec, (intmax_t)file.st_size, path);
}

bool stamps_hold(const char *record_path)
{
    char *record = NULL;
    bool same =
        read_file(record_path, 16 * MIB, &record, &(size_t){0}, &(struct error){0}) && *record;
    for (char *rest = record, *line; same && (line = strsep(&rest, "\n")) && *line;) {
        char *stamp = strchr(line, ' ') ? stamp_of(strchr(line, ' ') + 1) : NULL;
        same = stamp && text_equal(text_trim(stamp), line);
        free(stamp);
    }
    free(record);
    return same;
}

/* nvcc writes "target : first \", then a file on each line, with a backslash before a name's space.
 */
char *stamps_record(char *rule, const char *passing, const char *began, struct words others)
{
    char *record = text_copy(""), *rest = strstr(rule, " : ");
    bool is_sure = rest;
    for (rest = rest ? rest + strlen(" : ") : NULL; rest && is_sure;) {
        char *line = strsep(&rest, "\n"), *end = strrchr(line, '\\');
        if (end && !end[1])
            *end = '\0';
        char *path = text_replaced(text_trim(line), "\\ ", " "), *stamp = stamp_of(path);
        if (*path && strncmp(path, passing, strlen(passing)) != 0) {
            is_sure = *stamp && strncmp(stamp, began, strcspn(began, "/")) <= 0;
            text_append(&record, "", "%s", stamp);
        }
        free(stamp);
        free(path);
    }
    for (size_t i = 0; i < others.count; i++) {
        char *stamp = stamp_of(others.items[i]);
        text_append(&record, "", "%s", stamp);
        free(stamp);
    }
    if (!is_sure)
        *record = '\0';
    return record;
}
