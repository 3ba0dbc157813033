/* The types of the vector maths, each LANES wide. */
#define VECTOR(name) JOIN(name, LANES)

typedef VECTOR(char) vi8;
typedef VECTOR(short) vi16;
typedef VECTOR(int) vi32;
typedef VECTOR(long) vi64;
typedef VECTOR(uchar) vu8;
typedef VECTOR(ushort) vu16;
typedef VECTOR(uint) vu32;
typedef VECTOR(ulong) vu64;
typedef VECTOR(float) vf32;
#if HAS_DOUBLE
typedef VECTOR(double) vf64;
#endif
