#include "harness/profiler/rules/kernel_name.h"

#include "harness/core/base/function_name.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME_BYTES = 56, LONGEST_ARGUMENTS_BYTES = 16 };

static char *shortened(struct span name)
{
    if (name.length <= LONGEST_NAME_BYTES)
        return text_format("%.*s", (int)name.length, name.start);
    return text_format("%.*s...", (int)text_utf8_length(name.start, LONGEST_NAME_BYTES - 3),
                       name.start);
}

char *kernel_function_name(const struct kernel_record *kernel)
{
    return shortened(function_name(kernel->name));
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* PyTorch runs most operations through a few templates, and names them deep in the arguments. */
static struct span pytorch_operation(const char *arguments)
{
    static const char *const marks[] = {"_kernel_cuda", "KernelImpl", "Functor", "_functor"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *start = strstr(arguments, marks[i]), *end = start;
        if (!start)
            continue;
        while (start > arguments && is_in_word(start[-1]))
            start--;
        while (is_in_word(*end))
            end++;
        return (struct span){start, (size_t)(end - start)};
    }
    return (struct span){0};
}

char *kernel_short_name(const struct kernel_record *kernel)
{
    struct span name = function_name(kernel->name);
    const char *arguments = name.start + name.length;
    const struct span operation =
        strstr(kernel->name, "at::native::") ? pytorch_operation(arguments) : (struct span){0};
    if (operation.length > 0)
        return shortened(operation);
    const size_t length = strcspn(arguments, "(");
    if (*arguments == '<' && length <= LONGEST_ARGUMENTS_BYTES && arguments[length - 1] == '>')
        name.length += length;
    return shortened(name);
}
