"""Attention masks. One that fits its sequence changes no shape, and so is left out."""

from typing import Any

from batchlens import bridge


def create_bidirectional_mask(*, inputs_embeds: Any = None, attention_mask: Any = None, **others: Any) -> Any:
    keys = inputs_embeds if others.get("encoder_hidden_states") is None else others["encoder_hidden_states"]
    if attention_mask is None or (attention_mask.shape == keys.shape[:2]) is True:
        return None
    return bridge.unknown("an attention mask of another shape than its sequence", attention_mask)


create_causal_mask = create_bidirectional_mask
