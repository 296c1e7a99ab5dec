// RUN: pyopt %s --split-input-file --allow-unregistered-dialect | FileCheck %s

// Distinct attributes are numbered anew, and those with a value get an alias.
//       CHECK: #distinct = distinct[0]<42 : i64>
//       CHECK: "test.op"() {a = #distinct, b = distinct[1]<>, c = #distinct, d = distinct[2]<>} : () -> ()
"test.op"() {a = distinct[7]<42>, b = distinct[3]<>, c = distinct[7]<42>, d = distinct[4]<unit>} : () -> ()

// -----

// A known dialect's attribute may have a type.
//       CHECK: "test.op"() {a = #gpu.address_space<global>} : () -> ()
"test.op"() {a = #gpu.address_space<global> : i32} : () -> ()

// -----

// The resources of other tools are kept.
//       CHECK: "test.op"() : () -> ()
//       CHECK: {-#
//       CHECK: external_resources: {
//       CHECK: tool: {
//       CHECK: note: "text",
//       CHECK: flag: true
//       CHECK: #-}
"test.op"() : () -> ()
{-# external_resources: {tool: {note: "text", flag: true}} #-}
