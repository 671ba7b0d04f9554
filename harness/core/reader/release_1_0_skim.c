#include "harness/core/reader/release_1_0_skim.h"

#include "harness/core/base/files.h"
#include "harness/core/reader/csv_read.h"

#include <stdlib.h>
#include <string.h>

/* Only the note may hold a comma, and it follows the status. So the status is found from a line's
 * start, and `throttled` from its end. */
struct layout {
    size_t commas_before_status, commas_after_throttled;
};

static size_t count_commas(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++)
        count += *from == ',';
    return count;
}

static bool read_header(const char *line, const char *end, struct layout *layout)
{
    const char *status = strstr(line, ",status,note,"), *throttled = strstr(line, ",throttled");
    const char *after = throttled ? throttled + strlen(",throttled") : NULL;
    if (!status || !after || status > throttled || after > end || (after < end && *after != ','))
        return false;
    *layout = (struct layout){count_commas(line, status + 1), count_commas(after, end)};
    return true;
}

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool skim_row(const char *line, const char *end, struct layout layout,
                     struct troubles *troubles)
{
    const char *status = line, *after = end;
    for (size_t commas = 0; commas < layout.commas_before_status && status < end; status++)
        commas += *status == ',';
    for (size_t commas = 0; commas < layout.commas_after_throttled && after > status;)
        commas += *--after == ',';
    if (after - status < 4)
        return false;
    if (!starts(status, "ok,")) {
        troubles->failed_points += starts(status, "failed,");
        return starts(status, "failed,") || starts(status, "skipped,");
    }
    static const char mismatch[] = "counter mismatch";
    if (status[3] != ',' && memmem(status, (size_t)(end - status), mismatch, strlen(mismatch)))
        troubles->doubts |= DOUBT(DOUBT_COUNTER_MISMATCH);
    if (starts(after - 2, ",1"))
        troubles->doubts |= DOUBT(DOUBT_THROTTLED);
    return after[-1] == ',' || starts(after - 2, ",0") || starts(after - 2, ",1");
}

bool skim_points(const char *path, struct troubles *troubles)
{
    char *text = NULL;
    size_t size = 0;
    struct error ignored;
    if (!read_file(path, CSV_FILE_LIMIT, &text, &size, &ignored))
        return false;
    *troubles = (struct troubles){0};
    struct layout layout = {0};
    const char *end = strchr(text, '\n');
    bool ok = end && read_header(text, end, &layout);
    for (const char *line; ok && (line = end + 1) < text + size;)
        ok = (end = strchr(line, '\n')) && skim_row(line, end, layout, troubles);
    free(text);
    return ok;
}
