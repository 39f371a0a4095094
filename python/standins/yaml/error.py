class YAMLError(Exception):
    pass


class MarkedYAMLError(YAMLError):
    pass


class ComposerError(MarkedYAMLError):
    pass


class ConstructorError(MarkedYAMLError):
    pass
