/* The fake's cards, sensors and clock. */

#include "harness/core/base/clock.h"
#include "harness/core/base/stats.h"
#include "harness/suite/machine/host_load.h"
#include "tests/support/fake/internal.h"

#include <stdio.h>

struct fake fake;

static const struct card *open_card;

void fake_reset(void)
{
    fake = (struct fake){
        .pinnable_bytes = SIZE_MAX, .slowness = 1, .boost = 1, .clock_overhead_cycles = 2};
    fake.power_limit_w = 700;
    fake.temperature_c = 40;
    fake.energy_step_us = 100e3;
    fake.xids.known = true;
    fake_add_card(fake_h100);
}

void fake_add_card(struct card card)
{
    snprintf(card.uuid, sizeof card.uuid, "GPU-fa%02u-0123", fake.card_count);
    snprintf(card.pci_address, sizeof card.pci_address, "fake:%u", fake.card_count);
    card.launches_cooperatively = card.architecture >= 60;
    fake.cards[fake.card_count++] = card;
}

const struct card *fake_open_card(void)
{
    return open_card;
}

bool fake_alive(struct error *error)
{
    return !fake.lost || fail_as(error, ERROR_DEVICE_LOST, "the fake fell off the bus");
}

void fake_spend(double time_us)
{
    fake.now_us += time_us * fake.slowness;
    fake.busy_us += time_us * fake.slowness;
}

double clock_seconds(void)
{
    fake.now_us += 0.03;
    return fake.now_us / 1e6;
}

bool gpu_count(unsigned *count, struct error *error)
{
    *count = fake.card_count;
    return *count > 0 || fail_as(error, ERROR_NO_GPU, "the fake has no GPU");
}

bool gpu_describe(unsigned index, struct card *card, struct error *error)
{
    if (index >= fake.card_count)
        return fail(error, "the fake has no GPU %u", index);
    *card = fake.cards[index];
    return true;
}

struct gpu_versions gpu_versions(void)
{
    return (struct gpu_versions){13010, 12060};
}

bool gpu_open(unsigned index, struct card *card, struct error *error)
{
    if (fake.busy_cards >> index & 1)
        return fail(error, "the fake is held by another process");
    open_card = &fake.cards[index];
    *card = *open_card;
    if (card->code_architecture == 0)
        card->code_architecture = card->architecture;
    return true;
}

void gpu_close(void)
{
    open_card = NULL;
}

void *gpu_context(void)
{
    return &fake;
}

void gpu_begin_range(const char *name)
{
    (void)name;
}

void gpu_end_range(void)
{
}

void sensors_open(const struct card *card)
{
    (void)card;
}

struct sensor_reading sensors_read(void)
{
    const bool hot = fake.throttled || fake.now_us < fake.throttled_until_us;
    const throttle_set reasons =
        fake.reasons | fake.fleeting_reasons | (hot ? THROTTLE(THROTTLE_HEAT) : 0);
    fake.fleeting_reasons = 0;
    return fake.without_nvml
               ? (struct sensor_reading){NO_VALUE, NO_VALUE}
               : (struct sensor_reading){open_card->sm_mhz * fake.boost, reasons != 0, reasons};
}

double sensors_power_w(void)
{
    return fake.without_nvml ? NO_VALUE : FAKE_POWER_W;
}

double sensors_instant_power_w(void)
{
    fake.instant_error_w = -fake.instant_error_w;
    return fake.instant_power_w > 0 ? fake.instant_power_w + fake.instant_error_w : NO_VALUE;
}

double sensors_energy_j(void)
{
    static double step, joules, seen_busy_us;
    /* Queued work runs while a real card answers, and here it has already run. */
    fake.now_us += fake.busy_us == seen_busy_us ? 1000 : 0;
    seen_busy_us = fake.busy_us;
    if (floor(fake.now_us / fake.energy_step_us) != step) {
        step = floor(fake.now_us / fake.energy_step_us);
        joules = ((FAKE_IDLE_W + fake.extra_idle_w) * fake.now_us +
                  FAKE_IDLE_W * fmin(fake.now_us, fake.raised_until_us) +
                  (FAKE_POWER_W - FAKE_IDLE_W) *
                      (fake.busy_us - fmin(fake.busy_us, fake.unnoticed_until_us) / 2)) /
                 1e6;
    }
    return fake.without_nvml ? NO_VALUE : joules;
}

double sensors_power_limit_w(void)
{
    return fake.without_nvml ? NO_VALUE : fake.power_limit_w;
}

double sensors_temperature_c(void)
{
    return fake.without_nvml ? NO_VALUE : fake.temperature_c;
}

struct card_status sensors_status(void)
{
    if (fake.without_nvml)
        return (struct card_status){"",       NO_VALUE, NO_VALUE, NO_VALUE, NO_VALUE,
                                    NO_VALUE, NO_VALUE, NO_VALUE, NO_VALUE};
    return (struct card_status){"999.1", 700, 750, 40, 5, 16, 5, 16, 3};
}

double sensors_processes(void)
{
    const bool gone = fake.others_leave_us > 0 && fake.now_us > fake.others_leave_us;
    return fake.without_nvml ? NO_VALUE : (gone ? 0 : fake.other_processes) + (open_card != NULL);
}

struct error_state sensors_errors(void)
{
    return fake.without_nvml || fake.lost ? error_state_unknown() : fake.errors[fake.launches > 0];
}

void sensors_start_xid_watch(void)
{
}

struct xids sensors_end_xid_watch(void)
{
    return fake.without_nvml ? (struct xids){0} : fake.xids;
}

double host_busy_cores(const struct host *host)
{
    return fake.host_load * host->cores;
}

void sensors_close(void)
{
}
