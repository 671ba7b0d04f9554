/* The limits must pass sound cards of every kind, so they catch gross faults only. A loss of a few
 * percent takes a good card to compare with. docs/cluster.md gives the reason for each. */

#include "harness/analysis/checks/physics.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "harness/core/store/caveats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Shares of a peak. GDDR keeps its ECC in the memory that it protects, and pays for that. */
static const double LEAST_OF_HBM = 0.65, LEAST_OF_GDDR = 0.55, LEAST_OF_GDDR_WITH_ECC = 0.5;
static const double LEAST_OF_ARITHMETIC = 0.7, LEAST_OF_CLOCK = 0.75,
                    LEAST_WHEN_SHORT_OF_POWER = 0.35;
/* Hosts often serve one direction worse than the other. */
static const double LEAST_OF_LINK = 0.45, LEAST_OF_LINK_ONE_WAY = 0.25;
static const double MOST_SM_SLOWDOWN = 1.1;
/* Under this, as on a T4 or an L4, a card is built to slow down under load. */
static const double AMPLE_WATTS_AN_SM = 4;
enum { NARROWEST_HBM_BITS = 1024 };

const char DRAM_ADVICE[] =
    "Look at the memory's clock, temperature and ECC errors in `nvidia-smi -q`.";
static const char CLOCK_ADVICE[] = "Look for a locked clock, a low power limit or poor cooling in "
                                   "`nvidia-smi -q -d CLOCK,POWER,TEMPERATURE,PERFORMANCE`.";
static const char SLOT_ADVICE[] = "Reseat the card and its riser, and compare LnkSta with LnkCap "
                                  "in `lspci -vv`, also for the bridges above it.";
static const char COPY_ADVICE[] = "Look for a narrow link above the card in `lspci -vv`, for PCIe "
                                  "replays in `nvidia-smi -q`, and at the IOMMU and the NUMA node.";

struct examination {
    const struct run *run;
    const struct constants *constants;
    struct checklist *checklist;
    throttle_set throttled;
    /* The first reason for throttling that this version does not know; else empty. */
    char unknown_throttle[40];
};

static double stated(const struct examination *exam, const char *key)
{
    return parse_number(run_metadata(exam->run, key));
}

static bool is(const struct examination *exam, const char *key)
{
    return text_equal(run_metadata(exam->run, key), "true");
}

static void read_throttling(struct examination *exam)
{
    char *words = text_copy(run_metadata(exam->run, "throttled"));
    text_lower(words);
    for (char *rest = NULL, *word = strtok_r(words, " ,;", &rest); word;
         word = strtok_r(NULL, " ,;", &rest)) {
        const unsigned reason = term_index(throttle_names, THROTTLE_COUNT, word);
        if (reason < THROTTLE_COUNT)
            exam->throttled |= THROTTLE(reason);
        else if (!*exam->unknown_throttle)
            memcpy(exam->unknown_throttle, word,
                   text_utf8_length(word, strnlen(word, sizeof exam->unknown_throttle - 1)));
    }
    free(words);
}

static bool throttled_by(const struct examination *exam, enum throttle reason)
{
    return exam->throttled & THROTTLE(reason);
}

/* By the limit that it came with, since a cap that somebody set is no excuse. */
static bool is_short_of_power(const struct examination *exam)
{
    const bool may_be_limited = throttled_by(exam, THROTTLE_POWER_LIMIT) ||
                                *exam->unknown_throttle ||
                                !*run_metadata(exam->run, "driver_version");
    const double built_for = stated(exam, "default_power_limit_w"),
                 watts = built_for > 0 ? built_for : stated(exam, "power_limit_w");
    /* A slice's SMs are few, but the power limit is the whole card's. */
    return may_be_limited &&
           (is(exam, "mig") || !(watts >= AMPLE_WATTS_AN_SM * stated(exam, "sm_count")));
}

/* The run has a limit, but does not say whether that is the card's own or a cap. */
static bool may_be_capped(const struct examination *exam)
{
    return !is(exam, "mig") && stated(exam, "power_limit_w") > 0 &&
           !(stated(exam, "default_power_limit_w") > 0);
}

