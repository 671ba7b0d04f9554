#include "harness/suite/own/compile.h"

#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"
#include "harness/suite/own/stamps.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static char *find_nvcc(struct error *error)
{
    if (*variable("CUDACXX"))
        return text_copy(variable("CUDACXX"));
    char *places = text_format("%s:%s/bin:%s/bin:/usr/local/cuda/bin:/opt/cuda/bin",
                               variable("PATH"), variable("CUDA_HOME"), variable("CUDA_PATH")),
         *found = NULL;
    for (char *rest = places; rest && !found;) {
        char *path = text_format("%s/nvcc", strsep(&rest, ":"));
        found = access(path, X_OK) == 0 ? text_copy(path) : NULL;
        free(path);
    }
    free(places);
    if (!found)
        fail(error, "compiling it needs nvcc: install the CUDA Toolkit, or set CUDA_HOME");
    return found;
}

static uint64_t hash(uint64_t sum, const void *bytes, size_t size)
{
    for (const uint8_t *byte = bytes; byte < (const uint8_t *)bytes + size; byte++)
        sum = (sum ^ *byte) * 0x100000001B3U;
    return sum;
}

static uint64_t hash_text(uint64_t sum, const char *text)
{
    return hash(sum, text, strlen(text) + 1);
}

/* A build is whole in one folder, and replaces the last one that had the same command. */
struct build {
    struct pool pool;
    struct words command;
    const char *nvcc, *source, *library, *record;
    /* Where the library is to look for those that it needs. */
    char *library_path;
    /* It links what the list of included files does not show, so the cache cannot vouch for it. */
    bool has_other_inputs;
};

static const char *own(struct build *build, char *text)
{
    return pool_adopt(&build->pool, text);
}

static void add_library_folder(struct build *build, const char *folder)
{
    char *whole = realpath(folder, NULL);
    if (whole)
        text_append(&build->library_path, ":", "%s", whole);
    free(whole);
}

static bool starts(const char *text, const char *start)
{
    return text_after(text, start) != text;
}

static void add_options(struct build *build, const struct compilation *compilation)
{
    const struct words options = compilation->options;
    bool has_architecture = false;
    for (size_t i = 0; i < options.count; i++) {
        const char *option = options.items[i], *name = option + strspn(option, "-");
        words_add(&build->command, option);
        has_architecture |= starts(name, "arch") || starts(name, "gencode") ||
                            starts(name, "gpu-architecture") || starts(name, "generate-code");
        build->has_other_inputs |= starts(option, "-L") || starts(name, "library-path") ||
                                   (path_exists(option) && !is_folder(option));
        if (starts(option, "-L"))
            add_library_folder(build, option[2] || i + 1 == options.count ? option + 2
                                                                          : options.items[i + 1]);
    }
    /* The letter admits the instructions that only this chip has. */
    for (const unsigned *each = compilation->architectures; !has_architecture && *each; each++) {
        const char *letter = *each >= 90 ? "a" : "";
        words_add(&build->command, own(build, text_format("-gencode=arch=compute_%u%s,code=sm_%u%s",
                                                          *each, letter, *each, letter)));
    }
}

