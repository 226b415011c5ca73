"""A function's parameters as a JSON schema and a validator."""

import inspect
from collections.abc import Callable, Container
from functools import cached_property, partial
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails, core_schema

from tool_agent.errors import ToolError


class Signature:
    """The parameters of one function. A function that cannot be a tool raises TypeError."""

    def __init__(self, function: Callable[..., Any], hidden: Container[str] = ()) -> None:
        self._name = function.__name__
        self._parameters = {
            n: p for n, p in inspect.signature(function).parameters.items() if n not in hidden
        }
        hints = get_type_hints(function, include_extras=True)
        # Each field has a prefix and an alias, so that a parameter may share a name with pydantic's own
        # attributes.
        fields: dict[str, Any] = {
            f"field_{name}": _field(parameter, hints.get(name))
            for name, parameter in self._parameters.items()
        }
        config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
        self._model = create_model(self._name, __config__=config, **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        return dict(self._model.model_json_schema(schema_generator=_LeanSchema))

    def validate(self, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            parsed = self._model.model_validate(
                {n: v for n, v in arguments.items() if not self._is_omitted(n, v)}
            )
        except ValidationError as error:
            problems = "; ".join(_problem(detail) for detail in error.errors()[:5])
            raise ToolError(f"Invalid input: {problems}. Send {self._usage()}.") from None
        return {name.removeprefix("field_"): value for name, value in parsed}

    def _is_omitted(self, name: str, value: Any) -> bool:
        """Whether this is a null for an optional parameter, which is how models leave one out."""
        if value is not None or name not in self._parameters:
            return False
        field = self._model.model_fields[f"field_{name}"]
        return not field.is_required() and type(None) not in get_args(field.annotation)

    def _usage(self) -> str:
        names = (n if p.default is p.empty else f"[{n}]" for n, p in self._parameters.items())
        return f"{self._name}({', '.join(names)})"


def _field(parameter: inspect.Parameter, hint: Any) -> Any:
    if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
        raise TypeError(f"parameter '{parameter}' cannot be passed by name")
    if hint is None:
        raise TypeError(f"parameter '{parameter.name}' has no type annotation")
    base, *notes = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    described = [Field(description=note) for note in notes if isinstance(note, str)]
    described += [Field(ge=note[0], le=note[-1]) for note in notes if isinstance(note, range)]
    types = (base, *get_args(base))
    is_number = (int in types or float in types) and bool not in types
    guards = [BeforeValidator(_no_boolean)] if is_number else []
    for literal in (each for each in types if get_origin(each) is Literal):
        guards.append(BeforeValidator(partial(_in_any_case, get_args(literal))))
    annotation = Annotated[(hint, *described, *guards, Field(alias=parameter.name))]
    return (annotation, ... if parameter.default is parameter.empty else parameter.default)


def _no_boolean(value: Any) -> Any:
    """Pydantic would read `true` as the number 1."""
    if isinstance(value, bool):
        raise ValueError("a number is needed, not true or false")
    return value


def _in_any_case(choices: tuple[Any, ...], value: Any) -> Any:
    """Even in strict mode, a model may change the case of an enum."""
    alike = [
        c for c in choices if isinstance(c, str) and isinstance(value, str) and c.lower() == value.lower()
    ]
    return alike[0] if len(alike) == 1 else value


def _problem(detail: ErrorDetails) -> str:
    place = ".".join(map(str, detail["loc"])) or "input"
    if detail["type"] == "missing":
        return f"{place} is missing"
    if detail["type"] == "extra_forbidden":
        return f"{place} is not a parameter"
    return f"{place}: {detail['msg'].removeprefix('Value error, ')} (got {detail['input']!r:.60})"


class _LeanSchema(GenerateJsonSchema):
    """A schema without titles and null branches, which cost tokens or count against the limit on unions."""

    def generate(self, schema: core_schema.CoreSchema, mode: Any = "validation") -> JsonSchemaValue:
        generated = super().generate(schema, mode)
        generated.pop("title", None)
        return generated

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        branches = super().decimal_schema(schema)["anyOf"]
        return dict(next(branch for branch in branches if branch["type"] == "number"))

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        generated = super().default_schema(schema)
        if generated.get("default", ...) is not None:
            return generated
        # Leaving the parameter out says the same as null.
        del generated["default"]
        others = [branch for branch in generated.get("anyOf", ()) if branch != {"type": "null"}]
        if len(others) == 1:
            del generated["anyOf"]
            generated |= others[0]
        return generated
