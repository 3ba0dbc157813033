/* The range of each float type. */
#define LEAST_NORMAL_float 0x1p-126f
#define LEAST_NORMAL_double 0x1p-1022
#define LEAST_NORMAL(type) JOIN(LEAST_NORMAL_, type)
#define GREATEST_FINITE_float FLT_MAX
#define GREATEST_FINITE_double DBL_MAX
#define GREATEST_FINITE(type) JOIN(GREATEST_FINITE_, type)

/* Values between these need no scale for their differences to be squared and added up. */
#define GREATEST_ORDINARY_float 0x1p42f
#define GREATEST_ORDINARY_double 0x1p400
#define GREATEST_ORDINARY(type) JOIN(GREATEST_ORDINARY_, type)
#define LEAST_ORDINARY_float 0x1p-24f
#define LEAST_ORDINARY_double 0x1p-400
#define LEAST_ORDINARY(type) JOIN(LEAST_ORDINARY_, type)

/* Above this, a sum of squares has lost nothing to underflow, and nor will its mean. */
#define LEAST_SQUARES_float 0x1p-63f
#define LEAST_SQUARES_double 0x1p-511
#define LEAST_SQUARES(type) JOIN(LEAST_SQUARES_, type)

/* For the shrunk half of a WideSum; see scaling.h. */
#define SHRINK_BITS 40
#define SHRINK 0x1p-40f
#define GROW 0x1p40f
