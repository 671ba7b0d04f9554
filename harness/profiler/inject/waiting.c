/* Whether a kernel can wait, read from its machine code.
 *
 * To wait for the host or for another kernel, it must read memory that they change while it runs.
 * An ordinary load cannot be relied on for that: it takes a volatile or atomic load, an atomic with
 * a result, or a fence. NVIDIA does not publish the encodings, so a test holds these to what the
 * compiler makes for every architecture. */

#include "harness/profiler/inject/waiting.h"

#include "harness/profiler/trace/events.h"

#include <elf.h>
#include <pthread.h>
#include <string.h>

/* Since Volta, an instruction is two words, and the lowest nine bits name its operation. */
enum { INSTRUCTION_WORDS = 2, OPERATION_MASK = 0x1FF, ORDER_SHIFT = 13, ORDER_MASK = 0xF };
/* An atomic whose result is unused may be the same instruction, with this as its register. */
enum { RESULT_SHIFT = 16, NO_REGISTER = 0xFF };
enum operation {
    CALL_ABSOLUTE = 0x143,
    LOAD = 0x180,
    LOAD_GLOBAL = 0x181,
    ATOMIC = 0x18A,
    ATOMIC_SWAP = 0x18B,
    FENCE = 0x192,
    ATOMIC_FLOAT = 0x1A2,
    ATOMIC_FLOAT_GLOBAL = 0x1A3,
    ATOMIC_GLOBAL = 0x1A8,
    ATOMIC_SWAP_GLOBAL = 0x1A9,
};
enum { OLDEST_ARCHITECTURE = 70, AMPERE = 80, NEWEST_ARCHITECTURE = 129 };
/* In a symbol's st_other. */
enum { MANAGED = 4 };

enum { SLOTS = 1 << 17, PROBES = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct known {
    uint64_t name_hash;
    enum waiting waiting;
} kernels[SLOTS];

/* Four bits say how far away a write can be that the access is sure to see. */
static enum waiting waiting_of_order(unsigned order, unsigned architecture)
{
    if (architecture < AMPERE)
        return order < 0x8 ? WAITS_NEVER : order < 0xB ? WAITS_ON_CARD : WAITS_FOR_HOST;
    return order == 0 || order == 0x4 ? WAITS_NEVER : order < 0xA ? WAITS_ON_CARD : WAITS_FOR_HOST;
}

static enum waiting more_of(enum waiting a, enum waiting b)
{
    return a > b ? a : b;
}

struct cubin {
    const char *bytes;
    size_t size;
    Elf64_Ehdr header;
    unsigned architecture;
};

static bool read_at(const struct cubin *cubin, uint64_t offset, void *to, size_t bytes)
{
    if (offset > cubin->size || bytes > cubin->size - offset)
        return false;
    memcpy(to, cubin->bytes + offset, bytes);
    return true;
}

/* `of_calls` is what a function outside this code may do. */
static enum waiting waiting_of_code(const struct cubin *cubin, Elf64_Shdr code,
                                    enum waiting of_calls)
{
    enum waiting waiting = WAITS_NEVER;
    uint64_t words[INSTRUCTION_WORDS];
    for (uint64_t at = 0; at < code.sh_size; at += sizeof words) {
        if (!read_at(cubin, code.sh_offset + at, words, sizeof words))
            return WAITS_FOR_HOST;
        switch (words[0] & OPERATION_MASK) {
        case LOAD:
        case LOAD_GLOBAL:
        case ATOMIC:
        case ATOMIC_SWAP:
        case ATOMIC_FLOAT:
        case ATOMIC_FLOAT_GLOBAL:
        case ATOMIC_GLOBAL:
        case ATOMIC_SWAP_GLOBAL:
            if ((words[0] >> RESULT_SHIFT & NO_REGISTER) != NO_REGISTER)
                waiting = more_of(waiting, waiting_of_order(words[1] >> ORDER_SHIFT & ORDER_MASK,
                                                            cubin->architecture));
            break;
        case FENCE:
            waiting = more_of(waiting, WAITS_ON_CARD);
            break;
        case CALL_ABSOLUTE:
            waiting = more_of(waiting, of_calls);
            break;
        default:
            break;
        }
    }
    return waiting;
}

static Elf64_Shdr section_at(const struct cubin *cubin, size_t index)
{
    Elf64_Shdr section = {0};
    read_at(cubin, cubin->header.e_shoff + index * sizeof section, &section, sizeof section);
    return section;
}

static bool has_managed_variable(const struct cubin *cubin, Elf64_Shdr symbols)
{
    Elf64_Sym symbol;
    for (uint64_t at = 0;
         at < symbols.sh_size && read_at(cubin, symbols.sh_offset + at, &symbol, sizeof symbol);
         at += sizeof symbol)
        if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_other & MANAGED)
            return true;
    return false;
}

