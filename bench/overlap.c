#include "bench/advance.h"

#include <string.h>

enum { IN_TURN, PIPELINED, UPLOAD, KERNEL, DOWNLOAD, DUPLEX, SEPARATE, BATCHED };
enum { SIZE_BYTES, STEPS, PIECES };

#define WHOLE_JOB (ONLY(IN_TURN) | ONLY(PIPELINED))
#define STAGES (ONLY(UPLOAD) | ONLY(KERNEL) | ONLY(DOWNLOAD) | ONLY(DUPLEX))
#define SMALL_COPIES (ONLY(SEPARATE) | ONLY(BATCHED))

/* One for each stage, and one to spare. */
enum { PIPELINE_STREAMS = 4 };

struct job {
    unsigned variant;
    size_t words, pieces;
    uint32_t steps;
    /* Pinned. A batch is packed in `host_out`. */
    uint32_t *host_in, *host_out;
    uint32_t *device_in, *device_out;
};

struct piece {
    size_t first, words, bytes;
};

static struct piece piece_of(const struct job *job, size_t index)
{
    const size_t first = job->words * index / job->pieces;
    const size_t words = job->words * (index + 1) / job->pieces - first;
    return (struct piece){first, words, words * sizeof(uint32_t)};
}

static void queue_upload(struct trial *trial, const struct job *job, struct piece piece,
                         unsigned stream)
{
    trial_copy(trial, job->device_in + piece.first, job->host_in + piece.first, piece.bytes,
               stream);
}

static void queue_kernel(struct trial *trial, const struct job *job, struct piece piece,
                         unsigned stream)
{
    queue_advance(trial,
                  (struct advance_args){job->device_out + piece.first, job->device_in + piece.first,
                                        piece.words, recurrence_of(job->steps)},
                  stream);
}

static void queue_download(struct trial *trial, const struct job *job, struct piece piece,
                           unsigned stream)
{
    trial_copy(trial, job->host_out + piece.first, job->device_out + piece.first, piece.bytes,
               stream);
}

/* The variants differ only in the streams that the same calls go to. */
static void run_whole_job(struct trial *trial, const void *context)
{
    const struct job *job = context;
    const unsigned streams = job->variant == PIPELINED ? PIPELINE_STREAMS : 1;
    for (size_t i = 0; i < job->pieces; i++) {
        const struct piece piece = piece_of(job, i);
        const unsigned stream = (unsigned)(i % streams);
        queue_upload(trial, job, piece, stream);
        queue_kernel(trial, job, piece, stream);
        queue_download(trial, job, piece, stream);
    }
    for (unsigned stream = 0; stream < streams && stream < job->pieces; stream++)
        trial_wait(trial, stream);
}

static void run_stage(struct trial *trial, const void *context)
{
    const struct job *job = context;
    const struct piece all = piece_of(job, 0);
    if (job->variant == KERNEL)
        queue_kernel(trial, job, all, 0);
    else if (job->variant == DOWNLOAD)
        queue_download(trial, job, all, 0);
    else
        queue_upload(trial, job, all, 0);
    if (job->variant == DUPLEX) {
        queue_download(trial, job, all, 1);
        trial_wait(trial, 1);
    }
    trial_wait(trial, 0);
}

/* Pieces lie apart on the host, or a batch would need no packing. */
static uint32_t *scattered(const struct job *job, struct piece piece)
{
    return job->host_in + 2 * piece.first + piece.words;
}

static void run_small_copies(struct trial *trial, const void *context)
{
    const struct job *job = context;
    for (size_t i = 0; i < job->pieces; i++) {
        const struct piece piece = piece_of(job, i);
        if (job->variant == BATCHED)
            memcpy(job->host_out + piece.first, scattered(job, piece), piece.bytes);
        else
            trial_copy(trial, job->device_in + piece.first, scattered(job, piece), piece.bytes, 0);
    }
    if (job->variant == BATCHED)
        trial_copy(trial, job->device_in, job->host_out, job->words * sizeof(uint32_t), 0);
    trial_wait(trial, 0);
}

