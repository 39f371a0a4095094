"""Version numbers that compare, so that a script takes the branch for the release that we model."""

import re
from typing import Any

from _submodules import submodule
from batchlens import bridge


class Version(bridge.Version):
    __slots__ = ()

    @property
    def release(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", re.split(r"[^\d.]", self.removeprefix("v"))[0])))

    @property
    def base_version(self) -> str:
        return ".".join(map(str, self.release))

    major = property(lambda self: self.release[0])
    minor = property(lambda self: (*self.release, 0)[1])


def parse(version: Any) -> Any:
    return version if isinstance(version, bridge.Unknown) else Version(version)


submodule("packaging.version", parse=parse, Version=parse)
__getattr__ = bridge.fallback(__name__)
