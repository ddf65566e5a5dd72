"""LaTeX fragments. Whatever an author wrote stays text, or mathematics that compiles."""

import re

from verify.ledger.typesetting import with_powers_of_ten
from verify.render import glyphs
from verify.render import vocabulary as known

_INLINE_MATH = re.compile(r"\$([^$]+)\$")
_TOKEN = re.compile(r"\\(?:begin|end)\{[a-zA-Z]+\}|\\[a-zA-Z]+|\\[ -~]|.[\u0300-\u036f\u20d7]*")
_ESCAPED = re.compile(r"\\([%#&_{} ])")


def plain(words: str) -> str:
    """Text in which nothing is typeset."""
    # Two hyphens would be joined into a dash.
    runs = re.split(r"(?<=-)(?=-)", re.sub(r"\s+", " ", words))
    return "{}".join("".join(map(glyphs.in_text, glyphs.clusters(run))) for run in runs)


def text(words: str) -> str:
    """Text in which `$...$` is typeset."""
    pieces = _INLINE_MATH.split(words)
    return "".join(math(piece) if index % 2 else plain(piece) for index, piece in enumerate(pieces))


def math(latex: str) -> str:
    return f"${content}$" if (content := formula(latex)) else ""


def formula(latex: str) -> str:
    """For math mode. A command that is not mathematics, or a formula that is malformed, is shown as typed."""
    reader = _Reader(with_powers_of_ten(re.sub(r"\s+", " ", latex)))
    try:
        return reader.until(None).lstrip(" ")
    except (_Malformed, RecursionError):
        return _as_typed(latex)


def _as_typed(source: str) -> str:
    return rf"\text{{\ttfamily {plain(source)}}}"


class _Malformed(Exception):
    """TeX would stop here."""


class _Reader:
    """Copies a formula, checking its groups, arguments and scripts on the way."""

    def __init__(self, latex: str) -> None:
        self._tokens = _TOKEN.findall(latex)[::-1]

    def until(self, end: str | None, columns: int = 0) -> str:
        """All before `end`, which is taken too. `columns` is for the body of an alignment."""
        copied, scripts, column, takes_limits = "", "", 1, False
        while self._tokens:
            token = self._tokens.pop()
            if token == end:
                return copied
            if token == " ":
                copied += token
            elif token in ("^", "_", "'"):
                # A prime is a superscript, which another prime or a superscript may directly follow.
                kind = "_" if token == "_" else "^"
                if kind in scripts and not (kind == "^" and copied.endswith("'")):
                    raise _Malformed
                scripts += kind
                copied += token if token == "'" else token + self._argument()
            elif token in (r"\limits", r"\nolimits"):
                copied += token if takes_limits else ""
            elif token in ("&", "\\\\") and columns:
                column = column + 1 if token == "&" else 1
                if column > columns:
                    raise _Malformed
                # After a line break, a bracket or a star would be read as its option.
                copied += token + "{}" * (token != "&" and self._peek() in ("[", "*"))
                scripts, takes_limits = "", False
            elif token == r"\middle" and end == r"\right":
                copied += token + self._delimiter()
            else:
                copied += self._atom(token)
                scripts = ""
                takes_limits = token in known.OPERATORS or token in (r"\operatorname", r"\mathop")
        if end is not None:
            raise _Malformed
        return copied

    def _atom(self, token: str) -> str:
        if token in ("}", r"\right", "^", "_") or token.startswith(r"\end{"):
            raise _Malformed
        if token == "{":
            return f"{{{self.until('}')}}}"
        if token == r"\left":
            return token + self._delimiter() + self.until(r"\right") + r"\right" + self._delimiter()
        if token in known.SIZES:
            return token + self._delimiter()
        if token.startswith(r"\begin{"):
            return self._environment(token)
        if token in known.TEXTS:
            return token + "{" + text(_ESCAPED.sub(r"\1", self._raw_group())) + "}"
        if token in known.ARGUMENTS:
            return self._applied(token)
        if token in ("%", "#", "&", "$"):
            return "\\" + token
        if token in known.SYMBOLS or token in known.OPERATORS or token in known.DELIMITERS or token == "\\ ":
            return token + " " * (token[1:].isalpha() and not self._peek(skip=False).isascii())
        if token.startswith("\\"):
            return known.SYNONYMS.get(token) or _as_typed(token)
        return token if token.isascii() and token.isprintable() else glyphs.in_math(token)

    def _applied(self, command: str) -> str:
        if command == r"\substack":
            if self._next() != "{":
                raise _Malformed
            return f"{command}{{{self.until('}', columns=1)}}}"
        option = ""
        if (command, self._peek()) == (r"\operatorname", "*"):
            option = self._next()
        elif (command, self._peek()) == (r"\sqrt", "["):
            option = f"{self._next()}{{{self.until(']')}}}]"
        arguments = "".join(self._argument() for _ in range(known.ARGUMENTS[command]))
        # In amssymb's blackboard font, the place of the indicator's 1 holds an unrelated symbol.
        if command == r"\mathbb" and arguments[1:-1].isdigit():
            command = r"\mathbf"
        return command + option + arguments

    def _environment(self, opening: str) -> str:
        name, layout = opening[len(r"\begin{") : -1], ""
        if name not in known.ENVIRONMENTS:
            raise _Malformed
        columns = known.ENVIRONMENTS[name]
        if name == "array":
            if not re.fullmatch(r"\|?([lcr]\|?)+", layout := self._raw_group()):
                raise _Malformed
            columns, layout = len(layout.replace("|", "")), f"{{{layout}}}"
        layout += "{}" * (self._peek() == "[")
        closing = rf"\end{{{name}}}"
        return opening + layout + self.until(closing, columns) + closing

    def _argument(self) -> str:
        token = self._next()
        return self._atom(token) if token == "{" else f"{{{self._atom(token)}}}"

    def _delimiter(self) -> str:
        if (token := self._next()) not in known.DELIMITERS:
            raise _Malformed
        return self._atom(token)

    def _raw_group(self) -> str:
        if self._next() != "{":
            raise _Malformed
        content, depth = "", 1
        while self._tokens:
            token = self._tokens.pop()
            depth += (token == "{") - (token == "}")
            if not depth:
                return content
            content += token
        raise _Malformed

    def _peek(self, skip: bool = True) -> str:
        return next((token for token in reversed(self._tokens) if token != " " or not skip), "")

    def _next(self) -> str:
        while self._tokens:
            if (token := self._tokens.pop()) != " ":
                return str(token)
        raise _Malformed
