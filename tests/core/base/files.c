#include "harness/core/base/files.h"
#include "harness/core/store/csv_write.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/written.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Test(files, a_reader_sees_the_old_file_until_the_new_one_is_whole)
{
    const char *path = scratch_path("file");
    put_file(path, "old");
    struct replacement file;
    struct error error;
    cr_assert(replacement_open(&file, path, &error));
    fputs("new", file.stream);
    fflush(file.stream);
    cr_expect_str_eq(file_text(path), "old");
    cr_assert(replacement_commit(&file, &error));
    cr_expect_str_eq(file_text(path), "new");
    cr_expect_eq(written_paths("*").count, 1);
}

Test(files, a_new_file_has_the_usual_permissions)
{
    umask(027);
    put_file(scratch_path("file"), "");
    struct stat status;
    cr_assert_eq(stat(scratch_path("file"), &status), 0);
    cr_expect_eq(status.st_mode & 0777, 0640);
}

Test(files, a_link_is_written_through)
{
    put_file(scratch_path("target"), "old");
    cr_assert_eq(symlink("target", scratch_path("link")), 0);
    put_file(scratch_path("link"), "new");
    cr_expect_str_eq(file_text(scratch_path("target")), "new");
}

Test(files, reading_refuses_a_folder_and_a_file_over_the_limit)
{
    put_file(scratch_path("file"), "12345");
    char *text = NULL;
    size_t size = 0;
    struct error error;
    cr_expect(!read_file(scratch_path("file"), 4, &text, &size, &error) &&
              strstr(error.message, "the limit for a file is 4 B"));
    cr_expect(!read_file(scratch_path(""), 4, &text, &size, &error) &&
              strstr(error.message, "not a plain file"));
}

Test(files, csv_quotes_what_needs_it_and_disarms_formulas)
{
    struct table table = table_with_columns("a,b");
    TABLE_ADD(&table, "x,y", "say \"hi\"", "two\nlines", " padded", "-1.5", "=1+1", "", "p;q");
    struct error error;
    cr_assert(csv_save(&table, scratch_path("t.csv"), &error));
    cr_expect_str_eq(file_text(scratch_path("t.csv")), "a,b\n"
                                                       "\"x,y\",\"say \"\"hi\"\"\"\n"
                                                       "\"two\nlines\",\" padded\"\n"
                                                       "-1.5,'=1+1\n"
                                                       ",\"p;q\"\n");
    table_free(&table);
}
