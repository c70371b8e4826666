"""Puts the libraries that an unpacked wheel needs inside it, with their licences.

auditwheel would leave libstdc++ to the system, whose copy is often too old, and would keep each
library's symbols. In one process those would be taken for the symbols of another package's ICU, or
of the Highway that a plugin was built with. So every bundled library, and every symbol that it
defines, gets a name that nothing else has.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# glibc, and the unwinder, of which a process must have one copy.
SYSTEM = re.compile(r"(ld-linux[^.]*|lib(c|dl|gcc_s|m|pthread|resolv|rt|util))\.so")
OWN_LIBGCC = "libgcc.so.1"
# What is compiled in, and so is not among the libraries that a file names.
COMPILED_IN = ["libarchive", "libboost-headers", "nlohmann_json", "pybind11"]
# These ask for their notice, and the last two for the source, which NOTICE.md leads to. None of
# them sets terms for tagline or for its users.
REDISTRIBUTABLE = {
    "0BSD",
    "Apache-2.0",
    "Apache-2.0 OR BSD-3-Clause",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "MIT",
    "Zlib",
    "bzip2-1.0.6",
    "curl",
    "GPL-3.0-only WITH GCC-exception-3.1",
    "LGPL-2.1-or-later",
}
# Collation, currencies, languages' names, spelt-out numbers, transliteration and units.
UNUSED_ICU_DATA = ["coll", "curr", "lang", "rbnf", "translit", "unit"]

NOTICE = """\
# Libraries in this wheel

Each keeps its own licence, whose text is in the folder of its name. They are conda-forge's builds.
Where a licence asks for the source, the folder's `recipe` has its address, its patches and how it
was built.

The shared libraries are in `tagline/lib/bundled`. `scripts/bundle_libraries.py`, in tagline's
source, has changed the names of their files, symbols and symbol versions, blanked the paths of the
machine that built them, and left out some of ICU's data. It will do the same for your own builds of
them.

| package | version | licence |
|---|---|---|
"""


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def is_elf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def needed_by(path: Path) -> list[str]:
    return [
        name for name in run("patchelf", "--print-needed", path).split() if not SYSTEM.match(name)
    ]


def find_library(name: str, prefixes: list[Path]) -> Path:
    for prefix in prefixes:
        if (prefix / "lib" / name).exists():
            return (prefix / "lib" / name).resolve()
    raise SystemExit(f"{name} is in no environment; add it to scripts/conda-toolchain")


def find_libraries(own: list[Path], prefixes: list[Path]) -> dict[str, Path]:
    """All that the wheel's own files need, directly or not, by soname."""
    found: dict[str, Path] = {}
    own_names = {path.name for path in own}
    pending = list(own)
    while pending:
        for name in set(needed_by(pending.pop())) - own_names - found.keys():
            found[name] = find_library(name, prefixes)
            pending.append(found[name])
    return found | {OWN_LIBGCC: find_library("libgcc_s.so.1", prefixes)}


def trim_icu_data(library: Path, soname: str) -> None:
    """The library is one array, which holds a package of ICU's data files."""
    [symbol] = re.findall(r"icudt\d+_dat", run("nm", "--dynamic", library))
    with tempfile.TemporaryDirectory() as work:
        data = Path(work, symbol.replace("_dat", "l.dat"))
        run("objcopy", "--output-target=binary", "--only-section=.rodata", library, data)
        unused = Path(work, "unused.txt")
        unused.write_text("".join(f"{folder}/*\n" for folder in UNUSED_ICU_DATA))
        run("icupkg", "--remove", unused, data)
        source = Path(work, "data.s")
        source.write_text(
            f".section .rodata\n.balign 16\n.globl {symbol}\n.type {symbol}, %object\n"
            f'{symbol}: .incbin "{data}"\n.size {symbol}, . - {symbol}\n'
        )
        run(
            "cc",
            "-shared",
            "-nostdlib",
            f"-Wl,-soname,{soname},-z,noexecstack",
            source,
            "-o",
            library,
        )


def defined_symbols(library: Path) -> set[str]:
    rows = [line.split() for line in run("nm", "--dynamic", "--defined-only", library).splitlines()]
    return {name.partition("@")[0] for _, kind, name in rows if kind != "A"}  # A is a version


def rename_symbols(libraries: list[Path], files: list[Path]) -> None:
    """Renames what `libraries` define, wherever `files` define or use it."""
    symbols = {symbol for library in libraries for symbol in defined_symbols(library)}
    with tempfile.NamedTemporaryFile("w") as names:
        names.writelines(f"{symbol} {symbol}.tagline\n" for symbol in sorted(symbols))
        names.flush()
        for path in files:
            run("patchelf", "--rename-dynamic-symbols", names.name, path)


