#include "tests/support/program.h"

#include "harness/core/base/files.h"
#include "harness/core/base/units.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char *file_text(const char *path)
{
    char *text = NULL;
    size_t size = 0;
    struct error error;
    cr_assert(read_file(path, GIB, &text, &size, &error), "%s", error.message);
    return kept(text);
}

void put_file(const char *path, const char *text)
{
    struct error error;
    cr_assert(write_file(path, text, strlen(text), &error), "%s", error.message);
}

struct outcome_of_program run_program(const char *const *argv)
{
    const char *out = scratch_path(".stdout"), *err = scratch_path(".stderr");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert_eq(failure, 0, "cannot start %s: %s", argv[0], strerror(failure));
    int status = 0;
    waitpid(child, &status, 0);
    return (struct outcome_of_program){WIFEXITED(status) ? WEXITSTATUS(status)
                                                         : 128 + WTERMSIG(status),
                                       file_text(out), file_text(err)};
}
