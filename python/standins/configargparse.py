"""argparse, with further arguments from a file of `key = value` lines."""

import argparse
import os
import re
import sys
from typing import Any

from batchlens import bridge

_SETTING = re.compile(r"\s*(?:--)?([\w.-]+)\s*[:=\s]\s*(.*?)\s*(?:\s[#;].*)?")


class ArgumentParser(argparse.ArgumentParser):
    def __init__(
        self,
        *args: Any,
        default_config_files: Any = (),
        config_file_parser_class: object = None,
        **kwargs: Any,
    ) -> None:
        self._files = list(default_config_files)
        self._file_options = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        super().__init__(*args, **kwargs)

    def add_argument(
        self, *args: Any, is_config_file: bool = False, env_var: object = None, **kwargs: Any
    ) -> argparse.Action:
        if is_config_file:
            self._file_options.add_argument(*args, default=kwargs.get("default"))
        return super().add_argument(*args, **kwargs)

    add = add_argument

    def _arguments_of(self, key: str, text: str) -> list[str]:
        action = self._option_string_actions.get(f"--{key}")
        if action is not None and action.nargs == 0:
            return [f"--{key}"] if text.lower() in ("true", "yes", "on", "1") else []
        values = text[1:-1].split(",") if text.startswith("[") else [text]
        return [f"--{key}", *(value.strip().strip("'\"") for value in values)]

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        given = list(sys.argv[1:] if args is None else args.split() if isinstance(args, str) else args)
        named = vars(self._file_options.parse_known_args(given)[0]).values()
        from_files: list[str] = []
        for path in [*filter(os.path.isfile, self._files), *filter(None, named)]:
            with open(path, encoding="utf-8") as file:
                for setting in filter(None, map(_SETTING.fullmatch, file.read().splitlines())):
                    from_files += self._arguments_of(*setting.groups())
        return super().parse_known_args(from_files + given, namespace)


ArgParser = Parser = ArgumentParser
_missing = bridge.fallback(__name__)


def __getattr__(name: str) -> Any:
    return getattr(argparse, name) if hasattr(argparse, name) and name[0] != "_" else _missing(name)
