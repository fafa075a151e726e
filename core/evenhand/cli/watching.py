"""`replay` and `serve`."""

import typer

app = typer.Typer()
