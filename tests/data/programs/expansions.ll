; Prints the intrinsics that LLVM 19 lacks, for each pair of the values that need care.
target triple = "x86_64-unknown-linux-gnu"

@values = private constant [7 x double] [double 0.0, double -0.0, double 2.5, double -3.0,
  double 0x7FF0000000000000, double 0xFFF0000000000000, double 0x7FF8000000000000]
@format = private constant [6 x i8] c"%.9g \00"

declare i32 @printf(ptr, ...)

; The sign of a NaN is not promised.
define void @show(double %value) {
  %is_nan = fcmp uno double %value, %value
  %shown = select i1 %is_nan, double 999.0, double %value
  call i32 (ptr, ...) @printf(ptr @format, double %shown)
  ret void
}

define void @show_both({ double, double } %pair) {
  %first = extractvalue { double, double } %pair, 0
  %second = extractvalue { double, double } %pair, 1
  call void @show(double %first)
  call void @show(double %second)
  ret void
}

define i32 @main() {
start:
  br label %loop
loop:
  %n = phi i64 [ 0, %start ], [ %next, %loop ]
  %i = udiv i64 %n, 7
  %j = urem i64 %n, 7
  %at_i = getelementptr double, ptr @values, i64 %i
  %at_j = getelementptr double, ptr @values, i64 %j
  %a = load volatile double, ptr %at_i
  %b = load volatile double, ptr %at_j
  %least = call double @llvm.minimumnum.f64(double %a, double %b)
  %most = call double @llvm.maximumnum.f64(double %a, double %b)
  %angle = call double @llvm.atan2.f64(double %a, double %b)
  %parts = call { double, double } @llvm.modf.f64(double %a)
  %waves = call { double, double } @llvm.sincos.f64(double %a)
  call void @show(double %least)
  call void @show(double %most)
  call void @show(double %angle)
  call void @show_both({ double, double } %parts)
  call void @show_both({ double, double } %waves)
  %next = add i64 %n, 1
  %is_done = icmp eq i64 %next, 49
  br i1 %is_done, label %done, label %loop
done:
  ret i32 0
}
