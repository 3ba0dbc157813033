// Written by scripts/fit_polynomials.py.

#define HALF_PI_HIGH F32_OR_F64(0x1.921fb6p+0f, 0x1.921fb54442d18p+0)
#define HALF_PI_LOW F32_OR_F64(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54)
#define HALF_PI_LOWEST F32_OR_F64(-0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110)
#define TWO_OVER_PI F32_OR_F64(0x1.45f306p-1f, 0x1.45f306dc9c883p-1)
#define LN_2_HIGH F32_OR_F64(0x1.62e43p-1f, 0x1.62e42fefa39efp-1)
#define LN_2_LOW F32_OR_F64(-0x1.05c61p-29f, 0x1.abc9e3b39803fp-56)
#define LOG2_E_HIGH F32_OR_F64(0x1.715476p+0f, 0x1.71547652b82fep+0)
#define LOG2_E_LOW F32_OR_F64(0x1.4ae0cp-26f, 0x1.777d0ffda0d24p-56)
#define LOG10_2_HIGH F32_OR_F64(0x1.344136p-2f, 0x1.34413509f79ffp-2)
#define LOG10_2_LOW F32_OR_F64(-0x1.ec10cp-27f, -0x1.9dc1da994fd21p-59)
#define LOG10_E_HIGH F32_OR_F64(0x1.bcb7b2p-2f, 0x1.bcb7b1526e50ep-2)
#define LOG10_E_LOW F32_OR_F64(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57)
#define THIRD_HIGH F32_OR_F64(0x1.555556p-2f, 0x1.5555555555555p-2)
#define THIRD_LOW F32_OR_F64(-0x1.555556p-27f, 0x1.5555555555555p-56)
#define SQRT_HALF F32_OR_F64(0x1.6a09e6p-1f, 0x1.6a09e667f3bcdp-1)
#define CBRT_2 F32_OR_F64(0x1.428a3p+0f, 0x1.428a2f98d728bp+0)

#if IS_F32

// sin x = x + x^3 P(x^2)
static constant ELEMENT NAME(sin_terms)[] = {-0x1.55553ep-3f, 0x1.11049ap-7f, -0x1.986c2cp-13f};

// cos x = 1 - x^2/2 + x^4 P(x^2)
static constant ELEMENT NAME(cos_terms)[] = {0x1.555546p-5f, -0x1.6c09c2p-10f, 0x1.993c9ep-16f};

// asin x = x + x^3 P(x^2)
static constant ELEMENT NAME(asin_terms)[] = {0x1.55554cp-3f, 0x1.333896p-4f, 0x1.6cac82p-5f,
                                              0x1.049d6ap-5f, 0x1.d8b82ap-7f, 0x1.3367dcp-5f};

// atan x = x + x^3 P(x^2)
static constant ELEMENT NAME(atan_terms)[] = {-0x1.55550ep-2f, 0x1.997a02p-3f, -0x1.223ef2p-3f,
                                              0x1.9f9fa6p-4f, -0x1.a2c702p-5f};

// e^x = 1 + x + x^2 P(x)
static constant ELEMENT NAME(exp_terms)[] = {0x1.fffff8p-2f, 0x1.55548ep-3f, 0x1.555b9ap-5f,
                                             0x1.123bf8p-7f, 0x1.685028p-10f};

// 2^x = 1 + x P(x)
static constant ELEMENT NAME(exp2_terms)[] = {0x1.62e43p-1f, 0x1.ebfbd8p-3f,  0x1.c6af78p-5f,
                                              0x1.3b30bp-7f, 0x1.5f0a66p-10f, 0x1.3f906cp-13f};

// 2 atanh x = 2x + x^3 P(x^2)
static constant ELEMENT NAME(log_terms)[] = {0x1.55557cp-1f, 0x1.995d2cp-2f, 0x1.3209bp-2f};

// atanh x = x + x^3/3 + x^5 P(x^2)
static constant ELEMENT NAME(pow_terms)[] = {0x1.999a04p-3f, 0x1.24510ap-3f, 0x1.dfe2c8p-4f};

// (1 + x)^(-1/3) = P(x)
static constant ELEMENT NAME(cbrt_terms)[] = {0x1.000034p+0f,  -0x1.55404p-2f, 0x1.c5ff36p-3f,
                                              -0x1.68b8a8p-3f, 0x1.46d00cp-3f, -0x1.af82f8p-4f};

