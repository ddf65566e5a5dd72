"""The `verify` command."""

import argparse
import json
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from verify.ledger.grading import as_numbered
from verify.ledger.notebooks import shown_path
from verify.ledger.project import OUR_BOOK, Project, UsageError, is_installed
from verify.render import words
from verify.render.cards import card_text
from verify.render.status import links_text, stale_lines, status_json, status_text

if TYPE_CHECKING:
    from verify.ledger.execution import Run


def _report(problems: Sequence[str]) -> int:
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


def _execute(arguments: argparse.Namespace, paths: Sequence[Path]) -> list["Run"]:
    from verify.ledger.execution import Action, run_notebooks

    action: Action = "search" if getattr(arguments, "search", False) else arguments.command
    return run_notebooks(action, paths, arguments.timeout, arguments.jobs)


def _failures(runs: Sequence["Run"]) -> list[str]:
    return [f"{shown_path(run.path)}: {run.failure}" for run in sorted(runs) if run.failure]


def _check(arguments: argparse.Namespace) -> int:
    from verify.ledger.history import History

    project = Project(arguments.targets, arguments.with_deps)
    if arguments.accept:
        _refuse_installation(project)
    damaged = {path for path, notebook in project.notebooks.items() if notebook.problems}
    sound = [path for path in project.selected if path not in damaged]
    runs: list[Run] = []

    def run() -> list[str]:
        runs.extend(History(project).check(sound, partial(_execute, arguments), arguments.changed))
        return _failures(runs)

    if arguments.second_solver:
        from verify.ledger.second_solver import with_second_solver

        problems = with_second_solver(run)
    else:
        problems = run()
    problems += project.problems()
    if not problems and arguments.accept:
        print(f"Accepted into {shown_path(project.accept())}")
    elif not problems and (problems := project.departures()):
        problems.append("If the change is intended, run `verify check --accept`.")
    if not problems and (unchanged := len(sound) - len(runs)):
        print(
            f"Reproduced {len(runs)} notebook(s); {unchanged} had not changed. "
            f"The ledger has {len(project.statements)} claim(s)."
        )
    elif not problems:
        print(f"Reproduced {len(project.selected)} notebook(s) and {len(project.statements)} claim(s).")
    return _report(problems)


def _refresh(arguments: argparse.Namespace) -> int:
    from verify.ledger.history import History

    project = Project(arguments.targets, arguments.with_deps)
    _refuse_installation(project)
    problems = _failures(_execute(arguments, History(project).longest_first(project.selected)))
    print(f"Refreshed {len(project.selected) - len(problems)} of {len(project.selected)} notebook(s).")
    return _report(problems)


def _refuse_installation(project: Project) -> None:
    if is_installed(project.root):
        raise UsageError(
            "the installed book is read-only: clone the repository, or name a folder of your own"
        )


def _status(arguments: argparse.Namespace) -> int:
    project = Project(arguments.targets)
    if arguments.json:
        print(json.dumps(status_json(project.statements, project.ledger), indent=1))
    else:
        print(status_text(project.statements, project.ledger))
    return _report(project.problems())


def _show(arguments: argparse.Namespace) -> int:
    project = Project([*arguments.paths, arguments.id])
    name, _, case = project.full_id(arguments.id).partition("#")
    statement = project.statement(name)
    shown = as_numbered(statement, name)
    if arguments.sympy:
        parts = [part for part in shown["parts"] if case in ("", words.case(part))]
        print("\n\n".join(f"# {part['id']}: {part['verdict']}\n{part['sympy']}" for part in parts))
    else:
        print(card_text(shown))
        print(f"\n{links_text(statement, project.ledger)}")
        print(f"Notebook: {shown_path(statement['notebook'])}{words.STALE if statement['stale'] else ''}")
    return _report(project.problems())


def _book(arguments: argparse.Namespace) -> int:
    from verify.render.building import BookError, build_book
    from verify.render.live.serving import Server

    # The port is taken first, so that a busy one is reported before the build.
    with nullcontext() if arguments.serve is None else Server(arguments.serve) as server:
        try:
            page = build_book(arguments.path or OUR_BOOK, arguments.out, arguments.live)
        except BookError as error:
            return _report([str(error)])
        print(page)
        if server:
            print(f"Serving at {server.url} until Ctrl+C", flush=True)
            with suppress(KeyboardInterrupt):
                server.serve(page.parent)
    return 0


