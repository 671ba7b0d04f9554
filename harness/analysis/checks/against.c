#include "harness/analysis/checks/against.h"

#include "harness/analysis/checks/losses.h"
#include "harness/analysis/checks/physics.h"
#include "harness/analysis/compare/comparison.h"

#include <stdlib.h>

/* What pinned copies reach on an idle host: 55.4 GB/s of the 63 of PCIe 5 x16. */
static const double IDLE_SHARE_OF_LINK = 0.88;

const char *if_of_another_model(const struct examination *exam)
{
    return text_equal(fact(exam, "gpu_name"), run_metadata(exam->good.run, "gpu_name"))
               ? NULL
               : "the two cards are of different models";
}

const char *if_without_points(const struct examination *exam)
{
    return exam->terms.by_point || follows_plan_of(exam->card.run, exam->good.run)
               ? NULL
               : "the run was not meant to have the same points";
}

static const char *in_words(const struct trait *trait, const char *value)
{
    return trait->form != TRAIT_SWITCH ? value : text_equal(value, "true") ? "on" : "off";
}

void judge_trait(const struct check *check, const struct examination *exam,
                 struct card_check *found)
{
    const struct trait *trait = &check->trait;
    const char *own = fact(exam, trait->key), *good = run_metadata(exam->good.run, trait->key);
    if (!*own && !*good) {
        conclude(found, RESULT_NOT_JUDGED, "neither run records %s", trait->key);
    } else if (!*own || !*good) {
        conclude_without_key(found, *own ? exam->good.run : exam->card.run,
                             *own ? "the good run" : "the run", trait->key);
    } else if (trait->form == TRAIT_SWITCH || trait->form == TRAIT_VERSION) {
        found->differs = !text_equal(own, good);
        conclude(found, found->differs && trait->form == TRAIT_SWITCH ? RESULT_FAIL : RESULT_PASS,
                 "%s%s%s%s", trait->before, in_words(trait, own), found->differs ? ", not " : "",
                 found->differs ? in_words(trait, good) : "");
    } else {
        found->unit = trait->form == TRAIT_SIZE ? unit_name(UNIT_BYTES) : "";
        found->value = parse_number(own);
        found->reference = parse_number(good);
        found->limit = (1 - trait->slack) * found->reference;
        found->differs = (1 - trait->slack) * found->value > found->reference;
        conclude(found, found->value >= found->limit ? RESULT_PASS : RESULT_FAIL, "%s%s%s%s %s",
                 trait->before, as_measure(found->value, found->unit).text, trait->after,
                 found->value > found->reference ? ", more than" : " of",
                 as_measure(found->reference, found->unit).text);
    }
}

static bool is_asked_for(const struct check *check, const struct examination *exam,
                         const char *experiment, const char *name)
{
    return selection_takes(&exam->terms.selection,
                           WORDS(name, experiment, check->name, text_after(check->name, "same_")));
}

static bool counts(const struct examination *exam, enum subject subject)
{
    return subject != SUBJECT_HOST || exam->terms.judges_host;
}

/* A check loads the card for longer than a run does, so its clock may settle lower. */
static bool follows_unlike_loads(const struct examination *exam, const struct constant *figure)
{
    return figure->kind == KIND_CEILING && text_equal(figure->experiment, "health") &&
           has_mode(exam->card.run, MODE_CHECK) != has_mode(exam->good.run, MODE_CHECK);
}

/* A good card whose link was shared shows only the least that a sound link carries. So a card
 * that cannot lean on it must keep up with an idle link. */
static bool shared_link_may_hide_loss(const struct examination *exam, const struct constant *good,
                                      const struct constant *own, double loss)
{
    const double allowed = exam->terms.allowed_loss;
    return was_on_shared_link(good) &&
           (loss > allowed || (good->doubts & DOUBT(DOUBT_BUSY_LINK))) &&
           difference_fails(difference_of(estimate_exact(IDLE_SHARE_OF_LINK * link_rate(exam)),
                                          own->estimate, own->better, noise_between_runs(own)),
                            allowed);
}

