"""Sends a function to another process, even one from a notebook, which that process cannot import.

Such a function or class is pickled by value, with the globals that it uses.
"""

import enum
import functools
import importlib
import marshal
import pickle
import sys
import types
from collections.abc import Callable, Iterator
from typing import IO, Any

CACHED = type(functools.cache(abs))


def dump(function: Callable[..., object], file: IO[bytes]) -> None:
    """Writes what the host of Python functions loads: the module search path, and then the function."""
    pickle.dump(sys.path, file)
    try:
        ByValue(file).dump(function)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise TypeError(f"{function!r} uses something that cannot be sent to another process: {error}") from error


def is_importable(thing: Any) -> bool:
    found: object = sys.modules.get(thing.__module__) if thing.__module__ != "__main__" else None
    for part in thing.__qualname__.split("."):
        found = getattr(found, part, None)
    return found is thing


def names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant)


class ByValue(pickle.Pickler):
    """A function or class is made empty and then filled, so that it can refer to itself."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        # Functions that share their globals or a variable must do so in the other process too.
        self.namespaces: dict[int, dict[str, Any]] = {}

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, types.FunctionType) and not is_importable(obj):
            return self.reduce_function(obj)
        if isinstance(obj, type) and (obj.__module__ == "__main__" or "<locals>" in obj.__qualname__):
            return self.reduce_class(obj)
        if isinstance(obj, CACHED) and not is_importable(obj):
            return cached, (obj.__wrapped__, obj.cache_parameters())
        if isinstance(obj, types.ModuleType):
            return importlib.import_module, (obj.__name__,)
        if isinstance(obj, (staticmethod, classmethod)):
            return type(obj), (obj.__func__,)
        if isinstance(obj, property):
            return property, (obj.fget, obj.fset, obj.fdel)
        if isinstance(obj, types.MappingProxyType):
            return dict, (dict(obj),)
        return NotImplemented

    def reduce_function(self, obj: types.FunctionType) -> Any:
        shared = self.namespaces.setdefault(id(obj.__globals__), {"__name__": obj.__module__})
        used = {name: obj.__globals__[name] for name in names_in(obj.__code__) if name in obj.__globals__}
        annotations = {name: str(kind) for name, kind in obj.__annotations__.items()}
        attributes = {"__defaults__": obj.__defaults__, "__kwdefaults__": obj.__kwdefaults__, **vars(obj)}
        cells = [self.namespaces.setdefault(id(cell), {}) for cell in obj.__closure__ or ()]
        # `import a.b` binds only `a`, so what the code names below it must be imported too.
        modules = [value for value in used.values() if isinstance(value, types.ModuleType)]
        below = [sys.modules.get(f"{module.__name__}.{name}") for module in modules for name in names_in(obj.__code__)]
        contents = [cell.cell_contents for cell in obj.__closure__ or ()] + below
        state = used, contents, attributes | {"__annotations__": annotations}
        return function, (marshal.dumps(obj.__code__), shared, cells), state, None, None, fill_function

    def reduce_class(self, obj: type) -> Any:
        if issubclass(obj, enum.Enum):
            return obj.__bases__[-1], (obj.__name__, {member.name: member.value for member in obj})
        slots = vars(obj).get("__slots__")
        left_out = {"__dict__", "__weakref__", "__slots__", "_abc_impl", *(slots or ())}
        attributes = {name: value for name, value in vars(obj).items() if name not in left_out}
        body = {} if slots is None else {"__slots__": slots}
        return type(obj), (obj.__name__, obj.__bases__, body), attributes, None, None, fill


def function(code: bytes, shared: dict[str, Any], cells: list[dict[str, types.CellType]]) -> types.FunctionType:
    closure = tuple(holder.setdefault("cell", types.CellType()) for holder in cells)
    return types.FunctionType(marshal.loads(code), shared, closure=closure)


def fill_function(empty: types.FunctionType, state: tuple[dict[str, Any], list[Any], dict[str, Any]]) -> None:
    used, contents, attributes = state
    empty.__globals__.update(used)
    for cell, value in zip(empty.__closure__ or (), contents, strict=False):
        cell.cell_contents = value
    fill(empty, attributes)


def fill(empty: object, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(empty, name, value)


def cached(wrapped: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(wrapped)
