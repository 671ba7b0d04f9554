#include "tests/support/scratch.h"

#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"

#include <stdlib.h>

static char folder[] = "/tmp/warpgauge-test-XXXXXX";
static struct pool texts;

static void remove_folder(void)
{
    remove_tree(folder);
}

const char *kept(char *text)
{
    return pool_adopt(&texts, text);
}

const char *scratch_path(const char *name)
{
    if (!is_folder(folder)) {
        must_have(mkdtemp(folder));
        atexit(remove_folder);
    }
    return kept(text_format("%s/%s", folder, name));
}
