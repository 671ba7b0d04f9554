/* What goes wrong with the files. The linker routes the calls below through this file. */

#include "harness/core/base/units.h"
#include "tests/cli/toy_command.h"
#include "tests/support/wrap.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { NOBODY = 65534, CELLS_BETWEEN_KILLS = 53 };

static bool disk_is_full;
/* The process is killed at this moment, where each call below is one or two. 0 for never. */
static unsigned fatal_moment;

static void pass_a_moment(void)
{
    if (fatal_moment > 0 && --fatal_moment == 0) {
        fflush(NULL);
        raise(SIGKILL);
    }
}

REAL_AND_WRAPPED(int, statvfs, (const char *path, struct statvfs *disk))
{
    const int result = real_statvfs(path, disk);
    if (disk_is_full)
        disk->f_bavail = 0;
    return result;
}

REAL_AND_WRAPPED(int, rename, (const char *from, const char *to))
{
    pass_a_moment();
    const int result = real_rename(from, to);
    pass_a_moment();
    return result;
}

REAL_AND_WRAPPED(int, fputc, (int character, FILE *stream))
{
    static unsigned written;
    if (++written % CELLS_BETWEEN_KILLS == 0)
        pass_a_moment();
    return real_fputc(character, stream);
}

TestSuite(disk, .init = toys_reset);

static void expect_refused_before_measuring(struct outcome_of_program outcome, const char *cause,
                                            const char *remedy)
{
    ASSERT_STATUS(outcome, 1);
    EXPECT_HAS(outcome.err, cause);
    EXPECT_HAS(outcome.err, remedy);
    EXPECT_LACKS(outcome.err, "measuring");
}

Test(disk, a_full_disk_is_found_before_measuring)
{
    disk_is_full = true;
    expect_refused_before_measuring(toy_command("run"), "has 0 B free", "free some space");
    cr_expect_eq(written_paths("results/*").count, 0);
}

static void give_up_root(void)
{
    if (geteuid() == 0 && setuid(NOBODY) != 0)
        _exit(99);
}

Test(disk, a_read_only_folder_is_found_before_measuring)
{
    cr_assert(chmod(scratch_path(""), 0755) == 0 && mkdir(scratch_path("locked"), 0555) == 0);
    expect_refused_before_measuring(toy_command_after(give_up_root, "run --out locked"),
                                    "Permission denied", "choose a folder that you can write to");
    expect_refused_before_measuring(toy_command_after(give_up_root, "run --into locked"),
                                    "Permission denied", "choose a folder that you can write to");
}

Test(disk, a_file_in_the_folders_place_is_left_alone)
{
    put_file(scratch_path("notes"), "mine");
    expect_refused_before_measuring(toy_command("run --out notes"), "notes", "not a folder");
    expect_refused_before_measuring(toy_command("run --into notes/runs"), "notes/runs",
                                    "choose a folder");
    cr_expect_str_eq(file_text(scratch_path("notes")), "mine");
}

static void fill_the_disk(uint32_t *out)
{
    (void)out;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){KIB, KIB});
}

Test(disk, a_disk_that_fills_in_mid_run_keeps_the_earlier_files)
{
    toy_mishap = (struct mishap){fill_the_disk, 2};
    const struct outcome_of_program outcome = toy_command("run --out r");
    ASSERT_STATUS(outcome, 1);
    EXPECT_HAS(outcome.err, "cannot write r/ramp.csv");
    EXPECT_HAS(outcome.err, "free some space");
    const struct run *run = written_run("r");
    cr_expect_str_eq(run_metadata(run, "complete"), "false");
    cr_expect_eq(ok_rows(run, "copy"), COPY_ROWS);
    cr_expect_eq(written_paths("r/*").count, 5);
}

static void close_the_pipe(void)
{
    int ends[2];
    if (pipe(ends) != 0 || close(ends[0]) != 0 || dup2(ends[1], STDOUT_FILENO) < 0 ||
        dup2(ends[1], STDERR_FILENO) < 0)
        _exit(99);
}

Test(disk, a_closed_pipe_is_a_failure_but_the_run_is_whole)
{
    ASSERT_STATUS(toy_command_after(close_the_pipe, "run --out r"), 1);
    cr_expect_str_eq(run_metadata(written_run("r"), "complete"), "true");
    ASSERT_STATUS(toy_command_after(close_the_pipe, "run --device all"), 1);
}

static bool has_nameless_files(void)
{
    const int descriptor = open(scratch_path(""), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    return descriptor >= 0 && close(descriptor) == 0;
}

static unsigned next_moment;

static void await_the_kill(void)
{
    fatal_moment = next_moment;
}

Test(disk, a_kill_at_any_moment_leaves_every_file_whole)
{
    const char *files = has_nameless_files() ? "r/{*.*,samples/*}" : "r/{*.csv,samples/*.csv}";
    size_t most_points = 0;
    for (next_moment = 1;; next_moment++) {
        remove_tree(scratch_path("r"));
        const struct outcome_of_program outcome =
            toy_command_after(await_the_kill, "run --quick --raw --out r");
        if (outcome.status == 0)
            break;
        ASSERT_STATUS(outcome, -SIGKILL);
        const struct words paths = written_paths(files);
        for (size_t i = 0; i < paths.count; i++)
            written_table(paths.items[i]);
        if (!path_exists(scratch_path("r/run.csv")))
            continue;
        const struct run *run = written_run("r");
        cr_assert_geq(run->points_count, most_points);
        most_points = run->points_count;
        if (text_equal(run_metadata(run, "complete"), "true"))
            cr_assert(most_points == 3 && *table_text(run_points(run, "ramp"), 0, "active_lanes"));
    }
    cr_expect_gt(next_moment, 60);
    cr_expect_eq(written_paths("r/{*.part,.claim,samples/*.part}").count, 0);
}
