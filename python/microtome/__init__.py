"""Microtome tells you why a reaction model did what it did.

    model = microtome.load("examples/apoptosis.rxs")
    print(model.why("death"))

A model has a method for each command of the program, with a keyword for each option: see help(microtome.Model).
"""

from ._errors import Error, LimitError, ModelWarning, WorkerError
from ._model import Model, load, parse
from ._result import Result
from ._stepper import Stepper
from ._tables import version as _version

__version__ = _version()
__all__ = ["Error", "LimitError", "Model", "ModelWarning", "Result", "Stepper", "WorkerError", "load", "parse"]

# Tracebacks and pickles then name the classes as users do, and not by the private modules that define them.
for _public in (Error, LimitError, Model, ModelWarning, Result, Stepper, WorkerError):
    _public.__module__ = __name__
