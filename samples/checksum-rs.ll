; ModuleID = 'checksum.8a8bc9ff600f38d9-cgu.0'
source_filename = "checksum.8a8bc9ff600f38d9-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind nonlazybind uwtable
define noundef i32 @checksum(i8 noundef %first, i8 noundef %second) unnamed_addr #0 {
start:
  %_3 = tail call noundef i32 @add_byte(i32 noundef 0, i8 noundef zeroext %first) #1
  %_0 = tail call noundef i32 @add_byte(i32 noundef %_3, i8 noundef zeroext %second) #1
  ret i32 %_0
}

; Function Attrs: nounwind nonlazybind uwtable
declare noundef i32 @add_byte(i32 noundef, i8 noundef zeroext) unnamed_addr #0

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nounwind }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
