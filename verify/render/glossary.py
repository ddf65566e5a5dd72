"""The definitions that statements use: folded on a card, and together on a page of the book."""

import re
from collections.abc import Callable, Sequence

from verify.ledger.record import Record
from verify.ledger.typesetting import with_short_rows
from verify.render import markup
from verify.render.markup import Html


def definitions_of(statement: Record) -> list[Record]:
    """Each definition once, however many parts use it."""
    found = [definition for part in statement["parts"] for definition in part["definitions"]]
    return [definition for index, definition in enumerate(found) if definition not in found[:index]]


def definitions_html(statement: Record, page: str | None) -> str:
    """The fold of a card. `page` is the address of the page of definitions, where there is a book."""
    entries = []
    for definition in definitions_of(statement):
        name = f"<strong>{markup.plain(definition['name'])}</strong>"
        name = markup.link(f"{page}#{_anchor(definition['name'])}", name) if page else name
        entries.append(f"{name}: {_body(definition)}")
    return markup.folded(f"Definitions ({len(entries)})", markup.bullets(entries)) if entries else ""


def definitions_page(statements: Sequence[Record], refer: Callable[[str], str]) -> list[str]:
    # Two notebooks may give one name different meanings, so each meaning lists its own users.
    users: dict[str, dict[str, list[str]]] = {}
    for statement in statements:
        for definition in definitions_of(statement):
            users.setdefault(definition["name"], {}).setdefault(_body(definition), []).append(statement["id"])
    entries = [
        f'<div class="verify-part" id="{_anchor(name)}"><p><strong>{markup.plain(name)}</strong></p>'
        + "".join(
            f"<div>{body}</div><p>Used by {', '.join(map(refer, ids))}.</p>"
            for body, ids in users[name].items()
        )
        + "</div>"
        for name in sorted(users, key=str.casefold)
    ]
    return [
        # A book's own first page need not list this one.
        "---\norphan: true\n---",
        "# Definitions",
        "A statement prints a definition by its name. This is what each name stands for.",
        Html("".join(entries)) if entries else "No statement of this book uses a definition.",
    ]


def _body(definition: Record) -> str:
    return (
        f"{markup.math(definition['latex'])} stands for"
        f"{markup.display_math(with_short_rows(definition['meaning']))}"
        f"<p>{markup.text(definition['about'])}</p>"
    )


def _anchor(name: str) -> str:
    """Keeps apart names that differ only in case or in a Greek letter."""
    return "definition-" + re.sub(r"[^A-Za-z0-9_]", lambda match: f"-{ord(match[0]):x}-", name)
