"""The command line: a file for each command, which parses, calls and prints."""


def main() -> None:
    from suggestmine.cli.root import run

    run()
