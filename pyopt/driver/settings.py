"""What one run is asked to do. The fields are the command's options."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.syntax.printing.printer import PrintOptions

# What the switches that may take a value mean without one.
IMPLIED = {
    "split_input_file": "// -----",
    "verify_diagnostics": "all",
    "check_semantics": "warn",
    "trace_rewrites": "*",
}


class Request(NamedTuple):
    """A pass flag with the text of its options or, without a name, the text of a whole pipeline."""

    name: str | None
    text: str


class Settings(NamedTuple):
    requests: Sequence[Request] = ()
    edition: str | None = None  # a release or, from a reproducer, a date
    allow_unregistered_dialect: bool = False
    no_implicit_module: bool = False
    split_input_file: str | None = None
    output_split_marker: str = "// -----"
    emit_bytecode: bool = False
    emit_bytecode_version: int | None = None
    verify_diagnostics: str | None = None
    verify_each: bool = True
    verify_roundtrip: bool = False
    check_semantics: str | None = None
    prove: bool = False
    prove_limit: int = 10
    explain: bool = False
    keep_names: bool = False
    print_ir_diff: bool = False
    trace_rewrites: str | None = None
    report: str | None = None
    dump_pass_pipeline: bool = False
    iree_codegen_spirv_experimental_linalg_on_tensors: bool = False
    mlir_disable_threading: bool = False
    mlir_print_op_generic: bool = False
    mlir_print_debuginfo: bool = False
    mlir_print_local_scope: bool = False
    mlir_elide_elementsattrs_if_larger: int | None = None
    mlir_print_elementsattrs_with_hex_if_larger: int | None = None
    mlir_print_skip_regions: bool = False
    mlir_print_unique_ssa_ids: bool = False
    mlir_use_nameloc_as_prefix: bool = False
    mlir_print_op_on_diagnostic: bool = True
    mlir_print_ir_before: Sequence[str] = ()
    mlir_print_ir_after: Sequence[str] = ()
    mlir_print_ir_before_all: bool = False
    mlir_print_ir_after_all: bool = False
    mlir_print_ir_after_change: bool = False
    mlir_print_ir_after_failure: bool = False
    mlir_print_ir_module_scope: bool = False
    mlir_print_ir_tree_dir: str | None = None
    mlir_pass_pipeline_crash_reproducer: str | None = None
    run_reproducer: bool = False
    mlir_timing: bool = False
    mlir_pass_statistics: bool = False

    @property
    def proof_limit(self) -> int:
        return self.prove_limit if self.prove else 0

    @property
    def has_views(self) -> bool:
        return self.keep_names or self.print_ir_diff or self.trace_rewrites is not None or self.report is not None

    @property
    def printing(self) -> PrintOptions:
        return PrintOptions(
            self.mlir_print_op_generic,
            self.mlir_print_debuginfo,
            self.mlir_print_local_scope,
            self.mlir_elide_elementsattrs_if_larger,
            self.mlir_print_elementsattrs_with_hex_if_larger,
            self.mlir_print_skip_regions,
            self.mlir_print_unique_ssa_ids,
            self.mlir_use_nameloc_as_prefix,
        )
