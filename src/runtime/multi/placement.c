/* A formula's first run goes by guesses from what the devices say of themselves. Each run is timed,
 * and later ones go by that. Other ways are tried once the formula has run for long enough that a
 * slow try hardly shows. */
#include "runtime/multi/placement.h"

#include "core/integer.h"
#include "runtime/kernel_load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Opening a device and building for it; planning and handing out the chunks of a shared stage. */
static const double START_SECONDS = 0.3, SHARING_SECONDS = 0.01;
static const double SHORTEST_MOVED_SECONDS = 0.001;
/* Sharing has to beat the best device by this much, by a guess and once it has been timed. */
static const double GUESSED_MARGIN = 1.1, TIMED_MARGIN = 1.03;

enum { TOGETHER = MAX_MEMBERS, WAY_COUNT, RECORD_COUNT = 64 };
enum { TRIES = 2, RUNS_FOR_EACH_TRY = 4, CHUNKS_FOR_EACH_MEMBER = 16, MAX_SHORT_CHUNKS = 4096 };
/* What is on a device counts for nothing if it is so many times less than what is on the host. */
enum { NEGLIGIBLE_TIMES = 16 };

typedef struct Trial {
    int tries;
    double factor; /* by which it was slower than the guess */
} Trial;

/* Of one plan. */
struct Record {
    uint64_t hash;
    double seconds_spent;
    Trial trials[WAY_COUNT];
};

/* ---- Guesses --------------------------------------------------------------------------------- */

typedef struct Load {
    KernelLoad kernels;
    double on_host, on_device; /* the bytes of its inputs and results */
} Load;

static bool is_on_host(const Placement *placement, const PlanBuffer *buffer)
{
    const Request *request = placement->request;
    const Plan *plan = &placement->executable->plan;
    if (buffer->role == BUFFER_OUTPUT && (plan_pauses(plan) || !request->outputs))
        return placement->engine->executor.shares_memory ||
               ((placement->context->wants_host || request->wants_host) &&
                (!plan_pauses(plan) || plan->graph.pause.has_size));
    const Layout *layout = buffer->role == BUFFER_INPUT ? request->inputs[buffer->index].layout
                                                        : request->outputs[buffer->index];
    const Buffer *on_device = array_of(layout)->storage->buffer;
    return !on_device || on_device->host;
}

static Load find_load(const Placement *placement)
{
    const Plan *plan = &placement->executable->plan;
    Load load = {kernel_load_of(plan)};
    for (size_t i = 0; i < plan->buffers.count; i++) {
        const PlanBuffer *buffer = plan->buffers.items[i];
        if (buffer->role == BUFFER_OUTPUT || (buffer->role == BUFFER_INPUT && buffer->is_used))
            *(is_on_host(placement, buffer) ? &load.on_host : &load.on_device) +=
                (double)plan_buffer_bytes(buffer);
    }
    return load;
}

static double guess_alone(const Member *member, const Load *load)
{
    return 1e-6 + kernel_load_seconds(&load->kernels, member->device) +
           (member->tuning.share_memory ? 0 : load->on_host / BUS_RATE);
}

static bool is_like_home(const DeviceSet *device_set, size_t index)
{
    const Device *device = device_set->members[index].device,
                 *home = device_set->members[HOME].device;
    return device->info.platform == home->info.platform && strcmp(device->name, home->name) == 0;
}

/* Unless the devices were named to share, the others only stand by. Another make of device rounds
 * its maths in its own way, and one kernel must find what another did. */
static bool is_candidate(const Placement *placement, size_t index)
{
    const DeviceSet *device_set = placement->engine->device_set;
    const Plan *plan = &placement->executable->plan;
    bool has_stages = plan_pauses(plan) || placement->request->intermediate_count;
    bool is_delicate = plan->effort.repeats_maths || (plan->effort.has_maths && has_stages) ||
                       (plan->is_fast_math && plan->graph.computes_twice);
    bool is_welcome =
        index == HOME || (device_set->shares && (!is_delicate || is_like_home(device_set, index)));
    return !device_set->members[index].failure && (is_welcome || device_set->members[HOME].failure);
}

/* ---- Choosing -------------------------------------------------------------------------------- */

/* Each member alone, and all together. */
typedef struct Ways {
    double guesses[WAY_COUNT]; /* 0 where there is no such way */
    double starts[WAY_COUNT];
} Ways;

/* Devices of different makes soon meet the limit of the host's memory. */
static Ways find_ways(const Placement *placement, const Load *load)
{
    const DeviceSet *device_set = placement->engine->device_set;
    Ways ways = {0};
    double rate = 0, least = 0;
    size_t count = 0;
    for (size_t i = 0; i < device_set->count; i++) {
        if (!is_candidate(placement, i))
            continue;
        ways.guesses[i] = guess_alone(&device_set->members[i], load);
        ways.starts[i] =
            is_like_home(device_set, i) && placement->whole_bytes ? 0 : START_SECONDS * (i != HOME);
        ways.starts[TOGETHER] = fmax(ways.starts[TOGETHER], ways.starts[i]);
        rate += 1 / ways.guesses[i];
        least = is_like_home(device_set, i) ? least : load->on_host / HOST_RATE;
        count++;
    }
    if (device_set->shares && count > 1)
        ways.guesses[TOGETHER] =
            fmax(1 / rate, least) + (placement->whole_bytes ? 0 : SHARING_SECONDS);
    return ways;
}

