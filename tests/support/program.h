#pragma once

/* What a program did. The texts last until the test ends. */
struct outcome_of_program {
    /* The exit status, or 128 plus the signal that ended it. */
    int status;
    const char *out, *err;
};

/* Without a shell. `argv` ends in NULL. */
struct outcome_of_program run_program(const char *const *argv);

/* The built program, with these arguments. */
#define WARPGAUGE(...) run_program((const char *const[]){WARPGAUGE_PROGRAM, __VA_ARGS__, NULL})

const char *file_text(const char *path);
void put_file(const char *path, const char *text);
