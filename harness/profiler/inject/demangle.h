#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* NULL for a name that is not mangled. The caller frees it. */
char *demangle(const char *name);

#ifdef __cplusplus
}
#endif
