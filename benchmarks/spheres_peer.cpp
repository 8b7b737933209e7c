// An uncertified float32 discriminant, tuned by hand, for benchmarks/peers.py to race against.
// Prototypes lie across the lanes of a vector, and four queries share each load. A vector of
// spheres that holds no query costs no root; the others get an estimate and one Newton step.
#include <immintrin.h>

#include <vector>

#ifdef __AVX512F__
using Lanes = __m512;
static bool any_below(Lanes a, Lanes b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
static Lanes rough_inverse_root(Lanes a) { return _mm512_rsqrt14_ps(a); }
#else
using Lanes = __m256;
static bool any_below(Lanes a, Lanes b) { return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ)); }
static Lanes rough_inverse_root(Lanes a) { return _mm256_rsqrt_ps(a); }
#endif

constexpr long WIDTH = sizeof(Lanes) / sizeof(float), PARTS = 16 / WIDTH, BATCH = 4;
struct Column { Lanes part[PARTS]; };
static float& lane(Column& column, long i) { return reinterpret_cast<float*>(&column)[i % 16]; }

extern "C" void discriminant(const float* prototypes, const float* labels, const float* radii,
                             long count, long dimension, const float* queries, long rows, float* f) {
    const long groups = (count + 15) / 16;
    std::vector<Column> centers(groups * dimension), signs(groups), squares(groups), scales(groups);
    for (long i = 0; i < count; i++) {
        lane(signs[i / 16], i) = labels[i];
        lane(squares[i / 16], i) = radii[i] * radii[i];
        lane(scales[i / 16], i) = 1 / (radii[i] * radii[i]);
        for (long axis = 0; axis < dimension; axis++)
            lane(centers[i / 16 * dimension + axis], i) = prototypes[i * dimension + axis];
    }
#pragma omp parallel for
    for (long first = 0; first < rows; first += BATCH) {
        const float* query[BATCH];
        for (long q = 0; q < BATCH; q++) query[q] = queries + (first + q < rows ? first + q : first) * dimension;
        Lanes totals[BATCH] = {};
        for (long group = 0; group < groups; group++) {
            Lanes sums[BATCH][PARTS] = {};
            for (long axis = 0; axis < dimension; axis++)
                for (long q = 0; q < BATCH; q++)
                    for (long p = 0; p < PARTS; p++) {
                        Lanes gap = centers[group * dimension + axis].part[p] - query[q][axis];
                        sums[q][p] += gap * gap;
                    }
#pragma GCC unroll 4
            for (long q = 0; q < BATCH; q++)
#pragma GCC unroll 2
                for (long p = 0; p < PARTS; p++) {
                    if (!any_below(sums[q][p], squares[group].part[p])) continue;
                    Lanes share = sums[q][p] * scales[group].part[p] + 1e-30f;
                    Lanes inverse = rough_inverse_root(share), root = share * inverse;
                    Lanes influence = 1 - root * (1.5f - 0.5f * root * inverse);
                    totals[q] += (influence > 0 ? influence : 0) * signs[group].part[p];
                }
        }
        for (long q = 0; q < BATCH && first + q < rows; q++) {
            f[first + q] = 0;
            for (long i = 0; i < WIDTH; i++) f[first + q] += totals[q][i];
        }
    }
}
