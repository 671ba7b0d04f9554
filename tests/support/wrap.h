#pragma once

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are string literals, to be joined. */
#define SYMBOL_OF(prefix, name) __asm__(prefix #name)

/* Opens the body that the linker's --wrap=name puts in the function's place, and declares the
 * original as real_name. A name that is a macro, as some of CUDA's are, stands for its value. */
#define REAL_AND_WRAPPED(type, name, parameters)                                                   \
    type real_##name parameters SYMBOL_OF("__real_", name);                                        \
    type wrapped_##name parameters SYMBOL_OF("__wrap_", name);                                     \
    type wrapped_##name parameters
