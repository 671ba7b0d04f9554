#pragma once

/* Opens the body that the linker's --wrap=name puts in the function's place, and declares the
 * original as real_name. */
#define REAL_AND_WRAPPED(type, name, parameters)                                                   \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrapped_##name parameters __asm__("__wrap_" #name);                                       \
    type wrapped_##name parameters
