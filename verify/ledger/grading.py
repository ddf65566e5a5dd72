"""Effective verdicts and grades: a chain is as strong as its weakest link."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from verify.ledger.comparison import released_source
from verify.ledger.record import Record, parts_under, statement_digest, weakest, worst
from verify.ledger.trust import own_items, pooled


def statement_id(part_id: str) -> str:
    return part_id.partition("#")[0]


def used_parts(part: Record) -> list[str]:
    """The ids that a part leans on, whether it restates or recalls them."""
    return list(dict.fromkeys([*part["uses"], *(recall["id"] for recall in part["recalls"])]))


class Ledger:
    """Records joined by their `uses`. `problems` lists what makes the joins unsound.

    `faults` gives the joins that are already known to be unsound, by the ids of the user and the used.
    """

    def __init__(
        self, records: Iterable[Record], faults: Mapping[tuple[str, str], str] | None = None
    ) -> None:
        self._faults = faults or {}
        self._owners: dict[str, Record] = {}
        self.statements: dict[str, Record] = {}
        self.parts: dict[str, Record] = {}
        self.problems: list[tuple[Record, str]] = []
        self._names: dict[str, Record] = {}
        for record in records:
            self._enter(record)
        self._carry_grades()
        for statement in self.statements.values():
            summarise(statement)
            for name in statement["paper_uses"]:
                if name not in self._names:
                    self.problems.append(
                        (statement, f"{statement['id']} names the unknown id {name} in paper_uses")
                    )

    def find(self, name: str) -> Record | None:
        """The statement with this id or alias, or with this part."""
        if "#" in name and name not in self.parts:
            return None
        return self._names.get(statement_id(name))

    def named(self, name: str) -> Record:
        """The statement with this id or alias, which has to exist."""
        return self._names[name]

    def names(self) -> list[str]:
        return list(self._names)

    def rests_on(self, statement: Record) -> list[str]:
        """Every other statement that its evidence uses, directly or not."""
        reached = _closure([part["id"] for part in statement["parts"]], self._part_uses())
        return self._ordered({statement_id(part) for part in reached} - {statement["id"]})

    def used_by(self, statement: Record) -> list[str]:
        return [
            other["id"]
            for other in self.statements.values()
            if statement["id"] in map(statement_id, other["uses"])
        ]

    def supported_by(self, statement: Record) -> list[str]:
        """Every other statement whose evidence uses this one, directly or not."""
        users: dict[str, list[str]] = {}
        for name, uses in self._part_uses().items():
            for used in uses:
                users.setdefault(used, []).append(name)
        reached = _closure([part["id"] for part in statement["parts"]], users)
        return self._ordered({statement_id(part) for part in reached} - {statement["id"]})

    def invoked_by(self, statement: Record) -> list[str]:
        """The statements whose printed proofs name this one."""
        names = {statement["id"], *statement["aliases"]}
        return [other["id"] for other in self.statements.values() if names & {*other["paper_uses"]}]

    def affected_by(self, statement: Record) -> list[str]:
        """Every statement whose printed proof leans on this one, directly or not."""
        dependants: dict[str, list[str]] = {}
        for other in self.statements.values():
            for name in other["paper_uses"]:
                if name in self._names:
                    dependants.setdefault(self._names[name]["id"], []).append(other["id"])
        return self._ordered(_closure([statement["id"]], dependants) - {statement["id"]})

    def _ordered(self, ids: set[str]) -> list[str]:
        return [name for name in self.statements if name in ids]

    def _part_uses(self) -> dict[str, list[str]]:
        return {
            name: [used for used in part["uses"] if used in self.parts] for name, part in self.parts.items()
        }

    def _enter(self, record: Record) -> None:
        for name in (record["id"], *record["aliases"]):
            if name in self._names:
                self.problems.append(
                    (record, f"duplicate id {name}, also in {self._names[name]['notebook']}")
                )
                return
        parts = [
            part | {"local_grade": part["grade"], "uses": used_parts(part), "on_trust": own_items(part)}
            for part in record["parts"]
        ]
        statement = record | {"parts": parts}
        self.statements[record["id"]] = statement
        self._names |= dict.fromkeys((record["id"], *record["aliases"]), statement)
        self.parts |= {part["id"]: part for part in parts}
        self._owners |= {part["id"]: statement for part in parts}

    def _carry_grades(self) -> None:
        owners = self._owners
        graph = self._part_uses()
        while True:
            try:
                order = list(TopologicalSorter(graph).static_order())
                break
            except CycleError as error:
                cycle = error.args[1]
                self.problems.append((owners[cycle[0]], f"the uses form a cycle: {' → '.join(cycle)}"))
                for name in cycle:
                    graph[name] = []
                    _unsupported(self.parts[name])
        for name in order:
            part = self.parts[name]
            part |= pooled([part, *(self.parts[used] for used in part["uses"] if used in self.parts)])
            for used in part["uses"]:
                if fault := self._fault(part, used):
                    self.problems.append((owners[name], f"{name} {fault}"))
                if fault or self.parts[used]["verdict"] == "open":
                    _unsupported(part)
                else:
                    part["grade"] = weakest([part["grade"], self.parts[used]["grade"]])

    def _fault(self, part: Record, used: str) -> str | None:
        if fault := self._faults.get((part["id"], used)):
            return fault
        if used not in self.parts:
            return f"uses the unknown id {used}"
        if self.parts[used]["verdict"] == "false-as-printed":
            return f"uses {used}, which is false; only its correction may be used"
        original = self.parts[used]
        for recall in part["recalls"]:
            if recall["id"] == used and recall["digest"] != statement_digest(original["statement"]):
                return f"recalls {used}, whose statement has changed since; refresh this notebook"
        for name, restated in part["restatements"]:
            if name == used and not self._is_faithful(restated, part["id"], used):
                return f"restates {used} as\n{restated}\nbut the original is\n{original['sympy']}"
        return None

    def _is_faithful(self, restated: str, user: str, used: str) -> bool:
        """Whether the text is the part's, or its released form. Text of format 1 lacks some flags."""
        original, owner = self.parts[used]["sympy"], self._owners[used]
        old_forms = [owner.get("released_forms", {}).get(used)]
        if owner.get("stored_format") == 1:
            old_forms.append(original)
        if self._owners[user].get("stored_format") == 1 and restated == released_source(original):
            return True
        return restated == original or restated in old_forms or released_source(restated) in old_forms


