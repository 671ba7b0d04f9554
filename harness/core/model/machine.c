#include "harness/core/model/machine.h"

#include "harness/core/base/memory.h"

#include <stdlib.h>

double machine_price(struct machine *machine, enum price price)
{
    const char *experiment = price_sources[price].experiment, *name = price_sources[price].constant;
    const double value = constants_value(machine->constants, name);
    if (value > 0) {
        machine->doubts[price] = constants_find(machine->constants, name)->doubts;
        return value;
    }
    if (!machine->first_missing)
        machine->first_missing = name;
    for (size_t i = 0; i < COUNT_OF(machine->experiments_missing); i++) {
        const char **slot = &machine->experiments_missing[i];
        if (!*slot || text_equal(*slot, experiment)) {
            *slot = experiment;
            break;
        }
    }
    return NO_VALUE;
}

bool machine_has(const struct machine *machine, enum price price)
{
    return constants_value(machine->constants, price_sources[price].constant) > 0;
}

bool machine_had_all(const struct machine *machine, struct error *error)
{
    if (!machine->first_missing)
        return true;
    char *experiments = NULL;
    for (size_t i = 0; i < COUNT_OF(machine->experiments_missing); i++)
        if (machine->experiments_missing[i])
            text_append(&experiments, " ", "%s", machine->experiments_missing[i]);
    fail(error, "the constant %s is missing; measure a run that includes: %s",
         machine->first_missing, experiments);
    free(experiments);
    return false;
}

doubt_set machine_doubts(const struct machine *machine)
{
    doubt_set doubts = 0;
    for (enum price price = 0; price < PRICE_COUNT; price++)
        doubts |= machine->doubts[price];
    return doubts;
}
