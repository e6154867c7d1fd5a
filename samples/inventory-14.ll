; ModuleID = 'inventory.c'
source_filename = "inventory.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.item = type { [24 x i8], double, i16 }

@.str = private unnamed_addr constant [12 x i8] c"%s: %.2f%s\0A\00", align 1
@.str.1 = private unnamed_addr constant [7 x i8] c" (low)\00", align 1
@.str.2 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1

; Function Attrs: mustprogress nofree nounwind uwtable willreturn
define dso_local void @item_new(%struct.item* noalias sret(%struct.item) align 8 %0, i8* nocapture noundef readonly %1, double noundef %2, i16 noundef zeroext %3) local_unnamed_addr #0 {
  %5 = getelementptr inbounds %struct.item, %struct.item* %0, i64 0, i32 0, i64 0
  %6 = getelementptr inbounds %struct.item, %struct.item* %0, i64 0, i32 0, i64 16
  tail call void @llvm.memset.p0i8.i64(i8* noundef nonnull align 8 dereferenceable(40) %6, i8 0, i64 24, i1 false)
  %7 = getelementptr inbounds %struct.item, %struct.item* %0, i64 0, i32 1
  store double %2, double* %7, align 8, !tbaa !5
  %8 = getelementptr inbounds %struct.item, %struct.item* %0, i64 0, i32 2
  store i16 %3, i16* %8, align 8, !tbaa !11
  %9 = tail call i8* @strncpy(i8* noundef nonnull dereferenceable(1) %5, i8* noundef nonnull dereferenceable(1) %1, i64 noundef 23) #12
  ret void
}

; Function Attrs: argmemonly mustprogress nofree nounwind willreturn writeonly
declare void @llvm.memset.p0i8.i64(i8* nocapture writeonly, i8, i64, i1 immarg) #1

; Function Attrs: argmemonly mustprogress nofree nounwind willreturn
declare i8* @strncpy(i8* noalias noundef returned writeonly, i8* noalias nocapture noundef readonly, i64 noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nofree norecurse nosync nounwind readonly uwtable willreturn
define dso_local double @item_value(%struct.item* nocapture noundef readonly byval(%struct.item) align 8 %0) local_unnamed_addr #3 {
  %2 = getelementptr inbounds %struct.item, %struct.item* %0, i64 0, i32 1
  %3 = load double, double* %2, align 8, !tbaa !5
  %4 = getelementptr inbounds %struct.item, %struct.item* %0, i64 0, i32 2
  %5 = load i16, i16* %4, align 8, !tbaa !11
  %6 = uitofp i16 %5 to double
  %7 = fmul double %3, %6
  ret double %7
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind readonly uwtable willreturn
define dso_local zeroext i1 @item_is_low(%struct.item* nocapture noundef readonly %0) local_unnamed_addr #3 {
  %2 = getelementptr inbounds %struct.item, %struct.item* %0, i64 0, i32 2
  %3 = load i16, i16* %2, align 8, !tbaa !11
  %4 = icmp ult i16 %3, 3
  ret i1 %4
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind uwtable willreturn writeonly
define dso_local void @item_sell_out(%struct.item* nocapture noundef writeonly %0) local_unnamed_addr #4 {
  %2 = getelementptr inbounds %struct.item, %struct.item* %0, i64 0, i32 2
  store i16 0, i16* %2, align 8, !tbaa !11
  ret void
}

; Function Attrs: nounwind uwtable
define dso_local noalias %struct.item* @stock_new(i64 noundef %0) local_unnamed_addr #5 {
  %2 = tail call noalias i8* @calloc(i64 noundef %0, i64 noundef 40) #12
  %3 = icmp eq i8* %2, null
  br i1 %3, label %4, label %5

4:                                                ; preds = %1
  tail call void @abort() #13
  unreachable

5:                                                ; preds = %1
  %6 = bitcast i8* %2 to %struct.item*
  ret %struct.item* %6
}

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #6

; Function Attrs: inaccessiblememonly mustprogress nofree nounwind willreturn
declare noalias noundef i8* @calloc(i64 noundef, i64 noundef) local_unnamed_addr #7

; Function Attrs: noreturn nounwind
declare void @abort() local_unnamed_addr #8

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #6

; Function Attrs: nounwind uwtable
define dso_local i32 @main(i32 noundef %0, i8** nocapture noundef readonly %1) local_unnamed_addr #5 {
  %3 = alloca %struct.item, align 8
  %4 = sext i32 %0 to i64
  %5 = tail call noalias i8* @calloc(i64 noundef %4, i64 noundef 40) #12
  %6 = icmp eq i8* %5, null
  br i1 %6, label %7, label %8

7:                                                ; preds = %2
  tail call void @abort() #13
  unreachable

8:                                                ; preds = %2
  %9 = bitcast i8* %5 to %struct.item*
  %10 = icmp sgt i32 %0, 0
  br i1 %10, label %11, label %17