static struct weighing weigh(const struct examination *exam, const struct constant *good,
                             const struct constant *own, double noise)
{
    struct weighing weighing = {*own, good->estimate.value, difference_between(good, own, noise)};
    const double allowed = exam->terms.allowed_loss;
    const bool own_interval_hides_it =
        own->kind == KIND_CEILING &&
        difference_fails(difference_of(estimate_exact(good->estimate.value),
                                       estimate_exact(own->estimate.value), good->better, noise),
                         allowed);
    if (difference_fails(weighing.difference, allowed))
        weighing.result = excuses_among(own->doubts) ? RESULT_DOUBTED : RESULT_FAIL;
    else if (own_interval_hides_it)
        weighing.result = RESULT_UNCLEAR;
    /* Such a figure is no yardstick, since it may be as slow as a bad card's. */
    else if (excuses_among(good->doubts & ~own->doubts) && own->subject == SUBJECT_CARD)
        weighing.result = RESULT_DOUBTED;
    else if (shared_link_may_hide_loss(exam, good, own, weighing.difference.loss)) {
        weighing.result = RESULT_DOUBTED;
        weighing.figure.doubts |= DOUBT(DOUBT_BUSY_LINK);
    } else if (weighing.difference.loss > allowed)
        weighing.excuse = was_on_shared_link(good) || was_on_shared_link(own)
                              ? "copies both ways show a busy host"
                              : "sound runs differ as much";
    weighing.figure.doubts |= weighing.result == RESULT_FAIL ? 0 : good->doubts;
    return weighing;
}

static struct weighing missing(struct constant figure, bool from_good)
{
    const double value = figure.estimate.value;
    figure.estimate.value = from_good ? value : NO_VALUE;
    return (struct weighing){figure,
                             from_good ? NO_VALUE : value,
                             {from_good ? VERDICT_NEW : VERDICT_MISSING, NO_VALUE, NO_VALUE},
                             RESULT_NOT_MEASURED};
}

/* A figure that is neither better nor worse for changing cannot hide a fault by its absence. */
static bool is_owed(const struct examined *lacking, const struct examined *having,
                    const struct constant *figure)
{
    return (figure->better != BETTER_NEITHER || figure->kind == KIND_CURE) &&
           owes(lacking, having->run, figure);
}

/* A good run of chosen experiments vouches for those alone. */
static void find_gaps_in_good(const struct check *check, const struct examination *exam,
                              struct losses *losses)
{
    const struct constants *all = &exam->card.figures;
    if (exam->good_is_peers || has_mode(exam->good.run, MODE_CUSTOM))
        return;
    for (const struct constant *own = all->items; own < all->items + all->count; own++)
        if (own->subject == check->subject && !figures_find(&exam->good.figures, own) &&
            is_asked_for(check, exam, own->experiment, own->name) &&
            is_owed(&exam->good, &exam->card, own))
            losses_add(losses, missing(*own, true));
}

/* A user's own experiment need not have a constant. */
static bool share_a_judged_point(const struct examination *exam)
{
    if (!exam->terms.by_point || exam->card.run->without_points)
        return false;
    struct run pair[] = {*exam->good.run, *exam->card.run};
    struct comparison points = compare_points((struct runs){pair, COUNT_OF(pair)});
    bool share = false;
    for (const struct line_up *line = points.lines; line < points.lines + points.line_count; line++)
        share |= !isnan(line->entries[0].value) && !isnan(line->entries[1].value) &&
                 counts(exam, line->subject);
    comparison_free(&points);
    return share;
}

