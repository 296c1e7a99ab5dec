"""Damages IR text in small ways, many of which leave it readable, so that verifiers and passes see it too."""

import random
import re

from support.reading import lit_chunks

TOKEN = re.compile(r'[%@^#!]?[\w.]+|"[^"\n]*"|->|\S')
SCALAR = r"(?:[su]?i\d+|b?f\d+|index)\b"
TYPE = re.compile(rf"\b(?:vector|tensor|memref)<(?:[^<>]|<(?:[^<>]|->)*>)*>|![\w.]+(?:<[^<>]*>)?|(?<![%\w]){SCALAR}")
NUMBER = re.compile(r"(?<![\w%#^.])-?\d+(?:\.\d+(?:e[-+]?\d+)?)?|(?<=x)\d+(?=x)|\?")
ITEM = re.compile(r"(?<=[(\[<,{:]) ?[^,()\[\]<>{}\n]+(?=[,)\]>}])")
ATTRIBUTE = re.compile(r"(?<=\w = )(?:\w+<[^<>]*>|\[[^\[\]]*\]|[^,{}<\[\n])+(?=[,}])")
INNERMOST_REGION = re.compile(r"\{\n(?:[^{}]|\{[^{}\n]*\})*\}")

SCALARS = ["i0", "i1", "i8", "i32", "i64", "i128", "si32", "ui8", "index", "f16", "bf16", "f32", "f64", "f80"]
TYPES = [
    *SCALARS,
    *["none", "complex<f32>", "tuple<>", "() -> ()", "!llvm.ptr", "!other.type", "vector<f32>", "vector<1xi1>"],
    *["vector<[4]xf32>", "vector<2x2xindex>", "tensor<f32>", "tensor<*xf32>", "tensor<0xi32>", "tensor<?x?xf32>"],
    *["memref<f32>", "memref<*xf32>", "memref<0xf32>", "memref<4xvector<4xf32>>", "memref<?x?xi32, 3>"],
    "memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>",
]
NUMBERS = ["0", "0", "1", "1", "2", "3", "-1", "-2", "?", "65", "4294967296", str(2**63 - 1), str(-(2**63)), "1e999"]
ATTRIBUTES = [
    *["unit", "true", '""', '"text"', "[]", "[0]", '["text"]', "[[]]", "{}", "f32", "@nowhere", "1.5", "-1", "0 : i32"],
    *["array<i32>", "array<i64>", "array<i64: -1>", "dense<0> : tensor<2xi32>", "affine_map<() -> ()>", "#ub.poison"],
]


def mutants(share, prepare=str):
    """Damaged text for a share of the lit suite's small chunks, each with its generator of random numbers.

    A chunk is its own seed, so that a new test changes nothing for the others.
    """
    for chunk in lit_chunks():
        rng = random.Random(chunk)
        if len(chunk) < 1500 and rng.random() < share:
            yield mutate(prepare(chunk), rng), rng


def mutate(text, rng):
    return rng.choice(_MUTATIONS)(text, rng)


def _change_one(pattern, text, rng, choices):
    """Replaces one match by one of `choices(the match, all matches)`."""
    matches = list(pattern.finditer(text))
    if not matches:
        return text
    spot = rng.choice(matches)
    return text[: spot.start()] + rng.choice(choices(spot[0], [match[0] for match in matches])) + text[spot.end() :]


def _change_all(pattern, text, rng, choices):
    """Replaces all matches that are alike, so that the text still agrees with itself."""
    old, new = rng.choice(pattern.findall(text) or [""]), rng.choice(choices)
    return pattern.sub(lambda match: new if match[0] == old else match[0], text)


def _token(text, rng):
    def choices(token, tokens):
        similar = rng.choice([other for other in tokens if other[0] == token[0]])
        return ["", token * 2, rng.choice(tokens), similar, similar, "\n" + token, "0", "-1"]

    return _change_one(TOKEN, text, rng, choices)


_MUTATIONS = [
    _token,
    lambda text, rng: _change_one(re.compile(r"[%^@]\w+"), text, rng, lambda _, names: names),
    lambda text, rng: _change_one(re.compile(r"(?<![#!])\b[a-z_]+\.[\w.]+"), text, rng, lambda _, names: names),
    lambda text, rng: _change_one(re.compile(r".*\n"), text, rng, lambda line, all: ["", "", line + rng.choice(all)]),
    lambda text, rng: _change_one(ITEM, text, rng, lambda item, _: ["", f"{item}, {item}"]),
    lambda text, rng: _change_one(re.compile(r", [^,()\[\]<>{}\n]+"), text, rng, lambda item, _: ["", item * 2]),
    lambda text, rng: _change_one(INNERMOST_REGION, text, rng, lambda *_: ["{}", "{\n^bb0:\n}"]),
    lambda text, rng: _change_one(ATTRIBUTE, text, rng, lambda _, values: [*ATTRIBUTES, *values]),
    lambda text, rng: _change_one(TYPE, text, rng, lambda _, types: [*TYPES, *types]),
    lambda text, rng: _change_one(NUMBER, text, rng, lambda *_: NUMBERS),
    lambda text, rng: _change_all(TYPE, text, rng, TYPES),
    lambda text, rng: _change_all(re.compile(SCALAR), text, rng, SCALARS),
    lambda text, rng: _change_all(NUMBER, text, rng, NUMBERS),
]
