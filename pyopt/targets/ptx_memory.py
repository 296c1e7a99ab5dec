"""Reads from the PTX that LLVM writes how much static shared memory each kernel has."""

import re

_NAME = r"[\w$]+"
_BUFFER = re.compile(
    rf"\.shared \.align (?P<alignment>\d+) \.[a-z]+(?P<bits>\d+) (?P<name>{_NAME})(?:\[(?P<count>\d+)\])?;"
)
_FUNCTION = re.compile(
    rf"^[.a-z ]*\.(?P<kind>entry|func) +(?:\(.*?\) *)?(?P<name>{_NAME})\([^{{;]*\{{(?P<body>(?s:.*?))^\}}", re.MULTILINE
)


def shared_memory_of_kernels(ptx: str) -> dict[str, int]:
    """The bytes of the buffers that each kernel names, itself or in the functions that it calls, with their padding."""
    functions, buffers = list(_FUNCTION.finditer(ptx)), list(_BUFFER.finditer(ptx))
    mentions = {function["name"]: re.findall(_NAME, function["body"]) for function in functions}
    needs = {}
    for kernel in (function["name"] for function in functions if function["kind"] == "entry"):
        reached, end = _reached_from(kernel, mentions), 0
        for buffer in buffers:
            if buffer["name"] in reached:
                end += -end % int(buffer["alignment"]) + int(buffer["count"] or 1) * int(buffer["bits"]) // 8
        needs[kernel] = end
    return needs


def _reached_from(kernel: str, mentions: dict[str, list[str]]) -> set[str]:
    reached, pending = set(), [kernel]
    while pending:
        if (name := pending.pop()) not in reached:
            reached.add(name)
            pending += mentions.get(name, ())
    return reached
