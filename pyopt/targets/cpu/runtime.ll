; Functions that compiled programs call too often to go through Python. A program may define its own instead.

; Copies between two unranked memrefs of one shape. A descriptor is a row of words: two pointers, the offset, the
; sizes and the strides.
define weak void @memrefCopy(i64 %bytes, ptr %source, ptr %target) {
  %rank = load i64, ptr %source
  %from = call { ptr, ptr } @first_element_and_sizes(i64 %bytes, ptr %source)
  %to = call { ptr, ptr } @first_element_and_sizes(i64 %bytes, ptr %target)
  %from.start = extractvalue { ptr, ptr } %from, 0
  %from.sizes = extractvalue { ptr, ptr } %from, 1
  %from.strides = getelementptr i64, ptr %from.sizes, i64 %rank
  %to.start = extractvalue { ptr, ptr } %to, 0
  %to.sizes = extractvalue { ptr, ptr } %to, 1
  %to.strides = getelementptr i64, ptr %to.sizes, i64 %rank
  call void @copy_dimensions(i64 %bytes, i64 %rank, ptr %from.sizes,
                             ptr %from.start, ptr %from.strides, ptr %to.start, ptr %to.strides)
  ret void
}

define private { ptr, ptr } @first_element_and_sizes(i64 %bytes, ptr %unranked) {
  %descriptor.place = getelementptr i64, ptr %unranked, i64 1
  %descriptor = load ptr, ptr %descriptor.place
  %aligned.place = getelementptr i64, ptr %descriptor, i64 1
  %aligned = load ptr, ptr %aligned.place
  %offset.place = getelementptr i64, ptr %descriptor, i64 2
  %offset = load i64, ptr %offset.place
  %distance = mul i64 %offset, %bytes
  %start = getelementptr i8, ptr %aligned, i64 %distance
  %sizes = getelementptr i64, ptr %descriptor, i64 3
  %half = insertvalue { ptr, ptr } poison, ptr %start, 0
  %both = insertvalue { ptr, ptr } %half, ptr %sizes, 1
  ret { ptr, ptr } %both
}

; Loops over the first of `%rank` dimensions, and calls itself for the others.
define private void @copy_dimensions(i64 %bytes, i64 %rank, ptr %sizes,
                                     ptr %from, ptr %from.strides, ptr %to, ptr %to.strides) {
  %is.element = icmp eq i64 %rank, 0
  br i1 %is.element, label %element, label %dimension
element:
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %bytes, i1 false)
  ret void
dimension:
  %size = load i64, ptr %sizes
  %from.stride = load i64, ptr %from.strides
  %from.step = mul i64 %from.stride, %bytes
  %to.stride = load i64, ptr %to.strides
  %to.step = mul i64 %to.stride, %bytes
  %inner.rank = sub i64 %rank, 1
  %inner.sizes = getelementptr i64, ptr %sizes, i64 1
  %inner.from.strides = getelementptr i64, ptr %from.strides, i64 1
  %inner.to.strides = getelementptr i64, ptr %to.strides, i64 1
  br label %test
test:
  %index = phi i64 [ 0, %dimension ], [ %next, %body ]
  %from.row = phi ptr [ %from, %dimension ], [ %from.next, %body ]
  %to.row = phi ptr [ %to, %dimension ], [ %to.next, %body ]
  %goes.on = icmp slt i64 %index, %size
  br i1 %goes.on, label %body, label %done
body:
  call void @copy_dimensions(i64 %bytes, i64 %inner.rank, ptr %inner.sizes,
                             ptr %from.row, ptr %inner.from.strides, ptr %to.row, ptr %inner.to.strides)
  %next = add i64 %index, 1
  %from.next = getelementptr i8, ptr %from.row, i64 %from.step
  %to.next = getelementptr i8, ptr %to.row, i64 %to.step
  br label %test
done:
  ret void
}

; LLVM calls these to round to bf16, and only recent versions of GCC's support library have them.
define weak bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %upper = lshr i32 %bits, 16
  %parity = and i32 %upper, 1
  %bias = add i32 %parity, 32767
  %biased = add i32 %bits, %bias
  %rounded = lshr i32 %biased, 16
  %quiet = or i32 %upper, 64
  %is.nan = fcmp uno float %x, %x
  %chosen = select i1 %is.nan, i32 %quiet, i32 %rounded
  %narrow = trunc i32 %chosen to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}

; An inexact f32 on the way is cut toward zero and made odd, so that rounding twice gives what rounding once would.
define weak bfloat @__truncdfbf2(double %x) {
  %nearest = fptrunc double %x to float
  %back = fpext float %nearest to double
  %size = call double @llvm.fabs.f64(double %x)
  %back.size = call double @llvm.fabs.f64(double %back)
  %grew = fcmp ogt double %back.size, %size
  %is.inexact = fcmp one double %back, %x
  %bits = bitcast float %nearest to i32
  %excess = zext i1 %grew to i32
  %cut = sub i32 %bits, %excess
  %sticky = zext i1 %is.inexact to i32
  %odd = or i32 %cut, %sticky
  %single = bitcast i32 %odd to float
  %result = call bfloat @__truncsfbf2(float %single)
  ret bfloat %result
}
