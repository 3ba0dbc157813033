"""The exceptions, one for each status of the C library."""


class Error(Exception):
    """Anything that Clave refuses or cannot do."""


class ArgumentError(Error, ValueError, TypeError):
    """A call was given something that it does not accept."""


class FormulaError(Error, ValueError):
    """Bad syntax, an unknown name, or shapes or types that do not fit."""


class DeviceError(Error, RuntimeError):
    """There is no such device, or its driver failed."""


class ForkError(DeviceError):
    """What was asked for did not survive the fork that made this process."""


class OutOfMemoryError(Error, MemoryError):
    """There is not enough host or device memory."""


class DataError(Error, ValueError):
    """A fault in the data, such as an index out of range, a damaged LZ4 frame or a stray write."""


class FileError(Error, OSError):
    """A file could not be read or understood."""


class KernelError(Error):
    """Your own OpenCL C does not build."""


_BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: FormulaError,
    3: DeviceError,
    4: OutOfMemoryError,
    5: DataError,
    6: FileError,
    7: KernelError,
}

# The library's advice is for C and for the command. These are whole phrases, so that a user's own
# text within a message stays as it is.
_IN_PYTHON = {
    "give its range with clave_kernel_set_range": "give its range with global_size=",
    "give that with clave_kernel_set_group": "give that with local_size=",
    "allow rounding up with clave_kernel_set_round_up": "allow rounding up with round_up=True",
    "; bind it as an input": "; declare it const, or give a copy",
    "; write to it first or, if the kernel fills it, bind it as an output": "; write to it first",
    "bring it over with clave_array_copy": "clave.Array(array, context=...) copies it over",
    ", but the count given is": ", but the number of arrays in out= is",
    "; `clave functions` lists them all": "; the manual's functions.md lists them all",
    "there is no room for its copy between guard zones": (
        "there is no room for its copy between guard zones, which guard=False does without"
    ),
    "raise --memory-limit": "raise the Context's memory_limit",
    "memory-limit is a size": "memory_limit is a size",
    "fast-math is true or false": "fast_math is True or False",
    "f32 is true or false": "f32 is True or False",
    "another --device": "another of clave.devices()",
    "or start workers afresh": "or start workers with multiprocessing.get_context('spawn')",
    "'clave doctor' says more": "The clave command's 'clave doctor' says more",
}


def error_of(status: int, message: str) -> Error:
    for phrase, replacement in _IN_PYTHON.items():
        message = message.replace(phrase, replacement)
    kind = _BY_STATUS.get(status, Error)
    return (ForkError if kind is DeviceError and "survive a fork" in message else kind)(message)
