#include "harness/profiler/trace/stack_line.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/profiler/trace/events.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The toolkit's headers and the system's, and what nvcc generates. */
static bool is_users(const char *path)
{
    static const char *const marks[] = {"/targets/",
                                        "/usr/include/",
                                        "/include/c++/",
                                        "/include/cuda",
                                        "/include/crt/",
                                        "/include/thrust/",
                                        "/include/cub/",
                                        "/include/cccl/",
                                        ".cudafe1.",
                                        "/sysdeps/",
                                        "??"};
    return !path_has_any(path, marks, COUNT_OF(marks));
}

/* addr2line prints a function and its place, and again for each function that it was inlined into.
 * nvcc launches a kernel through a stub, which it calls from a function with the kernel's own line.
 */
static char *first_line_in(FILE *listing)
{
    char *function = NULL, *place = NULL, *line = NULL;
    size_t function_room = 0, place_room = 0;
    bool follows_stub = false;
    while (getline(&function, &function_room, listing) > 0 &&
           getline(&place, &place_room, listing) > 0) {
        const char *colon = strrchr(place, ':'), *slash = strrchr(place, '/'),
                   *file = slash ? slash + 1 : place;
        const long number = colon > file ? strtol(colon + 1, NULL, 10) : 0;
        const bool is_stub = strstr(function, "__device_stub_") != NULL;
        /* The folder would name a person or a project. */
        if (!line && !is_stub && !follows_stub && number > 0 && is_users(place))
            line = text_format("%.*s:%ld", (int)text_utf8_length(file, (size_t)(colon - file)),
                               file, number);
        follows_stub = is_stub;
    }
    free(function);
    free(place);
    return line;
}

/* `command` ends in NULL. */
static char *first_line_of(struct words command)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    /* With no variables, so that it asks no debuginfod server. */
    const bool started = posix_spawnp(&child, command.items[0], &actions, NULL,
                                      (char *const *)command.items, (char *const[]){NULL}) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *listing = must_have(fdopen(ends[0], "r"));
    char *line = first_line_in(listing);
    fclose(listing);
    if (started)
        waitpid(child, NULL, 0);
    return line;
}

char *stack_line(const char *stack)
{
    char *copy = text_copy(stack), *rest = copy, *line = NULL;
    struct words offsets = {0}, paths = {0};
    for (char *frame; (frame = strsep(&rest, "\n")) && strchr(frame, ' ');) {
        words_add(&offsets, strsep(&frame, " "));
        words_add(&paths, frame);
    }
    for (size_t first = 0, end = 0; !line && first < paths.count; first = end) {
        struct words command = {0};
        const char *const start[] = {"addr2line", "--functions",      "--inlines",
                                     "--exe",     paths.items[first], "--"};
        for (size_t i = 0; i < COUNT_OF(start); i++)
            words_add(&command, start[i]);
        for (; end < paths.count && text_equal(paths.items[end], paths.items[first]); end++)
            words_add(&command, offsets.items[end]);
        words_add(&command, NULL);
        line = first_line_of(command);
        words_free(&command);
    }
    words_free(&offsets);
    words_free(&paths);
    free(copy);
    return line ? line : text_copy("");
}
