#include "harness/core/model/cost.h"

struct term term_of(double amount, double per_second, double penalty)
{
    return (struct term){amount, per_second, penalty, amount / per_second * penalty};
}

double price_s(struct machine *machine, enum price price_us)
{
    return machine_price(machine, price_us) / 1e6;
}

double price_per_s(struct machine *machine, enum price price)
{
    return machine_price(machine, price) * 1e9;
}
