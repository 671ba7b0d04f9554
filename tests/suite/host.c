#include "harness/suite/machine/host.h"
#include "harness/core/base/files.h"
#include "harness/core/base/text.h"
#include "harness/core/base/units.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <unistd.h>

static void plant(const char *folder, const char *name, const char *text)
{
    struct error error;
    cr_assert(make_folders(scratch_path(folder), &error));
    put_file(scratch_path(kept(text_format("%s/%s", folder, name))), text);
}

static struct host described(void)
{
    return host_describe(scratch_path(""), "0000:17:00.0");
}

Test(host, a_machine_that_tells_nothing_is_not_bound_or_limited)
{
    const struct host host = described();
    cr_expect(isnan(host.numa_node));
    cr_expect_eq(host.cores, (unsigned)CPU_COUNT(&host.permitted));
    cr_expect_gt(host.memory_bytes, 256 * MIB);
    cr_expect_str_not_empty(host.cpu_name);
}

Test(host, the_limits_of_a_job_are_found_in_a_group_further_up)
{
    plant("proc", "cpuinfo", "model\t\t: 143\nmodel name\t: Abacus 3000\n");
    plant("proc/self", "cgroup", "0::/job/step\n");
    plant("sys/fs/cgroup/job/step", "memory.max", "max\n");
    plant("sys/fs/cgroup/job/step", "cpu.max", "max 100000\n");
    plant("sys/fs/cgroup/job", "memory.max", "104857600\n");
    plant("sys/fs/cgroup/job", "cpu.max", "150000 100000\n");
    const struct host host = described();
    cr_expect_eq(host.memory_bytes, 100 * MIB);
    cr_expect_eq(host.cores, 1);
    cr_expect_str_eq(host.cpu_name, "Abacus 3000");
}

Test(host, so_are_those_of_the_older_control_groups)
{
    plant("proc/self", "cgroup", "5:memory:/job\n4:cpu,cpuacct:/job\n0::/\n");
    plant("sys/fs/cgroup/memory", "memory.limit_in_bytes", "9223372036854771712\n");
    plant("sys/fs/cgroup/memory/job", "memory.limit_in_bytes", "104857600\n");
    plant("sys/fs/cgroup/cpu/job", "cpu.cfs_quota_us", "50000\n");
    plant("sys/fs/cgroup/cpu/job", "cpu.cfs_period_us", "100000\n");
    cr_expect_eq(described().memory_bytes, 100 * MIB);
    cr_expect_eq(described().cores, 1);
}

/* The line of /proc/self/cgroup, and the folder under /sys/fs/cgroup that has half a core. */
static unsigned cores_under(const char *line, const char *group)
{
    remove_tree(scratch_path("sys"));
    plant("proc/self", "cgroup", kept(text_format("6:cpuset:/\n%s\n0::/\n", line)));
    const char *folder = kept(text_format("sys/fs/cgroup/%s", group));
    plant(folder, "cpu.cfs_quota_us", "50000\n");
    plant(folder, "cpu.cfs_period_us", "100000\n");
    return described().cores;
}

Test(host, an_older_quota_is_found_however_its_controller_is_listed_and_mounted)
{
    cr_expect_eq(cores_under("4:cpuacct,cpu:/job/step", "cpuacct,cpu/job"), 1);
    cr_expect_eq(cores_under("4:cpuacct,cpu:/job", "cpu/job"), 1);
    cr_expect_eq(cores_under("4:cpu,cpuacct:/job", "cpu,cpuacct/job"), 1);
    cr_expect_eq(cores_under("4:cpu:/job", "cpu/job"), 1);
    /* A container sees its own group at the top. */
    cr_expect_eq(cores_under("4:cpu:/docker/1f2e", "cpu"), 1);
    const cpu_set_t permitted = described().permitted;
    cr_expect_eq(cores_under("4:cpuacct:/job", "cpu/job"), (unsigned)CPU_COUNT(&permitted));
}

Test(host, so_is_an_older_limit_on_memory)
{
    plant("proc/self", "cgroup", "5:hugetlb,memory:/job\n");
    plant("sys/fs/cgroup/hugetlb,memory/job", "memory.limit_in_bytes", "104857600\n");
    cr_expect_eq(described().memory_bytes, 100 * MIB);
}

