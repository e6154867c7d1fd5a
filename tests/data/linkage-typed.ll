; Casts between typed pointers, which hide nothing. LLVM 11 accepts it.
@other = alias void (i8*), void (i8*)* bitcast (void (i32*)* @f to void (i8*)*)

define void @f(i32* %p) {
  call void bitcast (void (i32*)* @f to void ()*)()
  call void @other(i8* null)
  ret void
}
