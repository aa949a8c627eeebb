#!/usr/bin/env python3
"""Compiles the PTX in tests/maxwell/ptx_cases.c to the files beside this script. Usage: compile.py PTXAS"""

import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
OPERAND_BYTES = 24
LANE_BYTES = 1024

HEAD = f""".version 8.5
.target sm_53
.address_size 64
.visible .entry cases(.param .u64 lanes) {{
.reg .b64 lane, A, B, C, R, T;
.reg .b32 a, b, c, r, t, u, v;
.reg .b16 ha, hb, hc, h, g;
.reg .pred p, q, s;
ld.param.u64 lane, [lanes];
mov.u32 t, %tid.x; mov.u32 u, %ctaid.x; mov.u32 v, %ntid.x;
mad.lo.u32 t, u, v, t;
mad.wide.u32 lane, t, {LANE_BYTES}, lane;
ld.global.u64 A, [lane]; ld.global.u64 B, [lane+8]; ld.global.u64 C, [lane+16];
cvt.u32.u64 a, A; cvt.u32.u64 b, B; cvt.u32.u64 c, C;
cvt.u16.u64 ha, A; cvt.u16.u64 hb, B; cvt.u16.u64 hc, C;
"""


def kernel(body: str) -> str:
    """Each case stores R, r or h, the first of them that it names."""
    text = HEAD
    for index, literals in enumerate(re.findall(r'PTX\(((?:\s*"[^"]*")+)', body)):
        case = "".join(re.findall(r'"([^"]*)"', literals))
        name, bits = next(r for r in (("R", 64), ("r", 32), ("h", 16)) if re.search(rf"[ {{]{r[0]}[,.]", case))
        text += f"{{ {case}; }}\nst.global.b{bits} [lane+{OPERAND_BYTES + 8 * index}], {name};\n"
    return text + "}\n"


def sections(elf: bytes) -> dict[str, bytes]:
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    size, count, names = struct.unpack_from("<3H", elf, 0x3A)
    headers = [struct.unpack_from("<I20xQQ", elf, table + i * size) for i in range(count)]
    strings = elf[headers[names][1] :]
    return {strings[name:].split(b"\0")[0].decode(): elf[start : start + length] for name, start, length in headers}


def main() -> None:
    source = (HERE.parent / "ptx_cases.c").read_text()
    for name, body in re.findall(r"^static void (\w+)\(ptx_check \*k.*?\{(.*?)^\}", source, re.S | re.M):
        with tempfile.TemporaryDirectory() as folder:
            ptx, cubin = Path(folder, f"{name}.ptx"), Path(folder, f"{name}.cubin")
            ptx.write_text(kernel(body))
            subprocess.run([sys.argv[1], "-arch=sm_53", ptx, "-o", cubin], check=True)
            found = sections(cubin.read_bytes())
        code, constants = found[".text.cases"], found.get(".nv.constant2.cases", b"")
        (HERE / f"{name}.bin").write_bytes(struct.pack("<Q", len(code)) + code + constants)


if __name__ == "__main__":
    main()
