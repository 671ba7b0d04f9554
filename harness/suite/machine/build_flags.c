#include "harness/suite/machine/build_flags.h"

#include "harness/core/base/text.h"

#include <stdlib.h>
#include <string.h>

doubt_set build_flag_doubts(const char *flags)
{
    const struct words changes_code =
        WORDS("maxrregcount", "use_fast_math", "fmad", "ftz", "prec-div", "prec-sqrt", "rdc",
              "relocatable-device-code", "Xcicc", "Ofc", "Ofast-compile", "fdevice-sanitize",
              "dlcm", "def-load-cache", "dscm", "def-store-cache");
    doubt_set doubts = 0;
    bool is_for_ptxas = false;
    char *copy = text_copy(flags), *rest = NULL;
    for (char *word = strtok_r(copy, " ,=\"'", &rest); word;
         word = strtok_r(NULL, " ,=\"'", &rest)) {
        const char *name = word + strspn(word, "-");
        /* All of the assembler's options change the code, but for its verbosity and its warnings.
         */
        if (words_have(WORDS("G", "device-debug"), name))
            doubts |= DOUBT(DOUBT_DEBUG_BUILD);
        else if (words_have(changes_code, name) || (is_for_ptxas && !strchr("vwW", *name)))
            doubts |= DOUBT(DOUBT_BUILD_FLAGS);
        is_for_ptxas = words_have(WORDS("Xptxas", "ptxas-options"), name);
    }
    free(copy);
    return doubts;
}
