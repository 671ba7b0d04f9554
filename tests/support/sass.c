#include "tests/support/sass.h"

#include "harness/core/base/files.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST_ARCHITECTURE = 300 };

static struct pool listings;

static unsigned number_after(const char *line, const char *label)
{
    const char *at = strstr(line, label);
    cr_assert(at, "no %s in %s", label, line);
    return (unsigned)strtoul(at + strlen(label), NULL, 10);
}

static struct instruction parse_instruction(char *line)
{
    char *rest = NULL;
    struct instruction instruction = {(unsigned)strtoul(line + 2, &rest, 16)};
    /* Maxwell and Pascal put braces round two instructions that issue together. */
    rest += strspn(rest, "*/{ ");
    instruction.predicated = *rest == '@';
    if (instruction.predicated)
        rest += strcspn(rest, " ") + 1;
    rest[strcspn(rest, ";")] = '\0';
    snprintf(instruction.text, sizeof instruction.text, "%s", text_trim(rest));
    return instruction;
}

/* Pascal reads the 64-bit clock in halves, and again if the high half changed meanwhile. The two
 * branches of that retry are no part of an experiment, so they are not shown to the checks. */
static void hide_clock_retries(struct instruction *instructions, size_t count)
{
    unsigned branches_to_hide = 0;
    for (size_t i = 0; i < count; i++) {
        if (strstr(instructions[i].text, "SR_CLOCKHI")) {
            branches_to_hide = 2;
        } else if (branches_to_hide > 0 && strncmp(instructions[i].text, "BRA", 3) == 0) {
            instructions[i] = (struct instruction){instructions[i].address, false, "NOP"};
            branches_to_hide--;
        }
    }
}

static void read_listing(const char *path, struct code *kernel)
{
    FILE *stream = fopen(path, "re");
    cr_assert(stream, "there is no %s", path);
    char line[512];
    cr_assert(fgets(line, sizeof line, stream));
    kernel->registers = number_after(line, "REG:");
    kernel->stack_bytes = number_after(line, "STACK:");
    struct instruction *instructions = NULL;
    for (kernel->count = 0; fgets(line, sizeof line, stream); kernel->count++) {
        instructions = grow(instructions, kernel->count, sizeof *instructions);
        instructions[kernel->count] = parse_instruction(line);
    }
    if (kernel->architecture / 10 == 6)
        hide_clock_retries(instructions, kernel->count);
    kernel->instructions = pool_adopt(&listings, instructions);
    fclose(stream);
}

bool sass_next(struct code *kernel, const char *folder, const char *format, ...)
{
    if (!is_folder(folder))
        cr_skip_test("no machine code to read: cuobjdump was not found");
    va_list arguments;
    va_start(arguments, format);
    const char *name = pool_adopt(&listings, text_vformat(format, arguments));
    va_end(arguments);
    const bool first = kernel->architecture == 0;
    while (++kernel->architecture < NEWEST_ARCHITECTURE) {
        char path[4096];
        snprintf(path, sizeof path, "%s/sm_%u", folder, kernel->architecture);
        if (is_folder(path)) {
            snprintf(path, sizeof path, "%s/sm_%u/%s.sass", folder, kernel->architecture, name);
            kernel->name =
                pool_adopt(&listings, text_format("%s on sm_%u", name, kernel->architecture));
            read_listing(path, kernel);
            return true;
        }
    }
    cr_assert(!first, "%s holds no architecture", folder);
    return false;
}

bool sass_next_sm90a(struct code *kernel, const char *folder, const char *format, ...)
{
    if (!is_folder(folder))
        cr_skip_test("no machine code to read: cuobjdump was not found");
    if (kernel->architecture == 90 ||
        !is_folder(pool_adopt(&listings, text_format("%s/sm_90", folder))))
        return false;
    va_list arguments;
    va_start(arguments, format);
    const char *name = pool_adopt(&listings, text_vformat(format, arguments));
    va_end(arguments);
    kernel->architecture = 90;
    kernel->name = pool_adopt(&listings, text_format("%s on sm_90a", name));
    read_listing(pool_adopt(&listings, text_format("%s/sm_90a/%s.sass", folder, name)), kernel);
    return true;
}

size_t sass_count(struct code code, const char *pattern)
{
    regex_t expression;
    char *anchored = text_format("^(%s)", pattern);
    cr_assert_eq(regcomp(&expression, anchored, REG_EXTENDED | REG_NOSUB), 0, "bad pattern %s",
                 pattern);
    size_t count = 0;
    for (size_t i = 0; i < code.count; i++)
        count += regexec(&expression, code.instructions[i].text, 0, NULL, 0) == 0;
    regfree(&expression);
    free(anchored);
    return count;
}

static struct code part_of(struct code code, size_t first, size_t count)
{
    code.instructions += first;
    code.count = count;
    return code;
}

size_t sass_conditional_branches(struct code code)
{
    size_t count = 0;
    for (size_t i = 0; i < code.count; i++)
        if (code.instructions[i].predicated)
            count += sass_count(part_of(code, i, 1), "(BRA|BRK|SYNC|BREAK)( |$)");
    return count;
}

/* The loop that the instruction closes by branching back; else empty. The branch to itself with
 * which every kernel is padded is not one. */
static struct code loop_ending_at(struct code code, size_t last)
{
    const struct instruction *branch = &code.instructions[last];
    const char *target_text = strstr(branch->text, "0x");
    if (strncmp(branch->text, "BRA", 3) != 0 || !target_text)
        return part_of(code, 0, 0);
    const unsigned long target = strtoul(target_text, NULL, 16);
    size_t first = last;
    while (first > 0 && code.instructions[first - 1].address >= target)
        first--;
    /* On Maxwell and Pascal a target may be the scheduling word just before an instruction. */
    const bool inside = code.instructions[first].address <= target + 8;
    return first < last && inside ? part_of(code, first, last - first + 1) : part_of(code, 0, 0);
}

size_t sass_loops(struct code code)
{
    size_t count = 0;
    for (size_t i = 0; i < code.count; i++)
        count += loop_ending_at(code, i).count > 0;
    return count;
}

struct code sass_loop_with(struct code code, const char *pattern)
{
    struct code shortest = part_of(code, 0, 0);
    for (size_t i = 0; i < code.count; i++) {
        const struct code loop = loop_ending_at(code, i);
        if (loop.count > 0 && (shortest.count == 0 || loop.count < shortest.count) &&
            sass_count(loop, pattern) > 0)
            shortest = loop;
    }
    return shortest;
}

struct code sass_timed(struct code code)
{
    size_t first = code.count, last = 0;
    for (size_t i = 0; i < code.count; i++) {
        if (strstr(code.instructions[i].text, "SR_CLOCKLO")) {
            first = first < i ? first : i;
            last = i;
        }
    }
    return first < last ? part_of(code, first, last - first + 1) : part_of(code, 0, 0);
}

bool sass_spills(struct code code)
{
    return code.stack_bytes > 0 || sass_count(code, "LDL|STL") > 0;
}

static size_t accesses(struct code code, const char *opcode, unsigned bytes)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "%s[A-Z0-9_.]*\\.(%s)[. ]", opcode,
             bytes == 16  ? "128"
             : bytes == 8 ? "64"
                          : "128|64|[US]8|[US]16");
    const size_t marked = sass_count(code, pattern);
    return bytes == 4 ? sass_count(code, opcode) - marked : marked;
}

size_t sass_loads(struct code code, unsigned bytes)
{
    return accesses(code, "LDG", bytes);
}

size_t sass_stores(struct code code, unsigned bytes)
{
    return accesses(code, "STG", bytes);
}
