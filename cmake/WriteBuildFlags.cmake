# nvcc also takes options from two variables, which are read here when it reads them: at build time.
string(REGEX MATCHALL "[^ \t\n\"']+" flags "$ENV{NVCC_PREPEND_FLAGS} ${FLAGS} $ENV{NVCC_APPEND_FLAGS}")
list(FILTER flags INCLUDE REGEX "^[-A-Za-z0-9_=.,+:]+$")
list(JOIN flags " " flags)
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "harness/core/base/version.h"
const char kernel_build_flags[] = "@flags@";
]])
