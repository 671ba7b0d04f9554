#include "tests/analysis/advise/advised.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/core/base/units.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

struct outcome_of_program advise_on(const char *run, const char *options)
{
    const char *argv[64] = {WARPGAUGE_PROGRAM, "advise", run};
    char *rest = text_copy(options);
    kept(rest);
    for (size_t count = 3; rest && *rest && count + 1 < COUNT_OF(argv);) {
        const char *word = strsep(&rest, " ");
        const bool is_replaced = strncmp(word, "--", 2) == 0 && rest && *rest != '-' &&
                                 strstr(rest, kept(text_format(" %s ", word)));
        if (is_replaced)
            strsep(&rest, " ");
        else
            argv[count++] = word;
    }
    return run_program(argv);
}

const char *csv_on(const char *run, const char *options)
{
    const struct outcome_of_program outcome =
        advise_on(run, kept(text_format("--format csv %s", options)));
    cr_assert_eq(outcome.status, 0, "%s: %s", options, outcome.err);
    cr_expect(!strstr(outcome.out, "nan") && !strstr(outcome.out, "inf"), "%s", outcome.out);
    return outcome.out;
}

const char *word_at(const char *csv, const char *key)
{
    const char *row = strstr(csv, kept(text_format("\n%s,", key)));
    cr_assert(row, "no key %s in:\n%s", key, csv);
    const char *value = row + strlen(key) + 2;
    return kept(text_format("%.*s", (int)strcspn(value, "\r\n"), value));
}

double number_at(const char *csv, const char *key)
{
    return parse_number(word_at(csv, key));
}

void expect_between(const char *csv, const char *key, double least, double most)
{
    const double value = number_at(csv, key);
    cr_expect(value >= least && value <= most, "%s is not from %g to %g in:\n%s", key, least, most,
              csv);
}

void expect_word(const char *csv, const char *key, const char *wanted)
{
    cr_expect(text_equal(word_at(csv, key), wanted), "%s is not '%s' in:\n%s", key, wanted, csv);
}

void expect_near(const char *csv, const char *key, double wanted)
{
    expect_between(csv, key, 0.999 * wanted, 1.001 * wanted);
}

void expect_says(const char *text, const char *wanted)
{
    cr_expect(strstr(text, wanted), "no '%s' in:\n%s", wanted, text);
}

void expect_first_line(const char *text, const char *wanted)
{
    expect_says(kept(text_format("%.*s", (int)strcspn(text, "\n"), text)), wanted);
}

void expect_silent_on(const char *text, const char *unwanted)
{
    cr_expect(*text && !strstr(text, unwanted), "'%s' in:\n%s", unwanted, text);
}
