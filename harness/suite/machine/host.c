#include "harness/suite/machine/host.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/stats.h"
#include "harness/core/base/text.h"
#include "harness/core/base/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

struct kernel_line {
    char text[4096];
};

/* What follows the marker in the first line that has it, in one of the kernel's files. */
PRINTF_LIKE(2)
static struct kernel_line line_after(const char *marker, const char *path_format, ...)
{
    va_list arguments;
    va_start(arguments, path_format);
    char *path = text_vformat(path_format, arguments);
    va_end(arguments);
    struct kernel_line line = {""}, found = {""};
    FILE *stream = fopen(path, "re");
    while (stream && !*found.text && fgets(line.text, sizeof line.text, stream)) {
        char *at = strstr(line.text, marker);
        if (at)
            snprintf(found.text, sizeof found.text, "%s", text_trim(at + strlen(marker)));
    }
    if (stream)
        fclose(stream);
    free(path);
    return found;
}

static struct kernel_line pci_attribute(const char *root, const char *address, const char *name)
{
    return line_after("", "%s/sys/bus/pci/devices/%s/%s", root, address, name);
}

/* The card's folder is a link into that of the port above it. */
static void describe_slot(const char *root, const char *address, struct host *host)
{
    static const double gigatransfers_per_s[] = {2.5, 5, 8, 16, 32, 64, 128};
    const double width = parse_number(pci_attribute(root, address, "../max_link_width").text);
    /* From a line such as "16.0 GT/s PCIe". */
    const double speed = strtod(pci_attribute(root, address, "../max_link_speed").text, NULL);
    /* Linux gives 0 or 255 for a width that it does not know. */
    host->slot_width = width >= 1 && width <= 32 ? width : NO_VALUE;
    host->slot_generation = NO_VALUE;
    for (size_t i = 0; i < COUNT_OF(gigatransfers_per_s); i++)
        if (speed == gigatransfers_per_s[i])
            host->slot_generation = (double)i + 1;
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

/* Both read a control group of version 2 or 1, and give NAN where it sets no limit. */
static double quota_cores(const char *group)
{
    struct kernel_line both = line_after("", "%s/cpu.max", group);
    char *period = both.text;
    const double quota = parse_number(strsep(&period, " "));
    const double cores = period
                             ? quota / parse_number(period)
                             : parse_number(line_after("", "%s/cpu.cfs_quota_us", group).text) /
                                   parse_number(line_after("", "%s/cpu.cfs_period_us", group).text);
    return cores > 0 ? cores : NO_VALUE;
}

static double limit_bytes(const char *group)
{
    return fmin(parse_number(line_after("", "%s/memory.max", group).text),
                parse_number(line_after("", "%s/memory.limit_in_bytes", group).text));
}

typedef double group_limit(const char *group);

/* A scheduler sets its limits on a job's group, which is some levels above the process's own. */
static double tightest_above(const char *root, const char *mount, const char *own_group,
                             group_limit *limit_of)
{
    char *path = text_copy(own_group);
    double least = NO_VALUE;
    for (char *end = strchr(path, '\0'); end; end = strrchr(path, '/')) {
        *end = '\0';
        char *group = text_format("%s/sys/fs/cgroup/%s%s", root, mount, path);
        least = fmin(least, limit_of(group));
        free(group);
    }
    free(path);
    return least;
}

static bool lists_controller(const char *controllers, const char *controller)
{
    char *list = text_format(",%s,", controllers), *item = text_format(",%s,", controller);
    const bool listed = strstr(list, item) != NULL;
    free(list);
    free(item);
    return listed;
}

/* A line of /proc/self/cgroup reads ID:CONTROLLERS:GROUP. Version 2 lists no controllers. Version 1
 * lists them in any order, and is mounted under that list or under the one controller's name. */
static double tightest(const char *root, const char *controller, group_limit *limit_of)
{
    char *path = text_format("%s/proc/self/cgroup", root);
    FILE *stream = fopen(path, "re");
    double least = NO_VALUE;
    for (struct kernel_line line; stream && fgets(line.text, sizeof line.text, stream);) {
        char *group = text_trim(line.text);
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group || (*controllers && !lists_controller(controllers, controller)))
            continue;
        least = fmin(least, tightest_above(root, controllers, group, limit_of));
        if (*controllers)
            least = fmin(least, tightest_above(root, controller, group, limit_of));
    }
    if (stream)
        fclose(stream);
    free(path);
    return least;
}

static size_t usable_bytes(const char *root)
{
    const double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (size_t)fmin(machine, tightest(root, "memory", limit_bytes));
}

struct host host_describe(const char *root, const char *card_pci_address)
{
    struct host host = {
        .memory_bytes = usable_bytes(root),
        .numa_node = parse_number(pci_attribute(root, card_pci_address, "numa_node").text),
    };
    describe_slot(root, card_pci_address, &host);
    struct utsname system;
    uname(&system);
    const struct kernel_line model = line_after("model name\t:", "%s/proc/cpuinfo", root);
    const bool named = *model.text && !text_equal(model.text, "unknown");
    snprintf(host.cpu_name, sizeof host.cpu_name, "%.127s", named ? model.text : system.machine);

    sched_getaffinity(0, sizeof host.permitted, &host.permitted);
    const double quota = tightest(root, "cpu", quota_cores);
    host.cores = (unsigned)fmax(1, fmin(CPU_COUNT(&host.permitted), quota));
    struct kernel_line list = pci_attribute(root, card_pci_address, "local_cpulist");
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
    sched_setaffinity(0, sizeof(cpu_set_t), near_card ? &host->near_card : &host->permitted);
}

void host_take_core(const struct host *host, unsigned nth)
{
    if (host->cores != (unsigned)CPU_COUNT(&host->permitted))
        return;
    cpu_set_t own = {0};
    for (size_t cpu = 0, seen = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &host->permitted) && seen++ == nth)
            CPU_SET(cpu, &own);
    sched_setaffinity(0, sizeof own, &own);
}

/* From a line such as "MemFree:  1024 kB". */
static double meminfo_bytes(const char *path, const char *name)
{
    return (double)KIB * strtod(line_after(name, "%s", path).text, NULL);
}

size_t host_card_free_bytes(const char *root, const struct card *card, size_t unused_bytes)
{
    if (!card->integrated && !card->memory_is_numa_node)
        return unused_bytes;
    char *path = card->integrated ? text_format("%s/proc/meminfo", root)
                                  : text_format("%s/sys/devices/system/node/node%u/meminfo", root,
                                                card->memory_numa_node);
    /* A node has no MemAvailable. */
    const double available = card->integrated ? meminfo_bytes(path, "MemAvailable:")
                                              : meminfo_bytes(path, "MemFree:") +
                                                    meminfo_bytes(path, " Active(file):") +
                                                    meminfo_bytes(path, " Inactive(file):");
    free(path);
    return (size_t)fmax((double)unused_bytes, fmin(available, (double)card->memory_bytes));
}