static bool find_cache(struct build *build, struct error *error)
{
    const struct words variables = WORDS("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",
                                         "CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "PATH");
    uint64_t key =
        hash_text(hash_text(1, build->source), own(build, must_have(get_current_dir_name())));
    for (size_t i = 0; i < build->command.count; i++)
        key = hash_text(key, build->command.items[i]);
    for (size_t i = 0; i < variables.count; i++)
        key = hash_text(key, variable(variables.items[i]));
    const char *folder = own(build, *variable("XDG_CACHE_HOME")
                                        ? text_format("%s/warpgauge", variable("XDG_CACHE_HOME"))
                                        : text_format("%s/.cache/warpgauge", variable("HOME")));
    build->library = own(build, text_format("%s/%016jx.so", folder, (uintmax_t)key));
    build->record = own(build, text_format("%s/%016jx.inputs", folder, (uintmax_t)key));
    return make_folders(folder, error) ||
           fail_within(error, "set XDG_CACHE_HOME to a folder where builds can be kept");
}

static bool plan_build(struct build *build, const struct compilation *compilation,
                       struct error *error)
{
    char *source = realpath(compilation->source, NULL);
    if (!source)
        return fail_as(error, ERROR_USAGE, "cannot read it: %s", strerror(errno));
    build->source = own(build, source);
    if (strpbrk(source, "\"\n\r") || is_folder(source))
        return fail_as(error, ERROR_USAGE,
                       "it must be a file, with no quote or line break in its path");
    char *header = find_beside_program(WORDS("../include", "include"), "warpgauge.cuh");
    if (!header)
        return fail(error,
                    "warpgauge.cuh is not in ../include, seen from this program; install it again");
    const char *headers = dirname(pool_adopt(&build->pool, header));
    char *nvcc = find_nvcc(error);
    if (!nvcc)
        return false;
    build->nvcc = own(build, nvcc);
    const struct words first =
        WORDS(nvcc, "-std=c++17", "-O3", "-shared", "-Xcompiler=-fPIC,-fvisibility=hidden",
              "-Xlinker=--no-undefined", "-I", headers);
    for (size_t i = 0; i < first.count; i++)
        if (i != 1 || !strstr(own(build, compile_flags(compilation->options)), "-std"))
            words_add(&build->command, first.items[i]);
    add_options(build, compilation);
    char *whole = realpath(nvcc, NULL);
    for (size_t i = 0; whole && i < 2; i++)
        add_library_folder(build,
                           own(build, text_format("%.*s/../%s", (int)(strrchr(whole, '/') - whole),
                                                  whole, i ? "lib" : "lib64")));
    free(whole);
    return find_cache(build, error);
}

static bool run_nvcc(struct build *build, struct error *error)
{
    words_add(&build->command, NULL);
    setenv("LD_RUN_PATH", build->library_path ? build->library_path : "", 1);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    int status = -1;
    const int failure = posix_spawnp(&child, build->nvcc, &actions, NULL,
                                     (char *const *)build->command.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0)
        return fail(error, "cannot start %s: %s", build->nvcc, strerror(failure));
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0 || fail(error, "nvcc could not build it, as it says above. Options for "
                                      "nvcc, such as -I and -l, go after --");
}

/* nvcc hands its input's name to a shell. So it gets a file of ours, which includes the user's. */
static bool build_in(const char *folder, struct build *build, struct error *error)
{
    const char *input = own(build, text_format("%s/experiment.cu", folder)),
               *output = own(build, text_format("%s/experiment.so", folder)),
               *rule_path = own(build, text_format("%s/experiment.d", folder)),
               *text = own(build, text_format("#include \"%s\"\n", build->source));
    const struct words last = WORDS(input, "-o", output, "-MD", "-MF", rule_path);
    for (size_t i = 0; i < (build->has_other_inputs ? 3 : last.count); i++)
        words_add(&build->command, last.items[i]);
    if (!write_file(input, text, strlen(text), error))
        return false;
    const char *began = own(build, stamp_of(input));
    char *bytes = NULL, *rule = NULL;
    size_t size = 0;
    bool ok = run_nvcc(build, error) && read_file(output, 4 * GIB, &bytes, &size, error) &&
              write_file(build->library, bytes, size, error);
    if (ok && read_file(rule_path, 16 * MIB, &rule, &size, &(struct error){0})) {
        const char *record =
            own(build, stamps_record(rule, folder, began, WORDS(build->library, build->nvcc)));
        ok = write_file(build->record, record, strlen(record), error);
    }
    free(rule);
    free(bytes);
    return ok;
}

bool compile_library(const struct compilation *compilation, int *library, struct error *error)
{
    struct build build = {.library = ""};
    bool ok = plan_build(&build, compilation, error);
    if (ok && (build.has_other_inputs || !stamps_hold(build.record))) {
        tell("compiling %s", compilation->source);
        char *folder = make_temporary_folder(error);
        ok = folder && build_in(folder, &build, error);
        if (folder)
            remove_tree(folder);
        free(folder);
    }
    ok = ok && ((*library = open(build.library, O_RDONLY | O_CLOEXEC)) >= 0 ||
                fail(error, "cannot read %s: %s", build.library, strerror(errno)));
    words_free(&build.command);
    free(build.library_path);
    pool_free(&build.pool);
    return ok;
}

char *compile_flags(struct words options)
{
    char *all = text_copy(variable("NVCC_PREPEND_FLAGS")), *flags = text_copy(""), *rest = NULL;
    for (size_t i = 0; i < options.count; i++)
        text_append(&all, " ", "%s", options.items[i]);
    text_append(&all, " ", "%s", variable("NVCC_APPEND_FLAGS"));
    for (const char *word = strtok_r(all, " \t\n", &rest); word;
         word = strtok_r(NULL, " \t\n", &rest))
        if (!strchr(word, '/') && !starts(word, "-I") && !starts(word, "-L") &&
            !path_exists(word) && text_is_utf8(word))
            text_append(&flags, " ", "%s", word);
    free(all);
    return flags;
}
