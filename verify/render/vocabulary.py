"""The commands that a formula may keep in a LaTeX file: mathematics of LaTeX, amsmath and amssymb alone."""


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


DELIMITERS = frozenset("()[]|/.<>") | _commands(
    "{ } | langle rangle lceil rceil lfloor rfloor lvert rvert lVert rVert vert Vert lbrace rbrace backslash"
)
# These take limits.
OPERATORS = _commands(
    """sum prod coprod int iint iiint oint bigcup bigcap bigvee bigwedge bigoplus bigotimes arccos arcsin
    arctan arg cos cosh cot coth csc deg det dim exp gcd inf ker lg lim liminf limsup ln log max min Pr sec
    sin sinh sup tan tanh"""
)
SYMBOLS = _commands(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi
    pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi
    Sigma Upsilon Phi Psi Omega ell hbar imath jmath Re Im aleph wp partial nabla infty emptyset varnothing
    forall exists nexists neg lnot top bot angle triangle square Box prime dagger star ast bullet circ surd
    le leq ge geq ne neq leqslant geqslant nleq ngeq ll gg lesssim gtrsim approx sim simeq cong equiv asymp
    propto doteq triangleq prec succ preceq succeq preccurlyeq succcurlyeq in notin ni subset subseteq
    subsetneq supset supseteq mid nmid parallel perp models vdash not pm mp times div cdot cup cap setminus
    wedge vee land lor veebar oplus ominus otimes odot bmod colon to gets mapsto rightarrow leftarrow
    leftrightarrow Rightarrow Leftarrow Leftrightarrow longrightarrow longleftarrow longmapsto Longrightarrow
    Longleftarrow Longleftrightarrow implies impliedby iff uparrow downarrow nearrow searrow dots ldots cdots
    vdots ddots quad qquad displaystyle textstyle scriptstyle checkmark intercal , ; : ! % # & _ $"""
)
SIZES = _commands("big bigl bigr bigm Big Bigl Bigr Bigm bigg biggl biggr Bigg Biggl Biggr")
TEXTS = _commands("text textrm textbf textit texttt textsf mbox")
ARGUMENTS = dict.fromkeys(_commands("frac tfrac dfrac binom tbinom dbinom overset underset stackrel"), 2)
ARGUMENTS |= dict.fromkeys(
    _commands(
        """sqrt hat widehat tilde widetilde bar overline underline vec dot ddot check breve acute grave mathbb
        mathbf mathcal mathfrak mathit mathrm mathsf mathtt boldsymbol operatorname mathop mathrel mathbin
        underbrace overbrace xrightarrow pmod phantom boxed substack"""
    ),
    1,
)
# With the most columns that each takes.
ENVIRONMENTS = {"cases": 2, "gathered": 1, "aligned": 99, "array": 99} | dict.fromkeys(
    ("matrix", "pmatrix", "bmatrix", "vmatrix", "smallmatrix"), 10
)
# MathJax knows these, and LaTeX does not.
SYNONYMS = {r"\lt": "<", r"\gt": ">"}
