/* Short rows: a sorting network runs on WIDTH rows at once, with a row in each lane. A network is
 * not stable, so positions break ties. */
#include "ops/order/runs/lanes.cl"

#define Mask WIDE(FACT(Key, SIGNED))

typedef struct {
    Lanes keys[LONGEST];
    Lanes positions[HAS_POSITIONS ? LONGEST : 1]; /* as wide as keys, so that masks fit both */
} Wires;

INLINE void exchange(Lanes *wires, int low, int high, Mask swaps)
{
    const Keys a = wires[low].all, b = wires[high].all;
    wires[low].all = swaps ? b : a;
    wires[high].all = swaps ? a : b;
}

INLINE void put_in_order(Wires *wires, int low, int high)
{
    const Keys a = wires->keys[low].all, b = wires->keys[high].all;
    Mask swaps = a > b;
    if (HAS_POSITIONS) {
        swaps |= (a == b) & (wires->positions[low].all > wires->positions[high].all);
        exchange(wires->positions, low, high, swaps);
    }
    exchange(wires->keys, low, high, swaps);
}

/* Each wire whose number, masked by `bit`, is `side` meets the one `distance` further on. */
INLINE void compare_all(Wires *wires, int length, int bit, int side, int distance)
{
    for (int low = side; low + distance < length; low += (low + 1) & (bit - 1) ? 1 : 1 + bit)
        put_in_order(wires, low, low + distance);
}

/* Batcher's merge exchange, which takes any length. */
NOT_INLINE void run_network(Wires *wires, int length)
{
    const int top = 1 << (31 - clz(length - 1));
    for (int bit = top; bit > 0; bit /= 2) {
        compare_all(wires, length, bit, 0, bit);
        for (int reach = top; reach > bit; reach /= 2)
            compare_all(wires, length, bit, bit, reach - bit);
    }
}

#if HAS_TWINS
/* The network leaves each row's twins side by side, and this gives them their first order. */
RARE void sort_with_twins(Wires *wires, int length)
{
    Lanes before[LONGEST];
    for (int at = 0; at < length; at++)
        before[at] = wires->keys[at];
    run_network(wires, length);
    for (int lane = 0; lane < WIDTH; lane++) {
        int next = 0;
        while (next < length && wires->keys[next].each[lane] < FIRST_TWIN)
            next++;
        for (int at = 0; at < length; at++) {
            if (ORDER(before[at].each[lane]) == ORDER(FIRST_TWIN))
                wires->keys[next++].each[lane] = before[at].each[lane];
        }
    }
}
#endif

INLINE void sort_wires(Wires *wires, int length)
{
    for (int at = 0; HAS_POSITIONS && at < length; at++)
        wires->positions[at].all = (Keys)at;
#if HAS_TWINS
    Mask found = 0;
    for (int at = 0; at < length; at++)
        found |= wires->keys[at].all == FIRST_TWIN;
    if (ANY(found)) {
        sort_with_twins(wires, length);
        return;
    }
#endif
    run_network(wires, length);
}

INLINE void load_lane(HOOKS, Index row, Lanes *wires, int lane)
{
    for (int at = 0; at < length; at += WIDTH) {
        const int count = MIN(length - at, WIDTH);
        const Lanes keys = {load_keys(HOOKED, row, at, count)};
        UNROLLED (i, WIDTH) {
            if (i == count)
                break;
            wires[at + i].each[lane] = keys.each[i];
        }
    }
}

INLINE void store_lane(HOOKS, Index row, const Lanes *wires, int lane)
{
    for (int at = 0; at < length; at += WIDTH) {
        Results results;
        UNROLLED (i, WIDTH)
            results.each[i] = wires[at + i].each[lane];
        store(HOOKED, row, at, MIN(length - at, WIDTH), results.all);
    }
}

kernel void sort_short_rows(HOOKS)
{
    const Index worker = get_global_id(0), workers = get_global_size(0);
    const Index end = share(rows, worker + 1, workers);
    Wires wires;
    /* The store hook gets whole vectors, and may use any lane's position as an index. */
    for (int at = 0; at < MIN(length + WIDTH, LONGEST); at++)
        wires.keys[at].all = wires.positions[HAS_POSITIONS ? at : 0].all = 0;
    for (Index first = share(rows, worker, workers); first < end; first += WIDTH) {
        const int lanes = MIN(WIDTH, end - first);
        for (int lane = 0; lane < lanes; lane++)
            load_lane(HOOKED, first + lane, wires.keys, lane);
        sort_wires(&wires, length);
        for (int lane = 0; lane < lanes; lane++)
            store_lane(HOOKED, first + lane, HAS_POSITIONS ? wires.positions : wires.keys, lane);
    }
}
