"""The binary interface of the public headers, one fact a line. record.py keeps them in released.txt."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
HEADERS = sorted((INCLUDE / "motioninterp").glob("*.h"))


def declarations() -> str:
    return re.sub(r"/\*.*?\*/", "", "".join(header.read_text() for header in HEADERS), flags=re.DOTALL)


def tidy(text: str) -> str:
    return " ".join(text.split())


def parameter_types(parameters: str) -> str:
    return ", ".join(tidy(re.sub(r"(?<=[\s*])\w+$", "", each.strip())) for each in parameters.split(","))


def functions() -> dict[str, str]:
    found = re.findall(r"^MOTIONINTERP_API\s([^(]*?)(\w+)\((.*?)\);", declarations(), re.DOTALL | re.MULTILINE)
    return {name: f"({parameter_types(parameters)}) -> {tidy(result)}" for result, name, parameters in found}


def structs() -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each struct with its fields, as (name, type)."""
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", declarations(), re.DOTALL):
        fields = []
        for kind, names in re.findall(r"\s*([^;,]*?[\s*])(\w+(?:\[\w+\])?(?:,[^;]+)?);", body):
            fields += [(re.sub(r"\[.*", "", each.strip()), tidy(kind)) for each in names.split(",")]
        yield name, fields


def evaluate(compiler: list[str], expressions: list[str]) -> dict[str, int]:
    """Reads constants out of the assembly, so that nothing has to run."""
    lines = "".join(f'__asm__ volatile("\\n.quad 424242, %c0" :: "i"((int)({each})));\n' for each in expressions)
    assembly = subprocess.run([*compiler, f"-I{INCLUDE}", "-S", "-xc", "-", "-o-"], check=True, text=True,
                              input=f"#include <motioninterp/motioninterp.h>\nvoid f(void) {{\n{lines}}}",
                              stdout=subprocess.PIPE).stdout
    values = re.findall(r"424242(?:,|\s+\.(?:quad|xword))\s+(-?\d+)", assembly)
    return dict(zip(expressions, map(int, values), strict=True))


def struct_facts(compiler: list[str], name: str, fields: list[tuple[str, str]]) -> Iterator[str]:
    places = [(f"offsetof({name}, {field})", f"sizeof((({name} *)0)->{field})") for field, _ in fields]
    value = evaluate(compiler, [f"sizeof({name})", *(each for place in places for each in place)])
    for (field, kind), (offset, size) in zip(fields, places):
        yield f"field {name}.{field}: {kind}, {value[size]} bytes at {value[offset]}"
    if fields[0][0] != "struct_size":
        yield f"size {name}: {value[f'sizeof({name})']}"
    if sum(value[size] for _, size in places) != value[f"sizeof({name})"]:
        yield f"padding {name}"


def macro_facts(text: str) -> Iterator[str]:
    """Of a constant, the value is promised. Of an initialiser, its struct. Of any other macro, only its name."""
    definition = r"^#define (MOTIONINTERP_\w*[^\W_])(\(.*?\))? +(\S.*)"
    for name, parameters, body in re.findall(definition, text.replace("\\\n", " "), re.MULTILINE):
        if struct := re.search(r"\.struct_size = sizeof\((\w+)\)", body):
            yield f"initialiser {name}: {struct[1]}"
        elif parameters or name.startswith("MOTIONINTERP_VERSION_"):
            yield f"macro {name}"
        elif name != "MOTIONINTERP_API":
            yield f"macro {name}: {tidy(body)}"


def facts(compiler: list[str]) -> Iterator[str]:
    text = declarations()
    for name, signature in functions().items():
        yield f"function {name}{signature}"
    for result, name, parameters in re.findall(r"typedef ([\w *]+?) ?\(\*(\w+)\)\((.*?)\);", text, re.DOTALL):
        yield f"callback {name}({parameter_types(parameters)}) -> {result}"
    yield from macro_facts(text)
    enums = "".join(re.findall(r"typedef enum \w+ (\{.*?\})", text, re.DOTALL))
    for name, number in evaluate(compiler, re.findall(r"[{,]\s*(MOTIONINTERP_\w+)", enums)).items():
        yield f"enum {name}: {number}"
    for name, fields in structs():
        yield from struct_facts(compiler, name, fields)
