/* What the sorts share. A Key is unsigned.
 *
 * With HAS_TWINS the keys are the reversible ones of floats, among which -0.0 comes just before
 * 0.0. Those two must count as equal, so keys are compared by their ORDER. */
#define KEY_BITS (8 * FACT(Key, SIZE))
#define LAST_KEY ((Key)FACT(Key, GREATEST))

#if HAS_TWINS
#define FIRST_TWIN (((Key)1 << (KEY_BITS - 1)) - ((Key)1 << (KEY_BITS == 32 ? 23 : 52)))
#define ORDER(key) ((key) == FIRST_TWIN ? FIRST_TWIN + 1 : (key))
#else
#define ORDER(key) (key)
#endif
