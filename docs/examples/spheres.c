/* The classifier in C, speaking the protocol of `soi check`.
 *
 *     cc -O2 -o spheres spheres.c -lm && soi check -- ./spheres
 */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double distance(const double *x, const double *y, size_t dimension) {
    double sum = 0;
    for (size_t i = 0; i < dimension; i++) sum += (x[i] - y[i]) * (x[i] - y[i]);
    return sqrt(sum);
}

/* Read the `count` numbers after `key`. strtod reads hexadecimal floats exactly. */
static double *numbers(char *line, const char *key, size_t count) {
    char *at = strstr(line, key);
    double *values = malloc(count * sizeof *values);
    if (!at || !values) {
        fprintf(stderr, "cannot read %s\n", key);
        exit(1);
    }
    at += strlen(key);
    for (size_t i = 0; i < count; i++) values[i] = strtod(at + strspn(at, "[],\" "), &at);
    return values;
}

static size_t size(char *line, const char *key) {
    double *value = numbers(line, key, 1);
    size_t result = (size_t)*value;
    free(value);
    return result;
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        size_t k = size(line, "\"prototype_count\":"), n = size(line, "\"query_count\":");
        size_t d = size(line, "\"dimension\":");
        double *prototypes = numbers(line, "\"prototypes\":", k * d);
        double *labels = numbers(line, "\"labels\":", k);
        double *queries = numbers(line, "\"queries\":", n * d);
        double *radii = malloc(k * sizeof *radii);
        if (!radii) return 1;

        for (size_t i = 0; i < k; i++) {
            radii[i] = INFINITY;
            for (size_t j = 0; j < k; j++)
                if (labels[i] != labels[j])
                    radii[i] = fmin(radii[i], distance(prototypes + i * d, prototypes + j * d, d));
        }
        for (size_t q = 0; q < n; q++) {
            double f = 0;
            for (size_t i = 0; i < k; i++) {
                double ratio = distance(queries + q * d, prototypes + i * d, d) / radii[i];
                f += labels[i] * fmax(0, 1 - ratio);
            }
            printf("%c\"%a\"", q ? ',' : '[', f);
        }
        puts("]");
        fflush(stdout);
        free(prototypes), free(labels), free(queries), free(radii);
    }
    free(line);
    return 0;
}
