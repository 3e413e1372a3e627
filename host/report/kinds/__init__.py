"""For each kind of classifier, a `draw_profiles`. The text is in templates/KIND/report.html.j2."""

from importlib import import_module

from fuzzynose.codegen.program import Program
from fuzzynose.report.profiles import Profile
from fuzzynose.report.verdicts import Verdicts


def draw_profiles(program: Program, verdicts: Verdicts) -> list[Profile]:
    """The features that matter most, the foremost first."""
    own = import_module(f"{__name__}.{program.classifier.kind}")
    return list(own.draw_profiles(program.classifier, program.feature_quantities, verdicts))