static struct measurement plan_small_copies(struct trial *trial, const struct job *job)
{
    const uint32_t seed = trial_seed(trial);
    for (size_t i = 0; i < job->pieces; i++) {
        const struct piece piece = piece_of(job, i);
        for (size_t word = 0; word < piece.words; word++)
            scattered(job, piece)[word] = pattern_word(seed, piece.first + word);
    }
    /* The last point may have left a right batch there. */
    memset(job->host_out, 0, job->words * sizeof(uint32_t));
    return (struct measurement){.work = run_small_copies,
                                .check =
                                    advanced_check(trial, job->device_in, job->words, seed, 0)};
}

static struct measurement plan_whole_job(struct trial *trial, const struct job *job)
{
    const size_t bytes = job->words * sizeof(uint32_t);
    const uint32_t seed = trial_seed(trial);
    trial_fill(trial, job->host_in, bytes, PATTERN_WORDS, seed);
    /* What the last point left there would hide a stage that ran too early. */
    trial_zero(trial, job->device_in, bytes);
    trial_zero(trial, job->device_out, bytes);
    trial_wait(trial, 0);
    return (struct measurement){
        .work = run_whole_job,
        .check = advanced_check(trial, job->host_out, job->words, seed, job->steps)};
}

static struct measurement plan_stage(struct trial *trial, const struct job *job)
{
    const size_t bytes = job->words * sizeof(uint32_t);
    const uint32_t seed = trial_seed(trial);
    struct measurement measurement = {.work = run_stage};
    if (job->variant == KERNEL) {
        trial_fill(trial, job->device_in, bytes, PATTERN_WORDS, seed);
        measurement.check = advanced_check(trial, job->device_out, job->words, seed, job->steps);
        /* Else a pipeline could gain by running its kernels side by side. */
        if (job->words >= MIB && job->steps >= 1024)
            trial_expect(trial, &counter_sm_active_pct, 80, 100);
        return measurement;
    }
    trial_fill(trial, job->host_in, bytes, PATTERN_WORDS, seed);
    trial_fill(trial, job->device_out, bytes, PATTERN_WORDS, seed);
    measurement.check = advanced_check(
        trial, job->variant == DOWNLOAD ? job->host_out : job->device_in, job->words, seed, 0);
    if (job->variant == DUPLEX)
        measurement.second_check = advanced_check(trial, job->host_out, job->words, seed, 0);
    return measurement;
}

static void measure(struct trial *trial, struct point point)
{
    const size_t bytes = (size_t)point.keys[SIZE_BYTES];
    const unsigned kind = ONLY(point.variant);
    struct job job = {point.variant, bytes / sizeof(uint32_t),
                      kind & STAGES ? 1 : (size_t)point.keys[PIECES],
                      isnan(point.keys[STEPS]) ? 0 : (uint32_t)point.keys[STEPS]};
    /* No SM makes fewer than 32 integer multiply-adds a cycle. */
    const struct card *card = trial_card(trial);
    trial_limit_launch(trial, (double)piece_of(&job, 0).words * job.steps /
                                  (32 * card->sm_mhz * card->sm_count));
    job.host_in = trial_pinned(trial, kind & SMALL_COPIES ? 2 * bytes : bytes);
    job.host_out = trial_pinned(trial, bytes);
    job.device_in = trial_buffer(trial, bytes);
    job.device_out = trial_buffer(trial, bytes);

    struct measurement measurement = kind & WHOLE_JOB ? plan_whole_job(trial, &job)
                                     : kind & STAGES  ? plan_stage(trial, &job)
                                                      : plan_small_copies(trial, &job);
    measurement.timer = TIMER_HOST;
    measurement.context = &job;
    trial_measure(trial, &measurement);
    trial_detail(trial, "piece_bytes", (double)bytes / (double)job.pieces);
}

static struct point control(struct point point)
{
    if (point.variant == IN_TURN)
        point.variant = PIPELINED;
    if (point.variant == SEPARATE)
        point.variant = BATCHED;
    return point;
}

static double time_us_of(const struct findings *findings, struct point point, unsigned variant)
{
    point.variant = variant;
    return findings_result(findings, point).value;
}

/* From the stages alone, with nothing fitted. The first piece passes through all three; each
 * further one adds its share of the slower of the kernel and the bus, which works both ways. */