static double expected(const Ways *ways, const Record *record, size_t way)
{
    const Trial *trial = &record->trials[way];
    return ways->guesses[way] * (trial->tries ? trial->factor : 1);
}

static double cost(const Ways *ways, const Record *record, size_t way)
{
    bool is_timed = record->trials[way].tries;
    double margin = way != TOGETHER ? 1 : is_timed ? TIMED_MARGIN : GUESSED_MARGIN;
    return margin * expected(ways, record, way) + (is_timed ? 0 : ways->starts[way]);
}

static size_t cheapest(const Ways *ways, const Record *record, size_t count)
{
    size_t best = WAY_COUNT;
    for (size_t way = 0; way < count; way++) {
        if (ways->guesses[way] > 0 &&
            (best == WAY_COUNT || cost(ways, record, way) < cost(ways, record, best)))
            best = way;
    }
    return best;
}

/* A guess can be out by half, and so can a first run, which meets cold memory. */
static size_t choose_way(const Ways *ways, const Record *record)
{
    size_t best = cheapest(ways, record, WAY_COUNT);
    for (size_t way = 0; way < WAY_COUNT; way++) {
        if (way != best && ways->guesses[way] > 0 && record->trials[way].tries < TRIES &&
            expected(ways, record, way) < 2 * cost(ways, record, best) &&
            RUNS_FOR_EACH_TRY * cost(ways, record, way) <= record->seconds_spent)
            return way;
    }
    return best;
}

static Record *find_record(DeviceSet *device_set, uint64_t hash)
{
    if (!device_set->records)
        device_set->records = calloc(RECORD_COUNT, sizeof *device_set->records);
    Record *record = device_set->records ? &device_set->records[hash % RECORD_COUNT] : NULL;
    if (record && record->hash != hash)
        *record = (Record){hash};
    return record;
}

static void choose_members(Placement *placement, const Load *load)
{
    DeviceSet *device_set = placement->engine->device_set;
    Record *record = placement->record = find_record(device_set, placement->executable->hash);
    const Record *known = record ? record : &(Record){0};
    Ways ways = find_ways(placement, load);
    bool must_share = device_set->members[HOME].tuning.always_share && ways.guesses[TOGETHER] > 0;
    size_t way = must_share ? TOGETHER : choose_way(&ways, known);
    for (size_t i = 0; i < device_set->count; i++)
        placement->seconds[i] = ways.guesses[i] > 0 ? expected(&ways, known, i) : 0;
    for (size_t i = 0; i < device_set->count && !device_set->shares; i++)
        placement->seconds[i] = !device_set->members[i].failure;
    placement->is_shared = way == TOGETHER;
    placement->lead = placement->is_shared ? cheapest(&ways, known, MAX_MEMBERS) : way;
    placement->trial = record ? &record->trials[way] : NULL;
    placement->guess = ways.guesses[way];
}

static int64_t count_chunks(const Placement *placement, const Load *load)
{
    const DeviceSet *device_set = placement->engine->device_set;
    double count = placement->is_shared ? CHUNKS_FOR_EACH_MEMBER * (double)device_set->count : 1;
    for (size_t i = 0; i < device_set->count; i++) {
        const Member *member = &device_set->members[i];
        if (member->tuning.watchdog_ms && (i == placement->lead || placement->is_shared))
            count = fmax(count, ceil(1e3 * kernel_load_seconds(&load->kernels, member->device) /
                                     (double)member->tuning.watchdog_ms));
    }
    return (int64_t)fmin(count, MAX_SHORT_CHUNKS);
}

void placement_choose(Placement *placement)
{
    const DeviceSet *device_set = placement->engine->device_set;
    const Member *home = &device_set->members[HOME];
    placement->fewest_chunks = 1;
    placement->seconds[HOME] = 1;
    /* Chunks would write the whole of an array that a patch only touches. */
    if ((device_set->count == 1 && !home->tuning.watchdog_ms) ||
        (placement->executable->plan.has_patches && !placement_needs_chunks(placement)))
        return;
    Load load = find_load(placement);
    bool is_host_data = load.on_device <= fmax(load.on_host / NEGLIGIBLE_TIMES, 1 << 16);
    bool is_long = guess_alone(home, &load) >= SHORTEST_MOVED_SECONDS || home->tuning.always_share;
    if (device_set->count > 1 && (placement_needs_chunks(placement) || (is_host_data && is_long)))
        choose_members(placement, &load);
    placement->fewest_chunks = count_chunks(placement, &load);
}

/* A time counts at once if it is better, and only bit by bit if it is worse. */
void placement_note(const Placement *placement, double seconds)
{
    Trial *trial = placement->trial;
    if (!trial)
        return;
    double factor = fmax(seconds, 1e-6) / placement->guess;
    trial->factor = trial->tries && isfinite(factor) ? fmin(factor, 1.1 * trial->factor) : factor;
    trial->tries += trial->tries < TRIES;
    placement->record->seconds_spent += isfinite(seconds) ? seconds : 0;
}
