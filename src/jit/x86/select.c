/* Fuses values into the instructions that use them: sums into addresses, comparisons into branches
 * and choices, and splats into loads. It works backwards, dropping whatever has lost its last use.
 */
#include "jit/x86/emitter.h"

enum { MASK_DEPTH = 5 };

typedef struct Selector {
    Arena *arena;
    bool has_masks;
    uint32_t *uses;
    const Value **splats; /* of loads that have no other use */
} Selector;

static bool takes_first_lanes(const Value *value)
{
    const Pick *picks = value->data;
    for (size_t i = 0; i < value->form.count; i++) {
        if (picks[i].input || picks[i].lane != i)
            return false;
    }
    return true;
}

static bool is_natural(const Value *value)
{
    int64_t number;
    return ssa_is_uniform(value, &number) && number >= 0;
}

/* One that counts up from a constant for as long as it is less than something. */
static bool is_counter(const Value *phi)
{
    const Value *test = phi->block->condition, *next = phi->inputs[phi->input_count - 1];
    return phi->block->is_loop_header && phi->input_count == 2 && is_natural(phi->inputs[0]) &&
           next->opcode == OP_ADD && next->inputs[0] == phi && is_natural(next->inputs[1]) &&
           test && test->opcode == OP_LESS && test->inputs[0] == phi &&
           phi->block->successors[0]->loop_depth > phi->block->successors[1]->loop_depth;
}

/* Whether the instruction that makes a scalar leaves it so. One on 32 bits clears those above. */
static bool is_extended(const Value *value, bool is_signed)
{
    Opcode opcode = value->opcode;
    if (opcode == OP_LOAD)
        return !is_signed;
    if (value->form.lane != I32)
        return false;
    if (opcode == OP_PHI)
        return is_counter(value);
    if (opcode == OP_CONVERT_UNSIGNED)
        return value->inputs[0]->form.lane < I32;
    if (is_signed)
        return opcode == OP_AND && is_natural(value->inputs[1]);
    return (opcode >= OP_ADD && opcode <= OP_SUBTRACT) ||
           (opcode >= OP_SHIFT_LEFT && opcode <= OP_SHIFT_RIGHT_UNSIGNED);
}

static bool is_alias(const Value *value)
{
    if (value->input_count != 1 || value->inputs[0]->opcode <= OP_TABLE)
        return false;
    Form from = value->inputs[0]->form;
    if (is_in_vector_register(from) != is_in_vector_register(value->form))
        return false;
    bool is_signed = value->opcode == OP_CONVERT;
    if (is_signed || value->opcode == OP_CONVERT_UNSIGNED)
        return !is_in_vector_register(from) &&
               (value->form.lane < from.lane ? is_signed
                                             : is_extended(value->inputs[0], is_signed));
    return value->opcode == OP_BITCAST || (value->opcode == OP_COMPOSE && takes_first_lanes(value));
}

const Value *carrier_of(const Value *value)
{
    while (is_alias(value))
        value = value->inputs[0];
    return value;
}

static void count_uses(const Selector *selector, Value *const *inputs, size_t count, int change)
{
    for (size_t i = 0; i < count; i++) {
        if (inputs[i])
            selector->uses[inputs[i]->id] += (uint32_t)change;
    }
}

/* Makes room for a second input behind the first. */
static void split_first(const Selector *selector, Instruction *instruction, Value *a, Value *b)
{
    Value **inputs = ARENA_NEW(selector->arena, Value *, instruction->input_count + 1);
    for (size_t i = 1; i < instruction->input_count; i++)
        inputs[i + 1] = instruction->inputs[i];
    inputs[0] = a;
    inputs[1] = b;
    count_uses(selector, instruction->inputs, 1, -1);
    count_uses(selector, inputs, 2, 1);
    instruction->inputs = inputs;
    instruction->input_count++;
}

