#include "tests/support/command.h"

#include "harness/cli/commands/program.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 32, BROKEN_CHILD = 99 };

static void redirect(int descriptor, const char *path)
{
    if (dup2(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), descriptor) < 0)
        _exit(BROKEN_CHILD);
}

struct started_command command_start(struct suite suite, const char *line, void (*prepare)(void))
{
    static unsigned serial;
    serial++;
    struct started_command command = {
        .out_path = scratch_path(kept(text_format(".out%u", serial))),
        .err_path = scratch_path(kept(text_format(".err%u", serial))),
    };
    char *argv[MOST_WORDS + 1] = {"warpgauge"};
    int argc = 1;
    for (char *rest = (char *)kept(text_copy(line)); rest && *rest && argc < MOST_WORDS;)
        argv[argc++] = strsep(&rest, " ");
    fflush(NULL);
    command.pid = fork();
    cr_assert_geq(command.pid, 0);
    if (command.pid > 0)
        return command;

    redirect(STDOUT_FILENO, command.out_path);
    redirect(STDERR_FILENO, command.err_path);
    if (chdir(scratch_path("")) != 0)
        _exit(BROKEN_CHILD);
    /* As a shell would start it, whatever the test's runner has set. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    if (prepare)
        prepare();
    _exit((int)program_main(argc, argv, suite));
}

struct outcome_of_program command_finish(struct started_command command)
{
    int status = 0;
    cr_assert_eq(waitpid(command.pid, &status, 0), command.pid);
    return (struct outcome_of_program){WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                                       file_text(command.out_path), file_text(command.err_path)};
}

struct outcome_of_program command_run(struct suite suite, const char *line)
{
    return command_finish(command_start(suite, line, NULL));
}
