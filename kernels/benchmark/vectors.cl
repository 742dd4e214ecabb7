// Vectors of LANES uints.
#include "common.cl"

typedef VECTOR(uint) Vector;

#if LANES == 1
#define LANE_NUMBERS 0u
#elif LANES == 2
#define LANE_NUMBERS (uint2)(0, 1)
#elif LANES == 3
#define LANE_NUMBERS (uint3)(0, 1, 2)
#elif LANES == 4
#define LANE_NUMBERS (uint4)(0, 1, 2, 3)
#elif LANES == 8
#define LANE_NUMBERS (uint8)(0, 1, 2, 3, 4, 5, 6, 7)
#else
#define LANE_NUMBERS (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#endif

DEFINE_NOISE(vector_noise, Vector)

uint sum_of_1(uint v) { return v; }
uint sum_of_2(uint2 v) { return v.x + v.y; }
uint sum_of_3(uint3 v) { return v.x + v.y + v.z; }
uint sum_of_4(uint4 v) { return sum_of_2(v.lo + v.hi); }
uint sum_of_8(uint8 v) { return sum_of_4(v.lo + v.hi); }
uint sum_of_16(uint16 v) { return sum_of_8(v.lo + v.hi); }
#define sum_of_lanes PASTE(sum_of_, LANES)
