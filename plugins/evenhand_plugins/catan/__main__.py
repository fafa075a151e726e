"""`python -m evenhand_plugins.catan FILE` writes the starter bot to a new file."""

import sys
from pathlib import Path

STARTER = Path(__file__).parent / "samples" / "starter_bot.py"


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or not arguments[0].endswith(".py"):
        print("Error: name one new Python file, such as my_bot.py.", file=sys.stderr)
        return 2
    try:
        with Path(arguments[0]).open("xb") as file:
            file.write(STARTER.read_bytes())
    except OSError as error:
        print(f"Error: {arguments[0]}: {error.strerror}. Choose another name.", file=sys.stderr)
        return 2
    print(f"Wrote {arguments[0]}. Its first lines say how to play it.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
