"""The `evenhand` command. Each command imports what it needs, so that the rest start quickly."""

import atexit
import gc
import os
import sys

import typer

from evenhand.cli import authoring, catalogue, designing, learning, playing, studies, watching
from evenhand.console import is_closed_pipe, print_any_text
from evenhand.errors import InputError
from evenhand.loading.slips import slips_explained

app = typer.Typer(
    help="Automated playtesting and game balancing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(designing.app)
app.command("list")(catalogue.list_plugins)
app.command()(catalogue.show)
app.command()(catalogue.convert)
app.command()(playing.simulate)
app.command()(playing.evaluate)
app.command()(playing.tournament)
app.command()(learning.learn)
app.command()(studies.run)
app.command()(studies.prune)
app.add_typer(watching.app)
app.command()(authoring.new_plugin)
app.command()(authoring.verify)


def main() -> None:
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    atexit.register(gc.freeze)  # or Python would spend most of a second on them as it ends
    print_any_text()
    try:
        with slips_explained():
            app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