/* Not what was worth moving out of a loop. */
static bool is_near(const Value *value, const Block *block)
{
    return value->block->loop_depth >= block->loop_depth;
}

static void fuse_address(const Selector *selector, Instruction *instruction, const Block *block)
{
    Value *base = instruction->inputs[0], *index = NULL;
    if (base->opcode == OP_ADD && is_near(base, block)) {
        bool is_swapped = base->inputs[0]->opcode == OP_SHIFT_LEFT;
        index = base->inputs[!is_swapped];
        base = base->inputs[is_swapped];
        int64_t shift;
        if (index->opcode == OP_SHIFT_LEFT && is_near(index, block) &&
            ssa_is_uniform(index->inputs[1], &shift) && shift <= 3) {
            instruction->shift = (uint8_t)shift;
            index = index->inputs[0];
        }
    }
    split_first(selector, instruction, base, index);
}

static void fuse_test(const Selector *selector, Instruction *instruction, const Block *block)
{
    Value *condition = instruction->inputs[0];
    bool is_fused = opcode_compares(condition->opcode) && is_near(condition, block);
    /* No one condition code says that floats are equal. */
    if (is_fused && form_is_float(condition->inputs[0]->form) && condition->opcode <= OP_UNEQUAL)
        is_fused = false;
    instruction->test = is_fused ? condition->opcode : OP_UNEQUAL;
    if (is_fused)
        split_first(selector, instruction, condition->inputs[0], condition->inputs[1]);
    else
        split_first(selector, instruction, condition, NULL);
}

/* A blend looks only at the top bit of each lane. */
static void fuse_sign_test(const Selector *selector, Instruction *instruction)
{
    Value *mask = instruction->inputs[0];
    if (mask->opcode != OP_LESS || form_is_float(mask->inputs[0]->form) || mask->form.lane == I16 ||
        !ssa_is(mask->inputs[1], 0) || form_bytes(mask->form) > 32)
        return;
    count_uses(selector, &mask, 1, -1);
    count_uses(selector, mask->inputs, 1, 1);
    instruction->inputs[0] = mask->inputs[0];
}

static bool is_negation(const Value *value)
{
    int64_t sign = value->form.lane == F32 ? INT32_MIN : INT64_MIN;
    return value->opcode == OP_XOR && form_is_float(value->form) && ssa_is(value->inputs[1], sign);
}

static void fuse_negations(const Selector *selector, Instruction *instruction)
{
    Value **inputs = ARENA_NEW(selector->arena, Value *, 3);
    for (size_t i = 0; i < 3; i++) {
        Value *input = instruction->inputs[i];
        bool is_fused = is_negation(input) && is_near(input, instruction->value->block);
        inputs[i] = is_fused ? input->inputs[0] : input;
        if (i < 2)
            instruction->negates_product ^= is_fused;
        else
            instruction->negates_addend = is_fused;
    }
    count_uses(selector, instruction->inputs, 3, -1);
    count_uses(selector, inputs, 3, 1);
    instruction->inputs = inputs;
}

static bool is_logic(const Value *value)
{
    bool is_of_truths =
        value->opcode == OP_CONVERT || (value->opcode >= OP_AND && value->opcode <= OP_XOR);
    return (is_of_truths && ssa_is_truth(value)) ||
           (value->opcode == OP_BITCAST && value->form.count == value->inputs[0]->form.count &&
            ssa_is_truth(value->inputs[0]));
}

/* A comparison is as quick to repeat as to keep. Logic is worth it only with a comparison below. */
static bool joins_mask(const Selector *selector, const Value *value, const Block *block, int depth)
{
    if (value->block != block || !depth)
        return false;
    if (opcode_compares(value->opcode))
        return true;
    if (selector->uses[value->id] > 1 || !is_logic(value))
        return false;
    return joins_mask(selector, value->inputs[0], block, depth - 1) ||
           (value->input_count > 1 && joins_mask(selector, value->inputs[1], block, depth - 1));
}