/* To follow other words; empty unless the card ran into a limit under its default. */
static struct cap_words {
    char text[80];
} cap_words(const struct examination *exam)
{
    const double set = stated(exam, "power_limit_w"), own = stated(exam, "default_power_limit_w");
    struct cap_words words = {""};
    if (set < own && throttled_by(exam, THROTTLE_POWER_LIMIT))
        snprintf(words.text, sizeof words.text, ", capped at %g W of %g", set, own);
    return words;
}

/* A constant that must reach a share of a reference. */
struct floor {
    const char *name, *constant, *what, *reference_words, *advice;
    enum unit unit;
    double reference, least_share;
    /* Why there is no reference, if there is none. */
    const char *excuse;
    bool is_optional;
    enum subject subject;
    /* It falls with the SM clock, which a power limit holds down. */
    bool follows_clock;
};

static void judge_floor(const struct examination *exam, struct floor floor)
{
    const struct constant *constant = constants_find(exam->constants, floor.constant);
    const double value =
        constant ? constant->estimate.value * unit_factor(constant->unit, floor.unit) : NO_VALUE;
    const double share = floor.follows_clock && is_short_of_power(exam) ? LEAST_WHEN_SHORT_OF_POWER
                                                                        : floor.least_share;
    const struct card_check check = {floor.name,
                                     unit_name(floor.unit),
                                     floor.advice,
                                     .subject = floor.subject,
                                     .value = value,
                                     .reference = floor.reference,
                                     .limit = share * floor.reference};
    if (!(floor.reference > 0)) {
        checklist_add(exam->checklist, check, RESULT_NOT_JUDGED, "%s", floor.excuse);
    } else if (!constant || isnan(value)) {
        checklist_add(exam->checklist, check,
                      floor.is_optional ? RESULT_NOT_JUDGED : RESULT_NOT_MEASURED,
                      "the run has no %s in %s", floor.constant, check.unit);
    } else if (value >= check.limit && value < floor.least_share * floor.reference &&
               may_be_capped(exam)) {
        checklist_add(exam->checklist, check, RESULT_UNCLEAR,
                      "%s at %.0f%% of %s, and the run does not say whether %g W is the card's own "
                      "power limit or a cap",
                      floor.what, 100 * value / floor.reference, floor.reference_words,
                      stated(exam, "power_limit_w"));
    } else {
        const enum card_check_result result = value >= check.limit              ? RESULT_PASS
                                              : excuses_among(constant->doubts) ? RESULT_DOUBTED
                                                                                : RESULT_FAIL;
        checklist_add(exam->checklist, check, result, "%s at %.0f%% of %s%s", floor.what,
                      100 * value / floor.reference, floor.reference_words,
                      floor.follows_clock && result != RESULT_PASS ? cap_words(exam).text : "");
    }
}

static void check_dram(const struct examination *exam)
{
    static const char *const ways[][3] = {{"dram_read", "dram_read_gb_per_s", "DRAM read"},
                                          {"dram_write", "dram_write_gb_per_s", "DRAM write"},
                                          {"dram_copy", "dram_copy_gb_per_s", "DRAM copy"}};
    const bool is_whole = !is(exam, "mig") && !is(exam, "integrated");
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        judge_floor(
            exam,
            (struct floor){
                ways[i][0], ways[i][1], ways[i][2], "its peak", DRAM_ADVICE, UNIT_GB_PER_S,
                .reference = is_whole ? stated(exam, "peak_dram_gb_per_s") : NO_VALUE,
                .least_share = stated(exam, "memory_bus_bits") >= NARROWEST_HBM_BITS ? LEAST_OF_HBM
                               : is(exam, "ecc") ? LEAST_OF_GDDR_WITH_ECC
                                                 : LEAST_OF_GDDR,
                .excuse = is(exam, "mig") ? "a MIG slice has an unknown share of the memory bus"
                          : is(exam, "integrated")
                              ? "an integrated GPU does not know its memory's peak"
                              : "the memory's peak is not known"});
}

