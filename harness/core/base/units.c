#include "harness/core/base/units.h"

#include "harness/core/base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *unit_name(enum unit unit)
{
    static const char *const names[] = {
        [UNIT_TEXT] = "",
        [UNIT_COUNT] = "count",
        [UNIT_BYTES] = "bytes",
        [UNIT_CYCLES] = "cycles",
        [UNIT_NS] = "ns",
        [UNIT_US] = "us",
        [UNIT_MS] = "ms",
        [UNIT_MHZ] = "MHz",
        [UNIT_GB_PER_S] = "GB/s",
        [UNIT_GFLOP_PER_S] = "GFLOP/s",
        [UNIT_GOP_PER_S] = "GOP/s",
        [UNIT_FLOP_PER_BYTE] = "FLOP/byte",
        [UNIT_RATIO] = "x",
        [UNIT_PERCENT] = "%",
        [UNIT_OP_PER_CYCLE] = "op/cycle",
        [UNIT_WATTS] = "W",
        [UNIT_S] = "s",
        [UNIT_CELSIUS] = "°C",
        [UNIT_PJ] = "pJ",
    };
    return names[unit];
}

bool unit_is_rate(enum unit unit)
{
    return unit == UNIT_GB_PER_S || unit == UNIT_GFLOP_PER_S || unit == UNIT_GOP_PER_S ||
           unit == UNIT_OP_PER_CYCLE;
}

double unit_nanoseconds(enum unit unit)
{
    return unit == UNIT_NS ? 1 : unit == UNIT_US ? 1e3 : unit == UNIT_MS ? 1e6 : (double)NAN;
}

struct suffix {
    const char *name;
    double factor;
};

static const struct suffix no_suffix[] = {{"", 1}, {NULL, 0}};
static const struct suffix percent_suffixes[] = {{"", 1}, {"%", 1}, {NULL, 0}};
static const struct suffix size_suffixes[] = {
    {"", 1},      {"B", 1},        {"kB", 1e3},     {"KB", 1e3},     {"MB", 1e6},     {"GB", 1e9},
    {"TB", 1e12}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {NULL, 0}};
