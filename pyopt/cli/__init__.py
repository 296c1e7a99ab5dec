"""The commands, one module each."""

import gc


def main() -> None:
    """Runs `pyopt`. The collector goes off before the imports, in which it would find nothing but take a tenth."""
    gc.disable()
    from pyopt.cli import opt

    opt.main()
