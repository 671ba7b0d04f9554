#include "harness/cli/arguments/arguments.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What getopt_long returns for an operand, for -h, and for the first of a command's options. */
enum { OPERAND = 1, HELP = 'h', FIRST_OPTION = 256 };

static size_t option_count(const struct command *command)
{
    size_t count = 0;
    while (count < MAX_OPTIONS && command->options[count].name)
        count++;
    return count;
}

static bool refuse_unknown(const struct command *command, const char *typed, struct error *error)
{
    char *name = text_format("%.*s", (int)strcspn(typed, "="), typed);
    struct nearest nearest = {name + strspn(name, "-")};
    char *fitting = NULL;
    for (size_t i = 0; i <= option_count(command); i++) {
        const char *option = i < option_count(command) ? command->options[i].name : "help";
        nearest_offer(&nearest, option);
        if (text_after(option, text_after(name, "--")) != option)
            text_append(&fitting, " or ", "--%s", option);
    }
    const bool is_for_nvcc = name[1] != '-' && strstr(command->operands, "FILE.cu");
    if (fitting && strchr(fitting, ' '))
        fail_as(error, ERROR_USAGE, "%s could be short for %s", name, fitting);
    else
        fail_as(error, ERROR_USAGE, "%s has no option %s; the nearest is --%s%s", command->name,
                name, nearest.name, is_for_nvcc ? ", and options for nvcc go after --" : "");
    free(fitting);
    free(name);
    return false;
}

static bool check_operands(const struct arguments *arguments, struct error *error)
{
    const struct command *command = arguments->command;
    if (arguments->operands.count > command->most_operands)
        return fail_as(error, ERROR_USAGE, "'%s' is one word too many for: warpgauge %s %s",
                       arguments->operands.items[command->most_operands], command->name,
                       command->operands);
    return arguments->operands.count >= command->fewest_operands ||
           fail_as(error, ERROR_USAGE, "too few words for: warpgauge %s %s", command->name,
                   command->operands);
}

static void list_options(const struct command *command, struct option options[MAX_OPTIONS + 2])
{
    size_t count = 0;
    options[count++] = (struct option){"help", no_argument, NULL, HELP};
    for (size_t i = 0; i < option_count(command); i++) {
        const struct option_spec *spec = &command->options[i];
        options[count++] = (struct option){
            spec->name, spec->value ? required_argument : no_argument, NULL, FIRST_OPTION + (int)i};
    }
    options[count] = (struct option){0};
}

bool arguments_parse(int argc, char **argv, struct arguments *arguments, bool *wants_help,
                     struct error *error)
{
    const struct command *command = arguments->command;
    struct option options[MAX_OPTIONS + 2];
    list_options(command, options);
    optind = 0;
    for (int at = 1, found; (found = getopt_long(argc, argv, "-:h", options, NULL)) != -1;
         at = optind) {
        if (found == HELP)
            return *wants_help = true;
        if (found == OPERAND)
            words_add(&arguments->operands, optarg);
        else if (found >= FIRST_OPTION)
            words_add(&arguments->values[found - FIRST_OPTION], optarg ? optarg : "");
        else if (optopt < FIRST_OPTION)
            return refuse_unknown(command, argv[at], error);
        else
            return fail_as(error, ERROR_USAGE, "--%s %s",
                           command->options[optopt - FIRST_OPTION].name,
                           found == ':' ? "needs a value" : "takes no value");
    }
    arguments->after_dashes = (size_t)(argc - optind);
    for (int i = optind; i < argc; i++)
        words_add(&arguments->operands, argv[i]);
    return check_operands(arguments, error);
}

void arguments_free(struct arguments *arguments)
{
    words_free(&arguments->operands);
    for (size_t i = 0; i < MAX_OPTIONS; i++)
        words_free(&arguments->values[i]);
}

static size_t option_index(const struct command *command, const char *name)
{
    for (size_t i = 0; i < option_count(command); i++)
        if (text_equal(command->options[i].name, name))
            return i;
    abort();
}

struct words option_values(const struct arguments *arguments, const char *name)
{
    return arguments->values[option_index(arguments->command, name)];
}

bool option_given(const struct arguments *arguments, const char *name)
{
    return option_values(arguments, name).count > 0;
}

const char *option_text(const struct arguments *arguments, const char *name, const char *otherwise)
{
    const struct words values = option_values(arguments, name);
    return values.count > 0 ? values.items[values.count - 1] : otherwise;
}

bool option_number(const struct arguments *arguments, const char *name, enum quantity quantity,
                   struct bounds bounds, double *value, struct error *error)
{
    const char *text = option_text(arguments, name, NULL);
    if (!text)
        return true;
    if (!parse_quantity(text, quantity, value, error))
        return fail_within(error, "--%s", name);
    return (*value >= bounds.least && *value <= bounds.most &&
            (!bounds.whole || *value == floor(*value))) ||
           fail_as(error, ERROR_USAGE, "--%s must be %s, not '%s'", name, bounds.in_words, text);
}

bool option_choice(const struct arguments *arguments, const char *name, unsigned *value,
                   struct error *error)
{
    const char *text = option_text(arguments, name, NULL);
    if (!text)
        return true;
    const char *all = arguments->command->options[option_index(arguments->command, name)].value;
    char *choices = text_copy(all);
    struct nearest nearest = {text};
    bool found = false;
    *value = 0;
    for (char *rest = choices; rest && !found; *value += !found) {
        const char *choice = strsep(&rest, "|");
        nearest_offer(&nearest, choice);
        found = text_equal(choice, text);
    }
    if (!found)
        fail_as(error, ERROR_USAGE, "--%s takes %s, not '%s'; the nearest is '%s'", name, all, text,
                nearest.name);
    free(choices);
    return found;
}

bool options_exclude(const struct arguments *arguments, const char *one, const char *other,
                     struct error *error)
{
    return !option_given(arguments, one) || !option_given(arguments, other) ||
           fail_as(error, ERROR_USAGE, "--%s and --%s cannot be used together", one, other);
}
