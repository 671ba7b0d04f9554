/* DWARF's line programs, with NVIDIA's addition for inlining. CUPTI's own look-up gives only the
 * innermost line, which is often a header's. */

#include "harness/profiler/inject/line_table.h"

#include "harness/profiler/trace/messages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 1024 };
enum { EXTENDED, COPY, ADVANCE_ADDRESS, ADVANCE_LINE, SET_FILE, SET_COLUMN, ADD_USUAL_ADDRESS = 8 };
enum { END_SEQUENCE = 1, SET_ADDRESS, INLINED_INTO_ROW = 0x90 };

struct cursor {
    const struct cubin *cubin;
    uint64_t at, end;
};

static uint64_t take_bytes(struct cursor *cursor, size_t count)
{
    uint64_t value = 0;
    cursor->at =
        cubin_read(cursor->cubin, cursor->at, &value, count) ? cursor->at + count : cursor->end;
    return value;
}

/* Seven bits a byte, the lowest first. */
static uint64_t take_number(struct cursor *cursor, bool is_signed)
{
    uint64_t value = 0, byte = 0x80;
    unsigned shift = 0;
    for (; byte & 0x80 && shift < 56; shift += 7) {
        byte = take_bytes(cursor, 1);
        value |= (byte & 0x7F) << shift;
    }
    return is_signed && byte & 0x40 ? value | UINT64_MAX << shift : value;
}

static const char *take_text(struct cursor *cursor)
{
    const char *text = cubin_text(cursor->cubin, cursor->at);
    cursor->at += strlen(text) + 1;
    return text;
}

struct unit {
    int line_base;
    unsigned line_range, first_special;
    struct file {
        const char *name;
        bool is_users;
    } files[MOST_FILES];
};

/* Reads the head of the unit that holds the cursor. */
static bool read_unit(struct cursor head, uint64_t within, struct unit *unit)
{
    for (uint64_t length; (length = take_bytes(&head, 4)) && head.at + length <= within;)
        head.at += length;
    const uint64_t version = take_bytes(&head, 2);
    head.at += version == 4 ? 7 : 6;
    *unit = (struct unit){.line_base = (int)(take_bytes(&head, 1) ^ 0x80) - 0x80};
    unit->line_range = (unsigned)take_bytes(&head, 1);
    unit->first_special = (unsigned)take_bytes(&head, 1);
    head.at += unit->first_special - 1;
    const char *folders[MOST_FILES] = {""}, *text;
    size_t folder_count = 1;
    while (*(text = take_text(&head)) && folder_count < MOST_FILES)
        folders[folder_count++] = text;
    for (size_t file = 1; file < MOST_FILES && *(text = take_text(&head)); file++) {
        const uint64_t folder = take_number(&head, false);
        take_number(&head, false), take_number(&head, false);
        char path[1024];
        snprintf(path, sizeof path, "%s/%s", folder < folder_count ? folders[folder] : "", text);
        unit->files[file] = (struct file){basename(text), source_is_users(path)};
    }
    return version >= 2 && version <= 4 && unit->line_range > 0;
}

struct sequence {
    const struct unit *unit;
    struct place *places;
    size_t place_count;
    /* The user's line of each row so far. */
    struct place *rows;
    size_t row_count;
    uint64_t address, row_address, file, line, inlined_into;
};

/* The last row holds up to this address. */
static void close_row(struct sequence *state)
{
    for (uint64_t at = state->row_address / INSTRUCTION_BYTES;
         state->row_count > 0 && at < state->address / INSTRUCTION_BYTES && at < state->place_count;
         at++)
        state->places[at] = state->rows[state->row_count - 1];
    state->row_address = state->address;
}

static void add_row(struct sequence *state)
{
    close_row(state);
    const struct file file = state->unit->files[state->file < MOST_FILES ? state->file : 0];
    const bool is_inlined = state->inlined_into > 0 && state->inlined_into <= state->row_count;
    state->rows[state->row_count++] = is_inlined && !file.is_users
                                          ? state->rows[state->inlined_into - 1]
                                          : (struct place){file.name, (uint32_t)state->line};
}

/* False at the sequence's end. */
static bool take_extended(struct cursor *cursor, struct sequence *state)
{
    const uint64_t length = take_number(cursor, false), next = cursor->at + length,
                   code = take_bytes(cursor, 1);
    if (code == INLINED_INTO_ROW)
        state->inlined_into = take_number(cursor, false);
    cursor->at = next;
    return code != END_SEQUENCE && code != SET_ADDRESS;
}

static void run_sequence(struct cursor cursor, struct sequence *state)
{
    const struct unit *unit = state->unit;
    while (cursor.at < cursor.end) {
        const unsigned code = (unsigned)take_bytes(&cursor, 1);
        if (code >= unit->first_special) {
            const unsigned steps = code - unit->first_special;
            state->address += steps / unit->line_range;
            state->line += (uint64_t)(unit->line_base + (int64_t)(steps % unit->line_range));
            add_row(state);
        } else if (code == COPY) {
            add_row(state);
        } else if (code == ADVANCE_ADDRESS) {
            state->address += take_number(&cursor, false);
        } else if (code == ADD_USUAL_ADDRESS) {
            state->address += (UINT8_MAX - unit->first_special) / unit->line_range;
        } else if (code == ADVANCE_LINE) {
            state->line += take_number(&cursor, true);
        } else if (code == SET_FILE) {
            state->file = take_number(&cursor, false);
        } else if (code == SET_COLUMN) {
            take_number(&cursor, false);
        } else if (code == EXTENDED && !take_extended(&cursor, state)) {
            break;
        }
    }
    close_row(state);
}

/* Each sequence begins with an address, and a relocation says of which function that is. */
void line_table_read(const struct cubin *cubin, size_t code, struct place *places, size_t count)
{
    const size_t with_addends = cubin_find(cubin, ".rela", ".debug_line");
    const Elf64_Shdr lines = cubin_section(cubin, cubin_find(cubin, "", ".debug_line")),
                     links = cubin_section(cubin, with_addends
                                                      ? with_addends
                                                      : cubin_find(cubin, ".rel", ".debug_line"));
    /* Not by sh_link, which CUDA 12.0 gets wrong. */
    const Elf64_Shdr symbols = cubin_section(cubin, cubin_find(cubin, "", ".symtab"));
    const struct cursor all = {cubin, lines.sh_offset, lines.sh_offset + lines.sh_size};
    const size_t link_bytes = with_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    struct unit *unit = malloc(sizeof *unit);
    /* A row takes a byte at least. */
    struct place *rows =
        lines.sh_size < cubin->size ? calloc(lines.sh_size + 1, sizeof *rows) : NULL;
    Elf64_Rela link = {0};
    for (uint64_t at = 0; unit && rows && at < links.sh_size &&
                          cubin_read(cubin, links.sh_offset + at, &link, link_bytes);
         at += link_bytes) {
        Elf64_Sym symbol;
        struct cursor cursor = {cubin, all.at + link.r_offset, all.end};
        if (!cubin_read(cubin, symbols.sh_offset + ELF64_R_SYM(link.r_info) * sizeof symbol,
                        &symbol, sizeof symbol) ||
            symbol.st_shndx != code || link.r_offset > lines.sh_size ||
            !read_unit(all, cursor.at, unit))
            continue;
        cursor.at += sizeof(uint64_t);
        run_sequence(cursor,
                     &(struct sequence){unit, places, count, rows,
                                        .address = symbol.st_value + (uint64_t)link.r_addend,
                                        .file = 1, .line = 1});
    }
    free(rows);
    free(unit);
}
