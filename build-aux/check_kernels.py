#!/usr/bin/env python3
"""Compiles kernels for cards that we cannot run them on, and fails if one of them suits such a card badly."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Multiprocessor:
    threads: int
    blocks: int
    shared_bytes: int
    reserved_shared_bytes: int = 1024  # for each block


CARDS = {
    75: Multiprocessor(1024, 16, 64 << 10, reserved_shared_bytes=0),
    86: Multiprocessor(1536, 16, 100 << 10),
    89: Multiprocessor(1536, 24, 100 << 10),
    90: Multiprocessor(2048, 32, 228 << 10),
    120: Multiprocessor(1536, 24, 100 << 10),
}
MEASURED_CARD = 90
REGISTERS, REGISTER_STEP, WARP, INSTRUCTION_BYTES = 1 << 16, 8, 32, 16
# Beyond what the kernel has on the measured card, where its speed is known.
MOST_EXTRA_SPILL_BYTES = 128
# It keeps 64 sums of 64 bits in registers, and serves only deep formats other than 4:2:0.
MAY_SPILL = {("compensate_any_words", 120)}

# What the inner loops are made of, and the most instructions that each may take: on any card, and on sm_120.
OPERATIONS = {
    "mip_sad4(a, b, a)": (1, 4),
    "__vabsdiffu4(a, b)": (1, 3),
    "__usad(a, b, a)": (1, 3),
    "mip_dot4(a, b, a)": (1, 1),
    "mip_dot2_low(a, b, a)": (1, 1),
    "mip_dot2_bytes(a, b, 1, a)": (1, 1),
    "mip_pack_bytes(a, b, b, a)": (2, 2),
    "__byte_perm(a, b, 0x5140)": (1, 1),
    "__funnelshift_r(a, b, a)": (1, 1),
}
REPEATS = 256


@dataclass(frozen=True)
class Kernel:
    threads: int
    wanted_blocks: int
    registers: int
    shared_bytes: int
    spill_bytes: int
    instructions: int

    def resident_blocks(self, card: Multiprocessor) -> int:
        registers = -(-self.registers // REGISTER_STEP) * REGISTER_STEP * -(-self.threads // WARP) * WARP
        shared_bytes = max(self.shared_bytes + card.reserved_shared_bytes, 1)
        return min(card.blocks, card.threads // self.threads, REGISTERS // registers, card.shared_bytes // shared_bytes)


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout)
    return done.stdout


def number(pattern: str, text: str, absent: int = 0) -> int:
    found = re.search(pattern, text)
    return int(found[1]) if found else absent


def compile_kernels(source: Path, card: int) -> dict[str, Kernel]:
    with tempfile.TemporaryDirectory() as folder:
        ptx, cubin, arch = Path(folder, "a.ptx"), Path(folder, "a.cubin"), f"-arch=sm_{card}"
        run("nvcc", "--ptx", arch, "-std=c++17", "-O3", "--fmad=false", f"-I{ROOT}", "-o", ptx, source)
        report = run("nvcc", "--cubin", arch, "--fmad=false", "-Xptxas=-v", "-o", cubin, ptx)
        sections = run("readelf", "--sections", "--wide", cubin)
        bounds = dict(re.findall(r"\.entry (\w+)\(([^{]*)", ptx.read_text()))
    sizes = dict(re.findall(r"\.text\.(\w+) +PROGBITS +\w+ \w+ (\w+)", sections))
    usages = dict(part.split("'", 1) for part in report.split("Compiling entry function '")[1:])
    return {
        name: Kernel(number(r"\.maxntid (\d+)", bounds[name]), number(r"\.minnctapersm (\d+)", bounds[name], 1),
                     number(r"Used (\d+) registers", usage), number(r"(\d+) bytes smem", usage),
                     number(r"(\d+) bytes spill stores", usage), int(sizes[name], 16) // INSTRUCTION_BYTES)
        for name, usage in usages.items()
    }


def faults(name: str, kernel: Kernel, measured: Kernel, card: int) -> Iterator[str]:
    if (fit := kernel.resident_blocks(CARDS[card])) < kernel.wanted_blocks:
        yield f"{name} on sm_{card} gives up registers for {kernel.wanted_blocks} blocks, but {fit} fit"
    if kernel.spill_bytes > measured.spill_bytes + MOST_EXTRA_SPILL_BYTES and (name, card) not in MAY_SPILL:
        yield f"{name} on sm_{card} spills {kernel.spill_bytes} bytes, against {measured.spill_bytes}"


def operation_costs(card: int) -> dict[str, int]:
    """The instructions of each operation, from the length of a kernel that repeats it."""
    probes = [
        f"MIP_KERNEL(probe{i}, Args, 32, 1) {{ unsigned a = args.at[threadIdx.x], b = args.at[threadIdx.x + 32];"
        + f"{{ const unsigned c = {operation}; a = b; b = c; }}" * REPEATS + "args.at[threadIdx.x] = b; }\n"
        for i, operation in enumerate(OPERATIONS)
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".cu") as source:
        source.writelines(['#include "kernels/common/device.cuh"\nstruct Args { unsigned *at; };\n', *probes])
        source.flush()
        kernels = compile_kernels(Path(source.name), card)
    return {operation: round(kernels[f"probe{i}"].instructions / REPEATS) for i, operation in enumerate(OPERATIONS)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="default: every .cu file under kernels/")
    parser.add_argument("--card", type=int, action="append", choices=CARDS, help="default: all of them")
    arguments = parser.parse_args()
    sources = arguments.sources or sorted(ROOT.glob("kernels/**/*.cu"))
    cards = sorted({MEASURED_CARD, *(arguments.card or CARDS)})
    found = []
    for card in cards:
        for operation, cost in operation_costs(card).items():
            print(f"{operation:28}{card:6}{cost:4} instructions")
            if cost > OPERATIONS[operation][card == 120]:
                found.append(f"{operation} on sm_{card} is emulated with {cost} instructions")
    print(f"{'kernel':28}  card  registers  shared  spills  occupancy  instructions")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for source in sources:
            modules = dict(zip(cards, pool.map(compile_kernels, [source] * len(cards), cards), strict=True))
            for name, measured in sorted(modules[MEASURED_CARD].items()):
                for card, module in modules.items():
                    kernel, limits = module[name], CARDS[card]
                    occupancy = kernel.resident_blocks(limits) * kernel.threads / limits.threads
                    print(f"{name:28}{card:6}{kernel.registers:11}{kernel.shared_bytes:8}{kernel.spill_bytes:8}"
                          f"{occupancy:11.0%}{kernel.instructions:14}", flush=True)
                    found += faults(name, kernel, measured, card)
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
