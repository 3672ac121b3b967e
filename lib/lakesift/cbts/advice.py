"""What the user should know before sharing a release."""

from collections.abc import Iterator, Sequence

from lakesift.cbts.options import Options
from lakesift.cbts.report import Substitute, Utility
from lakesift.cbts.utility import MOST_CLASSES

CLOSE = 0.9
_WEAK = 0.3
_TOLERATED_GAIN = 0.02


def warnings_about(
    substitutes: Sequence[Substitute], utility: Utility, options: Options, labelled: bool
) -> tuple[str, ...]:
    warnings = [warning for substitute in substitutes for warning in _about(substitute)]
    if options.include_private:
        warnings.insert(
            0,
            "Private columns were ingredients of the substitutes. A linear fit on a few known "
            "rows can then recover them exactly. Do not share this release with anyone who must "
            "not see them.",
        )
    if labelled and not utility.accuracy:
        warnings.append(
            "Accuracy was not measured. It needs a numeric column, 10 labelled rows, and a label "
            f"with 2 to {MOST_CLASSES} classes that repeat."
        )
    return tuple(warnings)


def _about(substitute: Substitute) -> Iterator[str]:
    name, r, linear = repr(substitute.column), substitute.correlation, substitute.linear_r2
    if abs(r) > CLOSE:
        yield (
            f"The substitute for {name} lies close to the true values (r = {r:.3f}, typical error "
            f"{substitute.typical_error:.3g}). If that is too close, make its ingredients private "
            "too, or drop them."
        )
    elif r < _WEAK:
        yield (
            f"No column is much like {name}, so its substitute says little about it "
            f"(r = {r:.3f}). Dropping the column would mislead less."
        )
    if linear is None or substitute.forest_r2 is None:
        yield f"Disclosure was not measured for {name}: the sample holds too few of its values."
        return
    if linear.from_release > linear.from_others + _TOLERATED_GAIN:
        yield (
            f"The release predicts {name} better than the other columns do "
            f"(R² {linear.from_release:.3f} against {linear.from_others:.3f})."
        )
    best = max(linear.from_others, substitute.forest_r2.from_others)
    if best > CLOSE**2 and abs(r) <= CLOSE:
        yield (
            f"The columns that pass through predict {name} well by themselves (R² {best:.3f}). "
            "No substitute can hide that: make more of them private."
        )
