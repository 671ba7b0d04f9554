#pragma once

#include "harness/suite/experiment.h"

struct suite all_experiments(void);
