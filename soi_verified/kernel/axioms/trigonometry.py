"""sin, cos, tan and atan."""

from soi_verified.kernel.syntax import atan, cos, equal, implies, pi, sin, tan
from soi_verified.kernel.terms import Term, variable

x, y = variable("x"), variable("y")

STATEMENTS: dict[str, Term] = {
    "sin-add": equal(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y)),
    "cos-add": equal(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y)),
    "sin-odd": equal(sin(-x), -sin(x)),
    "cos-even": equal(cos(-x), cos(x)),
    "sin-cos-squares": equal(sin(x) ** 2 + cos(x) ** 2, 1),
    "sin-right-angle": equal(sin(pi / 2), 1),
    "sin-positive": implies((x > 0) & (x < pi), sin(x) > 0),
    "sin-below": implies(x > 0, sin(x) < x),
    "tan-quotient": implies(~equal(cos(x), 0), equal(tan(x), sin(x) / cos(x))),
    "atan-range": (-pi / 2 < atan(x)) & (atan(x) < pi / 2),
    "atan-inverse": equal(tan(atan(x)), x),
}