def summarise(statement: Record) -> Record:
    """Give a statement the verdict, grade, uses and items on trust that its parts imply.

    The verdict is that of its own number; the rest covers every part. Optional fields get their defaults.
    """
    parts = statement["parts"]
    statement.setdefault("own_question", False)
    names = [statement["id"], *statement["aliases"]]
    for part in parts:
        part |= {"ratings": [], "under": names, "displayed": False} | part
    statement["verdict"] = worst(
        part["verdict"] for part in parts_under(statement, statement["id"]) if part["role"] == "printed"
    )
    # A restatement that is left open takes nothing from the evidence for the first number.
    graded = [part for part in parts if part["verdict"] != "open" or statement["id"] in part["under"]]
    statement["grade"] = weakest(part["grade"] for part in graded)
    uses = {used for part in parts for used in part["uses"]}
    statement["uses"] = sorted(used for used in uses if statement_id(used) != statement["id"])
    statement |= pooled(parts)
    return statement


def as_numbered(statement: Record, name: str) -> Record:
    """A statement as it stands under one of its numbers: an alias has its own parts, verdict and grade."""
    if name == statement["id"]:
        return statement
    view = summarise(
        statement | {"id": name, "aliases": [], "parts": parts_under(statement, name)},
    )
    uses = [used for used in view["uses"] if statement_id(used) != statement["id"]]
    return view | {"uses": uses, "restates": statement["id"]}


def restatements(statement: Record) -> list[Record]:
    return [as_numbered(statement, name) for name in statement["aliases"]]


def _unsupported(part: Record) -> None:
    part.update(
        verdict="open", grade=None, missing=part["missing"] or "It rests on a part that is not established."
    )


def _closure(start: Iterable[str], edges: dict[str, list[str]]) -> set[str]:
    reached: set[str] = set()
    pending = list(start)
    while pending:
        if (name := pending.pop()) not in reached:
            reached.add(name)
            pending += edges.get(name, [])
    return reached