static void check_arithmetic(const struct examination *exam)
{
    static const char *const types[][4] = {
        {"fp32", "fp32_gflop_per_s", "FP32", "peak_fp32_gflop_per_s"},
        {"fp64", "fp64_gflop_per_s", "FP64", "peak_fp64_gflop_per_s"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        judge_floor(exam,
                    (struct floor){types[i][0], types[i][1], types[i][2], "its peak", CLOCK_ADVICE,
                                   UNIT_GFLOP_PER_S, .reference = stated(exam, types[i][3]),
                                   .least_share = LEAST_OF_ARITHMETIC, .follows_clock = true,
                                   .excuse = "this architecture's peak is not known"});
}

static void check_clock(const struct examination *exam)
{
    judge_floor(exam, (struct floor){
                          "loaded_clock", "loaded_sm_mhz", "clock under load", "the stated one",
                          CLOCK_ADVICE, UNIT_MHZ,
                          .reference = is(exam, "integrated") ? NO_VALUE : stated(exam, "sm_mhz"),
                          .least_share = LEAST_OF_CLOCK, .follows_clock = true,
                          .excuse = is(exam, "integrated")
                                        ? "an integrated GPU's clock follows the board's power mode"
                                        : "the card states no clock",
                          .is_optional = !run_lists(exam->run, "health")});
}

static void check_throttling(const struct examination *exam)
{
    static const char *const causes[THROTTLE_COUNT][2] = {
        [THROTTLE_HEAT] = {"heat", "Look at the fans, the airflow and the heat sink, and at "
                                   "`nvidia-smi -q -d TEMPERATURE`."},
        [THROTTLE_POWER_BRAKE] = {"the host's power brake",
                                  "Look at the power supplies, their cables and the BMC's log."},
        [THROTTLE_HARDWARE] =
            {"a hardware slowdown",
             "Look at the power cables and the cooling, and at `nvidia-smi -q -d PERFORMANCE`."},
    };
    for (enum throttle reason = THROTTLE_HEAT; reason < THROTTLE_COUNT; reason++) {
        if (throttled_by(exam, reason)) {
            checklist_add(exam->checklist, check_named("throttling", causes[reason][1]),
                          RESULT_FAIL, "throttled by %s", causes[reason][0]);
            return;
        }
    }
    /* The power limit alone does not take a tenth from a card that has power to spare. */
    const bool is_slowed =
        !is_short_of_power(exam) && constants_value(exam->constants, "fp32_gflop_per_s") <
                                        0.9 * stated(exam, "peak_fp32_gflop_per_s");
    const struct card_check check = check_named("throttling", CLOCK_ADVICE);
    if (*exam->unknown_throttle)
        checklist_add(exam->checklist, check, is_slowed ? RESULT_FAIL : RESULT_UNCLEAR,
                      "throttled, for an unknown reason (%s)", exam->unknown_throttle);
    else if (!*run_metadata(exam->run, "driver_version"))
        checklist_add(exam->checklist, check, RESULT_NOT_JUDGED, "NVML was not there to ask");
    else if (*cap_words(exam).text)
        checklist_add(exam->checklist, check, RESULT_PASS, "reached its power limit%s",
                      cap_words(exam).text);
    else
        checklist_add(exam->checklist, check, RESULT_PASS, "%s",
                      throttled_by(exam, THROTTLE_POWER_LIMIT)
                          ? "reached its power limit, as sound cards do"
                          : "never throttled");
}

static void check_slowest_sm(const struct examination *exam)
{
    const struct constant *slowdown = constants_find(exam->constants, "slowest_sm_slowdown");
    const struct card_check check = {
        "slowest_sm",
        unit_name(UNIT_RATIO),
        "Every grid waits for that SM. health.csv names it; if the "
        "same one is slow again after a reset, have the card replaced.",
        .value = slowdown ? slowdown->estimate.value : NO_VALUE,
        .reference = 1,
        .limit = MOST_SM_SLOWDOWN};
    if (!slowdown) {
        checklist_add(exam->checklist, check,
                      run_lists(exam->run, "health") ? RESULT_NOT_MEASURED : RESULT_NOT_JUDGED,
                      "the run has no slowest_sm_slowdown");
        return;
    }
    const enum card_check_result result = check.value <= check.limit        ? RESULT_PASS
                                          : excuses_among(slowdown->doubts) ? RESULT_DOUBTED
                                                                            : RESULT_FAIL;
    checklist_add(exam->checklist, check, result, "slowest SM %.0f%% behind the median one",
                  100 * (check.value - 1));
}

/* One way, after the line code. NAN for a generation that is newer than this program. */
static double link_gb_per_s(double generation, double lanes)
{
    static const double lane_gb_per_s[] = {0.25, 0.5, 0.985, 1.969, 3.938, 7.563};
    for (size_t i = 0; i < COUNT_OF(lane_gb_per_s); i++)
        if (generation == (double)(i + 1))
            return lane_gb_per_s[i] * lanes;
    return NO_VALUE;
}

/* Why the card has no PCIe link to judge, or NULL. */
static const char *without_link(const struct examination *exam)
{
    const double generation = stated(exam, "pcie_max_generation"),
                 lanes = stated(exam, "pcie_max_width");
    if (is(exam, "integrated"))
        return "an integrated GPU has no PCIe link";
    if (!(generation > 0 && lanes > 0 && stated(exam, "pcie_generation") > 0 &&
          stated(exam, "pcie_width") > 0))
        return "the driver did not describe the link";
    /* As on GH200, whose PCIe link carries no data. */
    if (constants_value(exam->constants, "pinned_h2d_gb_per_s") >
        1.5 * link_gb_per_s(generation, lanes))
        return "copies are faster than PCIe, so they take another link";
    return NULL;
}

static void check_link(const struct examination *exam)
{
    static const char *const traits[][3] = {{"pcie_width", "pcie_max_width", "x"},
                                            {"pcie_generation", "pcie_max_generation", "gen "}};
    const char *excuse = without_link(exam);
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        const double now = stated(exam, traits[i][0]), most = stated(exam, traits[i][1]);
        const struct card_check check = {
            traits[i][0],      "",           SLOT_ADVICE, .subject = SUBJECT_LINK, .value = now,
            .reference = most, .limit = most};
        if (excuse)
            checklist_add(exam->checklist, check, RESULT_NOT_JUDGED, "%s", excuse);
        else
            checklist_add(exam->checklist, check, now < most ? RESULT_FAIL : RESULT_PASS,
                          "PCIe %s%g of %s%g", traits[i][2], now, traits[i][2], most);
    }
}

/* Against the link as it is, so that a narrow link is one failure and not three. */
static void check_copies(const struct examination *exam)
{
    static const char *const ways[][3] = {
        {"pinned_h2d", "pinned_h2d_gb_per_s", "pinned uploads"},
        {"pinned_d2h", "pinned_d2h_gb_per_s", "pinned downloads"}};
    const char *excuse =
        is(exam, "mig") ? "a MIG slice shares the link with the other slices" : without_link(exam);
    const double rate =
        excuse ? NO_VALUE
               : link_gb_per_s(stated(exam, "pcie_generation"), stated(exam, "pcie_width"));
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        judge_floor(
            exam, (struct floor){
                      ways[i][0], ways[i][1], ways[i][2], "the link's rate", COPY_ADVICE,
                      UNIT_GB_PER_S, .subject = SUBJECT_LINK, .reference = rate,
                      .least_share =
                          constants_value(exam->constants, ways[1 - i][1]) >= LEAST_OF_LINK * rate
                              ? LEAST_OF_LINK_ONE_WAY
                              : LEAST_OF_LINK,
                      .excuse = excuse ? excuse : "the rate of this PCIe generation is not known"});
}

static void check_results(const struct examination *exam)
{
    const char *where = "";
    const double failed =
        fmax((double)run_failed_points(exam->run, &where), stated(exam, "failed_points"));
    const struct card_check check = {
        "results",
        "",
        "Look for Xid errors in the kernel's log, and at `nvidia-smi -q -d ECC,ROW_REMAPPER`. Keep "
        "jobs off the card until the cause is known.",
        .value = failed,
        .reference = NO_VALUE,
        .limit = 0};
    if (failed > 0)
        checklist_add(exam->checklist, check, RESULT_FAIL, "wrong or no result at %g point%s%s%s",
                      failed, failed == 1 ? "" : "s", *where ? ": " : "", where);
    else if (!is(exam, "complete"))
        checklist_add(exam->checklist, check, RESULT_NOT_MEASURED,
                      "the run was stopped before its end");
    else
        checklist_add(exam->checklist, check, RESULT_PASS, "no wrong result");
}

/* Causes come before their effects. */
void check_physics(const struct run *run, const struct constants *constants,
                   struct checklist *checklist)
{
    struct examination exam = {run, constants, checklist};
    read_throttling(&exam);
    check_results(&exam);
    check_throttling(&exam);
    check_clock(&exam);
    check_slowest_sm(&exam);
    check_arithmetic(&exam);
    check_dram(&exam);
    check_link(&exam);
    check_copies(&exam);
}
