/* Outputs of 8 and 16 bits, and outputs in which many right values have the poison's bits. */

#include "harness/core/base/memory.h"
#include "tests/suite/one_trial.h"

TestSuite(elements, .init = open_fake, .fini = close_fake);

Test(elements, bits_have_the_value_that_their_format_gives_them)
{
    static const struct {
        enum element element;
        uint16_t bits;
        double value;
    } known[] = {
        {ELEMENT_F16, 0x3C00, 1},           {ELEMENT_F16, 0xC100, -2.5},
        {ELEMENT_F16, 0x7BFF, 65504},       {ELEMENT_F16, 0x0400, 0x1p-14},
        {ELEMENT_F16, 0x0001, 0x1p-24},     {ELEMENT_F16, 0xFC00, -HUGE_VAL},
        {ELEMENT_BF16, 0x3F80, 1},          {ELEMENT_BF16, 0xC020, -2.5},
        {ELEMENT_BF16, 0x7F7F, 0x1.FEp127}, {ELEMENT_BF16, 0x0001, 0x1p-133},
        {ELEMENT_BF16, 0x7F80, HUGE_VAL},   {ELEMENT_U16, 0xFFFE, 65534},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        cr_expect_eq(element_value(known[i].element, (uint16_t[]){0, known[i].bits}, 1),
                     known[i].value, "%#x", known[i].bits);
    const uint16_t poison = UINT16_MAX;
    cr_expect(isnan(element_value(ELEMENT_F16, &poison, 0)));
    cr_expect(isnan(element_value(ELEMENT_BF16, &poison, 0)));
    cr_expect_eq(element_value(ELEMENT_U8, (uint8_t[]){0, 0x80}, 1), 128);
    cr_expect_eq(element_value(ELEMENT_I8, (uint8_t[]){0, 0x80}, 1), -128);
    cr_expect_eq(element_value(ELEMENT_I32, (uint32_t[]){0, UINT32_MAX}, 1), -1);
}

/* Odd, so that the output ends within a word; and several times what one search can list. */
enum { COUNT = 6 * GPU_GATHER_LIMIT + 1 };

/* Each format's seven, and the value of its poison where a right result can have that. */
static const struct format {
    enum element element;
    uint32_t seven;
    size_t bytes;
    double all_ones;
} formats[] = {
    {ELEMENT_U8, 7, 1, UINT8_MAX},       {ELEMENT_I8, 7, 1, -1},
    {ELEMENT_U16, 7, 2, UINT16_MAX},     {ELEMENT_F16, 0x4700, 2, NO_VALUE},
    {ELEMENT_BF16, 0x40E0, 2, NO_VALUE}, {ELEMENT_I32, 7, 4, -1},
    {ELEMENT_U32, 7, 4, UINT32_MAX},
};

enum fault { NO_FAULT, UNWRITTEN, ZEROED };

/* An output of sevens, or mostly of all ones with a seven in every hundred. */
static struct planted {
    const struct format *format;
    bool mostly_ones, on_host;
    enum fault fault;
    size_t faulty_index;
} planted;

static bool holds_seven(size_t index)
{
    return !planted.mostly_ones || index % 100 == 0;
}

static double reference(size_t index, const void *context)
{
    (void)context;
    return holds_seven(index) ? 7 : planted.format->all_ones;
}

static double write_output(const void *args)
{
    char *out = *(char *const *)args;
    const size_t bytes = planted.format->bytes;
    for (size_t i = 0; i < COUNT; i++) {
        const enum fault fault = i == planted.faulty_index ? planted.fault : NO_FAULT;
        const uint32_t bits = fault == ZEROED  ? 0
                              : holds_seven(i) ? planted.format->seven
                                               : UINT32_MAX;
        if (fault != UNWRITTEN)
            memcpy(out + i * bytes, &bits, bytes);
    }
    return 10;
}

static void measure_planted(struct trial *trial, struct point point)
{
    (void)point;
    static const struct fake_kernel kernel = {write_output};
    const size_t bytes = COUNT * planted.format->bytes;
    void *out = planted.on_host ? trial_pinned(trial, bytes) : trial_buffer(trial, bytes);
    const struct launch launch = {.kernel = &kernel, .args = &out, .blocks = 1, .threads = 1};
    trial_measure(trial, &(struct measurement){.launch = &launch,
                                               .check = {.output = out,
                                                         .count = COUNT,
                                                         .element = planted.format->element,
                                                         .reference = reference}});
}

static struct one_trial with(struct planted wanted)
{
    planted = wanted;
    trial_sampling.once = true;
    return one_trial(UNIT_US, measure_planted);
}

Test(elements, a_wrong_last_element_is_found_in_every_format_on_the_device_and_the_host)
{
    for (size_t i = 0; i < 2 * COUNT_OF(formats); i++) {
        struct planted output = {.format = &formats[i / 2], .on_host = i % 2};
        EXPECT_END(with(output), OUTCOME_DONE, "");
        output.fault = ZEROED;
        output.faulty_index = COUNT - 1;
        EXPECT_END(with(output), OUTCOME_FAILED, "element 98304 is 0, and the CPU gives 7");
    }
}

Test(elements, one_unwritten_element_is_found_at_each_place_in_a_word)
{
    static const char *const messages[] = {"element 54320 ", "element 54321 ", "element 54322 ",
                                           "element 54323 "};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        for (size_t place = 0; place < COUNT_OF(messages); place++)
            EXPECT_END(with((struct planted){.format = &formats[i],
                                             .fault = UNWRITTEN,
                                             .faulty_index = 54320 + place}),
                       OUTCOME_FAILED, messages[place]);
}

Test(elements, an_unwritten_element_is_found_among_thousands_that_rightly_look_unwritten)
{
    static const struct {
        size_t index;
        const char *message;
    } holes[] = {{5000, "element 5000 "}, {49200, "element 49200 "}, {97000, "element 97000 "}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (isnan(formats[i].all_ones))
            continue;
        struct planted output = {.format = &formats[i], .mostly_ones = true};
        EXPECT_END(with(output), OUTCOME_DONE, "");
        for (size_t hole = 0; hole < COUNT_OF(holes); hole++) {
            output.faulty_index = holes[hole].index;
            /* That a wrong value passes there shows that only the search can find the hole. */
            output.fault = ZEROED;
            EXPECT_END(with(output), OUTCOME_DONE, "");
            output.fault = UNWRITTEN;
            EXPECT_END(with(output), OUTCOME_FAILED, holes[hole].message);
        }
    }
}
