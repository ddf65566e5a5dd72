"""Characters as LaTeX that pdflatex sets with amsmath, amssymb and its default fonts."""

import re
import unicodedata


def _table(pairs: str) -> dict[str, str]:
    return {entry[0]: entry[1:] for entry in pairs.split()}


_IN_TEXT = _table(
    r"""%\% #\# &\& _\_ {\{ }\} $\ensuremath{\$} \\textbackslash{} ~\textasciitilde{} ^\textasciicircum{}
    <\textless{} >\textgreater{} |\textbar{} "\texttt{"} `{`} –{--} —{---} ‘{`} ’{'} “{``} ”{''} „{,,} ‐- ‑-
    …\dots{} ß{\ss} æ{\ae} Æ{\AE} œ{\oe} Œ{\OE} ø{\o} Ø{\O} ł{\l} Ł{\L} ı{\i} ¡{!`} ¿{?`}"""
)
_IN_MATH = _table(
    r"""≤\leq ≥\geq ≠\neq ≈\approx ≡\equiv ∼\sim ≃\simeq ≲\lesssim ≳\gtrsim ≪\ll ≫\gg ∝\propto ≍\asymp
    ⪯\preceq ⪰\succeq ≺\prec ≻\succ ⩽\leqslant ⩾\geqslant ±\pm ∓\mp ×\times ÷\div ·\cdot ⋅\cdot ∘\circ −- ∗*
    ⊗\otimes ⊕\oplus ∞\infty ∂\partial ∇\nabla √\surd ∑\sum ∏\prod ∫\int ∈\in ∉\notin ⊂\subset ⊆\subseteq
    ⊃\supset ⊇\supseteq ∪\cup ∩\cap ∖\setminus ∅\emptyset ∀\forall ∃\exists ¬\neg ∧\wedge ∨\vee →\to
    ←\leftarrow ↔\leftrightarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ↦\mapsto ↑\uparrow ↓\downarrow
    ‖\| ∥\parallel ∣\mid ⊥\perp ⊤\top ⟨\langle ⟩\rangle ⌈\lceil ⌉\rceil ⌊\lfloor ⌋\rfloor ′{}' ″{}'' ℓ\ell
    °{}^\circ •\bullet †\dagger §\S ¶\P ⋯\cdots ∠\angle ✓\checkmark ε\varepsilon ϵ\epsilon φ\varphi ϕ\phi
    ϑ\vartheta ϱ\varrho ς\varsigma λ\lambda Λ\Lambda µ\mu οo ∆\Delta ⁄/"""
)
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308", "`'^~=u.\"", strict=True))
_ACCENTS |= {"\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d", "\u0327": "c"}
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0307": "dot", "\u20d7": "vec"}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER ([A-Z]+)")
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))
_FONTS = {"DOUBLE-STRUCK CAPITAL": "mathbb", "SCRIPT CAPITAL": "mathcal", "BOLD": "mathbf"}
_CLUSTER = re.compile(".[\u0300-\u036f\u20d7]*", re.DOTALL)


def clusters(words: str) -> list[str]:
    """Each character with the accents that are combined with it."""
    return _CLUSTER.findall(unicodedata.normalize("NFC", words))


def in_text(cluster: str) -> str:
    """A character that the fonts lack is shown by its code point, and so never lost."""
    if cluster.isspace():
        return " "
    if cluster in _IN_TEXT or (cluster.isascii() and cluster.isprintable()):
        return _IN_TEXT.get(cluster, cluster)
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    if base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        base = rf"\{base}" if marks and base in "ij" else base
        for mark in marks:
            base = rf"\{_ACCENTS[mark]}{{{base}}}"
        return f"{{{base}}}"
    if symbol := _symbol(cluster):
        return rf"\ensuremath{{{symbol}}}"
    if (plain := unicodedata.normalize("NFKC", cluster)) != cluster:
        return "".join(map(in_text, clusters(plain)))
    if len(cluster) > 1:
        return "".join(map(in_text, cluster))
    return rf"\texttt{{[U+{ord(cluster):04X}]}}"


def in_math(cluster: str) -> str:
    if (symbol := _symbol(cluster)) is None:
        return rf"\text{{{in_text(cluster)}}}"
    # A raised or lowered character is a group, so that a script may follow it.
    return f"{{{symbol}}}" if symbol.startswith("{}") else f"{symbol} "


def _symbol(cluster: str) -> str | None:
    if cluster in _IN_MATH or (cluster.isascii() and cluster.isalnum()):
        return _IN_MATH.get(cluster, cluster)
    parts = unicodedata.normalize("NFD", cluster)
    if len(parts) > 1:
        base = _symbol(parts[:-1])
        return rf"\{_MATH_ACCENTS[parts[-1]]}{{{base}}}" if base and parts[-1] in _MATH_ACCENTS else None
    name, kind = unicodedata.name(cluster, ""), unicodedata.decomposition(cluster).partition(" ")[0]
    if cluster in _LIKE_LATIN:
        return rf"\mathrm{{{_LIKE_LATIN[cluster]}}}"
    if ("Α" <= cluster <= "ω") and (greek := _GREEK.fullmatch(name)):
        return "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize())
    plain = unicodedata.normalize("NFKC", cluster)
    inner = plain if plain in "+=()" else _symbol(plain) if plain != cluster and len(plain) == 1 else None
    if inner and kind in ("<super>", "<sub>"):
        return f"{{}}{'^' if kind == '<super>' else '_'}{{{inner}}}"
    if inner and kind == "<font>":
        font = next((font for style, font in _FONTS.items() if style in name), "mathbf" * plain.isdigit())
        return rf"\{font}{{{inner}}}" if font else inner
    return None
