/* For a monoid with no constants. */
typedef int Weights;
typedef int Leap;

INLINE void read_weights(HOOKS, Weights *weights)
{
    *weights = 0;
}
