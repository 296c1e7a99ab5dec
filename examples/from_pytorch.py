"""Exports a PyTorch model as linalg on tensors. The folder gets model.mlir, inputN.npy and PyTorch's expectedN.npy.

    pip install torch transformers iree-turbine iree-base-compiler
    python examples/from_pytorch.py minilm minilm      # or: resnet50 resnet50

For a model of your own, call `export`. The importer and the passes are torch-mlir's, as IREE's compiler ships them.
"""

import sys
from pathlib import Path

import numpy as np
import torch
import transformers
from iree.compiler import ir, passmanager
from iree.compiler.extras.fx_importer import FxImporter
from iree.turbine.aot.decompositions import current_aot_decompositions

TO_LINALG = "torchdynamo-export-to-torch-backend-pipeline, torch-backend-to-linalg-on-tensors-backend-pipeline"


@torch.no_grad()
def export(
    model: torch.nn.Module, inputs: tuple[torch.Tensor, ...], folder: Path, dynamic_shapes: object = None
) -> None:
    """`model` gives a tuple of tensors. `dynamic_shapes` is as for `torch.export.export`."""
    for layer in model.eval().modules():
        for name, buffer in list(layer.named_buffers(recurse=False)):
            layer.register_buffer(name, buffer, persistent=True)  # the importer looks only in the state dict
    program = torch.export.export(model, inputs, dynamic_shapes=dynamic_shapes)
    folder.mkdir(parents=True, exist_ok=True)
    with ir.Context() as context:
        importer = FxImporter(context=context)
        importer.import_frozen_program(program.run_decompositions(current_aot_decompositions()), func_name="main")
        passmanager.PassManager.parse(f"builtin.module({TO_LINALG}, symbol-dce)").run(importer.module.operation)
        (folder / "model.mlir").write_text(str(importer.module))
    for stem, tensors in {"input": inputs, "expected": model(*inputs)}.items():
        for position, tensor in enumerate(tensors):
            np.save(folder / f"{stem}{position}.npy", tensor.contiguous().numpy())


class MiniLM(torch.nn.Module):
    """The encoder of a sentence model. It gets its mask ready to add, since transformers' own can't be exported."""

    def __init__(self) -> None:
        super().__init__()
        name = "sentence-transformers/all-MiniLM-L6-v2"
        self.encoder = transformers.AutoModel.from_pretrained(name, attn_implementation="eager")
        self.inputs = torch.randint(1000, 30_000, (1, 32)), (torch.arange(32) < 28).long()[None]

    def forward(self, tokens: torch.Tensor, is_token: torch.Tensor) -> tuple[torch.Tensor, ...]:
        mask = torch.where(is_token[:, None, None] == 0, torch.finfo(torch.float32).min, 0.0)
        return (self.encoder(tokens, attention_mask=mask).last_hidden_state,)


class ResNet50(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.classifier = transformers.AutoModelForImageClassification.from_pretrained("microsoft/resnet-50")
        self.inputs = (torch.randn(1, 3, 224, 224),)

    def forward(self, image: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return (self.classifier(image).logits,)


if __name__ == "__main__":
    models = {"minilm": MiniLM, "resnet50": ResNet50}
    if len(sys.argv) != 3 or sys.argv[1] not in models:
        sys.exit(__doc__)
    torch.manual_seed(0)
    chosen = models[sys.argv[1]]()
    export(chosen, chosen.inputs, Path(sys.argv[2]))
