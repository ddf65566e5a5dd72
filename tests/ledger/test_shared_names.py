"""Two parts of one claim may use a name for different kinds of object."""

from verify import Claim, Vector, norm


def test_a_control_of_a_sequence_is_no_case_of_a_statement_about_a_vector():
    w, claim = Vector("w"), Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    for name, vector, value in (("vector", w, [1]), ("sequence", w[0], [[1]])):
        part = claim.part(name, hypotheses=[norm(vector) <= 1], conclusion=norm(vector) <= 2)
        part.conclude()
        part.instance("A unit vector", {w: value})
        part.control("It need not be shorter.", conclusion=norm(vector) < 1)
    assert [part["verdict"] for part in claim.record()["parts"]] == ["holds", "holds"]