// sinh x = x + x^3 P(x^2)
static constant ELEMENT NAME(sinh_terms)[] = {0x1.555556p-3f, 0x1.110fep-7f, 0x1.a293a4p-13f};

// cosh x = 1 + x^2 P(x^2)
static constant ELEMENT NAME(cosh_terms)[] = {0x1p-1f, 0x1.5554e4p-5f, 0x1.6d516cp-10f};

// erf x = x + x P(x^2)
static constant ELEMENT NAME(erf_terms)[] = {0x1.06eba8p-3f,  -0x1.81273ep-2f, 0x1.ce2cfp-4f,
                                             -0x1.b7f858p-6f, 0x1.53ff92p-8f,  -0x1.a3c95cp-11f,
                                             0x1.48edeep-14f};

// (1 + 2x) e^(x^2) erfc x = 1 + t P(t - 1/2), t = x / (x + 3)
static constant ELEMENT NAME(erfc_terms)[] = {
    0x1.03148cp-1f,  -0x1.8df4c4p+0f, 0x1.5d4038p+1f, -0x1.b0ff2ep+1f, 0x1.79862cp+1f,
    -0x1.86668ep+0f, -0x1.4b3a22p-9f, 0x1.3f1b8ep-1f, -0x1.b4f6dap-3f, -0x1.72fa84p-3f};

#else

// sin x = x + x^3 P(x^2)
static constant ELEMENT NAME(sin_terms)[] = {
    -0x1.5555555555555p-3,  0x1.1111111111096p-7,  -0x1.a01a01a009c7ep-13, 0x1.71de3a449c39cp-19,
    -0x1.ae6443abb2fdep-26, 0x1.6118ec34d4f17p-33, -0x1.a78862c4050d1p-41};

// cos x = 1 - x^2/2 + x^4 P(x^2)
static constant ELEMENT NAME(cos_terms)[] = {0x1.555555555553fp-5,  -0x1.6c16c16c137bdp-10,
                                             0x1.a01a019a4ff4fp-16, -0x1.27e4f6667b553p-22,
                                             0x1.1ee8db8519ff2p-29, -0x1.8f278c8dc94d4p-37};

// asin x = x + x^3 P(x^2)
static constant ELEMENT NAME(asin_terms)[] = {
    0x1.5555555555576p-3, 0x1.333333332e3cdp-4, 0x1.6db6db71f042dp-5, 0x1.f1c71aa268624p-6,
    0x1.6e8bdd59f3cecp-6, 0x1.1c4a0c33dcb7ep-6, 0x1.ca1cec27f0751p-7, 0x1.759b222ddbf0ep-7,
    0x1.60c37c53569f8p-7, 0x1.ed16b9d7001d8p-9, 0x1.61736be6b58eap-6, -0x1.54f2adff088c8p-6,
    0x1.0a5498ba841ap-5};

// atan x = x + x^3 P(x^2)
static constant ELEMENT NAME(atan_terms)[] = {
    -0x1.5555555555511p-2, 0x1.9999999990934p-3, -0x1.249249213821ep-3, 0x1.c71c70859f5dcp-4,
    -0x1.745cf3ccf2c75p-4, 0x1.3b112f911adafp-4, -0x1.10f2999696f6dp-4, 0x1.dfe2e9a30978cp-5,
    -0x1.a37d29c620e8bp-5, 0x1.56adf5bc83a91p-5, -0x1.c0a61dfd8a72ep-6, 0x1.4a632653adb79p-7};

// e^x = 1 + x + x^2 P(x)
static constant ELEMENT NAME(exp_terms)[] = {
    0x1.000000000000cp-1,  0x1.5555555555515p-3,  0x1.555555554fe35p-5,  0x1.11111111211a7p-7,
    0x1.6c16c185fb3e8p-10, 0x1.a01a014dba786p-13, 0x1.a01995d717e69p-16, 0x1.71ded71995d62p-19,
    0x1.28b0e29c32f38p-22, 0x1.adfa6c5016e11p-26};

