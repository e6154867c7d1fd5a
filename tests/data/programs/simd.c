// The intrinsics of a target.
#if defined __x86_64__
#include <immintrin.h>
__m256 f(__m256 a, __m256 b, float *p, __m256i m) { return _mm256_fmadd_ps(_mm256_max_ps(a, b), _mm256_maskload_ps(p, m), _mm256_rsqrt_ps(b)); }
__m128i g(__m128i a, __m128i b) { return _mm_madd_epi16(_mm_shuffle_epi8(a, b), _mm_sad_epu8(_mm_adds_epi8(a, b), b)); }
unsigned h(unsigned a) { _mm_pause(); return _mm_crc32_u32(a, __rdtsc()); }
#elif defined __aarch64__
#include <arm_neon.h>
float32x4_t f(float32x4_t a, float *p) { float32x4x2_t x = vld2q_f32(p); return vfmaq_f32(vmaxq_f32(a, x.val[0]), vrecpeq_f32(a), x.val[1]); }
int g(uint8x16_t a, uint8x16_t b) { return vaddvq_u8(vqtbl1q_u8(vqaddq_u8(a, b), b)); }
#endif
