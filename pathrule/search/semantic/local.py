"""Embeddings from an ONNX model in this process. It needs the `semantic` extra."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path

from pathrule.models.model import Unavailable

_MOST_TOKENS = 256
_WEIGHTS, _TOKENIZER, _POOLING = "onnx/model.onnx", "tokenizer.json", "1_Pooling/config.json"


class LocalModel:
    """An embedding model that runs in this process.

    `model` is a name on Hugging Face, or the absolute path of a folder with the same files.
    """

    def __init__(self, model: str) -> None:
        # Its official builds report to their maker unless this is set before they load.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            import onnxruntime  # type: ignore[import-not-found, import-untyped, unused-ignore]
            from tokenizers import Tokenizer, Truncation  # type: ignore[import-not-found, unused-ignore]

            folder = _folder_of(model)
            tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                folder / _WEIGHTS, providers=["CPUExecutionProvider"]
            )
            self._first_token_only = _pools_first_token(folder / _POOLING)
            self.name = f"{folder} {(folder / _WEIGHTS).stat().st_size}"
        except ImportError as error:
            raise Unavailable("a local model needs the extra: install pathrule[semantic]") from error
        except Exception as error:  # The three libraries share no narrower type.
            raise Unavailable(f"the model {model} cannot be loaded: {_first_line(error)}") from error

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        try:
            return [self._embed(text) for text in texts]
        except Exception as error:
            raise Unavailable(f"the model failed: {_first_line(error)}") from error

    def _embed(self, text: str) -> list[float]:
        """Embed one text alone, so that nothing is padded and every token counts."""
        tokens = self._tokenizer.encode(text)
        known = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        inputs = {wanted.name: [known[wanted.name]] for wanted in self._session.get_inputs()}
        by_token = self._session.run(None, inputs)[0][0]
        return list((by_token[0] if self._first_token_only else by_token.mean(axis=0)).tolist())


def _folder_of(model: str) -> Path:
    """Return the folder of a model's files, downloading them if need be.

    A relative name is never a folder, since that would let a repository supply the model.
    """
    if (folder := Path(model).expanduser()).is_absolute():
        return folder
    import huggingface_hub as hub  # type: ignore[import-not-found, unused-ignore]

    def cached(name: str) -> Path | None:
        found = hub.try_to_load_from_cache(model, name)
        return Path(found) if isinstance(found, str) else None

    if cached(_WEIGHTS) and (tokenizer := cached(_TOKENIZER)):
        return tokenizer.parent
    hub.hf_hub_download(model, _WEIGHTS)
    try:
        hub.hf_hub_download(model, _POOLING)
    except Exception:
        pass  # Many models have no such file, and most want the mean.
    return Path(hub.hf_hub_download(model, _TOKENIZER)).parent


def _pools_first_token(file: Path) -> bool:
    return file.is_file() and bool(json.loads(file.read_bytes()).get("pooling_mode_cls_token"))


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]