def give_own_libgcc(highway: Path, libgcc: Path) -> None:
    """Highway converts half floats, which an old libgcc cannot, and has no use for its unwinder."""
    for path in highway, libgcc:
        path.write_bytes(re.sub(rb"\0GCC_(?=\d+\.\d)", b"\0TAG_", path.read_bytes()))
    rename_symbols([libgcc], [highway, libgcc])
    run("patchelf", "--replace-needed", "libgcc_s.so.1", OWN_LIBGCC, highway)


def rewrite_strings(path: Path, prefixes: list[Path]) -> None:
    """Each replacement is as long as what it replaces, so that nothing moves."""
    contents = path.read_bytes()
    # Tools take these versions for demands on the system's libstdc++.
    contents = re.sub(rb"\0GLIBCXX_(?=3\.4)", b"\0TAGLCXX_", contents)
    contents = re.sub(rb"\0CXXABI_(?=1\.3|TM_1|FLOAT128)", b"\0TAGABI_", contents)
    # ICU, OpenSSL and Kerberos would look there for data, settings and modules.
    for prefix in map(bytes, prefixes):
        contents = contents.replace(prefix, b"/nonexistent".ljust(len(prefix), b"/"))
    path.write_bytes(contents)


def relink(path: Path, places: dict[str, Path]) -> None:
    """`places` has the file in the wheel for each soname that was linked."""
    needed = needed_by(path)
    folders = sorted({os.path.relpath(places[name].parent, path.parent) for name in needed})
    run("patchelf", "--remove-rpath", path)
    if needed:
        changes = [
            word for name in needed for word in ("--replace-needed", name, places[name].name)
        ]
        run("patchelf", *changes, path)
        rpath = ":".join(f"$ORIGIN/{folder}" for folder in folders)
        run("patchelf", "--force-rpath", "--set-rpath", rpath, path)


def bundle(own: list[Path], libraries: dict[str, Path], folder: Path, prefixes: list[Path]) -> None:
    folder.mkdir()
    copies = {name: folder / name.replace(".so", "-tagline.so", 1) for name in libraries}
    for name, copy in copies.items():
        shutil.copyfile(libraries[name], copy)
        if name.startswith("libicudata"):
            trim_icu_data(copy, name)

    files = [*own, *copies.values()]
    for path in files:
        run("strip", "--strip-unneeded", path)
        rewrite_strings(path, prefixes)
    give_own_libgcc(copies["libhwy.so.1"], copies[OWN_LIBGCC])
    rename_symbols(list(copies.values()), files)
    for path in files:
        relink(path, {file.name: file for file in own} | copies)
    for copy in copies.values():
        run("patchelf", "--set-soname", copy.name, copy)


@dataclass
class Package:
    prefix: Path
    record: dict[str, Any]

    def provides(self, libraries: set[Path]) -> bool:
        files = {self.prefix / file for file in self.record["files"]}
        return self.record["name"] in COMPILED_IN or not files.isdisjoint(libraries)

    def copy_licence(self, folder: Path) -> None:
        name, licence = self.record["name"], self.record["license"]
        if licence not in REDISTRIBUTABLE:
            raise SystemExit(f"{name} is under {licence}, which is not known to suit the wheel")
        info = Path(self.record["extracted_package_dir"], "info")
        texts = [
            path for path in [*info.glob("licenses/**/*"), *info.glob("LICENSE*")] if path.is_file()
        ]
        texts += [self.prefix / file for file in self.record["files"] if "share/licenses/" in file]
        if licence.startswith("GPL-3.0"):  # the package has only the exception
            texts.append(Path("/usr/share/common-licenses/GPL-3"))
        if not texts:
            raise SystemExit(f"{info}: has no licence of {name}; remove {self.prefix} to fetch it")
        folder.mkdir(parents=True)
        for text in texts:
            shutil.copyfile(text, folder / text.name)
        if "GPL" in licence:
            shutil.copytree(info / "recipe", folder / "recipe", ignore=lambda *_: ["tests"])


def write_licences(libraries: set[Path], prefixes: list[Path], folder: Path) -> None:
    packages = [
        Package(prefix, json.loads(record.read_text()))
        for prefix in prefixes
        for record in prefix.glob("conda-meta/*.json")
    ]
    used = {package.record["name"]: package for package in packages if package.provides(libraries)}
    notice = NOTICE
    for name, package in sorted(used.items()):
        package.copy_licence(folder / name)
        notice += f"| {name} | {package.record['version']} | {package.record['license']} |\n"
    (folder / "NOTICE.md").write_text(notice)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="the unpacked wheel")
    parser.add_argument("prefixes", type=Path, nargs="+", help="the environments that built it")
    arguments = parser.parse_args()
    prefixes = [prefix.resolve() for prefix in arguments.prefixes]

    own = sorted(filter(is_elf, arguments.wheel.rglob("*")))
    libraries = find_libraries(own, prefixes)
    [metadata] = arguments.wheel.glob("*.dist-info")
    write_licences(set(libraries.values()), prefixes, metadata / "licenses/bundled")
    bundle(own, libraries, arguments.wheel / "tagline/lib/bundled", prefixes)


if __name__ == "__main__":
    main()
