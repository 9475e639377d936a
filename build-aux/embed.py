#!/usr/bin/env python3
"""Writes the C file that defines one MipImage (src/cuda/image.h)."""

import argparse
import struct
from pathlib import Path


def words(data: bytes) -> str:
    """64-bit words compile much faster than bytes, and give the alignment that the driver needs."""
    padded = data + bytes(-len(data) % 8)
    return "".join(f"{word:#x}u,\n" for (word,) in struct.iter_unpack("<Q", padded))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("output", type=Path)
    parser.add_argument("--toolkit", type=int, default=12000, help="1000 * major + 10 * minor")
    parser.add_argument("--architectures", default="none")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--fatbin", type=Path)
    source.add_argument("--placeholder", action="store_true", help="an image for the emulated driver")
    args = parser.parse_args()

    data = args.fatbin.read_bytes() if args.fatbin else b"placeholder" if args.placeholder else b""
    text = '#include "cuda/image.h"\n\n'
    if data:
        text += f"static const unsigned long long words[] = {{\n{words(data)}}};\n"
    fields = f'{"words" if data else "0"}, {args.toolkit}, "{args.architectures}"'
    args.output.write_text(f"{text}const MipImage mip_image_{args.name} = {{{fields}}};\n")


if __name__ == "__main__":
    main()
