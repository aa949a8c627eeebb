#!/usr/bin/env python3
"""Usage: check.py METAL_CPP_FOLDER [DECLARATIONS]

Compares our declarations of Metal with a copy of Apple's metal-cpp: each enumerator with its enum, each struct's fields,
each parent, and each selector with its class, its parameters and its result. clang holds src/gpu to those declarations.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def short(name: str) -> str:
    """One spelling for a name or type of either language: `const MTL::Buffer*` and `id<MTLBuffer>` give `Buffer*`."""
    name = re.sub(r"id<(\w+)>", r"\1*", name).replace("BOOL", "bool")
    return re.sub(r"\b(const|class|std::|MTL::|NS::|MTL|NS)|\s", "", name)


def fields(body: str) -> tuple[str, ...]:
    declarations = re.findall(r"(?:^|(?<=;))\s*([\w:]+) +([\w, ]+);", body, re.M)
    return tuple(f"{short(kind)} {name.strip()}" for kind, names in declarations for name in names.split(","))


def their_facts(text: str) -> Iterator[tuple[str, ...]]:
    for enum, body in re.findall(r"_(?:ENUM|OPTIONS)\([\w:]+, (\w+)\)\s*\{(.*?)\}", text, re.S):
        yield from (("enumerator", enum, name) for name in re.findall(r"(\w+) =", body))
    for name, body in re.findall(r"^struct (\w+)\s*\{(.*?)^\}", text, re.S | re.M):
        yield ("struct", name, *fields(body))
    for name, parent in re.findall(r"^class (\w+) : public [\w:]+<\w+, ([\w:]+)>", text, re.M):
        yield ("parent", name, short(parent))
    yield from (("type", name) for name in re.findall(r"^class (\w+) :", text, re.M))
    yield from (("class", short(name)) for name in re.findall(r"_DEF_CLS\((\w+)\)", text))
    yield from (("function", name) for name in re.findall(r'extern "C" [\w:*]+ (\w+)\(\);', text))

    selectors = dict(re.findall(r'_DEF_SEL\((\w+),\s*"([\w:]+)"\)', text))
    definition = r"_INLINE (.+?) \w+::(\w+)::\w+\((.*?)\)[^\n]*\n\{\n([^\n]*)_PRIVATE_SEL\((\w+)\)"
    for result, owner, parameters, call, key in re.findall(definition, text):
        types = [short(re.sub(r"\w+\s*$", "", p)) for p in parameters.split(",") if p]
        yield ("method", owner, "+" if "_PRIVATE_CLS" in call else "-", selectors.get(key, ""), short(result), *types)


def our_facts(text: str) -> Iterator[tuple[str, ...]]:
    for enum, names in re.findall(r"^(?:ENUM|OPTIONS)\((\w+),(.*?)\)", text, re.S | re.M):
        yield from (("enumerator", short(enum), short(name)) for name in names.split(","))
    for body, name in re.findall(r"typedef struct \{(.*?)\} (\w+);", text):
        yield ("struct", short(name), *fields(body))
    yield from (("function", name) for name in re.findall(r"^id<\w+> (\w+)\(void\)", text, re.M))

    for keyword, name, parent, body in re.findall(r"@(interface|protocol) (\w+)[ :<]*(\w*)(.*?)@end", text, re.S):
        if name == "NSObject":
            continue
        yield ("class" if keyword == "interface" else "type", short(name))
        if parent not in ("", "NSObject"):
            yield ("parent", short(name), short(parent))
        for sign, result, rest in re.findall(r"^([+-]) \((.*?)\)(.*?);", body, re.S | re.M):
            parts = re.findall(r"(\w+:)\((.*?)\)", rest)
            selector = "".join(label for label, _ in parts) or rest
            yield ("method", short(name), sign, selector, short(result), *(short(kind) for _, kind in parts))


def main(arguments: list[str]) -> int:
    headers = sorted(Path(arguments[0]).glob("*/*.hpp")) if arguments else []
    if not headers:
        print(__doc__, file=sys.stderr)
        return 2
    declarations = Path(arguments[1]) if len(arguments) > 1 else Path(__file__).parent / "Metal" / "Metal.h"
    theirs = set(their_facts("\n".join(header.read_text(encoding="utf-8") for header in headers)))
    ours = list(our_facts(declarations.read_text(encoding="utf-8")))
    wrong = [fact for fact in ours if fact not in theirs]
    for fact in wrong:
        print("not in metal-cpp:", *fact)
    counts = {kind: sum(fact[0] == kind for fact in ours) for kind in ("method", "enumerator", "struct")}
    print(", ".join(f"{count} {kind}s" for kind, count in counts.items()), f"checked; {len(wrong)} wrong")
    return 1 if wrong or not ours else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
