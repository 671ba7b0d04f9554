#pragma once

/* The innermost line of the user's own code in a stack of EVENT_CALLER_STACK, as file:line. It is
 * empty where that code has no debug information, or there is no addr2line. The caller frees it. */
char *stack_line(const char *stack);
