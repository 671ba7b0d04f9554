#pragma once

/* After `struct`: the compiler warns of an initialiser that does not name its fields. */
#if __has_attribute(designated_init) && !defined(__cplusplus)
#define NAMED_FIELDS __attribute__((designated_init))
#else
#define NAMED_FIELDS
#endif
