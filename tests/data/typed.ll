; Typed pointers and attributes that take their type from them. LLVM 5 to 11 accept it.
target triple = "x86_64-apple-macosx10.12.0"

%pair = type { i32, i8* }

@table = global [2 x %pair] zeroinitializer

declare void @take(%pair* sret noalias, { i8*, i16 }* byval align 8, ...) argmemonly
declare i32 @pure() speculatable readnone

define float @give(%pair* nocapture %p, { i8*, i16 }** %q, void (%pair*)* %f) #0 {
  %r = load { i8*, i16 }*, { i8*, i16 }** %q
  %field = getelementptr [2 x %pair], [2 x %pair]* @table, i32 0, i32 1, i32 0
  call void (%pair*, { i8*, i16 }*, ...) @take(%pair* sret %p, { i8*, i16 }* byval %r, i32* byval %field)
  call void %f(%pair* byval %p)
  %x = call float bitcast (i32 ()* @pure to float ()*)() speculatable
  ret float %x
}

attributes #0 = { readonly uwtable }
