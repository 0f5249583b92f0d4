"""Sentence vectors from all-MiniLM-L6-v2, on ONNX. It is an optional extra, and downloads only when asked to."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from autoclaude.errors import AutoClaudeError

MODEL = "all-MiniLM-L6-v2"
FOLDER_VARIABLE = "AUTOCLAUDE_MODEL_DIR"
_REPOSITORY = f"Xenova/{MODEL}"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub", "numpy")
_LONGEST_TEXT = 256  # tokens, as the model was trained
_CHARACTERS_READ = 4000
_INSTALL = "Install the extra with pip install 'autoclaude-memory[embeddings]', and run `autoclaude notes download`."


class Unavailable(AutoClaudeError):
    """Search goes on with words alone."""


class Meaning:
    def __init__(self, tokenizer: Path, network: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self._network = onnxruntime.InferenceSession(str(network), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower base class.
            raise Unavailable(
                f"The model in {tokenizer.parent} is damaged. Delete it, and download it again."
            ) from error
        self._truncation = Truncation(_LONGEST_TEXT)

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """Unit vectors, as little-endian 32-bit floats."""
        return [self._vector(text) for text in texts]

    def similarities(self, text: str, vectors: Mapping[int, bytes]) -> dict[int, float]:
        import numpy

        wanted = numpy.frombuffer(self._vector(text), "<f4")
        stored = numpy.frombuffer(b"".join(vectors.values()), "<f4").reshape(len(vectors), len(wanted))
        return dict(zip(vectors, (stored @ wanted).tolist(), strict=True))

    def _vector(self, text: str) -> bytes:
        # One text at a time: a quantised network's answer depends on what else is in the batch.
        import numpy

        readable = text[:_CHARACTERS_READ].encode(errors="replace").decode()
        encoded = self._tokenizer.encode(readable, padding=None, truncation=self._truncation)
        ids = numpy.array([encoded.ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        mean = self._network.run(None, inputs)[0][0].mean(axis=0)
        return bytes((mean / numpy.linalg.norm(mean)).astype("<f4").tobytes())


def load() -> Meaning:
    """From the folder that the user names, or else from what was downloaded. It never uses the network."""
    _prepare()
    if folder := os.environ.get(FOLDER_VARIABLE):
        files = [Path(folder, name) for name in _FILES]
        if not all(file.is_file() for file in files):
            raise Unavailable(f"{FOLDER_VARIABLE} must name a folder that holds {' and '.join(_FILES)}.")
        return _opened(*files)
    from huggingface_hub import try_to_load_from_cache

    cached = [found for name in _FILES if isinstance(found := try_to_load_from_cache(_REPOSITORY, name), str)]
    if len(cached) < len(_FILES):
        raise Unavailable("Run `autoclaude notes download` to search by meaning too.")
    return _opened(*map(Path, cached))


def download() -> Path:
    """Gives the model's folder."""
    _prepare()
    from huggingface_hub import hf_hub_download

    try:
        files = [Path(hf_hub_download(_REPOSITORY, name)) for name in _FILES]
    except Exception as error:  # Those of the hub, of its HTTP client and of the disk share no base.
        raise AutoClaudeError(
            f"Cannot download {_REPOSITORY}: {' '.join(str(error).split())} "
            f"Check the network, or set {FOLDER_VARIABLE} to a folder that holds {' and '.join(_FILES)}."
        ) from None
    _opened(*files)
    return files[0].parent


_opened = cache(Meaning)


def _prepare() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise Unavailable(f"Searching by meaning needs a model. {_INSTALL}")
    # Both libraries read these as they are imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
