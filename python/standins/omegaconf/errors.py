from batchlens import bridge


class OmegaConfBaseException(Exception):
    # KeyError would print the message's repr.
    __str__ = Exception.__str__


class MissingMandatoryValue(OmegaConfBaseException):
    pass


class ValidationError(OmegaConfBaseException, ValueError):
    pass


class ReadonlyConfigError(OmegaConfBaseException):
    pass


class InterpolationResolutionError(OmegaConfBaseException, ValueError):
    pass


class InterpolationKeyError(InterpolationResolutionError):
    pass


class InterpolationToMissingValueError(InterpolationResolutionError):
    pass


class ConfigKeyError(OmegaConfBaseException, KeyError):
    pass


class ConfigAttributeError(OmegaConfBaseException, AttributeError):
    pass


class ConfigTypeError(OmegaConfBaseException, TypeError):
    pass


class ConfigIndexError(OmegaConfBaseException, IndexError):
    pass


__getattr__ = bridge.fallback(__name__)
