"""Keying the cache by the files that games and bots open for themselves.

Those are known only once a job has run. So a file counts by how it differs from when it was first
read: finding it changes no key, editing it changes all, and undoing the edit brings them back.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from evenhand.engine.cache import cache_folder
from evenhand.files import write_json
from evenhand.loading.reads import READS, digest_of
from evenhand.pipeline.claims import stored
from evenhand.pipeline.layout import Results, path_from


class DataFiles:
    """Of one study, by their paths from its `folder`."""

    def __init__(self, results: Results, folder: Path) -> None:
        self._surprises: dict[str, set[str]] = defaultdict(set)
        """The digests that jobs have met and the plan did not expect; usually just the first."""
        for path in results.reads.glob("*.json"):
            for name, digest in stored(path).items():
                self._surprises[name].add(digest)
        self.digests = {name: digest_of(folder / name) for name in sorted(self._surprises)}

    def changes(self) -> list[object]:
        return [
            [name, digest, sorted(self._surprises[name])]
            for name, digest in self.digests.items()
            if self._surprises[name] != {digest}
        ]


def note_reads(
    results: Results, folder: Path, expected: Mapping[str, str], keyed: Collection[str]
) -> None:
    """Before any result that rests on them is stored. `keyed` are in the keys already."""
    caches = results.cache.resolve(), cache_folder().resolve()
    found = {
        path_from(folder, path): digest
        for path, digest in READS.found().items()
        if str(path) not in keyed and not any(map(path.is_relative_to, caches))
    }
    if new := {name: digest for name, digest in found.items() if expected.get(name) != digest}:
        name = hashlib.sha256(json.dumps(new, sort_keys=True).encode()).hexdigest()[:20]
        if not (path := results.reads / f"{name}.json").exists():
            write_json(path, new)
