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
    """The process is a fork of one that had already used OpenCL."""


class OutOfMemoryError(Error, MemoryError):
    """There is not enough host or device memory."""


class DataError(Error, ValueError):
    """A fault in the data, such as an index out of range or a damaged LZ4 frame."""


class FileError(Error, OSError):
    """A file could not be read or understood."""


class KernelError(Error):
    """Your own OpenCL C does not build."""


BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: FormulaError,
    3: DeviceError,
    4: OutOfMemoryError,
    5: DataError,
    6: FileError,
    7: KernelError,
}
