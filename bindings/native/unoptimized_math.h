// MinGW's math.h inlines these only when optimizing, and the Windows libraries link none of MinGW's own code.
#include <math.h>

int __isnan(double x) {
    return __builtin_isnan(x);
}

int __isnanf(float x) {
    return __builtin_isnan(x);
}

int __fpclassify(double x) {
    return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x);
}

int __fpclassifyf(float x) {
    return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x);
}
