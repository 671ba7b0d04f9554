#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* What a caller may want to do about a failure: the kind picks the exit status, or a skip. */
enum error_kind {
    ERROR_FAILED,
    ERROR_USAGE,
    ERROR_NO_GPU,
    ERROR_NO_ROOM,
    ERROR_DEVICE_LOST,
};

struct error {
    enum error_kind kind;
    char message[1024];
};

/* All three return false, so that a failing function can end with `return fail(...)`. */
PRINTF_LIKE(2) bool fail(struct error *error, const char *format, ...);
PRINTF_LIKE(3) bool fail_as(struct error *error, enum error_kind kind, const char *format, ...);
/* Puts "<context>: " before the message that is already there. */
PRINTF_LIKE(2) bool fail_within(struct error *error, const char *format, ...);

/* One line on standard error, safe for a terminal whatever the arguments hold. */
PRINTF_LIKE(1) void tell(const char *format, ...);
