"""pandas' exceptions and warnings."""

from batchlens import bridge


class ParserError(ValueError):
    pass


class EmptyDataError(ValueError):
    pass


class IntCastingNaNError(ValueError):
    pass


class IndexingError(Exception):
    pass


class PerformanceWarning(Warning):
    pass


class DtypeWarning(Warning):
    pass


class SettingWithCopyWarning(Warning):
    pass


__getattr__ = bridge.fallback(__name__)