Test(host, the_page_cache_in_a_cards_memory_counts_as_free)
{
    const char *root = scratch_path("");
    const struct card h100 = {.memory_bytes = 80 * GIB};
    const struct card gb10 = {.memory_bytes = 120 * GIB, .integrated = true};
    const struct card gh200 = {
        .memory_bytes = 96 * GIB, .memory_is_numa_node = true, .memory_numa_node = 1};
    cr_expect_eq(host_card_free_bytes(root, &gb10, GIB), GIB);
    cr_expect_eq(host_card_free_bytes(root, &gh200, GIB), GIB);
    plant("proc", "meminfo", "MemFree:  1048576 kB\nMemAvailable:  104857600 kB\n");
    plant("sys/devices/system/node/node1", "meminfo",
          "Node 1 MemFree:  1048576 kB\nNode 1 Active(anon):  9999999 kB\n"
          "Node 1 Active(file):  31457280 kB\nNode 1 Inactive(file):  52428800 kB\n");
    cr_expect_eq(host_card_free_bytes(root, &h100, GIB), GIB);
    cr_expect_eq(host_card_free_bytes(root, &gb10, GIB), 100 * GIB);
    cr_expect_eq(host_card_free_bytes(root, &gh200, GIB), 81 * GIB);
}

Test(host, binds_to_the_permitted_cores_near_the_card_and_lets_go)
{
    const char *card = "sys/bus/pci/devices/0000:17:00.0";
    const int here = sched_getcpu();
    plant(card, "numa_node", "1\n");
    plant(card, "local_cpulist", kept(text_format("5000-5003,%d-%d\n", here, here)));
    const struct host host = described();
    cr_expect_eq(host.numa_node, 1);
    cpu_set_t now;
    host_bind(&host, true);
    sched_getaffinity(0, sizeof now, &now);
    cr_expect(CPU_COUNT(&now) == 1 && CPU_ISSET((size_t)here, &now));
    host_bind(&host, false);
    sched_getaffinity(0, sizeof now, &now);
    cr_expect(CPU_EQUAL(&now, &host.permitted));

    plant(card, "local_cpulist", "5000-5003\n");
    cr_expect(isnan(described().numa_node));
}

Test(host, each_thread_gets_a_core_of_its_own_except_under_a_quota)
{
    struct host host = described();
    cpu_set_t now, taken = {0};
    for (unsigned nth = 0; nth < host.cores; nth++) {
        host_take_core(&host, nth);
        sched_getaffinity(0, sizeof now, &now);
        cr_expect_eq(CPU_COUNT(&now), 1);
        CPU_OR(&taken, &taken, &now);
    }
    cr_expect(CPU_EQUAL(&taken, &host.permitted));

    host_bind(&host, true);
    host.cores--;
    host_take_core(&host, 0);
    sched_getaffinity(0, sizeof now, &now);
    cr_expect(CPU_EQUAL(&now, &host.permitted));
}

static struct host in_slot(const char *width, const char *speed)
{
    remove_tree(scratch_path("sys"));
    plant("sys/devices/port", "max_link_width", width);
    plant("sys/devices/port", "max_link_speed", speed);
    plant("sys/devices/port/card", "max_link_width", "16\n");
    plant("sys/devices/port/card", "max_link_speed", "32.0 GT/s PCIe\n");
    cr_assert(make_folders(scratch_path("sys/bus/pci/devices"), &(struct error){0}));
    cr_assert_eq(
        symlink("../../../devices/port/card", scratch_path("sys/bus/pci/devices/0000:17:00.0")), 0);
    return described();
}

Test(host, the_slot_is_the_port_above_the_card)
{
    cr_expect(isnan(described().slot_width) && isnan(described().slot_generation));
    const struct host narrow = in_slot("8\n", "16.0 GT/s PCIe\n");
    cr_expect(narrow.slot_width == 8 && narrow.slot_generation == 4);
    cr_expect_eq(in_slot("1\n", "2.5 GT/s\n").slot_generation, 1);
    const struct host unknown = in_slot("255\n", "Unknown\n");
    cr_expect(isnan(unknown.slot_width) && isnan(unknown.slot_generation));
}
