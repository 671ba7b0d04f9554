/* harness/core/cupti is to run inside other people's programs, which it must neither end nor print
 * in. The build links all of it into a shared library, with what it takes from harness/core/base.
 */

#include "harness/core/base/text.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <string.h>

#ifdef CUPTI_LIBRARY

Test(shared_library, loads_with_nothing_else_of_the_program)
{
    void *library = dlopen(CUPTI_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    cr_assert(library, "%s", dlerror());
    cr_expect(dlsym(library, "profiler_open"));
}

Test(shared_library, imports_nothing_that_ends_a_program_or_prints)
{
    const struct outcome_of_program listed = run_program(
        (const char *const[]){NM_PROGRAM, "--dynamic", "--undefined-only", CUPTI_LIBRARY, NULL});
    cr_assert_eq(listed.status, 0, "%s", listed.err);
    /* Lines such as "  U abort@GLIBC_2.2.5". */
    struct words imports = {0};
    for (char *rest = (char *)kept(text_copy(listed.out)); rest;)
        words_add(&imports, strsep(&rest, " @\n"));
    cr_assert(words_have(imports, "dlsym"), "%s", listed.out);

    /* The last three are C++'s terminate, and its two forms of `new`, which end in terminate. */
    const struct words forbidden = WORDS(
        "abort", "exit", "_exit", "_Exit", "quick_exit", "raise", "__assert_fail", "stdout",
        "stderr", "printf", "__printf_chk", "puts", "perror", "_ZSt9terminatev", "_Znwm", "_Znam");
    for (size_t i = 0; i < forbidden.count; i++)
        cr_expect(!words_have(imports, forbidden.items[i]), "it imports %s", forbidden.items[i]);
    words_free(&imports);
}

#endif
