/* Apart from error.c, which code that runs inside other programs links: this prints and allocates.
 */

#include "harness/core/base/text.h"

#include <stdio.h>
#include <stdlib.h>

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
