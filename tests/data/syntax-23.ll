; What LLVM 23 added to the text around attributes.
target triple = "x86_64-unknown-linux-gnu"

module asm(target_features: "+sse2", target_cpu: "x86-64")
    "nop"
    "call nothing"

%Raw = type { b8, [3 x b16], <2 x b32> }

@text = global [2 x b8] c"hi"
@wide = global b128 18446744073709551617

declare void @floats(float, double, ...) nounwind align 4 prefalign(16) gc "shadow-stack"
declare signext b8 @bytes(b16 zeroext, ptr byval(%Raw), ptr byval([4 x b8]), ...)

define void @f(ptr dead_on_return(8) %p, i32 %n) #0 prefalign(32) {
b8:
  call void (float, double, ...) @floats(float noundef +inf, double noundef -inf, float inreg +qnan)
  call void (float, double, ...) @floats(float noundef +nan(0x12), double inreg -snan(0x1))
  call void (float, double, ...) @floats(float noundef f0x3EAAAAAB, double inreg 0x1.8p+3)
  call void (float, double, ...) @floats(float noundef -0x1.8p-3, double inreg 0x3FD5555555555555)
  %old = atomicrmw elementwise add ptr %p, <2 x i32> splat (i32 1) monotonic, align 8
  %x = uitofp nnan i32 %n to float
  %b = call signext b8 (b16, ptr, ptr, ...) @bytes(b16 zeroext -1, ptr byval(%Raw) %p, ptr byval([4 x b8]) %p, b128 noundef 18446744073709551617, b8 zeroext 7, <2 x i32> noundef %old, float nofpclass(nan) %x)
  ret void
}

attributes #0 = { noipa denormal_fpenv(preservesign) }
