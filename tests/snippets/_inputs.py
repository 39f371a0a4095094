"""Runs each of a block's expressions on each of several inputs."""

PICTURES = "snippets/pictures/"


def on_each(inputs, expressions, names):
    """Expressions are separated by newlines or ` ; `, and find a fresh input in `x`."""
    texts = [text.strip() for line in expressions.splitlines() for text in line.split(" ; ") if text]

    def snippet(text, make):
        def run():
            return eval(text, {**names, "PICTURES": PICTURES, "x": make()})

        run.program, run.variant = text, lambda other: snippet(other, make)
        return run

    return {f"{label}: {text}": snippet(text, make) for label, make in inputs.items() for text in texts}
