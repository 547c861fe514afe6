/* Stands in for another platform's maths library, when it is preloaded. Each result is a little off, but for those that are
 * exactly 0 or 1, which every library gets right. */
#define _GNU_SOURCE
#include <dlfcn.h>

static double off(double right) { return right == 1 ? 1 : right * 1.0001; }

#define OWN(name, type, parameters, arguments) \
    type name parameters { return (type)off(((type(*) parameters)dlsym(RTLD_NEXT, #name))arguments); }
#define UNARY(name) OWN(name, double, (double x), (x)) OWN(name##f, float, (float x), (x))
#define BINARY(name) OWN(name, double, (double x, double y), (x, y)) OWN(name##f, float, (float x, float y), (x, y))

UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh)
UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(cbrt)
BINARY(atan2) BINARY(pow) BINARY(hypot)

void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
