#!/usr/bin/env python3
"""Runs the examples of Markdown pages against the tools on PATH.

An example is an indented block that starts with `$ `, or any indented block under EXAMPLES or in a
README. A page's examples run in order, in one bash with pipefail, in a copy of man/samples, or of
the page's own folder under examples. Their output goes to a terminal of 100 columns, without
colour, as a reader's would.

    $ command       must succeed; the lines after it are its output, standard error included
    ...             stands for any lines of that, or within a line for any text
    command         a block without `$ ` is a script, which must succeed
    ```toml NAME    a fenced block that names a file is saved as that file
    $POSTGRES_URL   $X_URL is the TEST_X of servers.py; such blocks run only with --services
    <!-- not run: REASON -->    leaves out the block after it

An example that spells out a URL is refused, so that none reaches a server which is not the test's.
"""
import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from transcripts import Runner, Step, excerpt

CHECKOUT = Path(__file__).resolve().parents[1]
PAGE_SECONDS = 300
END_OF_COMMAND = "\x1e"
BLOCK = re.compile(r"""
    ^\#\ (?P<heading>.*)
  | (?:^<!--\ not\ run:\ (?P<excuse>.+)-->\n+)?
    (?: ^```\w*(?:\ (?P<file>\S+))?\n(?P<fenced>(?:.*\n)*?)```$
      | (?<=\n\n)(?P<indented>\ {4}.*\n(?:\n*\ {4}.*\n)*) )
""", re.MULTILINE | re.VERBOSE)
SERVER = re.compile(r"\$\{?([A-Z]+)_URL\b")
SPELLED_URL = re.compile(r"\b[a-z]+://(?!\$)")


@dataclass
class Command:
    line: int
    text: str
    output: list[str] | None = None  # None if the page does not show it.
    is_example: bool = True


def is_unfinished(command: str) -> bool:
    try:
        shlex.split(command, comments=True)
    except ValueError:
        return True
    return command.endswith(("|", "&&"))


def session(lines: list[str], first: int) -> list[Command]:
    commands: list[Command] = []
    for number, line in enumerate(lines, first):
        if commands and is_unfinished(commands[-1].text):
            commands[-1].text += "\n" + line
        elif line.startswith("$ "):
            commands.append(Command(number, line[2:], []))
        elif commands[-1].output is not None:
            commands[-1].output.append(line)
    return commands


def examples_of(page: Path, services: bool) -> list[Command]:
    text = page.read_text()
    commands: list[Command] = []
    heading = ""
    for block in BLOCK.finditer(text):
        heading = block["heading"] or heading
        line = text.count("\n", 0, block.start()) + 1
        if block["excuse"]:
            continue
        if block["file"]:
            name, content = shlex.quote(block["file"]), shlex.quote(block["fenced"])
            save = f'mkdir -p "$(dirname {name})"; printf %s {content} > {name}'
            commands.append(Command(line, save, is_example=False))
        elif block["indented"] and (services or not SERVER.search(block["indented"])):
            lines = [indented[4:] for indented in block["indented"].splitlines()]
            if lines[0].startswith("$ "):
                commands += session(lines, line)
            elif heading == "EXAMPLES" or page.name == "README.md":
                commands.append(Command(line, "(set -e\n" + "\n".join(lines) + "\n)"))
    return commands


def matches(shown: list[str], actual: str) -> bool:
    shown = "\n".join(shown).rstrip().splitlines()
    pattern = "".join("(?:.*\n)*" if line.strip() == "..."
                      else ".*".join(map(re.escape, line.rstrip().split("..."))) + "\n"
                      for line in shown)
    lines = "".join(line.rstrip() + "\n" for line in actual.rstrip("\n").splitlines())
    return re.fullmatch(pattern, lines) is not None


def run_page(page: Path, commands: list[Command]) -> list[str]:
    """Returns the report of the first command that fails, or nothing."""
    script = "stty cols 100 rows 50 -onlcr; exec < /dev/null; set -u -o pipefail\n"
    for command in commands:
        if SPELLED_URL.search(command.text):
            return [f"FAILED {page}:{command.line}: write a variable such as $SMTP_URL for the URL"]
        for server in SERVER.findall(command.text):
            script += f'export {server}_URL="${{TEST_{server}:?is no server of servers.py}}"\n'
        script += f"{command.text}\nprintf '{END_OF_COMMAND}%d{END_OF_COMMAND}' $?\n"
    with tempfile.TemporaryDirectory(prefix="sluice-page-") as folder:
        Path(folder, "script").write_text(script)
        step = Step(str(page), "NO_COLOR=1 script -qec 'bash ../script' /dev/null")
        own = page.resolve().parent
        is_example = own.parent == CHECKOUT / "examples"
        samples = shutil.copytree(own if is_example else CHECKOUT / "man/samples", f"{folder}/copy")
        outcome = Runner().run_step(step, samples, time.monotonic() + PAGE_SECONDS)
    # A message first clears the line, where there may be a progress bar.
    screen = outcome.output.decode(errors="backslashreplace").replace("\r\x1b[K", "")
    parts = screen.split(END_OF_COMMAND) + ["unknown"]
    for command, output, status in zip(commands, parts[::2], parts[1::2]):
        if status != "0" or (command.output is not None and not matches(command.output, output)):
            return [f"FAILED {page}:{command.line}: exit status {status}",
                    *excerpt("command:", command.text.splitlines()),
                    *excerpt("shown:", command.output or []),
                    *excerpt("actual:", output.splitlines()), ""]
    return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="+", type=Path, metavar="PAGE.md")
    parser.add_argument("--services", action="store_true",
                        help="run the pages that need servers, whole; start this by servers.py")
    options = parser.parse_args()
    pages = {page: examples_of(page, options.services) for page in options.pages
             if not options.services or SERVER.search(page.read_text())}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        reports = list(filter(None, pool.map(run_page, pages.keys(), pages.values())))
    for report in reports:
        print("\n".join(report))
    count = sum(command.is_example for commands in pages.values() for command in commands)
    print(f"{count} examples: {len(pages) - len(reports)} pages passed, {len(reports)} failed")
    return 0 if count and not reports else 1


if __name__ == "__main__":
    sys.exit(main())
