#include "harness/measure/host.h"

#include "harness/base/stats.h"
#include "harness/base/text.h"
#include "harness/base/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

struct kernel_line {
    char text[4096];
};

/* The rest of the first line that starts so, in one of the kernel's files. */
static struct kernel_line line_of(const char *path, const char *start)
{
    struct kernel_line line = {""}, found = {""};
    FILE *stream = fopen(path, "re");
    while (stream && !*found.text && fgets(line.text, sizeof line.text, stream))
        if (strncmp(line.text, start, strlen(start)) == 0)
            snprintf(found.text, sizeof found.text, "%s", text_trim(line.text + strlen(start)));
    if (stream)
        fclose(stream);
    return found;
}

static struct kernel_line pci_attribute(const char *address, const char *name)
{
    char *path = text_format("/sys/bus/pci/devices/%s/%s", address, name);
    const struct kernel_line line = line_of(path, "");
    free(path);
    return line;
}

/* From a list such as "0-15,32-47". */
static cpu_set_t cpus_of(char *list)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    while (list && *list) {
        char *end = NULL;
        const size_t first = strtoul(strsep(&list, ","), &end, 10);
        const size_t last = *end == '-' ? strtoul(end + 1, NULL, 10) : first;
        for (size_t cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++)
            CPU_SET(cpu, &cpus);
    }
    return cpus;
}

/* NAN where the control group sets no quota. */
static double quota_cores(void)
{
    struct kernel_line both = line_of("/sys/fs/cgroup/cpu.max", "");
    char *period = both.text;
    const double quota = parse_number(strsep(&period, " "));
    const double cores =
        period ? quota / parse_number(period)
               : parse_number(line_of("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "").text) /
                     parse_number(line_of("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "").text);
    return cores > 0 ? cores : NO_VALUE;
}

struct host host_describe(const char *card_pci_address)
{
    struct host host = {.numa_node =
                            parse_number(pci_attribute(card_pci_address, "numa_node").text)};
    struct utsname system;
    uname(&system);
    const struct kernel_line model = line_of("/proc/cpuinfo", "model name\t:");
    const bool named = *model.text && !text_equal(model.text, "unknown");
    snprintf(host.cpu_name, sizeof host.cpu_name, "%.127s", named ? model.text : system.machine);

    sched_getaffinity(0, sizeof host.permitted, &host.permitted);
    host.cores = (unsigned)fmax(1, fmin(CPU_COUNT(&host.permitted), quota_cores()));
    struct kernel_line list = pci_attribute(card_pci_address, "local_cpulist");
    const cpu_set_t local = cpus_of(list.text);
    CPU_AND(&host.near_card, &host.permitted, &local);
    if (!(host.numa_node >= 0) || CPU_COUNT(&host.near_card) == 0) {
        host.numa_node = NO_VALUE;
        host.near_card = host.permitted;
    }
    return host;
}

void host_bind(const struct host *host, bool near_card)
{
    if (!isnan(host->numa_node))
        sched_setaffinity(0, sizeof(cpu_set_t), near_card ? &host->near_card : &host->permitted);
}