void judge_figures(const struct check *check, const struct examination *exam,
                   struct card_check *found)
{
    const struct constants *all = &exam->good.figures;
    struct losses losses = {exam->deviations};
    size_t shared = 0, left_out = 0;
    for (const struct constant *good = all->items; good < all->items + all->count; good++) {
        const struct constant *own = figures_find(&exam->card.figures, good);
        struct constant both = *good;
        if (own)
            constant_learn(&both, own);
        shared += own && counts(exam, both.subject);
        if (both.subject != check->subject || !counts(exam, both.subject))
            continue;
        if (!is_asked_for(check, exam, good->experiment, good->name))
            left_out++;
        else if (own && !follows_unlike_loads(exam, own))
            losses_add(&losses, weigh(exam, good, own, noise_between_runs(&both)));
        else if (!own && is_owed(&exam->card, &exam->good, good))
            losses_add(&losses, missing(*good, false));
    }
    if (counts(exam, check->subject))
        find_gaps_in_good(check, exam, &losses);
    if (losses.count > 0)
        losses_conclude(&losses, exam->good_is_peers ? "its peers" : "the good card", found);
    else if (left_out > 0 || !counts(exam, check->subject) ||
             !is_asked_for(check, exam, NULL, NULL))
        found->result = RESULT_LEFT_OUT;
    else
        conclude(found,
                 shared > 0 || share_a_judged_point(exam) ? RESULT_NOT_JUDGED : RESULT_NOT_MEASURED,
                 "the runs share no figure of the %s", subject_names[check->subject]);
}

/* Of thousands of points a few always stray, so their losses count only when asked for. A wrong
 * result counts whoever timed it. */
static enum card_check_result result_of_point(const struct examination *exam,
                                              const struct line_up *line, bool is_owed)
{
    const struct entry *own = &line->entries[1];
    if (own->difference.verdict == VERDICT_FAILED)
        return RESULT_FAIL;
    if (own->difference.verdict == VERDICT_MISSING)
        return is_owed ? RESULT_NOT_MEASURED : RESULT_PASS;
    if (!exam->terms.by_point || !difference_fails(own->difference, exam->terms.allowed_loss))
        return RESULT_PASS;
    return excuses_among(own->doubts) ? RESULT_DOUBTED : RESULT_FAIL;
}

/* A fleet only counts its points. An experiment that has none is for the other checks. */
static void judge_point_counts(const struct check *check, const struct examination *exam,
                               struct card_check *found)
{
    const struct run *good = exam->good.run;
    found->result = RESULT_LEFT_OUT;
    for (const struct point_count *full = good->counted; full < good->counted + good->counted_count;
         full++) {
        const size_t count = run_point_count(exam->card.run, full->experiment);
        if (count > 0 && count < full->count && is_asked_for(check, exam, full->experiment, NULL))
            conclude(found, RESULT_NOT_MEASURED,
                     "the run has only %zu of the %zu points of %s that its peers have", count,
                     full->count, full->experiment);
    }
}

void judge_points(const struct check *check, const struct examination *exam,
                  struct card_check *found)
{
    if (exam->card.run->without_points) {
        judge_point_counts(check, exam, found);
        return;
    }
    struct run pair[] = {*exam->good.run, *exam->card.run};
    struct comparison points = compare_points((struct runs){pair, COUNT_OF(pair)});
    const bool is_owed = follows_plan_of(exam->card.run, exam->good.run);
    struct losses losses = {exam->deviations, .of_points = true};
    for (const struct line_up *line = points.lines; line < points.lines + points.line_count;
         line++) {
        const struct entry *own = &line->entries[1];
        if (own->compared && is_asked_for(check, exam, line->experiment, line->name) &&
            (counts(exam, line->subject) || own->difference.verdict == VERDICT_FAILED))
            losses_add(&losses, (struct weighing){{line->experiment, .name = line->name, line->unit,
                                                   .estimate = estimate_exact(own->value),
                                                   .doubts = own->doubts, line->subject},
                                                  line->entries[0].value,
                                                  own->difference,
                                                  result_of_point(exam, line, is_owed)});
    }
    if (losses.count > 0)
        losses_conclude(&losses, "the good card", found);
    else
        found->result = RESULT_LEFT_OUT;
    comparison_free(&points);
}
