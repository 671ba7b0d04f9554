#include "tests/release/released.h"

#include "harness/core/base/memory.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

struct words parts_of(const char *text, const char *separators)
{
    static struct pool lists;
    struct words parts = {0};
    for (char *rest = (char *)kept(text_copy(text)); rest;) {
        const char *part = strsep(&rest, separators);
        if (*part)
            words_add(&parts, part);
    }
    if (parts.items)
        pool_adopt(&lists, (void *)parts.items);
    return parts;
}

struct words released_lines(const char *file, const char *prefix)
{
    struct words lines = parts_of(file_text(kept(text_format(RELEASED "/%s", file))), "\n");
    const size_t all = lines.count, length = strlen(prefix);
    lines.count = 0;
    for (size_t i = 0; i < all; i++)
        if (strncmp(lines.items[i], prefix, length) == 0)
            lines.items[lines.count++] = lines.items[i] + length;
    cr_assert_gt(lines.count, 0, "no line of %s begins with '%s'", file, prefix);
    return lines;
}

/* The help is printed from the table that the parser reads. Capitals only describe a value, and may
 * change; a word in small letters is one that users type. */
static void expect_option(const char *command, const char *released, const char *help)
{
    const struct words then = parts_of(released, " |");
    const char *line = strstr(help, kept(text_format("\n  %s ", then.items[0])));
    if (!line) {
        cr_expect_fail("%s has lost %s", command, released);
        return;
    }
    line += strlen("\n  ");
    const struct words now =
        parts_of(kept(text_format("%.*s", (int)(strstr(line, "  ") - line), line)), " |");
    cr_expect_eq(now.count > 1, then.count > 1, "%s %s has gained or lost its value", command,
                 released);
    for (size_t i = 1; i < then.count; i++)
        if (!strpbrk(then.items[i], "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
            cr_expect(words_have(now, then.items[i]), "%s %s no longer takes %s", command,
                      then.items[0], then.items[i]);
}

void expect_released_options(const char *command, const char *help)
{
    const struct words options = released_lines("options.txt", kept(text_format("%s ", command)));
    for (size_t i = 0; i < options.count; i++)
        expect_option(command, options.items[i], help);
}

struct words released_names(const char *output)
{
    return parts_of(released_lines("outputs.txt", kept(text_format("%s ", output))).items[0], " ");
}

void expect_released_names(const char *output, struct words names)
{
    const struct words released = released_names(output);
    for (size_t i = 0; i < released.count; i++)
        cr_expect(words_have(names, released.items[i]), "%s has lost %s", output,
                  released.items[i]);
}

void expect_released_header(const char *output, const char *text)
{
    expect_released_names(
        output, parts_of(kept(text_format("%.*s", (int)strcspn(text, "\n"), text)), ", "));
}
