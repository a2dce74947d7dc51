"""How a method describes itself to the window, the command line, the methods text and the tests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from genegui.errors import InputError

Value = bool | int | float | str


@dataclass(frozen=True)
class Setting:
    """One parameter. The type of `default` is the type of the setting."""

    key: str
    label: str
    help: str
    default: Value
    low: float = 0
    high: float = 1e9
    choices: tuple[str, ...] = ()
    paper_values: tuple[Value, ...] = ()  # What the papers varied; Compare offers these.

    def checked(self, value: Value) -> Value:
        if self.choices:
            valid, wanted = value in self.choices, "one of " + ", ".join(self.choices)
        elif isinstance(self.default, bool):
            valid, wanted = isinstance(value, bool), "true or false"
        else:
            whole = isinstance(self.default, int)
            valid = not isinstance(value, str) and self.low <= value <= self.high and (not whole or value == int(value))
            wanted = f"a {'whole ' * whole}number from {self.low:g} to {self.high:g}"
        if not valid:
            raise InputError(f"The setting “{self.key}” is {value!r}. Make it {wanted}.")
        return type(self.default)(value)


@dataclass(frozen=True)
class Choice:
    """A method and its settings."""

    key: str
    settings: dict[str, Value] = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash((self.key, frozenset(self.settings.items())))


@dataclass(frozen=True, kw_only=True)
class Method:
    """A selector, oversampler or classifier. `build` imports its library, so that declaring is instant."""

    key: str
    label: str
    help: str
    phrase: str  # Its name inside a sentence of the methods text.
    build: Callable[..., Any]
    settings: tuple[Setting, ...] = ()
    citations: tuple[str, ...] = ()
    holds_interpreter: bool = False  # Mostly Python, so only processes can spread it over cores.

    def choose(self, **settings: Value) -> Choice:
        """A choice with every setting checked and filled in."""
        known = [setting.key for setting in self.settings]
        for key in settings.keys() - set(known):
            raise InputError(f"{self.label} has no setting “{key}”. It has: {', '.join(known) or 'none'}.")
        return Choice(self.key, {s.key: s.checked(settings.get(s.key, s.default)) for s in self.settings})

    def name(self, choice: Choice) -> str:
        """The label, with the settings that differ from their defaults."""
        changed = [
            f"{setting.label.lower()} {in_words(choice.settings[setting.key])}"
            for setting in self.settings
            if choice.settings.get(setting.key, setting.default) != setting.default
        ]
        return f"{self.label} ({', '.join(changed)})" if changed else self.label


def in_words(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


def lazily(target: str, **fixed: Any) -> Callable[..., Any]:
    """A factory that imports `module:name` when first called."""
    return lambda *given, **settings: resolve_name(target)(*given, **fixed, **settings)


def by_key(*methods: Method) -> dict[str, Method]:
    return {method.key: method for method in methods}


def completed(catalogue: Mapping[str, Method], choice: Choice) -> Choice:
    """The choice with every setting checked and filled in."""
    if choice.key not in catalogue:
        raise InputError(f"There is no method “{choice.key}”. Choose one of: {', '.join(catalogue)}.")
    return catalogue[choice.key].choose(**choice.settings)
