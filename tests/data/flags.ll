target triple = "aarch64-linux-gnu"

module asm ".text"
module asm "nop"

@v = global i32 7, !note !2

define void @plain() {
  ret void
}

define void @off() "branch-target-enforcement"="false" "sign-return-address"="none" {
  ret void
}

!chain = !{!3}
!llvm.module.flags = !{!0, !1}

!0 = !{i32 1, !"branch-target-enforcement", i32 1}
!1 = !{i32 1, !"sign-return-address", i32 1}
!2 = distinct !{i32 1, !"sign-return-address-all", i32 1}
!3 = !{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!{!DIFile(filename: "a.c", directory: "")}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
