#include "harness/suite/own/own_file.h"

#include "harness/suite/own/point.h"
#include "harness/suite/trial/trial_state.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* For a body to come to its last axis, and for the file to be loaded. */
enum { DECLARING_SECONDS = 2, LOADING_SECONDS = 60 };

/* Shared with the processes that fill it. */
static struct file {
    int library, toolkit_version;
    const char *name;
    double limit_seconds;
    struct outlines outlines;
    const struct experiment *experiments[MOST_OUTLINES];
    bool is_loaded;
    struct error mistake;
} * file;

static struct warpgauge_file *load(struct error *error)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file->library);
    void *handle = dlopen(path, RTLD_NOW);
    struct warpgauge_file *loaded = handle ? dlsym(handle, "warpgauge_loaded") : NULL;
    if (!handle)
        fail(error, "cannot load it: %s", text_after(dlerror(), path));
    else if (!loaded || !loaded->experiments)
        fail(error,
             "it has no experiment: include <warpgauge.cuh>, and write WARPGAUGE(name) { ... }");
    return loaded && loaded->experiments ? loaded : NULL;
}

static struct body body_of(struct warpgauge_file *loaded, size_t index)
{
    const struct warpgauge_experiment *experiment = loaded->experiments;
    for (size_t i = 0; i < index; i++)
        experiment = experiment->next;
    return (struct body){loaded, experiment->body, &file->outlines, &file->outlines.items[index],
                         file->limit_seconds};
}

static void measure(struct trial *trial, struct point point)
{
    (void)point;
    struct warpgauge_file *loaded = load(&trial->error);
    trial_require(trial, loaded);
    const struct body body =
        body_of(loaded, (size_t)((const struct outline *)trial->experiment - file->outlines.items));
    body_measure(&body, trial);
    fflush(stdout);
}

static void name_experiments(struct warpgauge_file *loaded)
{
    file->toolkit_version = loaded->toolkit_version;
    for (const struct warpgauge_experiment *each = loaded->experiments; each; each = each->next)
        if (!outlines_add(&file->outlines, each->name, file->name, &file->mistake))
            return;
    file->is_loaded = true;
}

/* The handlers that this process inherited are its parent's. */
static void leave_at_once(void)
{
    _exit(0);
}

/* The body may print, crash or exit for want of a GPU. What it has declared until then counts. */
static _Noreturn void declare(size_t index)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int descriptor = STDIN_FILENO; nowhere >= 0 && descriptor <= STDERR_FILENO; descriptor++)
        dup2(nowhere, descriptor);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    atexit(leave_at_once);
    alarm(LOADING_SECONDS);
    struct warpgauge_file *loaded = load(&file->mistake);
    if (loaded && index == 0)
        name_experiments(loaded);
    alarm(DECLARING_SECONDS);
    if (loaded && file->is_loaded) {
        const struct body body = body_of(loaded, index);
        body_declare(&body, &file->mistake);
    }
    _exit(0);
}

static bool outline_all(struct error *error)
{
    for (size_t i = 0; i == 0 || i < file->outlines.count; i++) {
        fflush(NULL);
        const pid_t child = fork();
        if (child < 0)
            return fail(error, "cannot start a process: %s", strerror(errno));
        if (child == 0)
            declare(i);
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
        if (*file->mistake.message)
            return fail(error, "%s", file->mistake.message);
        if (!file->is_loaded)
            return fail(error, "a global variable's constructor ended it when it was loaded with "
                               "no GPU; move that variable into the experiment's body");
        struct outline *outline = &file->outlines.items[i];
        outline->is_planned = true;
        outline->experiment.measure = measure;
        file->experiments[i] = &outline->experiment;
    }
    return true;
}

bool own_file_open(const struct compilation *compilation, struct suite built_in,
                   double limit_seconds, struct suite *suite, struct source *source,
                   struct error *error)
{
    /* If the caller left it ignored, no child could be waited for. */
    signal(SIGCHLD, SIG_DFL);
    file = mmap(NULL, sizeof *file, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (file == MAP_FAILED)
        return fail(error, "out of host memory");
    const char *name = basename(compilation->source);
    file->name = text_is_utf8(name) ? name : "its file";
    file->limit_seconds = limit_seconds;
    file->outlines.built_in = built_in;
    if (!compile_library(compilation, &file->library, error) || !outline_all(error))
        return fail_within(error, "%s", compilation->source);
    *suite = (struct suite){file->experiments, file->outlines.count};
    *source =
        (struct source){file->name, compile_flags(compilation->options), file->toolkit_version};
    return true;
}
