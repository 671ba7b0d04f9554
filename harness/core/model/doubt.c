#include "harness/core/model/doubt.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

const struct doubt_words doubt_words[DOUBT_COUNT] = {
    [DOUBT_DEBUG_BUILD] =
        {"debug-build", "The kernels were built for debugging, which makes them many times slower",
         "Take -G out of NVCC_APPEND_FLAGS, NVCC_PREPEND_FLAGS and CUDAFLAGS, and build again "
         "after `make clean`"},
    [DOUBT_BUILD_FLAGS] =
        {"build-flags", "The kernels were built with options that change their machine code",
         "See build_flags in run.csv, and build again without them after `make clean`"},
    [DOUBT_JIT] = {"jit",
                   "The driver compiled the kernels from code for an older card, so their machine "
                   "code is unchecked",
                   "Build again with `make ARCHS=NN` for this card, and a toolkit that knows it"},
    [DOUBT_PROFILER] = {"profiler",
                        "A profiler was attached, which slows launches and may serialise them",
                        "Run without it, or use --once"},
    [DOUBT_LAUNCH_BLOCKING] =
        {"launch-blocking",
         "Queued launches took as long as awaited ones, as they do with CUDA_LAUNCH_BLOCKING=1",
         "Measure again: warpgauge ignores that variable"},
    [DOUBT_OTHER_PROCESS] = {"other-process",
                             "Another process was using the card, so times may be too long",
                             "Measure again when nvidia-smi shows the card idle"},
    [DOUBT_MPS] = {"mps", "The card was shared through MPS, so times may be too long",
                   "Stop MPS, and measure again"},
    [DOUBT_BUSY_HOST] = {"busy-host",
                         "Other work kept the host's cores busy, so the CPU and whatever it times "
                         "may seem too slow",
                         "Measure again on an idle host, or give the run cores of its own"},
    [DOUBT_BUSY_LINK] = {"busy-link",
                         "Other traffic shared the link or the host's memory, so pinned copies "
                         "may seem too slow",
                         "Measure again when the host's other cards and its network are idle"},
    [DOUBT_ONE_CORE] = {"one-core",
                        "\"All cores\" was one core, as when OpenMP's threads are bound",
                        "If the job had more cores, measure again"},
    [DOUBT_THROTTLED] =
        {"throttled", "The card was throttled: power or heat held its clock down",
         "Compare sm_mhz between the points, and look at the cooling and the power limit"},
    [DOUBT_COUNTER_MISMATCH] =
        {"counter-mismatch", "A counter shows that a kernel did not do what its experiment claims",
         "See the points' notes, and read the machine code with `make sass`"},
    [DOUBT_UNVERIFIED] = {"unverified",
                          "Nothing checked that the timed work computes the right thing",
                          "Add trial.expect to the experiment"},
    [DOUBT_ABOVE_CEILING] = {"above-ceiling", "A rate is far above the card's measured ceiling",
                             "Check the count in bytes or flops, and name any arithmetic but FP32, "
                             "as in flops(n, \"tensor_tf32\")"},
    [DOUBT_UNKNOWN] = {"unknown", "The run records a doubt that this version does not know",
                       "Read the run with the version that wrote it"},
};

struct doubt_names doubts_text(doubt_set doubts)
{
    struct doubt_names names = {""};
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++) {
        const size_t used = strlen(names.text);
        if (doubts & DOUBT(doubt))
            snprintf(names.text + used, sizeof names.text - used, "%s%s", used > 0 ? " " : "",
                     doubt_words[doubt].name);
    }
    return names;
}

static enum doubt doubt_named(const char *word, size_t length)
{
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (strncasecmp(word, doubt_words[doubt].name, length) == 0 &&
            !doubt_words[doubt].name[length])
            return doubt;
    return DOUBT_UNKNOWN;
}

doubt_set doubts_parse(const char *text)
{
    doubt_set doubts = 0;
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        doubts |= DOUBT(doubt_named(text, length));
        text += length;
    }
    return doubts;
}
