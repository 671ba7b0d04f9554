#pragma once

#include "harness/measure/descriptor.h"

struct suite all_experiments(void);
