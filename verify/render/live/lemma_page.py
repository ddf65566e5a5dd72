"""What the page "Check a lemma" defines beforehand, and its examples."""

PREAMBLE = """\
import numpy as np
import sympy as sp
from sympy import Abs, Eq, Max, Min, Rational, cos, erf, exp, log, oo, pi, sin, sqrt, tanh
from verify import closed_form, equation, expect, integrate, prove, table, worst_case
from verify import Density, Disk, Gaussian, Laplace, Square
from verify import E, ForAll, Independent, Prob, Random, RandomVector, Vector, dot, norm

x, y, z, t = sp.symbols("x y z t", real=True)
a, b, c = sp.symbols("a b c", positive=True)
X, Y = Random("X"), Random("Y")
u, v = Vector("u"), Vector("v")"""

EXAMPLES = {
    "True: the slope of tanh decays": """\
lemma = (1 - tanh(x) ** 2) * exp(Abs(x)) <= Rational(4, 3)
display(lemma)
prove(lemma)""",
    "False: a cross term dropped": """\
lemma = (x + y) ** 2 <= x**2 + y**2
display(lemma)
prove(lemma, given=[x >= 0, y >= 0])""",
    "True: Cauchy-Schwarz": """\
lemma = E(X * Y) ** 2 <= E(X**2) * E(Y**2)
display(lemma)
prove(lemma)""",
    "False: Markov without a sign": """\
lemma = Prob(X >= 2) <= E(X) / 2
display(lemma)
prove(lemma)  # add given=[X >= 0]""",
    "A certified mean": """\
expect(tanh(3 * x) ** 2, Gaussian(x), digits=30)""",
    "A closed form": """\
closed_form(Max(x - a, 0), Gaussian(x))""",
}
