#pragma once

/* All that an experiment needs. CONTRIBUTING.md has a worked example. */

#include "harness/core/base/fit.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/random.h"
#include "harness/suite/points/descriptor.h"
#include "harness/suite/points/results.h"
#include "harness/suite/trial/trial.h"
