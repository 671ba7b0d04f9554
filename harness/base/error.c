#include "harness/base/error.h"

#include "harness/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool fail(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->kind = ERROR_FAILED;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_as(struct error *error, enum error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->kind = kind;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_within(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *context = text_vformat(format, arguments);
    va_end(arguments);
    const struct error cause = *error;
    fail_as(error, cause.kind, "%s: %s", context, cause.message);
    free(context);
    return false;
}

void tell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments);
    va_end(arguments);
    text_flatten(message);
    fprintf(stderr, "warpgauge: %s\n", message);
    free(message);
}
