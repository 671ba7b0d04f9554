#pragma once

/* Pricing a cure by playing the program's schedule again with it. A saving on the card that only
 * uncovers the host's work is then none, and so is one on the host while the card is busy. */

#include "harness/profiler/rules/findings.h"

/* What is known of the kernels of one site. */
struct site_view {
    const struct site *site;
    /* NULL for a copy, and for a kernel that ran only in the warm-up. */
    const struct kernel_record *kernel;
    struct kernel_traits traits;
    /* The shares of its time for which these are busy. NAN without counters. */
    double dram_share, fp32_share;
    /* Autograd launched it. A cure belongs at the line of the forward pass. */
    bool is_backward;
    /* No library or framework brought it, so the user can change it. */
    bool is_users;
};

/* The shares of a piece's times that a cure leaves: likely, at most, and at least. */
struct change {
    double card[3], host[3];
    /* By how much it starts before the piece ahead of it has ended. */
    double early_s[3];
    bool drops_wait;
};

struct replay {
    struct diagnosis *diagnosis;
    const struct rates *rates;
    const struct scheduled *items;
    size_t count;
    struct site_view *sites;
    /* Those of the rule at hand, and of all the cures found so far. */
    struct change *changes, *all_changes;
    double plain_s;
};

struct replay replay_open(struct diagnosis *diagnosis, const struct rates *rates);
/* Gives what all its cures save together. */
struct estimate replay_close(struct replay *replay);

static inline const struct site_view *site_at(const struct replay *replay, size_t item)
{
    return &replay->sites[replay->items[item].site];
}

static inline struct kernel_traits traits_at(const struct replay *replay, size_t item)
{
    return site_at(replay, item)->traits;
}

static inline double host_s_at(const struct replay *replay, size_t item)
{
    return replay->items[item].before_wait_s + replay->items[item].after_wait_s;
}

/* One launch of a graph has queued both this piece and the one before. */
static inline bool continues_graph(const struct replay *replay, size_t item)
{
    return item > 0 && site_at(replay, item)->site->in_graph &&
           site_at(replay, item - 1)->site->in_graph && !replay->items[item].waits &&
           host_s_at(replay, item) == 0;
}

void replay_shorten(struct replay *replay, size_t item, double likely, double most, double least);
void replay_shorten_host(struct replay *replay, size_t item, double likely, double most,
                         double least);
void replay_start_early(struct replay *replay, size_t item, double likely_s, double least_s,
                        double most_s);
/* The host no longer issues it either. */
void replay_remove(struct replay *replay, size_t item);

void replay_forget(struct replay *replay);

/* What the changes at hand are about. */
struct changed {
    /* In the whole program. */
    double count, card_s, host_s;
    /* The site that they take most from, among those of the line that they take most from. */
    const struct site_view *chief;
    const char *line;
};

struct changed replay_changed(const struct replay *replay);
/* Prices the changes at hand as this finding, and forgets them. It takes over the two texts, and
 * fills what the finding lacks of its line, time and count. False if it is too small to keep. */
bool replay_report(struct replay *replay, struct finding finding, char *where, char *evidence);
