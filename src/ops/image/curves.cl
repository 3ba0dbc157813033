/* The curves of weights.c, for a float or a vector of them that is never negative. */
#define CUBIC(x)                                                                                   \
    ((x) < 1.0f   ? (1.5f * (x)-2.5f) * (x) * (x) + 1.0f                                           \
     : (x) < 2.0f ? 0.5f * (1.0f - (x)) * (2.0f - (x)) * (2.0f - (x))                              \
                  : 0.0f)

/* Of u, the square of a distance up to 3: the curve's own zeros, times a fit that leaves it within
 * 2e-5. */
#define LANCZOS(u)                                                                                 \
    ((1.0f - (u)) * (4.0f - (u)) * (9.0f - (u)) * (9.0f - (u)) *                                   \
     (((((-2.9148038e-8f * (u) + 1.0541777e-6f) * (u)-1.7771938e-5f) * (u) + 1.8041472e-4f) *      \
       (u)-1.0965483e-3f) *                                                                        \
          (u) +                                                                                    \
      3.0863884e-3f))
