; A coroutine that keeps a 64-aligned counter across one suspension. Its allocator gives 16.
target datalayout = "e-i64:64"

declare ptr @malloc(i64)
declare void @report(ptr)

define noundef ptr @count(i32 signext %tag, i64 noundef %start) presplitcoroutine nounwind {
  %counter = alloca i64, align 64
  %id = call token @llvm.coro.id(i32 16, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %block = call ptr @malloc(i64 %size)
  %frame = call ptr @llvm.coro.begin(token %id, ptr %block)
  store i64 %start, ptr %counter
  call void @report(ptr %counter)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %leave [ i8 0, label %again ]

again:
  call void @report(ptr %counter)
  br label %leave

leave:
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  ret ptr %frame
}

declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i64 @llvm.coro.size.i64()
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)
