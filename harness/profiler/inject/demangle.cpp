/* C++ only because the demangler's header is. */

#include "harness/profiler/inject/demangle.h"

#include <cstring>
#include <cxxabi.h>

char *demangle(const char *name)
{
    /* A plain C name such as "f" would otherwise be read as a type. */
    return std::strncmp(name, "_Z", 2) == 0 ? abi::__cxa_demangle(name, nullptr, nullptr, nullptr)
                                            : nullptr;
}