static void add_to_mask(const Selector *selector, Values *mask, Values *inputs, Value *value,
                        int depth)
{
    LIST_PUSH(selector->arena, *mask, value);
    for (size_t i = 0; i < value->input_count; i++) {
        Value *input = value->inputs[i];
        if (!opcode_compares(value->opcode) && joins_mask(selector, input, value->block, depth - 1))
            add_to_mask(selector, mask, inputs, input, depth - 1);
        else
            LIST_PUSH(selector->arena, *inputs, input);
    }
}

/* Which input could be a mask; or the count of inputs, if the value itself could; or else more. */
static size_t find_root(const Selector *selector, const Value *value)
{
    size_t count = value->input_count, tried = value->opcode == OP_AND ? 2 : 1;
    if (opcode_compares(value->opcode))
        return count;
    if (value->opcode > OP_LOAD || value->opcode == OP_COMPRESS)
        return joins_mask(selector, value->inputs[1], value->block, MASK_DEPTH - 1) ? 1 : SIZE_MAX;
    bool is_whole = value->opcode != OP_BITCAST && is_logic(value);
    if (!is_whole && value->opcode != OP_AND && value->opcode != OP_SELECT &&
        value->opcode != OP_SIGNS)
        return SIZE_MAX;
    for (size_t i = 0; i < (is_whole ? count : tried); i++) {
        if (joins_mask(selector, value->inputs[i], value->block, MASK_DEPTH - 1))
            return is_whole ? count : i;
    }
    return SIZE_MAX;
}

static bool fuse_mask(const Selector *selector, Instruction *instruction)
{
    Value *value = (Value *)instruction->value;
    bool is_wide =
        value->input_count && (value->opcode > OP_LOAD || form_bytes(value->form) > 32 ||
                               form_bytes(value->inputs[0]->form) > 32 ||
                               (value->opcode == OP_SELECT && form_bytes(value->form) >= 16));
    size_t root = selector->has_masks && is_wide ? find_root(selector, value) : SIZE_MAX;
    if (root == SIZE_MAX)
        return false;
    Values inputs = {0};
    for (size_t i = 0; root < value->input_count && i < value->input_count; i++) {
        if (i != root)
            LIST_PUSH(selector->arena, inputs, value->inputs[i]);
    }
    add_to_mask(selector, &instruction->mask, &inputs,
                root < value->input_count ? value->inputs[root] : value, MASK_DEPTH);
    count_uses(selector, value->inputs, value->input_count, -1);
    count_uses(selector, inputs.items, inputs.count, 1);
    instruction->inputs = inputs.items;
    instruction->input_count = inputs.count;
    return true;
}

static bool is_splat_of_load(const Selector *selector, const Value *value)
{
    const Value *load = value->opcode == OP_COMPOSE ? value->inputs[0] : value;
    return value->input_count == 1 && load != value && load->opcode == OP_LOAD &&
           load->form.count == 1 && selector->uses[load->id] == 1 && load->block == value->block;
}

/* A splat of one lane of a loaded vector is cheaper to load again, if no store lies between. */
static bool reload_lane(const Selector *selector, Instruction *instruction)
{
    const Value *value = instruction->value;
    if (value->opcode != OP_COMPOSE || value->input_count != 1 || form_bytes(value->form) < 16 ||
        lane_bytes(value->form.lane) < 4)
        return false;
    const Value *load = value->inputs[0];
    const Pick *picks = value->data;
    if (load->opcode != OP_LOAD || load->form.count == 1 || load->block != value->block)
        return false;
    for (size_t i = 1; i < value->form.count; i++) {
        if (picks[i].lane != picks[0].lane)
            return false;
    }
    const Values *effects = &value->block->effects;
    for (size_t i = effects->count; effects->items[--i] != load;) {
        if (effects->items[i]->id < value->id && opcode_writes(effects->items[i]->opcode))
            return false;
    }
    count_uses(selector, value->inputs, 1, -1);
    count_uses(selector, load->inputs, 1, 1);
    *instruction = (Instruction){
        value, load->inputs, 1, .broadcasts = true,
        .displacement = load->number + (int64_t)(picks[0].lane * lane_bytes(value->form.lane))};
    return true;
}

