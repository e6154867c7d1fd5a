; Every linkage and every sort of callee. LLVM 22 accepts it.
source_filename = "caf\C3\A9.c"
target datalayout = "e-p:32:32-i64:64"
target triple = "i686-unknown-linux-gnu"

%Packed = type <{ i8, i64 }>
%Padded = type { i8, i64, ptr }

@tentative = common global i32 0
@list = appending global [0 x i8] zeroinitializer
@0 = private constant i8 0

@far = weak alias void (), ptr @near
@near = internal alias void (), ptr @"caf\C3\A9"
@data = alias i8, ptr @0
@chosen = ifunc void (), ptr @chooser

declare extern_weak void @maybe(ptr byval(%Packed), ptr byval(%Padded), ptr byval([3 x %Padded]))
define available_externally void @copy() { ret void }
define linkonce void @once() { ret void }
define linkonce_odr hidden void @inline() { ret void }
define weak void @weak() { ret void }
define weak_odr dso_local void @template() { ret void }
define private void @1() { ret void }
define internal fastcc void @"caf\C3\A9"() { ret void }
define ptr @chooser() { ret ptr null }

define void @caller(ptr %f) {
  call void @later()
  call fastcc void @"caf\C3\A9"()
  call void @far()
  call void @chosen()
  call void %f()
  call void asm "nop", ""()
  call void @1()
  ret void
}

declare void @later()
