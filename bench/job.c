#include "bench/job.h"

#include <string.h>

/* Cores share no cache line of the output. */
enum { SHARE_ITEMS = 16 };
/* Less work than this is repeated within a sample, or reading the clock would be much of it. */
static const double LEAST_SAMPLE_FLOP = 1e5, MOST_FORKS = 8;

struct session {
    const struct job *job;
    struct job_args host, device;
    unsigned cores, repeats;
};

size_t job_in_bytes(const struct job *job)
{
    return job->real_bytes + job->word_bytes;
}

size_t job_out_bytes(const struct job *job)
{
    return job->check.count * (job->check.element == ELEMENT_F64 ? sizeof(double) : sizeof(float));
}

static void run_on_cores(const struct session *session)
{
    const size_t items = session->job->items;
    const size_t share = ((items - 1) / session->cores / SHARE_ITEMS + 1) * SHARE_ITEMS;
#pragma omp parallel for num_threads(session->cores) schedule(static)
    for (size_t first = 0; first < items; first += share)
        session->job->on_cpu(&session->host, first, first + share < items ? first + share : items);
}

static void run_on_cpu(struct trial *trial, const void *context)
{
    (void)trial;
    const struct session *session = context;
    for (unsigned repeat = 0; repeat < session->repeats; repeat++) {
        if (session->cores > 1)
            run_on_cores(session);
        else
            session->job->on_cpu(&session->host, 0, session->job->items);
    }
}

static void run_on_gpu(struct trial *trial, const void *context)
{
    const struct session *session = context;
    const struct job *job = session->job;
    if (session->host.in)
        trial_copy(trial, (void *)session->device.in, session->host.in, job_in_bytes(job), 0);
    trial_launch(trial, &(struct launch){job->kernel, &session->device, job->blocks, job->threads});
    if (session->host.out)
        trial_copy(trial, session->host.out, session->device.out, job_out_bytes(job), 0);
    trial_wait(trial, 0);
}

static void clear_output(struct trial *trial, const void *context)
{
    const struct session *session = context;
    if (session->device.out) {
        trial_zero(trial, session->device.out, job_out_bytes(session->job));
        trial_wait(trial, 0);
    } else {
        memset(session->host.out, 0, job_out_bytes(session->job));
    }
}

static struct job_args buffers_from(struct trial *trial, const struct job *job,
                                    void *(*source)(struct trial *trial, size_t bytes))
{
    const void *in = source(trial, job_in_bytes(job));
    return (struct job_args){in, source(trial, job_out_bytes(job)), job->items, job->rounds};
}

static void fill_input(struct trial *trial, const struct job *job, const struct job_args *args)
{
    char *in = (char *)args->in;
    trial_fill(trial, in, job->real_bytes,
               job->check.element == ELEMENT_F64 ? PATTERN_DOUBLES : PATTERN_FLOATS, job->seed);
    if (job->word_bytes > 0)
        trial_fill(trial, in + job->real_bytes, job->word_bytes, PATTERN_WORDS, ~job->seed);
}

static void prepare_gpu(struct trial *trial, struct session *session)
{
    const struct job *job = session->job;
    trial_facts(trial, &(struct launch){job->kernel, NULL, job->blocks, job->threads});
    trial_limit_traffic(trial, (double)(job_in_bytes(job) + job_out_bytes(job)));
    trial_limit_launch(trial,
                       job->flop / card_peak_gop_per_s(trial_card(trial), ARITHMETIC_FP32) / 1e3);
    session->device = buffers_from(trial, job, trial_buffer);
    /* A round trip must not pass on what an earlier point left in these buffers. */
    trial_zero(trial, (void *)session->device.in, job_in_bytes(job));
    trial_zero(trial, session->device.out, job_out_bytes(job));
    trial_wait(trial, 0);
}

struct estimate job_measure(struct trial *trial, const struct job *job, enum venue venue)
{
    const bool on_gpu = venue == GPU_RESIDENT || venue == GPU_ROUND_TRIP;
    struct session session = {job, .cores = 1, .repeats = 1};
    if (on_gpu)
        prepare_gpu(trial, &session);
    else if (!job->accumulates)
        session.repeats = (unsigned)fmin(ceil(LEAST_SAMPLE_FLOP / job->flop),
                                         venue == CPU_ALL ? MOST_FORKS : HUGE_VAL);
    /* The CPU works on the very buffers that a round trip copies. */
    if (venue != GPU_RESIDENT)
        session.host = buffers_from(trial, job, trial_pinned);
    const struct job_args *home = venue == GPU_RESIDENT ? &session.device : &session.host;
    fill_input(trial, job, home);
    if (venue == CPU_ALL)
        session.cores = trial_use_all_cores(trial);
    if (!on_gpu)
        trial_detail(trial, "cores", session.cores);

    struct check check = job->check;
    check.output = home->out;
    check.context = job;
    return trial_measure(trial, &(struct measurement){
                                    .timer = TIMER_HOST,
                                    .work = on_gpu ? run_on_gpu : run_on_cpu,
                                    .prepare = job->accumulates ? clear_output : NULL,
                                    .context = &session,
                                    .amount = session.repeats,
                                    .check = check,
                                });
}