static void select_value(const Selector *selector, const Value *value, Instructions *reversed)
{
    Instruction instruction = {value, value->inputs, value->input_count,
                               .displacement = value->number};
    if (value->opcode <= OP_LOAD && !selector->uses[value->id]) {
        count_uses(selector, value->inputs, value->input_count, -1);
        return;
    }
    if (is_alias(value))
        return;
    if (is_splat_of_load(selector, value)) {
        selector->splats[value->inputs[0]->id] = value;
        return;
    }
    if (value->opcode == OP_MASKED_LOAD || value->opcode == OP_MASKED_STORE)
        fuse_mask(selector, &instruction);
    bool has_address = value->opcode >= OP_LOAD && value->input_count;
    if (has_address || reload_lane(selector, &instruction))
        fuse_address(selector, &instruction, value->block);
    else if (value->opcode == OP_FMA)
        fuse_negations(selector, &instruction);
    else if (value->opcode == OP_SELECT && value->form.count == 1)
        fuse_test(selector, &instruction, value->block);
    else if (!fuse_mask(selector, &instruction) && value->opcode == OP_SELECT)
        fuse_sign_test(selector, &instruction);
    if (selector->splats[value->id]) {
        instruction.value = selector->splats[value->id];
        instruction.broadcasts = true;
    }
    LIST_PUSH(selector->arena, *reversed, instruction);
}

static Instructions select_block(const Selector *selector, Block *block)
{
    Instructions list = {0};
    if (block->condition) {
        Instruction branch = {NULL, &block->condition, 1};
        fuse_test(selector, &branch, block);
        LIST_PUSH(selector->arena, list, branch);
    }
    for (size_t i = block->schedule.count; i-- > 0;)
        select_value(selector, block->schedule.items[i], &list);
    for (size_t i = 0; i < list.count / 2; i++) {
        Instruction first = list.items[i];
        list.items[i] = list.items[list.count - 1 - i];
        list.items[list.count - 1 - i] = first;
    }
    fold_memory_operands(&list, selector->uses);
    return list;
}

void select_instructions(Emitter *e)
{
    const Ssa *ssa = e->ssa;
    Selector selector = {ssa->arena, has_avx512(ssa),
                         ARENA_NEW(ssa->arena, uint32_t, ssa->values.count),
                         ARENA_NEW(ssa->arena, const Value *, ssa->values.count)};
    for (size_t i = 0; i < ssa->values.count; i++) {
        const Value *value = ssa->values.items[i];
        count_uses(&selector, value->inputs, value->block ? value->input_count : 0, 1);
    }
    for (size_t i = 0; i < ssa->blocks.count; i++)
        count_uses(&selector, &ssa->blocks.items[i]->condition, 1, 1);
    e->blocks = ARENA_NEW(ssa->arena, Instructions, ssa->blocks.count);
    for (size_t i = ssa->blocks.count; i-- > 0;)
        e->blocks[i] = select_block(&selector, ssa->blocks.items[i]);
}

bool lacks_evex(const Instruction *instruction)
{
    const Value *value = instruction->value;
    if (!value || (value->opcode < OP_LOAD && !is_in_vector_register(value->form)))
        return !instruction->mask.count;
    if (instruction->mask.count || form_bytes(value->form) > 32)
        return false;
    if (value->opcode == OP_COMPOSE && !instruction->broadcasts)
        return value->input_count > 2 || !is_in_vector_register(value->inputs[0]->form) ||
               !is_in_vector_register(value->inputs[value->input_count - 1]->form);
    return value->opcode == OP_SELECT || opcode_compares(value->opcode);
}