static const struct suffix time_suffixes[] = {{"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6},
                                              {"μs", 1e-6}, {"ms", 1e-3}, {"s", 1},
                                              {"min", 60},  {"h", 3600},  {NULL, 0}};
static const struct suffix rate_suffixes[] = {{"B/s", 1},        {"kB/s", 1e3},  {"MB/s", 1e6},
                                              {"GB/s", 1e9},     {"TB/s", 1e12}, {"MiB/s", 0x1p20},
                                              {"GiB/s", 0x1p30}, {NULL, 0}};

static const struct suffix flop_suffixes[] = {{"FLOP/s", 1},    {"kFLOP/s", 1e3},  {"MFLOP/s", 1e6},
                                              {"GFLOP/s", 1e9}, {"TFLOP/s", 1e12}, {NULL, 0}};

static double factor_among(const struct suffix *suffixes, const char *name)
{
    while (suffixes->name && !text_equal(suffixes->name, name))
        suffixes++;
    return suffixes->name ? suffixes->factor : (double)NAN;
}

double unit_factor(const char *stated, enum unit unit)
{
    if (text_equal(stated, unit_name(unit)))
        return 1;
    const struct suffix *kin = unit == UNIT_GB_PER_S      ? rate_suffixes
                               : unit == UNIT_GFLOP_PER_S ? flop_suffixes
                                                          : time_suffixes;
    return factor_among(kin, stated) / factor_among(kin, unit_name(unit));
}

static const struct {
    const struct suffix *suffixes;
    const char *example;
} quantities[] = {
    [QUANTITY_PLAIN] = {no_suffix, "a plain number, such as 32, 0.5 or 1e6"},
    [QUANTITY_SIZE] = {size_suffixes, "a size in B, kB, MB, GB, TB, KiB, MiB, GiB or TiB"},
    [QUANTITY_TIME] = {time_suffixes, "a time in ns, us, ms, s, min or h"},
    [QUANTITY_RATE] = {rate_suffixes, "a rate in MB/s, GB/s, TB/s, MiB/s or GiB/s"},
    [QUANTITY_PERCENT] = {percent_suffixes, "a percentage, such as 5 or 0.5"},
};

/* strtod alone would also take "nan", "inf" and hexadecimal. */
static double leading_number(const char *text, const char **rest)
{
    char *end = NULL;
    const double value = strtod(text, &end);
    *rest = end;
    const bool decimal = end > text && (size_t)(end - text) <= strspn(text, "0123456789+-.eE ");
    return decimal && isfinite(value) ? value : (double)NAN;
}

/* Nearly every cell is digits with at most one point, and strtod is slow. Up to 15 digits and their
 * power of ten are exact as doubles, so one division rounds just as strtod does. */
static bool parse_plain_number(const char *text, double *value)
{
    enum { MOST_EXACT_DIGITS = 15 };
    double digits = 0, scale = 1;
    int count = 0;
    for (bool has_point = false; *text; text++) {
        if (*text == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (*text < '0' || *text > '9' || ++count > MOST_EXACT_DIGITS)
            return false;
        digits = 10 * digits + (*text - '0');
        scale *= has_point ? 10 : 1;
    }
    *value = count > 0 ? digits / scale : (double)NAN;
    return true;
}

double parse_number(const char *text)
{
    double plain = 0;
    if (parse_plain_number(text, &plain))
        return plain;
    const char *rest = NULL;
    const double value = leading_number(text, &rest);
    return *rest ? (double)NAN : value;
}

bool parse_quantity(const char *text, enum quantity quantity, double *value, struct error *error)
{
    const char *example = quantities[quantity].example;
    const char *rest = NULL;
    const double number = leading_number(text, &rest);
    if (isnan(number))
        return fail_as(error, ERROR_USAGE, "'%s' is not %s", text, example);
    if (*rest == ',')
        return fail_as(error, ERROR_USAGE,
                       "'%s' has a comma; write decimals with a point, and "
                       "thousands with no separator",
                       text);
    rest += strspn(rest, " ");
    for (const struct suffix *suffix = quantities[quantity].suffixes; suffix->name; suffix++) {
        if (text_equal(rest, suffix->name)) {
            *value = number * suffix->factor;
            return isfinite(*value) || fail_as(error, ERROR_USAGE, "'%s' is too large", text);
        }
    }
    if (!*rest)
        return fail_as(error, ERROR_USAGE, "'%s' has no unit; give %s", text, example);
    return fail_as(error, ERROR_USAGE, "unknown unit '%s' in '%s'; give %s", rest, text, example);
}

PRINTF_LIKE(1) static struct short_text short_format(const char *format, ...)
{
    struct short_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct short_text as_key(double value)
{
    /* Adding zero turns -0 into 0. */
    return isfinite(value) ? short_format("%.15g", value + 0.0) : (struct short_text){""};
}

struct short_text as_cell(double value)
{
    if (!isfinite(value) || fabs(value) >= 1e6)
        return as_key(round(value));
    return short_format("%.7g", value + 0.0);
}

struct short_text as_rounded(double value)
{
    const double size = fabs(value);
    if (!isfinite(value))
        return (struct short_text){""};
    if (size >= 1e9 || (size > 0 && size < 0.1))
        return short_format("%.3g", value);
    const int decimals = size >= 99.95 || value == round(value) ? 0 : size >= 9.995 ? 1 : 2;
    return short_format("%.*f", decimals, value + 0.0);
}

struct short_text as_measure(double value, const char *unit)
{
    if (!isfinite(value) || !*unit || text_equal(unit, unit_name(UNIT_COUNT)))
        return as_rounded(value);
    if (text_equal(unit, unit_name(UNIT_BYTES)))
        return as_size(value);
    const bool tight = text_equal(unit, unit_name(UNIT_RATIO)) || text_equal(unit, "%");
    return short_format("%s%s%s", as_rounded(value).text, tight ? "" : " ", unit);
}

struct short_text as_size(double bytes)
{
    static const char *const names[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t step = 0;
    for (; step < 4 && fabs(bytes) >= 1024; step++)
        bytes /= 1024;
    return short_format("%s %s", as_rounded(bytes).text, names[step]);
}

struct short_text as_duration(double seconds)
{
    static const char *const names[] = {"s", "ms", "us", "ns"};
    size_t step = 0;
    for (; step < 3 && seconds != 0 && fabs(seconds) < 0.9995; step++)
        seconds *= 1000;
    return short_format("%s %s", as_rounded(seconds).text, names[step]);
}

bool unit_counts_cycles(enum unit unit)
{
    return unit == UNIT_CYCLES || unit == UNIT_OP_PER_CYCLE;
}
