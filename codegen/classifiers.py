"""The registry of classifiers. Each has a package here and a folder of templates, named by its `kind`."""

from typing import get_args

from fuzzynose.codegen.classifier import Classifier
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.trees.model import Trees

AnyClassifier = Trees | Lamda

BY_PROTOCOL_CODE: dict[int, type[Classifier]] = {each.protocol_code: each for each in get_args(AnyClassifier)}
