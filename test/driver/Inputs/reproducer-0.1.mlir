module {
  func @f(%arg0: i32) {
    %c0_i32 = constant 0 : i32
    %0 = addi %arg0, %c0_i32 : i32
    "my.use"(%0) : (i32) -> ()
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(canonicalize{top-down=false}))",
      disable_threading: false,
      verify_each: true
    },
    pyopt_reproducer: {
      edition: "2021-07-29",
      allow_unregistered_dialect: true,
      plugin_0: "faulty.py"
    }
  }
#-}
