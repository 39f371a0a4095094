"""Fetching a pretrained model and running it, with the libraries of the `embeddings` extra.

src/native/embeddings.rs words what they raise.
"""

from collections.abc import Callable


def fetch(repository: str, files: list[str]) -> str:
    """The folder of a model of the hub's."""
    import huggingface_hub

    return huggingface_hub.snapshot_download(repository, allow_patterns=files)


def start(graph: bytes, weights_name: str, weights: bytes) -> Callable[[bytes, int], list[float]]:
    """Gives the function from a square picture's RGB pixels and its side to its embedding."""
    import onnxruntime

    import numpy

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.add_external_initializers_from_files_in_memory([weights_name], [weights], [len(weights)])
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def embed(pixels: bytes, side: int) -> list[float]:
        picture = numpy.frombuffer(pixels, numpy.uint8).reshape(1, side, side, 3)
        return session.run(["embedding"], {"pixels": picture})[0].ravel().tolist()

    return embed
