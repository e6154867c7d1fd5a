/* AArch64's vector and matrix extensions, whose state LLVM 23 keeps in `target_mem`. */
#include <arm_sme.h>

void clear(void) __arm_streaming __arm_out("za") { svzero_za(); }

svfloat32_t row(svbool_t lanes, svfloat32_t old, unsigned at) __arm_streaming __arm_in("za") {
    return svread_hor_za32_f32_m(old, lanes, 0, at);
}

__arm_new("za") __arm_locally_streaming void fresh(void) { clear(); }
