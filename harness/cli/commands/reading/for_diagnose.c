#include "harness/cli/commands/reading/for_diagnose.h"

#include "harness/cli/commands/reading/operands.h"
#include "harness/core/base/files.h"
#include "harness/core/model/prices.h"
#include "harness/profiler/capture/capture_read.h"

#include <stdlib.h>

static bool read_run(const char *path, struct run *run, struct error *error)
{
    if (!run_read(path, RUN_WITH_POINTS, run, error))
        return false;
    for (size_t i = 0; i < run->warning_count; i++)
        tell("%s", run->warnings[i]);
    struct constants constants = run_constants(run);
    const bool ok = prices_restate(&constants, error) || fail_within(error, "%s", run->folder);
    constants_free(&constants);
    if (!ok)
        run_free(run);
    return ok;
}

bool read_prices(const char *operand, struct run *run, struct error *error)
{
    char *path = run_path(operand);
    const bool ok = read_run(path, run, error) &&
                    (table_rows(&run->summary) > 0 ||
                     fail(error, "%s has no constants, so it gives no prices", run->folder));
    free(path);
    return ok;
}

bool read_capture(const char *folder, struct capture *capture, struct run *prices,
                  struct error *error)
{
    if (!is_folder(folder))
        return fail(error, "there is no capture at %s; to run a program, put -- before it", folder);
    if (!capture_read(folder, capture, error))
        return false;
    if (read_run(folder, prices, error))
        return true;
    capture_free(capture);
    return false;
}
