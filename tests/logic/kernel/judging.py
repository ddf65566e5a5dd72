"""What a model makes of a theorem."""

from collections import Counter

from verify.logic.kernel.terms import FALSE
from verify.logic.models import Model


def sequent(theorem):
    """All that the theorem supposes, also as an antecedent or on trust, and what it then claims."""
    hypotheses = [*theorem.hypotheses, *(s.statement for s in theorem.rests_on if s.statement is not None)]
    hypotheses, conclusion = sorted(hypotheses, key=repr), theorem.conclusion
    while conclusion.op == "implies":
        hypotheses, conclusion = [*hypotheses, conclusion.args[0]], conclusion.args[1]
    return hypotheses, conclusion


def holds(model, hypotheses, conclusion):
    """At every outcome if a part is random. Otherwise the model may also have continuous laws."""
    if any(part.random for part in (*hypotheses, conclusion)):
        return model.at_every_outcome(hypotheses, conclusion)
    met = True
    for hypothesis in hypotheses:
        if (answer := model.truth(hypothesis)) is False:
            return True
        met = met and answer
    return model.truth(conclusion) or (model.truth(conclusion) if met else None)


def outcome(theorem, model):
    hypotheses, conclusion = sequent(theorem)
    answer = holds(model, hypotheses, conclusion)
    if not answer:
        return "undecided" if answer is None else "false"
    return "true" if holds(model, hypotheses, FALSE) is False else "vacuous"


def assert_sound(cases, at_least):
    """No theorem is false in its model, and in enough cases one is true with its hypotheses met."""
    tally = Counter()
    for theorem, model in cases:
        found = outcome(theorem, model)
        assert found != "false", f"{theorem} is false in {model} with junk {model.junk}"
        tally[found] += 1
    print(dict(tally))
    assert tally["true"] >= at_least, tally


def assert_each_is_needed(stated, cases):
    """For each hypothesis, values that break it alone and the conclusion, or else a reason in words."""
    failures = []
    for place, (hypothesis, values) in enumerate(zip(stated.hypotheses, cases, strict=True)):
        if not isinstance(values, str):
            model = Model(values, junk=-1)
            others = stated.hypotheses[:place] + stated.hypotheses[place + 1 :]
            if (holds(model, others, stated.conclusion), model.truth(hypothesis)) != (False, False):
                failures.append(
                    (place, [model.truth(each) for each in (*stated.hypotheses, stated.conclusion)])
                )
    assert not failures, failures
