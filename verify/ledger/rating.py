"""How much a fault matters, and what it comes from, as a chapter states them."""

from verify.ledger.record import SEVERITIES, Record

_LONGEST_CAUSE = 80


def rating(severity: str, cause: str, summary: str) -> Record:
    if severity not in SEVERITIES:
        raise ValueError(f"the severity is one of {', '.join(SEVERITIES)}, not {severity!r}")
    for name, value in (("cause", cause), ("summary", summary)):
        if not isinstance(value, str) or not value.strip():
            raise ValueError(f"a fault's {name} is some words, not {value!r}")
    cause, summary = " ".join(cause.split()), " ".join(summary.split())
    if len(cause) > _LONGEST_CAUSE:
        raise ValueError(
            f"a cause is a name of at most {_LONGEST_CAUSE} characters; the sentence is the summary"
        )
    return {"severity": severity, "cause": cause, "summary": summary}