static double model(const struct findings *findings, struct point point, const void *context)
{
    (void)context;
    if (!(ONLY(point.variant) & WHOLE_JOB))
        return NO_VALUE;
    const double kernel_us = time_us_of(findings, point, KERNEL);
    const double in_turn_us =
        time_us_of(findings, point, UPLOAD) + kernel_us + time_us_of(findings, point, DOWNLOAD);
    if (point.variant == IN_TURN)
        return in_turn_us;
    const double duplex_us = time_us_of(findings, point, DUPLEX), pieces = point.keys[PIECES];
    const double slowest_us = kernel_us > duplex_us ? kernel_us : duplex_us;
    return (in_turn_us + (pieces - 1) * slowest_us) / pieces;
}

static void fit(struct findings *findings)
{
    const struct point whole = {IN_TURN, {32 * MIB, 1024, 1}};
    const struct point pipelined = {PIPELINED, {32 * MIB, 1024, 16}};
    findings_constant(
        findings, "overlap_speedup",
        estimate_ratio(findings_result(findings, whole), findings_result(findings, pipelined)));
    findings_constant(findings, "batching_speedup",
                      findings_slowdown(findings, (struct point){SEPARATE, {MIB, 0, 1024}}));
    findings_model(findings, model, NULL);
}

const struct experiment overlap_experiment = {
    .name = "overlap",
    .bottleneck = BOTTLENECK_TRANSFERS,
    .question = "How much of a transfer can be hidden, and what does batching small copies gain?",
    .how_to_read =
        "In turn, a job takes the sum of its upload, kernel and download. Cut into pieces over "
        "several streams it approaches its slowest stage, until the pieces are so small that the "
        "calls cost more than they hide. Every copy has a fixed cost, so small pieces are better "
        "packed on the host and sent as one; large ones are not. Times are the host's.",
    .variants =
        {
            {"in-turn", "upload, kernel and download of each piece, all in one stream"},
            {"pipelined", "the same, with the pieces dealt out to four streams"},
            {"upload", "that stage alone", ONLY(STEPS) | ONLY(PIECES)},
            {"kernel", "that stage alone", ONLY(PIECES)},
            {"download", "that stage alone", ONLY(STEPS) | ONLY(PIECES)},
            {"duplex", "upload and download at once", ONLY(STEPS) | ONLY(PIECES)},
            {"separate", "one upload for each of the scattered pieces", ONLY(STEPS)},
            {"batched", "the pieces are packed on the host, and uploaded as one", ONLY(STEPS)},
        },
    .axes =
        {
            {"size_bytes", UNIT_BYTES, "bytes of all pieces, each way", 64 * KIB, 256 * MIB, 4},
            {"steps", UNIT_COUNT, "integer multiply-adds of the kernel on each word", 1, 65536, 1},
            {"pieces", UNIT_COUNT, "pieces that the data comes in", 1, 16384, 1},
        },
    .full = {{ONLY(PIPELINED) | STAGES, {"32MiB", "256,1024,3072", "1:256:x2"}},
             {ONLY(IN_TURN), {"32MiB", "256,3072", "1"}},
             {ONLY(IN_TURN), {"32MiB", "1024", "1:256:x4"}},
             {SMALL_COPIES, {"1MiB", "1", "1:4096:x4"}}},
    .quick = {{ONLY(IN_TURN) | STAGES, {"32MiB", "1024", "1"}},
              {ONLY(PIPELINED), {"32MiB", "1024", "16"}},
              {SMALL_COPIES, {"1MiB", "1", "1024"}}},
    .counted = {{ONLY(KERNEL), {"32MiB", "1024", "1"}}},
    .result = {"time_us", UNIT_US, "from the first call until all data has arrived"},
    .details = {{"piece_bytes", UNIT_BYTES, "bytes of one piece"}},
    .counters = {&counter_sm_active_pct},
    .constants =
        {
            {"overlap_speedup", UNIT_RATIO, BETTER_NEITHER, KIND_CURE,
             "Gain from pipelining 32 MiB in 16 pieces, at 1024 multiply-adds a word",
             "overlapping copies and kernel", SIDE_HOST},
            {"batching_speedup", UNIT_RATIO, BETTER_NEITHER, KIND_CURE,
             "Gain from packing 1024 uploads of 1 KiB into one, packing included",
             .side = SIDE_HOST},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 1.6,
};
