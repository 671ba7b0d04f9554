#include "harness/core/base/text.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"
#include "tests/support/small_run.h"

static const char *figure_of(const char *first, const char *second)
{
    const struct outcome_of_program drawn =
        WARPGAUGE("plot", "--only", "sweep", "--out", scratch_path("figures"), first, second);
    cr_assert_eq(drawn.status, 0, "%s", drawn.err);
    return file_text(scratch_path("figures/sweep.svg"));
}

static const char *labelled(const char *name, const char *label)
{
    const char *run = small_run(name);
    edit_file(run, "run.csv", "label,", kept(text_format("label,%s", label)));
    return run;
}

Test(awkward_names, a_folder_named_in_latin_1_leaves_a_figure_in_utf_8)
{
    const char *figure = figure_of(small_run("plain"), small_run("caf\xE9"));
    cr_expect(text_is_utf8(figure));
    cr_expect(strstr(figure, "Small GPU (caf?)"));
}

Test(awkward_names, labels_that_differ_only_in_the_middle_stay_apart_in_a_legend)
{
    const char *figure = figure_of(labelled("a", kept(text_format("x%040da%040d", 0, 0))),
                                   labelled("b", kept(text_format("x%040db%040d", 0, 0))));
    cr_expect(strstr(figure, "0 #1") && strstr(figure, "0 #2"));
}

Test(awkward_names, one_long_text_is_not_paid_for_in_every_row)
{
    enum { LONG = 60000 };
    const char *text = kept(text_format("x%0*d", LONG, 0)), *plain = small_run("plain");
    const char *csv = WARPGAUGE("compare", "--format", "csv", plain, labelled("label", text)).out;
    cr_expect(strstr(csv, ",same,,card,") && strlen(csv) < 1000);

    const char *key = small_run("key");
    edit_file(key, "sweep.csv", "a,3,", kept(text_format("%s,3,", text)));
    const char *table = WARPGAUGE("compare", "--points", plain, key).out;
    cr_expect(strstr(table, text) && strlen(table) < LONG + 2000);
}
