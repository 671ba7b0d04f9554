#include "harness/analysis/pages/prose.h"

#include "harness/core/base/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *prose_unit(const char *unit)
{
    return text_equal(unit, unit_name(UNIT_RATIO)) ? "×"
           : text_equal(unit, unit_name(UNIT_US))  ? "µs"
                                                   : unit;
}

struct short_text as_prose(double value, const char *unit)
{
    if (value >= 1e4 && text_equal(unit, unit_name(UNIT_GFLOP_PER_S)))
        return as_measure(value / 1000, "TFLOP/s");
    if (value >= 1e4 && text_equal(unit, unit_name(UNIT_GOP_PER_S)))
        return as_measure(value / 1000, "TOP/s");
    if (!isfinite(value) || !text_equal(unit, unit_name(UNIT_RATIO)))
        return as_measure(value, prose_unit(unit));
    struct short_text ratio;
    snprintf(ratio.text, sizeof ratio.text, "%.30s%s", as_rounded(value).text, prose_unit(unit));
    return ratio;
}

static bool starts_with_word(const char *text, const char *word)
{
    return strncmp(text, word, strlen(word)) == 0 && !isalnum((unsigned char)text[strlen(word)]);
}

static bool is_space_within_time(const char *sentence, const char *at)
{
    return at > sentence && isdigit((unsigned char)at[-1]) &&
           (starts_with_word(at, " s") || starts_with_word(at, " ms") ||
            starts_with_word(at, " us") || starts_with_word(at, " ns"));
}

char *prose_with_times(const char *sentence)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = must_have(open_memstream(&text, &size));
    for (const char *at = sentence; *at; at++) {
        if (!is_space_within_time(sentence, at)) {
            fputc(*at, stream);
            continue;
        }
        fputs("\u00A0", stream);
        if (at[1] == 'u') {
            fputs("µ", stream);
            at++;
        }
    }
    fclose(stream);
    return text;
}

struct short_text as_prose_time(double seconds)
{
    struct short_text time;
    char *text = prose_with_times(seconds == 0 ? "0" : as_duration(seconds).text);
    snprintf(time.text, sizeof time.text, "%s", text);
    free(text);
    return time;
}

struct short_text as_prose_share(double share)
{
    struct short_text percent;
    snprintf(percent.text, sizeof percent.text, "%.1f%%", 100 * share);
    return percent;
}

struct short_text as_count(double count, const char *one, const char *several)
{
    struct short_text counted;
    snprintf(counted.text, sizeof counted.text, "%.0f %s", count, count == 1 ? one : several);
    return counted;
}

char *prose_capital(const char *text)
{
    char *capital = text_copy(text);
    *capital = (char)toupper((unsigned char)*capital);
    return capital;
}

char *prose_list(struct words items, size_t most)
{
    /* "And 1 more" is no shorter than naming it. */
    const size_t named = items.count > most + 1 ? most : items.count;
    char *list = text_copy("");
    for (size_t i = 0; i < named; i++)
        text_append(&list, i + 1 < items.count ? ", " : " and ", "%s", items.items[i]);
    if (named < items.count)
        text_append(&list, " and ", "%zu more", items.count - named);
    return list;
}

char *prose_count(size_t count, const char *noun)
{
    return text_format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

char *prose_date(const char *stamp)
{
    struct tm time = {0};
    const char *rest = strptime(stamp, "%Y-%m-%dT%H:%M:%SZ", &time);
    char date[64];
    return rest && !*rest && strftime(date, sizeof date, "%B %Y, %H:%M UTC", &time) > 0
               ? text_format("%d %s", time.tm_mday, date)
               : text_copy(stamp);
}

char *prose_name(const char *column)
{
    char *name = text_copy(column);
    for (char *at = name; (at = strchr(at, '_'));)
        *at = ' ';
    return name;
}
