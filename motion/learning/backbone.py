"""The pretrained vision model that SE-ViT and the picture encoder build on."""

from contextlib import suppress
from typing import Any

from runtime.errors import UnavailableError

BACKBONE = "facebook/dinov2-small"
_IMAGENET_MEAN, _IMAGENET_SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def backbone_input(pictures: Any) -> Any:
    """A tensor of RGB bytes (n, side, side, 3), as the backbone was trained to read it."""
    colours = pictures / 255
    return ((colours - colours.new_tensor(_IMAGENET_MEAN)) / colours.new_tensor(_IMAGENET_SPREAD)).permute(
        0, 3, 1, 2
    )


def pretrained_backbone(name: str = BACKBONE) -> Any:
    """`name` is a DINOv2 model on the Hugging Face hub, or a folder that holds one."""
    import huggingface_hub
    from transformers import Dinov2Model

    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        # The hub is asked only while the model is not whole on disk.
        with suppress(OSError):
            return Dinov2Model.from_pretrained(name, use_safetensors=True, local_files_only=True)
        return Dinov2Model.from_pretrained(name, use_safetensors=True, token=False)
    except OSError as error:
        raise UnavailableError(
            f"The vision model {name} is not on this machine and could not be fetched.",
            "Connect to huggingface.co once, or give a folder that holds it with --backbone.",
        ) from error