def _write_report(arguments: argparse.Namespace) -> int:
    from verify.render.report import write_reports

    project = Project([arguments.path] if arguments.path else [])
    if problems := project.problems() + stale_lines(project.statements):
        return _report(problems)
    notes, warnings = write_reports(project, arguments.out, arguments.paper)
    print(*notes, sep="\n")
    for warning in warnings:
        print(f"verify: {warning}", file=sys.stderr)
    return 0


def _new(arguments: argparse.Namespace) -> int:
    from verify.starter import write_companion

    write_companion(arguments.folder)
    print(f"Wrote a companion to {arguments.folder}. Its README.md says what to do next.")
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive whole number, not {text!r}")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="verify", description="Check and read a ledger of claims. With no path, the single-neuron book."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    running = argparse.ArgumentParser(add_help=False)
    running.add_argument("targets", nargs="*", metavar="PATH or ID")
    running.add_argument("--with-deps", action="store_true", help="add all that the named claims rest on")
    running.add_argument("--jobs", "-j", type=_positive, help="notebooks at a time (default: one a core)")
    running.add_argument(
        "--timeout", type=_positive, default=90, help="seconds allowed to a cell (default: 90)"
    )

    check = commands.add_parser(
        "check", parents=[running], help="execute notebooks, and compare with what is stored"
    )
    check.add_argument(
        "--accept", action="store_true", help="if all is reproduced, rewrite the accepted ledger"
    )
    # A second opinion on some of the proofs would read as one on all.
    extent = check.add_mutually_exclusive_group()
    extent.add_argument("--second-solver", action="store_true", help="put each proof by z3 to cvc5 as well")
    extent.add_argument(
        "--changed", action="store_true", help="skip the notebooks that last passed as they are now"
    )
    check.add_argument("--search", action="store_true", help="search for each proof, as Jupyter does")
    check.set_defaults(run=_check)

    refresh = commands.add_parser(
        "refresh", parents=[running], help="execute notebooks, and store their outputs"
    )
    refresh.set_defaults(run=_refresh)

    status = commands.add_parser("status", help="list the stored verdicts; runs no notebook code")
    status.add_argument("targets", nargs="*", metavar="PATH")
    status.add_argument("--json", action="store_true", help="print the ledger as JSON")
    status.set_defaults(run=_status)

    show = commands.add_parser("show", help="print one claim; runs no notebook code")
    show.add_argument("id", metavar="ID", help="such as dktz22/lemma-40, or lemma-40")
    show.add_argument("paths", nargs="*", metavar="PATH")
    show.add_argument("--sympy", action="store_true", help="print its parts as code, for Recalled")
    show.set_defaults(run=_show)

    book = commands.add_parser("book", help="render a book from stored outputs; runs no notebook code")
    book.add_argument("path", nargs="?", type=Path, metavar="PATH")
    book.add_argument("--out", type=Path, metavar="DIR", help="where to write it (default: book/_build/html)")
    book.add_argument(
        "--live", action="store_true", help="run cells in the browser; needs Node.js (to book/_build/live)"
    )
    book.add_argument(
        "--serve", type=_port, metavar="PORT", help="then serve it on 127.0.0.1; 0 for any port"
    )
    book.set_defaults(run=_book)

    report = commands.add_parser("report", help="write a LaTeX note for the authors; runs no notebook code")
    report.add_argument("path", nargs="?", metavar="PATH")
    report.add_argument("--paper", metavar="KEY", help="only this paper (default: a note for each)")
    report.add_argument(
        "--out", type=Path, default=Path("_build/report"), metavar="DIR", help="(default: _build/report)"
    )
    report.set_defaults(run=_write_report)

    new = commands.add_parser("new", help="start a companion for another paper")
    new.add_argument("folder", type=Path, metavar="DIR")
    new.set_defaults(run=_new)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 if all is well, 1 if a check fails, and 2 on wrong usage."""
    arguments = _parser().parse_args(argv)
    try:
        return int(arguments.run(arguments))
    except (UsageError, OSError) as error:
        print(f"verify: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("verify: interrupted", file=sys.stderr)
        return 130
