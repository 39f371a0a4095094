"""pandas' exceptions and warnings."""


class ParserError(ValueError):
    pass


class EmptyDataError(ValueError):
    pass


class IntCastingNaNError(ValueError):
    pass


class IndexingError(Exception):
    pass


for _name in ("DtypeWarning", "PerformanceWarning", "SettingWithCopyWarning"):
    globals()[_name] = type(_name, (Warning,), {})
