#include "harness/core/base/function_name.h"

#include <string.h>

struct span function_name(const char *signature)
{
    static const char anonymous[] = "(anonymous namespace)::";
    const char *start = signature, *end = NULL;
    size_t depth = 0;
    for (const char *at = signature; *at; at++) {
        if (depth == 0 && strncmp(at, anonymous, strlen(anonymous)) == 0) {
            at += strlen(anonymous) - 1;
            start = at + 1;
        } else if (depth == 0 && *at == '(' && at == start) {
            break;
        } else if (depth == 0 && *at == '(') {
            return (struct span){start, (size_t)((end ? end : at) - start)};
        } else if (depth == 0 && *at == ' ') {
            /* What came before was the return type. */
            start = at + 1;
            end = NULL;
        } else if (*at == '<') {
            end = depth++ == 0 && !end ? at : end;
        } else if (*at == '>' && depth > 0) {
            depth--;
        }
    }
    return end ? (struct span){start, (size_t)(end - start)}
               : (struct span){signature, strlen(signature)};
}
