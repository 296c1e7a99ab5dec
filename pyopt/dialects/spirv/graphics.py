"""The ops that only the stages of a graphics pipeline have."""

from pyopt.dialects.spirv.base import Int32, Pointer, SpirvOp
from pyopt.ir.fields import operand, optional_operand
from pyopt.ir.traits import Terminator, TiedToFunction


class Kill(SpirvOp, name="spirv.Kill", traits=(Terminator, TiedToFunction)):
    """Discards the fragment, and ends its invocation."""

    syntax = "attr-dict"
    needs = ("Shader",)


class EmitVertex(SpirvOp, name="spirv.EmitVertex"):
    """Adds a vertex, with the values that the outputs now have, to the current primitive."""

    syntax = "attr-dict"
    needs = ("Geometry",)


class EndPrimitive(SpirvOp, name="spirv.EndPrimitive"):
    """Finishes the current primitive, and starts another."""

    syntax = "attr-dict"
    needs = ("Geometry",)


class _MeshOp(SpirvOp):
    needs = ("v1.4", "MeshShadingEXT", "SPV_EXT_mesh_shader")


class EmitMeshTasks(_MeshOp, name="spirv.EXT.EmitMeshTasks", traits=(Terminator, TiedToFunction)):
    """Ends a task shader, and launches a grid of mesh workgroups."""

    x = operand(Int32)
    y = operand(Int32)
    z = operand(Int32)
    payload = optional_operand(Pointer)
    syntax = "$x `,` $y `,` $z (`,` $payload^)? attr-dict `:` type($x) `,` type($y) `,` type($z) (`,` type($payload)^)?"

    def verify(self) -> None:
        if self.payload and self.payload.type.storage_class != "TaskPayloadWorkgroupEXT":
            raise self.error("payload must be of the storage class TaskPayloadWorkgroupEXT")


class SetMeshOutputs(_MeshOp, name="spirv.EXT.SetMeshOutputs"):
    """Says how many vertices and primitives a mesh workgroup gives."""

    vertex_count = operand(Int32)
    primitive_count = operand(Int32)
    syntax = "$vertex_count `,` $primitive_count attr-dict `:` type($vertex_count) `,` type($primitive_count)"
