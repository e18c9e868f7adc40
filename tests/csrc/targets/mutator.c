/* Any bytes as the mutator's seed packet, with any settings. */
#include "fuzz/mutator.h"

#include "input.h"

#define MOST_KEPT 3

static ibw_mutator mutator;
static ibw_case made, again;

static bool has_change(const ibw_case *result, enum ibw_mutation mutation)
{
    for (unsigned i = 0; i < result->change_count; i++)
        if (result->changes[i].mutation == mutation)
            return true;
    return false;
}

static void check_kept_fields(const ibw_frame *original, const ibw_frame *changed)
{
    ibw_view before, after;
    ibw_open_view(&before, original);
    ibw_open_view(&after, changed);
    for (uint32_t i = 0; i < mutator.kept_count; i++) {
        if (mutator.kept[i] >= IBW_FIELD_COUNT)
            continue;
        const ibw_field *field = &ibw_fields[mutator.kept[i]];
        const uint8_t *was = ibw_header_of(&before, field->kind), *is = ibw_header_of(&after, field->kind);
        /* A field that can be automatic may be a checksum, which sealing has the last word on. */
        CHECK(!was || !is || field->pin || ibw_field_read(was, field) == ibw_field_read(is, field));
    }
}

static void check_case(const ibw_frame *original)
{
    CHECK(made.len && made.len <= IBW_LONGEST_CASE && made.change_count && made.change_count <= IBW_MOST_CHANGES);
    ibw_frame changed = ibw_loose_frame(copy_of(made.bytes, made.len), made.len, made.len, mutator.link);
    ibw_judgement judgement;
    ibw_judge(changed.bytes, made.len, made.len, mutator.link, mutator.mtu, &judgement);
    CHECK(judgement.broken == made.judgement.broken && judgement.opcode == made.judgement.opcode);
    if (!has_change(&made, IBW_MUTATE_CUT))
        check_kept_fields(original, &changed);
    free(changed.bytes);
}

/* A case must not depend on what the stack and the result held before. */
__attribute__((noinline)) static void soil(ibw_case *result, int value)
{
    uint8_t stack[24576];
    memset(stack, value, sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory");
    memset(result, value, sizeof *result);
}

static void mutate_twice(const ibw_frame *original, uint64_t seed)
{
    soil(&made, 0);
    bool is_made = ibw_mutate(&mutator, original->bytes, original->cap_len, seed, &made);
    if (!is_made)
        return;
    soil(&again, 0xA5);
    CHECK(ibw_mutate(&mutator, original->bytes, original->cap_len, seed, &again));
    CHECK(made.len == again.len && !memcmp(made.bytes, again.bytes, made.len));
    CHECK(made.len != original->cap_len || memcmp(made.bytes, original->bytes, made.len));
    for (unsigned i = 0; i < made.change_count; i++)
        CHECK(mutator.mutations >> made.changes[i].mutation & 1);
    check_case(original);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = open_input(data, size);
    mutator.mutations = (uint32_t)take(&in, 2);
    mutator.mtu = (uint32_t)take(&in, 2);
    mutator.kept_count = (uint32_t)take(&in, 1) % (MOST_KEPT + 1);
    uint16_t *kept = block(mutator.kept_count * sizeof *kept);
    for (uint32_t i = 0; i < mutator.kept_count; i++)
        kept[i] = (uint16_t)take(&in, 2);
    ibw_frame original = take_frame(&in);
    original.wire_len = original.cap_len;
    const ibw_sample samples[] = {{original.bytes, original.cap_len, 0}, {original.bytes, below(original.cap_len + 1), 0}};
    mutator.kept = kept;
    mutator.link = original.link;
    mutator.samples = samples;
    mutator.sample_count = below(IBW_COUNT(samples) + 1);
    memset(mutator.templates, below(2) ? 0 : (int)below(256), sizeof mutator.templates);

    mutate_twice(&original, draw());
    if (ibw_make_case(&mutator, draw(), awkward(), &made) && made.sample == 0)
        check_case(&original);
    if (ibw_recast(&mutator, 0, below(300), &made))
        check_case(&original);
    free(original.bytes), free(kept);
    return 0;
}
