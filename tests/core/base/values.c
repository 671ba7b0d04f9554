#include "harness/core/base/values.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/random.h"
#include "harness/core/base/text.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

/* The values separated by spaces, or the error. */
static const char *parsed(const char *text)
{
    struct values values = {0};
    struct error error;
    const bool ok = values_parse(text, QUANTITY_SIZE, &values, &error);
    char *joined = text_copy(ok ? "" : error.message);
    for (size_t i = 0; ok && i < values.count; i++)
        text_append(&joined, " ", "%s", as_key(values.items[i]).text);
    values_free(&values);
    return kept(joined);
}

Test(values, come_from_lists_and_ranges)
{
    cr_expect_str_eq(parsed("1,2,4"), "1 2 4");
    cr_expect_str_eq(parsed("-2:2"), "-2 -1 0 1 2");
    cr_expect_str_eq(parsed("1:8:3"), "1 4 7");
    cr_expect_str_eq(parsed("4KiB:16KiB:x2, 5"), "4096 8192 16384 5");
    cr_expect_str_eq(parsed("1KiB:3KiB:1KiB"), "1024 2048 3072");
    cr_expect_str_eq(parsed("1:1000:x10"), "1 10 100 1000");
    cr_expect_str_eq(parsed("0:0.3:0.1"), "0 0.1 0.2 0.3");
}

Test(values, thousands_are_not_taken_for_a_list)
{
    static const char *const cases[][2] = {
        {"4,096", "'4,096'"},      {"1,048,576", "'1,048,576'"}, {"64,1,000", "'1,000'"},
        {"4:4,096:x2", "'4,096'"}, {"1,024KiB", "'1,024'"},      {"2,560,000", "'2,560,000'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect(strstr(parsed(cases[i][0]), cases[i][1]), "%s", parsed(cases[i][0]));
    cr_expect_str_eq(parsed("64,128,256"), "64 128 256");
    cr_expect_str_eq(parsed("4,0,0.25"), "4 0 0.25");
    cr_expect_str_eq(parsed("008,016"), "8 16");
}

Test(values, a_range_that_never_ends_or_is_too_long_is_refused)
{
    static const char *const cases[][2] = {
        {"4:1", "backwards"},      {"1:4:0", "never gets"},  {"1:4:-1", "never gets"},
        {"1:4:x1", "never gets"},  {"0:4:x2", "never gets"}, {"1,,2", "not a size"},
        {"1:", "not a size"},      {"1:2:3:4", "unit ':4'"}, {"0:1e5", "limit is 100000"},
        {"1:6e4,1:6e4", "120000"}, {"0:1:1e-300", "limit"},  {"-1e308:1e308", "limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect(strstr(parsed(cases[i][0]), cases[i][1]), "%s: %s", cases[i][0],
                  parsed(cases[i][0]));
}

Test(values, any_text_gives_finite_values_or_a_usage_error)
{
    static const char *const pieces[] = {"0", "1", "7", ".", ":",   ":",     ",",
                                         "x", "-", "e", " ", "KiB", "1e308", "1e-320"};
    struct random random = {2};
    unsigned accepted = 0;
    for (unsigned trial = 0; trial < 20000; trial++) {
        char text[64] = "", *end = text;
        for (size_t left = random_below(&random, 8); left > 0; left--)
            end = stpcpy(end, pieces[random_below(&random, COUNT_OF(pieces))]);
        struct values values = {0};
        struct error error = {0};
        const bool ok = values_parse(text, QUANTITY_SIZE, &values, &error);
        bool sound = ok ? values.count > 0 : error.kind == ERROR_USAGE;
        for (size_t i = 0; ok && i < values.count; i++)
            sound = sound && isfinite(values.items[i]);
        if (!sound)
            cr_assert_fail("%s", text);
        accepted += ok;
        values_free(&values);
    }
    cr_expect_gt(accepted, 500);
}
