#include "harness/cli/commands/measuring/own_operand.h"

#include "harness/cli/commands/measuring/each_device.h"
#include "harness/suite/gpu/gpu.h"
#include "harness/suite/own/own_file.h"

#include <fnmatch.h>
#include <sys/mman.h>

/* With no card to ask, one that every supported toolkit knows. */
enum { USUAL_ARCHITECTURE = 90, MOST_ARCHITECTURES = 16 };

struct survey {
    const char *device;
    unsigned architectures[MOST_ARCHITECTURES + 1];
};

static enum exit_status note_architecture(unsigned device, void *context, struct error *error)
{
    unsigned *list = ((struct survey *)context)->architectures;
    struct card card = {0};
    const bool ok = gpu_count(&(unsigned){0}, error) && gpu_describe(device, &card, error);
    size_t place = 0;
    while (list[place] && list[place] != card.architecture)
        place++;
    if (ok && place < MOST_ARCHITECTURES)
        list[place] = card.architecture;
    return EXIT_DONE;
}

/* Whatever is wrong with the cards is said when they are measured. */
static enum exit_status survey_cards(unsigned unused, void *survey, struct error *error)
{
    (void)unused, (void)error;
    const char *device = ((struct survey *)survey)->device;
    struct error ignored;
    unsigned count = 0;
    if (!text_equal(device, "all"))
        for_each_device(device, note_architecture, survey, &ignored);
    else if (gpu_count(&count, &ignored))
        for (unsigned i = 0; i < count; i++)
            note_architecture(i, survey, &ignored);
    return EXIT_DONE;
}

static bool is_source(const char *operand)
{
    return fnmatch("*.cu", operand, 0) == 0;
}

bool take_own_file(const struct arguments *given, const char *device, double limit_seconds,
                   struct arguments *chosen, struct source *source, struct error *error)
{
    const struct words operands = given->operands;
    const size_t before_dashes = operands.count - given->after_dashes;
    *chosen = *given;
    for (size_t i = 1; i < before_dashes; i++)
        if (is_source(operands.items[i]))
            return fail_as(
                error, ERROR_USAGE,
                "give one FILE.cu, and give it first; further sources, such as %s, go after --",
                operands.items[i]);
    if (before_dashes == 0 || !is_source(operands.items[0]))
        return true;
    /* In a process of its own, since CUDA does not survive a fork. */
    struct survey *survey =
        mmap(NULL, sizeof *survey, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (survey == MAP_FAILED)
        return fail(error, "out of host memory");
    survey->device = device;
    in_fresh_process(survey_cards, survey);
    if (!*survey->architectures)
        *survey->architectures = USUAL_ARCHITECTURE;
    chosen->operands = (struct words){operands.items + 1, before_dashes - 1};
    const struct compilation compilation = {operands.items[0],
                                            {operands.items + before_dashes, given->after_dashes},
                                            survey->architectures};
    const bool ok =
        own_file_open(&compilation, given->suite, limit_seconds, &chosen->suite, source, error);
    munmap(survey, sizeof *survey);
    return ok;
}
