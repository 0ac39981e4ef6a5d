"""Estimator parameters. Most are the learner's options, which the C++ library declares."""

import inspect
import keyword
from collections.abc import Mapping
from typing import Any

import numpy as np

from thalweg._arguments import format_value
from thalweg._core import InputError, hyperparameters, suggest


class Parameters:
    """The parameter definitions of one estimator class.

    `fixed` maps each partly supported parameter of the reference library to its supported values,
    with the default first. `defaults` holds the parameters that the estimator itself applies, and
    any learner defaults that it overrides.
    """

    def __init__(
        self,
        estimator_name: str,
        learner: str,
        fixed: Mapping[str, tuple[Any, ...]],
        defaults: Mapping[str, Any],
    ) -> None:
        self._estimator_name, self._fixed = estimator_name, fixed
        self._options = {
            option["name"]: option
            for option in hyperparameters(learner)
            if option["name"] not in fixed
        }
        self._aliases = {
            alias: name
            for name, option in self._options.items()
            for alias in option["aliases"]
            if not keyword.iskeyword(alias)
        }
        self.defaults = {
            **{name: option["default"] for name, option in self._options.items()},
            **defaults,
            **dict.fromkeys(self._aliases),
            **{name: values[0] for name, values in fixed.items()},
        }

    def build_signature(self) -> inspect.Signature:
        parameter_type = inspect.Parameter
        keyword_parameters = [
            parameter_type(name, parameter_type.KEYWORD_ONLY, default=value)
            for name, value in self.defaults.items()
        ]
        return inspect.Signature(
            [parameter_type("self", parameter_type.POSITIONAL_OR_KEYWORD), *keyword_parameters]
        )

    def format_help(self) -> str:
        return "\n".join(f"{name}: {option['help']}" for name, option in self._options.items())

    def validate_names(self, parameters: Mapping[str, Any]) -> None:
        for name in parameters.keys() - self.defaults.keys():
            raise InputError(
                f'{self._estimator_name} does not implement "{name}". '
                f"{suggest(name, list(self.defaults))}"
            )

    def format_options(self, parameters: Mapping[str, Any]) -> dict[str, str]:
        """Returns the learner options in `parameters` that differ from the C++ defaults, as
        strings.
        """
        self._validate_fixed(parameters)
        values = {name: parameters[name] for name in self._options}
        for alias, name in self._aliases.items():
            if parameters[alias] is None:
                continue
            if values[name] not in (None, self.defaults[name], parameters[alias]):
                raise InputError(
                    f"{self._estimator_name}: {alias} is another name for {name}. Give one."
                )
            values[name] = parameters[alias]
        formatted_options = {}
        for name, value in values.items():
            option = self._options[name]
            # None means "no limit" in scikit-learn, and "use the default" in the other libraries.
            is_unset = value is None and not option["takes_none"] and name != "max_features"
            if not is_unset and value is not option["default"]:
                formatted_options[name] = format_value(value)
        return formatted_options

    def _validate_fixed(self, parameters: Mapping[str, Any]) -> None:
        for name, allowed_values in self._fixed.items():
            value = parameters[name]
            if value is None or value is allowed_values[0]:
                continue
            if format_value(value) not in map(format_value, allowed_values) and not _equals_any(
                value, allowed_values
            ):
                choices = " or ".join(repr(choice) for choice in allowed_values)
                raise InputError(
                    f"{self._estimator_name} does not implement {name}={value!r}, only {choices}. "
                    "Leave it out."
                )


def _equals_any(value: Any, allowed_values: tuple[Any, ...]) -> bool:
    return np.isscalar(value) and value in allowed_values