/* The caller holds the lock. NULL if the table is full there. */
static struct known *slot_for(uint64_t name_hash)
{
    for (size_t probe = 0; probe < PROBES; probe++) {
        struct known *slot = &kernels[(name_hash + probe) % SLOTS];
        if (slot->name_hash == name_hash || slot->name_hash == 0)
            return slot;
    }
    return NULL;
}

/* A kernel's code is the section .text.NAME. Two modules may each have a kernel of one name. */
static void remember(const struct cubin *cubin, Elf64_Shdr code, enum waiting waiting)
{
    const uint64_t at =
        section_at(cubin, cubin->header.e_shstrndx).sh_offset + code.sh_name + strlen(".text.");
    if (at >= cubin->size)
        return;
    const uint64_t name_hash =
        hash_bytes(cubin->bytes + at, strnlen(cubin->bytes + at, cubin->size - at));
    pthread_mutex_lock(&lock);
    struct known *slot = slot_for(name_hash);
    if (slot)
        *slot = (struct known){name_hash, more_of(slot->waiting, waiting)};
    pthread_mutex_unlock(&lock);
}

struct module_facts waiting_read_module(const void *bytes, size_t size)
{
    struct cubin cubin = {bytes, size};
    struct module_facts facts = {0};
    const bool is_elf = read_at(&cubin, 0, &cubin.header, sizeof cubin.header) &&
                        memcmp(bytes, ELFMAG, SELFMAG) == 0;
    /* Version 8 moved it up by a byte. */
    cubin.architecture =
        cubin.header.e_flags >> (cubin.header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xFF;
    if (!is_elf || cubin.architecture < OLDEST_ARCHITECTURE ||
        cubin.architecture > NEWEST_ARCHITECTURE)
        return (struct module_facts){WAITS_FOR_HOST};
    for (size_t i = 0; i < cubin.header.e_shnum; i++) {
        const Elf64_Shdr section = section_at(&cubin, i);
        if (section.sh_type == SHT_SYMTAB)
            facts.has_managed_variable |= has_managed_variable(&cubin, section);
        if (section.sh_flags & SHF_EXECINSTR)
            facts.waiting = more_of(facts.waiting, waiting_of_code(&cubin, section, WAITS_NEVER));
    }
    for (size_t i = 0; i < cubin.header.e_shnum; i++) {
        const Elf64_Shdr section = section_at(&cubin, i);
        /* Most modules have no code that can wait, and need no second reading. */
        if (section.sh_flags & SHF_EXECINSTR)
            remember(&cubin, section,
                     facts.waiting == WAITS_NEVER
                         ? WAITS_NEVER
                         : waiting_of_code(&cubin, section, facts.waiting));
    }
    return facts;
}

enum waiting waiting_of(uint64_t name_hash)
{
    pthread_mutex_lock(&lock);
    const struct known *slot = slot_for(name_hash);
    const enum waiting waiting = slot && slot->name_hash ? slot->waiting : WAITS_FOR_HOST;
    pthread_mutex_unlock(&lock);
    return waiting;
}
