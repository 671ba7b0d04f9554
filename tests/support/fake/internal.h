#pragma once

/* What the fake's own files share. */

#include "tests/support/fake/fake.h"

const struct card *fake_open_card(void);
bool fake_alive(struct error *error);
/* Lets the time of some work pass, at the card's own pace. */
void fake_spend(double time_us);