11:                                               ; preds = %8
  %12 = getelementptr inbounds %struct.item, %struct.item* %3, i64 0, i32 0, i64 0
  %13 = getelementptr inbounds %struct.item, %struct.item* %3, i64 0, i32 0, i64 16
  %14 = getelementptr inbounds %struct.item, %struct.item* %3, i64 0, i32 1
  %15 = getelementptr inbounds %struct.item, %struct.item* %3, i64 0, i32 2
  %16 = zext i32 %0 to i64
  br label %19

17:                                               ; preds = %19, %8
  %18 = getelementptr %struct.item, %struct.item* %9, i64 0, i32 0, i64 0
  call void @free(i8* noundef %18) #12
  ret i32 0

19:                                               ; preds = %11, %19
  %20 = phi i64 [ 0, %11 ], [ %35, %19 ]
  call void @llvm.lifetime.start.p0i8(i64 40, i8* nonnull %12) #12
  %21 = getelementptr inbounds i8*, i8** %1, i64 %20
  %22 = load i8*, i8** %21, align 8, !tbaa !12
  %23 = trunc i64 %20 to i16
  call void @llvm.memset.p0i8.i64(i8* noundef nonnull align 8 dereferenceable(40) %13, i8 0, i64 24, i1 false) #12, !alias.scope !14
  store double 2.500000e+00, double* %14, align 8, !tbaa !5, !alias.scope !14
  store i16 %23, i16* %15, align 8, !tbaa !11, !alias.scope !14
  %24 = call i8* @strncpy(i8* noundef nonnull dereferenceable(1) %12, i8* noundef nonnull dereferenceable(1) %22, i64 noundef 23) #12
  %25 = getelementptr inbounds %struct.item, %struct.item* %9, i64 %20, i32 0, i64 0
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* noundef nonnull align 8 dereferenceable(40) %25, i8* noundef nonnull align 8 dereferenceable(40) %12, i64 40, i1 false), !tbaa.struct !17
  call void @llvm.lifetime.end.p0i8(i64 40, i8* nonnull %12) #12
  %26 = getelementptr inbounds %struct.item, %struct.item* %9, i64 %20, i32 1
  %27 = load double, double* %26, align 1
  %28 = getelementptr inbounds %struct.item, %struct.item* %9, i64 %20, i32 2
  %29 = load i16, i16* %28, align 1
  %30 = uitofp i16 %29 to double
  %31 = fmul double %27, %30
  %32 = icmp ult i16 %29, 3
  %33 = select i1 %32, i8* getelementptr inbounds ([7 x i8], [7 x i8]* @.str.1, i64 0, i64 0), i8* getelementptr inbounds ([1 x i8], [1 x i8]* @.str.2, i64 0, i64 0)
  %34 = call i32 (i8*, ...) @printf(i8* noundef nonnull dereferenceable(1) getelementptr inbounds ([12 x i8], [12 x i8]* @.str, i64 0, i64 0), i8* noundef nonnull %25, double noundef %31, i8* noundef %33)
  %35 = add nuw nsw i64 %20, 1
  %36 = icmp eq i64 %35, %16
  br i1 %36, label %17, label %19, !llvm.loop !21
}

; Function Attrs: argmemonly mustprogress nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #9

; Function Attrs: nofree nounwind
declare noundef i32 @printf(i8* nocapture noundef readonly, ...) local_unnamed_addr #10

; Function Attrs: inaccessiblemem_or_argmemonly mustprogress nounwind willreturn
declare void @free(i8* nocapture noundef) local_unnamed_addr #11

attributes #0 = { mustprogress nofree nounwind uwtable willreturn "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { argmemonly mustprogress nofree nounwind willreturn writeonly }
attributes #2 = { argmemonly mustprogress nofree nounwind willreturn "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { mustprogress nofree norecurse nosync nounwind readonly uwtable willreturn "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { mustprogress nofree norecurse nosync nounwind uwtable willreturn writeonly "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { argmemonly mustprogress nofree nosync nounwind willreturn }
attributes #7 = { inaccessiblememonly mustprogress nofree nounwind willreturn "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #8 = { noreturn nounwind "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #9 = { argmemonly mustprogress nofree nounwind willreturn }
attributes #10 = { nofree nounwind "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #11 = { inaccessiblemem_or_argmemonly mustprogress nounwind willreturn "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #12 = { nounwind }
attributes #13 = { noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 1}
!4 = !{!"Debian clang version 14.0.6"}
!5 = !{!6, !9, i64 24}
!6 = !{!"item", !7, i64 0, !9, i64 24, !10, i64 32}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!"double", !7, i64 0}
!10 = !{!"short", !7, i64 0}
!11 = !{!6, !10, i64 32}
!12 = !{!13, !13, i64 0}
!13 = !{!"any pointer", !7, i64 0}
!14 = !{!15}
!15 = distinct !{!15, !16, !"item_new: argument 0"}
!16 = distinct !{!16, !"item_new"}
!17 = !{i64 0, i64 24, !18, i64 24, i64 8, !19, i64 32, i64 2, !20}
!18 = !{!7, !7, i64 0}
!19 = !{!9, !9, i64 0}
!20 = !{!10, !10, i64 0}
!21 = distinct !{!21, !22}
!22 = !{!"llvm.loop.mustprogress"}
