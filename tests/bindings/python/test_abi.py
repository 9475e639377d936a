"""The package's mirror of the C API against the record of the ABI."""

import ctypes
import enum
import re
import unittest
from pathlib import Path

from motioninterp import _abi

RECORD = (Path(__file__).resolve().parents[2] / "abi/released.txt").read_text()
NUMBERS = {
    "char": ctypes.c_char,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    **{f"{name}_t": getattr(ctypes, f"c_{name}") for name in ("int32", "uint32", "int64", "uint64")},
    **dict.fromkeys(("MotioninterpStatus", "MotioninterpFilterKind", "MotioninterpFormat"), ctypes.c_int),
}
ENUM_SPELLINGS = {
    "Status": "{}",
    "Backend": "BACKEND_{}",
    "Memory": "MEMORY_{}",
    "Filter": "FILTER_{}",
    "Bayer": "BAYER_{}",
    "Demosaic": "DEMOSAIC_{}",
    "Packing": "PACKING_{}",
    "Curve": "CURVE_{}",
    "SearchUnit": "SEARCH_{}_PIXEL",
    "SearchMetric": "SEARCH_{}",
    "SearchPenalty": "SEARCH_PENALTY_{}",
    "SearchLayout": "SEARCH_{}",
}


def mirrors(base):
    found = [value for value in vars(_abi).values() if isinstance(value, type) and issubclass(value, base)]
    return [value for value in found if value.__module__ == _abi.__name__ and value is not _abi.Growing]


def mirror_of(declaration):
    """The ctypes type for a C type. What the package has no mirror of is an untyped pointer."""
    name = declaration.removeprefix("const ").strip()
    if name == "char *":
        return ctypes.c_char_p
    if name.endswith("*"):
        target = mirror_of(name[:-1])
        return ctypes.POINTER(target) if target else ctypes.c_void_p
    if name.endswith("Callback"):
        return ctypes.c_void_p
    return (NUMBERS | {f"Motioninterp{struct.__name__}": struct for struct in mirrors(ctypes.Structure)}).get(name)


class Abi(unittest.TestCase):
    def test_structs_have_the_recorded_fields(self):
        self.assertTrue(mirrors(ctypes.Structure))
        for struct in mirrors(ctypes.Structure):
            pattern = rf"^field Motioninterp{struct.__name__}\.(\w+): (.+), (\d+) bytes at (\d+)$"
            recorded = [
                (name, mirror_of(kind), int(size), int(offset))
                for name, kind, size, offset in re.findall(pattern, RECORD, re.MULTILINE)
            ]
            ours = [
                (name, kind._type_ if issubclass(kind, ctypes.Array) else kind, field.size, field.offset)
                for name, kind in struct._fields_
                for field in [getattr(struct, name)]
            ]
            with self.subTest(struct.__name__):
                # A later release may append fields.
                self.assertEqual(ours, recorded[: len(ours)] if issubclass(struct, _abi.Growing) else recorded)

    def test_functions_have_the_recorded_prototypes(self):
        for name, prototype in _abi.PROTOTYPES.items():
            parameters, result = re.search(rf"^function motioninterp_{name}\((.*)\) -> (.+)$", RECORD, re.M).groups()
            recorded = [result] + ([] if parameters == "void" else parameters.split(", "))
            with self.subTest(name):
                self.assertEqual(list(prototype), [mirror_of(declaration) for declaration in recorded])

    def test_constants_have_the_recorded_values(self):
        recorded = dict(re.findall(r"^(?:enum|macro) MOTIONINTERP_(\w+): (.+)$", RECORD, re.MULTILINE))
        ours = {name: value for name, value in vars(_abi).items() if isinstance(value, int)}
        for kind in mirrors(enum.IntEnum):
            ours |= {ENUM_SPELLINGS[kind.__name__].format(member.name): member.value for member in kind}
        self.assertIn("FILTER_DENOISER", ours)
        self.assertEqual(ours, {name: int(recorded[name], 0) for name in ours})
