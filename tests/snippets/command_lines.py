import click
import configargparse
import fire
from absl import flags


def _train(data, size=1, lr=0.1, fast=False):
    return data, size, lr, fast


@click.group()
def _tool():
    pass


@_tool.command("fit")
@click.argument("root", type=click.Path())
@click.option("--batch-size", "-b", default=4)
@click.option("--res", "size", type=click.IntRange(min=1))
@click.option("--mirror", type=bool, default=False)
@click.option("--flip/--no-flip", default=True)
@click.option("--fast", is_flag=True)
@click.option("--mode", type=click.Choice(["a", "b"]), default="a")
@click.option("--gamma", type=float, default=1)
@click.option("--tag", multiple=True)
@click.option("--steps", type=lambda text: text.split(","), default="1,2")
@click.pass_context
def _fit(context, **options):
    return dict(sorted(options.items()))


def _click(line):
    return _tool(line.split(), standalone_mode=False)


SNIPPETS = {
    "fire": lambda: fire.Fire(_train, ["pets", "--size", "8", "--lr=1e-3", "--fast"]),
    "fire commands": lambda: fire.Fire({"train": _train}, ["train", "--data=a/b"]),
    "click defaults": lambda: _click("fit pets"),
    "click options": lambda: _click(
        "fit pets -b 8 --res=32 --mirror=1 --no-flip --fast --mode b --tag x --tag y"
    ),
}


def abseil():
    size = flags.DEFINE_integer("snippet_size", 1, "")
    flags.DEFINE_bool("snippet_flip", True, "")
    flags.DEFINE_list("snippet_names", "a,b", "")
    rest = flags.FLAGS(["train.py", "--snippet_size=8", "--nosnippet_flip", "pets"])
    return rest, size.value, flags.FLAGS.snippet_flip, flags.FLAGS.snippet_names


def settings_file():
    parser = configargparse.ArgumentParser()
    parser.add("--config", is_config_file=True)
    parser.add("--size", type=int)
    parser.add("--fast", action="store_true")
    parser.add("--scales", type=int, nargs="+")
    parser.add("--data")
    return vars(parser.parse_args(["--config", "snippets/configs/settings.txt", "--data", "other"]))
