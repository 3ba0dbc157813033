// Written by scripts/fit_polynomials.py.

#define HALF_PI_HIGH_F32 (0x1.921fb6p+0f)
#define HALF_PI_LOW_F32 (-0x1.777a5cp-25f)
#define HALF_PI_LOWEST_F32 (-0x1.ee59dap-50f)
#define TWO_OVER_PI_F32 (0x1.45f306p-1f)
#define LN_2_HIGH_F32 (0x1.62e43p-1f)
#define LN_2_LOW_F32 (-0x1.05c61p-29f)
#define LOG2_E_HIGH_F32 (0x1.715476p+0f)
#define LOG2_E_LOW_F32 (0x1.4ae0cp-26f)
#define LOG10_2_HIGH_F32 (0x1.344136p-2f)
#define LOG10_2_LOW_F32 (-0x1.ec10cp-27f)
#define LOG10_E_HIGH_F32 (0x1.bcb7b2p-2f)
#define LOG10_E_LOW_F32 (-0x1.5b235ep-27f)
#define THIRD_HIGH_F32 (0x1.555556p-2f)
#define THIRD_LOW_F32 (-0x1.555556p-27f)
#define SQRT_HALF_F32 (0x1.6a09e6p-1f)
#define CBRT_2_F32 (0x1.428a3p+0f)

// sin x = x + x^3 P(x^2)
static constant float sin_terms_f32[] = {-0x1.55553ep-3f, 0x1.11049ap-7f, -0x1.986c2cp-13f};

// cos x = 1 - x^2/2 + x^4 P(x^2)
static constant float cos_terms_f32[] = {0x1.555546p-5f, -0x1.6c09c2p-10f, 0x1.993c9ep-16f};

// asin x = x + x^3 P(x^2)
static constant float asin_terms_f32[] = {0x1.55554cp-3f, 0x1.333896p-4f, 0x1.6cac82p-5f,
                                          0x1.049d6ap-5f, 0x1.d8b82ap-7f, 0x1.3367dcp-5f};

// atan x = x + x^3 P(x^2)
static constant float atan_terms_f32[] = {-0x1.55550ep-2f, 0x1.997a02p-3f, -0x1.223ef2p-3f,
                                          0x1.9f9fa6p-4f, -0x1.a2c702p-5f};

// e^x = 1 + x + x^2 P(x)
static constant float exp_terms_f32[] = {0x1.fffff8p-2f, 0x1.55548ep-3f, 0x1.555b9ap-5f,
                                         0x1.123bf8p-7f, 0x1.685028p-10f};

// 2^x = 1 + x P(x)
static constant float exp2_terms_f32[] = {0x1.62e43p-1f, 0x1.ebfbd8p-3f,  0x1.c6af78p-5f,
                                          0x1.3b30bp-7f, 0x1.5f0a66p-10f, 0x1.3f906cp-13f};

// 2 atanh x = 2x + x^3 P(x^2)
static constant float log_terms_f32[] = {0x1.55557cp-1f, 0x1.995d2cp-2f, 0x1.3209bp-2f};

// atanh x = x + x^3/3 + x^5 P(x^2)
static constant float pow_terms_f32[] = {0x1.999a04p-3f, 0x1.24510ap-3f, 0x1.dfe2c8p-4f};

// (1 + x)^(-1/3) = P(x)
static constant float cbrt_terms_f32[] = {0x1.000034p+0f,  -0x1.55404p-2f, 0x1.c5ff36p-3f,
                                          -0x1.68b8a8p-3f, 0x1.46d00cp-3f, -0x1.af82f8p-4f};

// sinh x = x + x^3 P(x^2)
static constant float sinh_terms_f32[] = {0x1.555556p-3f, 0x1.110fep-7f, 0x1.a293a4p-13f};

// cosh x = 1 + x^2 P(x^2)
static constant float cosh_terms_f32[] = {0x1p-1f, 0x1.5554e4p-5f, 0x1.6d516cp-10f};

// erf x = x + x P(x^2)
static constant float erf_terms_f32[] = {0x1.06eba8p-3f,  -0x1.81273ep-2f, 0x1.ce2cfp-4f,
                                         -0x1.b7f858p-6f, 0x1.53ff92p-8f,  -0x1.a3c95cp-11f,
                                         0x1.48edeep-14f};

// (1 + 2x) e^(x^2) erfc x = 1 + t P(t - 1/2), t = x / (x + 3)
static constant float erfc_terms_f32[] = {
    0x1.03148cp-1f,  -0x1.8df4c4p+0f, 0x1.5d4038p+1f, -0x1.b0ff2ep+1f, 0x1.79862cp+1f,
    -0x1.86668ep+0f, -0x1.4b3a22p-9f, 0x1.3f1b8ep-1f, -0x1.b4f6dap-3f, -0x1.72fa84p-3f};
