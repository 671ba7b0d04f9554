#include "harness/core/base/text.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/text_table.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static const char *nearest_to(const char *word)
{
    static const char *const names[] = {"stride", "size_bytes", "tail", "tail-cure", "transfer"};
    struct nearest nearest = {word};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        nearest_offer(&nearest, names[i]);
    return nearest.name;
}

Test(text, the_nearest_name_forgives_slips_case_and_a_missing_end)
{
    cr_expect_str_eq(nearest_to("strdie"), "stride");
    cr_expect_str_eq(nearest_to("TRANSFERS"), "transfer");
    cr_expect_str_eq(nearest_to("size"), "size_bytes");
    cr_expect_str_eq(nearest_to("tail_cure"), "tail-cure");
}

Test(text, flattening_leaves_nothing_that_a_terminal_obeys)
{
    char text[] = "a\033[2J\r\n\xC2\x9B"
                  "é";
    text_flatten(text);
    cr_expect_str_eq(text, "a [2J    é");
}

Test(text, utf8_is_measured_up_to_its_first_fault)
{
    cr_expect_eq(text_utf8_length("aé€", 6), 6);
    cr_expect_eq(text_utf8_length("aé€", 5), 3);
    cr_expect_eq(text_utf8_length("ab\xC0\x80", 4), 2);
    cr_expect_eq(text_utf8_length("ab\xED\xA0\x80", 5), 2);
    const char *lengthy = kept(text_format("%09000d\xFF", 0));
    cr_expect_eq(text_utf8_length(lengthy, strlen(lengthy)), 9000);
    cr_expect(text_is_utf8("") && text_is_utf8("aé€"));
    cr_expect_not(text_is_utf8(lengthy));
}

static const char *printed(void (*print)(struct text_table *table, FILE *stream))
{
    struct text_table table = {"lr"};
    TEXT_TABLE_ADD(&table, "name", "µs", "a|b_c", "1234", "last", "");
    char *text = NULL;
    size_t size = 0;
    FILE *stream = must_have(open_memstream(&text, &size));
    print(&table, stream);
    fclose(stream);
    return kept(text);
}

Test(table, aligns_by_characters_and_ends_no_line_in_spaces)
{
    cr_expect_str_eq(printed(text_table_print), "name     µs\na|b_c  1234\nlast\n");
}

Test(table, escapes_markdown)
{
    cr_expect_str_eq(printed(text_table_print_markdown),
                     "| name | µs |\n| --- | ---: |\n| a\\|b_c | 1234 |\n| last |  |\n");
}