// 2^x = 1 + x P(x)
static constant ELEMENT NAME(exp2_terms)[] = {
    0x1.62e42fefa39efp-1,  0x1.ebfbdff82c5a5p-3,  0x1.c6b08d704a122p-5,  0x1.3b2ab6fb9ffb3p-7,
    0x1.5d87fe78a111cp-10, 0x1.4309130f139cbp-13, 0x1.ffcbfc595bcf6p-17, 0x1.62bfc71ea7788p-20,
    0x1.b5253f6036401p-24, 0x1.e61c1058a1947p-28, 0x1.e9471c875b804p-32};

// 2 atanh x = 2x + x^3 P(x^2)
static constant ELEMENT NAME(log_terms)[] = {
    0x1.5555555555596p-1, 0x1.999999997eba2p-2, 0x1.24924942ec8bcp-2, 0x1.c71c513c02018p-3,
    0x1.746669bd7786cp-3, 0x1.399d50c4bf3ap-3,  0x1.2f32fc1f756e3p-3};

// atanh x = x + x^3/3 + x^5 P(x^2)
static constant ELEMENT NAME(pow_terms)[] = {
    0x1.9999999999995p-3, 0x1.2492492493162p-3, 0x1.c71c71c560ab7p-4, 0x1.745d184028e7ep-4,
    0x1.3b135f4c5c919p-4, 0x1.112130bb611e1p-4, 0x1.de20f49f70972p-5, 0x1.eba4053209817p-5};

// (1 + x)^(-1/3) = P(x)
static constant ELEMENT NAME(cbrt_terms)[] = {0x1.0000340faadc4p+0, -0x1.5540413552655p-2,
                                              0x1.c5ff1eefaa319p-3, -0x1.68b85d84c4e08p-3,
                                              0x1.46d0db345025bp-3, -0x1.af8775d0fc661p-4};

// sinh x = x + x^3 P(x^2)
static constant ELEMENT NAME(sinh_terms)[] = {0x1.5555555555559p-3, 0x1.111111110f643p-7,
                                              0x1.a01a01b00f7a2p-13, 0x1.71ddf7e79c03dp-19,
                                              0x1.af5f7f9cf1ceap-26};

// cosh x = 1 + x^2 P(x^2)
static constant ELEMENT NAME(cosh_terms)[] = {0x1.000000000000cp-1, 0x1.555555554fep-5,
                                              0x1.6c16c1860b514p-10, 0x1.a01995a67e994p-16,
                                              0x1.28b11139492a9p-22};

// erf x = x + x P(x^2)
static constant ELEMENT NAME(erf_terms)[] = {
    0x1.06eba8214db69p-3,  -0x1.812746b0379fdp-2,  0x1.ce2f21a04361p-4,   -0x1.b82ce312ab114p-6,
    0x1.565bcd126eb03p-8,  -0x1.c02db49267ac7p-11, 0x1.f9a334289efeap-14, -0x1.f4d31e13b86f4p-17,
    0x1.b9ed791a90f17p-20, -0x1.5f8e89288ca2ap-23, 0x1.fc0fdaf91b897p-27, -0x1.453261200b184p-30,
    0x1.2600810671331p-34};

// (1 + 2x) e^(x^2) erfc x = 1 + t P(t - 1/2), t = x / (x + 3)
static constant ELEMENT NAME(erfc_terms)[] = {
    0x1.03148b5f9261dp-1,   -0x1.8df4cdbd61a94p+0, 0x1.5d40a2324c5a9p+1, -0x1.b0fdddbee46f9p+1,
    0x1.79703b4382493p+1,   -0x1.86984b2e17cfcp+0, 0x1.2387215f841e4p-7, 0x1.426c152076297p-1,
    -0x1.2b78989d0058fp-2,  -0x1.b58ad2c4c09a9p-3, 0x1.b202e7d621cd7p-3, 0x1.6ac346012f2cdp-4,
    -0x1.17b52f382fc16p-3,  -0x1.cbd9b952d7891p-5, 0x1.695a1ec21fa3ep-4, 0x1.9f44c95e1418cp-5,
    -0x1.bbed102a9252ap-5,  -0x1.9c081ec876cb6p-5, 0x1.a0df22ee7f7f9p-6, 0x1.6171035b77621p-5,
    -0x1.2cfbc655a3103p-10, -0x1.6c609680863acp-6, -0x1.145ed4656a28cp-7};

#endif
