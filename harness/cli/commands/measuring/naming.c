#include "harness/cli/commands/measuring/naming.h"

#include "harness/cli/arguments/arguments.h"

enum { LABEL_LIMIT = 200 };

bool read_naming(const struct arguments *arguments, struct run_options *options,
                 struct error *error)
{
    const struct destination destination = {option_text(arguments, "out", NULL),
                                            option_text(arguments, "into", "results")};
    options->destination = destination;
    options->label = option_text(arguments, "label", "");
    options->anonymous = option_given(arguments, "anonymous");
    if (!options_exclude(arguments, "out", "into", error))
        return false;
    if (!*destination.into || (destination.out && !*destination.out))
        return fail_as(error, ERROR_USAGE, "--%s needs a folder's name",
                       destination.out ? "out" : "into");
    if (!text_is_utf8(options->label))
        return fail_as(error, ERROR_USAGE, "--label must be UTF-8 text");
    return text_width(options->label) <= LABEL_LIMIT ||
           fail_as(error, ERROR_USAGE, "--label takes %d characters at most", LABEL_LIMIT);
}
