"""Which source files and libraries some code depends on, found without running it."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.util import cache_from_source, find_spec
from pathlib import Path
from typing import Any

CORE = Path(__file__).resolve().parents[1]
_INSTALLED = {Path(sysconfig.get_path(name)).resolve() for name in ("purelib", "platlib")}
# They turn results into files and pages, so no cached result depends on them.
_PRESENTATION = {"report", "page", "page.py", "web"}
_COMMANDS = {"cli", "jobs", "testing", "_workflow"}
_NOT_DATA = {".py", ".pyc", ".md", ".typed", ".orig", ".swp", ".bak"}
_CORE_LIBRARIES = ("moocore", "numba", "numpy", "polars", "scipy")


def file_digest(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return "missing"


def drop_stale_bytecode(paths: Iterable[Path]) -> None:
    """Python misses an edit that keeps a file's size and mtime, and jobs would run the old code."""
    for path in paths:
        with suppress(OSError):
            bytecode = Path(cache_from_source(str(path)))
            if path.suffix == ".py" and bytecode.stat().st_mtime_ns <= path.stat().st_ctime_ns:
                bytecode.unlink()


@dataclass(frozen=True)
class Sources:
    files: dict[Path, str]
    """Each file's digest."""
    libraries: dict[str, str]
    """Each library's version."""
    digest: str


def _sources(files: dict[str, Path], libraries: dict[str, str]) -> Sources:
    """Files count under names that do not change when their folder is moved."""
    digests = {path: file_digest(path) for path in files.values()}
    facts = sorted((name, digests[path]) for name, path in files.items()), sorted(libraries.items())
    return Sources(digests, libraries, hashlib.sha256(repr(facts).encode()).hexdigest())


@cache
def core_sources() -> Sources:
    files = {str(path.relative_to(CORE)): path for path in CORE.rglob("*.py")}
    unused = _PRESENTATION | _COMMANDS
    used = {name: path for name, path in files.items() if unused.isdisjoint(Path(name).parts)}
    python = {"python": ".".join(map(str, sys.version_info[:2]))}
    return _sources(used, python | {name: metadata.version(name) for name in _CORE_LIBRARIES})


@cache
def report_sources() -> Sources:
    found = [p for p in CORE.rglob("*.*") if _PRESENTATION.intersection(p.relative_to(CORE).parts)]
    paths = [path for path in found if path.suffix != ".pyc"]
    libraries = {name: metadata.version(name) for name in ("altair", "vl-convert-python")}
    return _sources({str(path.relative_to(CORE)): path for path in paths}, libraries)


@cache
def _imports(path: Path, package: str) -> list[str]:
    """Every module that a file may import, at the top or inside a function."""
    names = []
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parts = package.split(".")
            start = parts[: len(parts) - node.level + 1] if node.level else []
            base = ".".join(filter(None, [*start, node.module]))
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return names


def _roots(top: str) -> list[Path]:
    """The folders from which a top-level module or package is imported just now."""
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return []
    places: Any = spec.submodule_search_locations or [spec.origin] if spec else []
    return [Path(place).resolve().parent for place in places if place]


def _file_of(module: str) -> Path | None:
    for root in _roots(module.partition(".")[0]):
        stem = root.joinpath(*module.split("."))
        native = sorted(stem.parent.glob(f"{stem.name}.*so"))
        for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py"), *native):
            if path.is_file():
                return path
    return None


@cache
def _versions(top: str) -> dict[str, str]:
    try:
        return {top: metadata.version(top)}
    except metadata.PackageNotFoundError:
        return {name: metadata.version(name) for name in _owners().get(top, [])}


@cache
def _owners() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())


def _data_beside(path: Path) -> Iterator[Path]:
    """A package's data files; those in its subfolders, such as samples, do not count."""
    if (path.parent / "__init__.py").exists():
        for other in path.parent.iterdir():
            if other.is_file() and other.suffix not in _NOT_DATA and other.name[0] not in ".#":
                yield other


@cache
def plugin_sources(module: str) -> Sources:
    """A module and all that it imports. Installed libraries count by version alone."""
    own = module.partition(".")[0]
    libraries: dict[str, str] = {}
    file = getattr(sys.modules[module], "__file__", None)
    files = {"": Path(file).resolve()} if file else {}
    queue, seen = [(module, path) for path in files.values()], {module}
    while queue:
        name, path = queue.pop()
        package = name if path.name == "__init__.py" else name.rpartition(".")[0]
        files |= {f"{package}/{data.name}": data for data in _data_beside(path)}
        for imported in _imports(path, package):
            top = imported.partition(".")[0]
            if imported in seen or not top or top in sys.stdlib_module_names or top == "evenhand":
                continue
            seen.add(imported)
            if top != own and _INSTALLED & set(_roots(top)) and _versions(top):
                libraries |= _versions(top)
            elif found := _file_of(imported):
                files[imported] = found
                queue.append((imported, found))
    return _sources(files, libraries)
