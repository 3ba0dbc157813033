/* What a recurrence's template starts from. Values become Numbers, in Lanes that each follow a
 * stretch of their own: a vector on a CPU, and a scalar on a GPU. A template defines these.
 *
 * Weights  its constants
 *     void read_weights(HOOKS, Weights *)
 * State    the recurrence itself, for each lane
 *     void resume(State *, int lane, const Summary *before)
 *     Lanes advance(State *, Lanes values, const Weights *)
 * Survey   what each lane has learnt of its stretch, with no knowledge of what came before
 *     void start_survey(Survey *)
 *     void survey(Survey *, Lanes values, const Weights *)
 *     void conclude(const Survey *, int lane, Summary *)
 * Summary  the monoid: all that one or more stretches do to a state, in WORDS words
 *     void start_summary(Summary *)         of no values at all
 *     void join(Summary *total, const Summary *next, const Weights *, global const Leap *)
 * Leap     whatever `join` needs to know of the length of `next`, for each level of the tree
 *
 * Lanes past the end of a series get values of no meaning, and nothing uses what follows. */
typedef WIDE(Value) Values;
#define Bits FACT(Number, SIGNED)

#if HAS_VECTORS
#define LANE_COUNT WIDTH
#define LANES_OF(type) WIDE(type)
#define TO_LANES(type, values) CONVERT(WIDE(type), values)
#define ALL_LANES(flags) LIKELY(!ANY(!(flags)))
#else
#define LANE_COUNT 1
#define LANES_OF(type) type
#define TO_LANES(type, values) ((type)(values))
#define ALL_LANES(flags) (flags)
#endif

#define Lanes LANES_OF(Number)
#define LaneBits LANES_OF(Bits)

/* For reaching one lane. A compiler keeps `all` in registers for as long as nothing does that. */
typedef union {
    Lanes all;
    Number each[LANE_COUNT];
} Numbers;

#define EACH_LANE_OF(lane) _Pragma("unroll 1") for (int lane = 0; lane < LANE_COUNT; lane++)
