#include "harness/suite/runner/watch.h"

#include "harness/core/base/clock.h"
#include "harness/suite/machine/host_load.h"

/* No CUDA process comes and goes faster than the first. A look at the host is dearer. */
static const double CARD_PERIOD_SECONDS = 0.1, HOST_PERIOD_SECONDS = 1;
/* Work on all cores waits for its slowest thread, so one busy core spoils it. A single thread
 * finds a free core until most are taken. */
static const double BUSY_CORES_FOR_ALL = 0.7, BUSY_SHARE_FOR_ONE = 0.6;

static doubt_set card_doubts(const struct row *row, double processes)
{
    return row->used_card && processes > 0 ? DOUBT(DOUBT_OTHER_PROCESS) : 0;
}

static doubt_set host_doubts(const struct watch *watch, const struct row *row, double busy_cores)
{
    const double limit =
        row->used_all_cores ? BUSY_CORES_FOR_ALL : BUSY_SHARE_FOR_ONE * watch->device->host.cores;
    return row->timer == TIMER_HOST && busy_cores >= limit ? DOUBT(DOUBT_BUSY_HOST) : 0;
}

/* Gives the worse of this look and the one before. */
static double note_look(struct lookout *lookout, double found, double *most)
{
    const double worse = fmax(found, lookout->found);
    lookout->found = found;
    lookout->seconds = clock_seconds();
    *most = fmax(*most, found);
    return worse;
}

static double look_at_card(struct watch *watch)
{
    return note_look(&watch->card, device_other_processes(watch->device), &watch->most_processes);
}

static double look_at_host(struct watch *watch)
{
    return note_look(&watch->host, host_busy_cores(&watch->device->host), &watch->most_busy_cores);
}

void watch_look_now(struct watch *watch)
{
    look_at_card(watch);
    look_at_host(watch);
}

struct watch watch_start(struct device_context *device)
{
    struct watch watch = {.device = device, .most_processes = device->other_processes};
    watch_look_now(&watch);
    return watch;
}

void watch_from(struct watch *watch, size_t row)
{
    watch->card.first_row = watch->host.first_row = row;
}

static void judge_by_card(struct watch *watch, struct point_table *table, size_t end)
{
    const double processes = look_at_card(watch);
    for (size_t i = watch->card.first_row; i < end; i++)
        table->rows[i].doubts |= card_doubts(&table->rows[i], processes);
    watch->card.first_row = end;
}

static void judge_by_host(struct watch *watch, struct point_table *table, size_t end)
{
    size_t first = watch->host.first_row;
    while (first < end && table->rows[first].timer != TIMER_HOST)
        first++;
    const double busy_cores = first < end ? look_at_host(watch) : 0;
    for (size_t i = first; i < end; i++)
        table->rows[i].doubts |= host_doubts(watch, &table->rows[i], busy_cores);
    watch->host.first_row = end;
}

void watch_after(struct watch *watch, struct point_table *table, size_t row)
{
    const double now = clock_seconds();
    if (now - watch->card.seconds > CARD_PERIOD_SECONDS)
        judge_by_card(watch, table, row + 1);
    if (now - watch->host.seconds > HOST_PERIOD_SECONDS)
        judge_by_host(watch, table, row + 1);
}

void watch_until(struct watch *watch, struct point_table *table, size_t end)
{
    judge_by_card(watch, table, end);
    judge_by_host(watch, table, end);
}

doubt_set watch_would_doubt(const struct watch *watch, const struct row *row)
{
    return card_doubts(row, watch->card.found) | host_doubts(watch, row, watch->host.found);
}
