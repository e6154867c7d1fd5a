; Every sort of site, among the syntax that a reader must pass over. LLVM 22 accepts it.
source_filename = "opaque.c"
module asm "call nowhere ; define"

%pair = type { i32, ptr }
%"odd name" = type <{ i8, [2 x %pair] }>
%0 = type { float }

$shared = comdat any

@text = private constant [9 x i8] c"call @f()", align 1
@counter = global i32 0, section "data" "bss-section"="zeros" #2
@0 = global { ptr, i8 } { ptr @shared, i8 1 }
@other = alias void (ptr), ptr @shared
@chosen = ifunc void (), ptr @chooser

declare noundef range(i128 -1, 5) i128 @wide(ptr byval(%"odd name") align 4294967296, ...) #1
declare void @"two\09words"(ptr sret(%0), ptr byref(<2 x ptr addrspace(1)>) "k\22"="\FF")
declare i32 @personality(...)

define ptr @chooser() align 16 hybrid_patchable {
  ret ptr null
}

define linkonce_odr void @shared(ptr nocapture initializes((-4, 0), (8, 12)) %call) #0 comdat personality ptr @personality {
define:
  %invoke = tail call i128 (ptr, ...) @wide(ptr byval(%"odd name") align 8 @text, i8 signext -1, <2 x float> nofpclass(nan) <float 1.0, float -2.5e+3>)
  call void @chosen() [ "deopt"(i32 1, ptr %call) ] ; call void @chosen() cold
  call void asm sideeffect "; call } \22", "=*m"(ptr elementtype(i32) @counter) nounwind
  invoke fastcc void %call(ptr nonnull getelementptr inbounds (i8, ptr @text, i64 2)) cold #1
          to label %next unwind label %pad
next:
  callbr void asm "", "!i"() nomerge to label %done [label %done]
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
done:
  ret void
}

define void @1(i32 inreg %x) !dbg !3 {
    #dbg_value(i32 %x, !5, !DIExpression(), !6)
  call void @1(i32 inreg %x), !dbg !6
  ret void
}

attributes #0 = { nounwind alignstack=16 uwtable(sync) memory(read, errnomem: write) }
attributes #1 = { argmemonly readonly "k"="v" }
attributes #2 = { "data-section"="values" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "define (.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "call", file: !1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
