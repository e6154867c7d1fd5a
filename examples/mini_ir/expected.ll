%Pair = type { i32, i64 }

declare void @log(ptr nonnull %text) #0

define void @show(ptr noundef %text) #1 {
  call void @log(ptr nonnull %text) #2
  ret void
}

define void @trace(ptr byval(%Pair) %pair, ptr captures(none) %text) #0 {
  call void @show(ptr noundef %text) #0
  call void @keep(ptr byval(%Pair) %pair)
  ret void
}

declare void @keep(ptr byval(%Pair) %pair) #3

attributes #0 = { nounwind }
attributes #1 = { nounwind "tier"="hot" }
attributes #2 = { cold }
attributes #3 = { alignstack=16 }
