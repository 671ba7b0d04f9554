#include "harness/core/base/units.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/random.h"
#include "harness/core/base/stats.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT_TEXT(call, wanted)                                                                  \
    cr_expect(strcmp((call).text, wanted) == 0, "%s gave '%s'", #call, (call).text)

Test(units, are_read_with_gb_decimal_and_gib_binary)
{
    static const struct {
        const char *text;
        enum quantity quantity;
        double value;
    } cases[] = {
        {"1e6", QUANTITY_PLAIN, 1e6},     {"-2.5", QUANTITY_PLAIN, -2.5},
        {"512MB", QUANTITY_SIZE, 512e6},  {"4GiB", QUANTITY_SIZE, 4294967296.0},
        {"1.5 KiB", QUANTITY_SIZE, 1536}, {"1e3kB", QUANTITY_SIZE, 1e6},
        {"64", QUANTITY_SIZE, 64},        {"40ms", QUANTITY_TIME, 0.04},
        {"2µs", QUANTITY_TIME, 2e-6},     {"2min", QUANTITY_TIME, 120},
        {"25GB/s", QUANTITY_RATE, 25e9},  {"0.5%", QUANTITY_PERCENT, 0.5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value = 0;
        struct error error;
        cr_expect(parse_quantity(cases[i].text, cases[i].quantity, &value, &error) &&
                      fabs(value / cases[i].value - 1) < 1e-15,
                  "%s", cases[i].text);
    }
}

Test(units, nonsense_is_refused_with_what_is_wrong)
{
    static const struct {
        const char *text;
        enum quantity quantity;
        const char *says;
    } cases[] = {
        {"", QUANTITY_PLAIN, "not a plain"},      {"nan", QUANTITY_PLAIN, "not a plain"},
        {"inf", QUANTITY_SIZE, "not a size"},     {"0x10", QUANTITY_SIZE, "not a size"},
        {"1e999", QUANTITY_PLAIN, "not a plain"}, {"1e300TB", QUANTITY_SIZE, "too large"},
        {"1,5GB", QUANTITY_SIZE, "comma"},        {"40", QUANTITY_TIME, "no unit"},
        {"5mb", QUANTITY_SIZE, "unit 'mb'"},      {"25Gb/s", QUANTITY_RATE, "unit 'Gb/s'"},
        {"4KiB", QUANTITY_PLAIN, "unit 'KiB'"},   {"1.2.3", QUANTITY_PLAIN, "unit '.3'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value = 0;
        struct error error = {0};
        cr_expect(!parse_quantity(cases[i].text, cases[i].quantity, &value, &error) &&
                      error.kind == ERROR_USAGE && strstr(error.message, cases[i].says),
                  "%s: %s", cases[i].text, error.message);
    }
}

Test(units, a_cell_is_a_plain_number_or_empty)
{
    EXPECT_TEXT(as_cell(85017493504), "85017493504");
    EXPECT_TEXT(as_cell(1.0 / 3), "0.3333333");
    EXPECT_TEXT(as_cell(-0.0), "0");
    EXPECT_TEXT(as_cell(NO_VALUE), "");
    EXPECT_TEXT(as_cell(-HUGE_VAL), "");
    EXPECT_TEXT(as_key(0.1 + 0.2), "0.3");
}

Test(units, cells_keep_seven_digits_and_keys_read_back_unchanged)
{
    struct random random = {11};
    for (unsigned i = 0; i < 5000; i++) {
        const double value = (random_unit(&random) - 0.5) * pow(10, 60 * random_unit(&random) - 30);
        const double key = parse_number(as_key(value).text);
        if (!(fabs(parse_number(as_cell(value).text) / value - 1) <= 5e-7) ||
            parse_number(as_key(key).text) != key)
            cr_assert_fail("%.17g", value);
    }
}

Test(units, people_get_three_digits)
{
    EXPECT_TEXT(as_rounded(3.14159), "3.14");
    EXPECT_TEXT(as_rounded(9.999), "10.0");
    EXPECT_TEXT(as_rounded(3235.4), "3235");
    EXPECT_TEXT(as_rounded(0.012345), "0.0123");
    EXPECT_TEXT(as_measure(15.62, "x"), "15.6x");
    EXPECT_TEXT(as_measure(55.3, "GB/s"), "55.3 GB/s");
    EXPECT_TEXT(as_measure(NO_VALUE, "GB/s"), "");
    EXPECT_TEXT(as_measure(1536, "bytes"), "1.50 KiB");
    EXPECT_TEXT(as_size(4.0 * GIB), "4 GiB");
    EXPECT_TEXT(as_duration(0.08), "80 ms");
    EXPECT_TEXT(as_duration(0), "0 s");
}

Test(units, a_plain_number_is_read_to_the_same_bit_as_by_strtod)
{
    struct random random = {7};
    for (int i = 0; i < 100000; i++) {
        char text[64];
        snprintf(text, sizeof text, "%.*f", i % 13, random_unit(&random) * pow(10, i % 11));
        cr_assert_eq(parse_number(text), strtod(text, NULL), "%s", text);
    }
    cr_expect(isnan(parse_number("")) && isnan(parse_number(".")) && isnan(parse_number("1.2.3")));
}
