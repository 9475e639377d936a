#!/usr/bin/env python3
"""Writes the C file that defines mip_table_NAME and its size, from a file of bytes."""

import argparse
from pathlib import Path

from embed import words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("table", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    data = args.table.read_bytes()
    args.output.write_text(
        "#include <stddef.h>\n#include <stdint.h>\n\n"
        f"const uint64_t mip_table_{args.name}[] = {{\n{words(data)}}};\n"
        f"const size_t mip_table_{args.name}_size = {len(data)};\n"
    )


if __name__ == "__main__":
    main()
