import numpy as np
import pytest
import safetensors.torch
import torch

from motion.formats.bvh import write_bvh
from motion.learning.backbone import pretrained_backbone
from motion.learning.bones import bone_directions
from motion.learning.graph_network import GraphNetwork
from motion.learning.layers import Activation, activate, network_logits
from motion.learning.training.examples import Take
from motion.recognition.recognizer import load_recognizer
from motion.recognition.se_vit import SEViT, load_se_vit, patch_tokens, see_poses
from motion.recognition.training.fitting import pretrain
from motion.recognition.training.rendering import rendered_frames
from motion.recognition.training.se_vit import Examples, fit_se_vit
from motion.recognition.windows import windows_of
from runtime import progress
from tests.motion.synthetic import aistpp_pickle, dance

GENRES = {"HO": 5, "WA": 6}


@pytest.fixture
def aistpp(tmp_path):
    folder = tmp_path / "motions"
    folder.mkdir()
    for seed, genre in enumerate(GENRES):
        (folder / f"g{genre}_sBM_cAll_d01_m{genre}2_ch03.pkl").write_bytes(aistpp_pickle(seed))
    return folder


@pytest.fixture
def backbone(tmp_path):
    """A small transformer of the real architecture."""
    from transformers import Dinov2Config, Dinov2Model

    torch.manual_seed(0)
    config = Dinov2Config(
        hidden_size=32, num_hidden_layers=2, num_attention_heads=2, image_size=112, patch_size=14
    )
    Dinov2Model(config).save_pretrained(tmp_path / "backbone")
    return str(tmp_path / "backbone")


def test_the_mexican_hat_peaks_at_zero_and_dips_at_root_three():
    hat = activate(np, np.array([0, 1, -(3**0.5), 9]), Activation.MEXICAN_HAT)
    assert hat.tolist() == pytest.approx([1, 0, -2 * np.exp(-1.5), 0], abs=1e-6)


@pytest.mark.parametrize("activation", Activation)
def test_numpy_gives_what_the_trained_network_gives(activation):
    network, [windows] = GraphNetwork(activation), windows_of(dance())
    network(torch.from_numpy(windows))
    weights = {name: value.numpy() for name, value in network.eval().state_dict().items()}
    expected = network(torch.from_numpy(windows)).detach().numpy()
    assert network_logits(weights, activation, windows) == pytest.approx(expected, abs=1e-4)


def test_the_train_command_writes_a_model_whose_two_halves_learned_the_moves(run, aistpp, tmp_path):
    (tmp_path / "other.bvh").write_bytes(write_bvh(dance(9)))
    model = tmp_path / "model.safetensors"
    options = ["--steps", 25, "--pretraining-steps", 0, "--windows", 500, "--json"]
    assert (
        run("recognition", "train", aistpp, "--other", tmp_path / "other.bvh", "-o", model, *options).json[
            "sequences"
        ]
        == 2
    )
    for seed, style in enumerate(GENRES.values()):
        evidence = load_recognizer(model).weigh(windows_of(dance(seed, bpm=110)))
        for network_share in (0, 1):
            assert evidence.probabilities(network_share).argmax() == style * 11 + 2
    said = run("recognize", aistpp, tmp_path / "other.bvh", "--model", model, "--json").json
    assert [result["move"] for result in said] == ["House basic 3", "Waack basic 3", None]


def test_pretraining_learns_without_labels():
    takes, notes = [Take(str(seed), bone_directions(dance(seed, counts=1))) for seed in range(40)], []
    torch.manual_seed(0)
    with progress.listening(lambda task: notes.append(task.note)):
        pretrain(GraphNetwork(), takes, 20, np.random.default_rng(0))
    losses = [float(note.split()[1]) for note in notes if note]
    assert np.mean(losses[-5:]) < 0.8 * losses[0]


def test_a_drawn_body_lies_where_its_joints_are_said_to_be(aistpp):
    frames = rendered_frames(aistpp, 16, np.random.default_rng(0))
    assert ((frames.pixels > 0) & (frames.pixels < frames.pictures.shape[1])).all()
    # A forearm that is mostly across the picture points as its label does.
    seen, told = frames.pixels[:, 4] - frames.pixels[:, 2], frames.bones[:, 5, :2] * (1, -1)
    assert ((seen * told).sum(axis=1) > 0)[np.linalg.norm(told, axis=1) > 0.6].all()


def test_se_vit_learns_poses_and_loads_again(aistpp, backbone, tmp_path):
    frames, frozen = rendered_frames(aistpp, 16, np.random.default_rng(0)), pretrained_backbone(backbone)
    model, tokens = SEViT(frozen), patch_tokens(frozen, frames.pictures)
    fit_se_vit(model, [Examples.of(frames, frozen)], 60, np.random.default_rng(0))
    (tmp_path / "se-vit").write_bytes(model.to_bytes())
    embeddings, bones = see_poses(load_se_vit(tmp_path / "se-vit", frozen), tokens)
    assert embeddings == pytest.approx(see_poses(model, tokens)[0], abs=1e-5)
    assert model.excitations[0].excite.weight.any()
    assert np.abs(bones - frames.bones).mean() < 0.8 * np.abs(frames.bones.mean(axis=0) - frames.bones).mean()


def test_se_vit_trains_on_a_real_video_and_embeds_it(run, shared_data, backbone, tmp_path):
    video, model, result = (
        next((shared_data / "video").glob("gHO*")),
        tmp_path / "se-vit",
        tmp_path / "poses.npz",
    )
    common = ["--backbone", backbone, "--json"]
    assert run("recognition", "train-frames", video, "-o", model, "--steps", 10, *common).json["frames"] >= 18
    frames = run("recognition", "embed-frames", video, "--model", model, "-o", result, *common).json["frames"]
    assert np.load(result)["embeddings"].shape == (frames, 128)


def test_an_se_vit_of_format_1_still_embeds_a_video(run, shared_data, backbone, tmp_path):
    layers = {
        "embedding.0": torch.nn.LayerNorm(32),
        "embedding.4": torch.nn.BatchNorm1d(32 * 65),
        "embedding.6": torch.nn.BatchNorm1d(128),
    }
    shapes = {"embedding.1": (32, 32), "embedding.5": (32 * 65, 128), "bones.1": (128, 33)}
    for block in range(2):
        shapes |= {f"excitations.{block}.squeeze": (32, 4), f"excitations.{block}.excite": (4, 32)}
    layers |= {name: torch.nn.Linear(*shape) for name, shape in shapes.items()}
    state = {
        key: value
        for name, layer in layers.items()
        for key, value in layer.state_dict(prefix=f"{name}.").items()
    }
    safetensors.torch.save_file(state, tmp_path / "se-vit")
    video, result = next((shared_data / "video").glob("gHO*")), tmp_path / "poses.npz"
    assert (
        run(
            "recognition",
            "embed-frames",
            video,
            "--model",
            tmp_path / "se-vit",
            "-o",
            result,
            "--backbone",
            backbone,
        ).code
        == 0
    )
    assert np.linalg.norm(np.load(result)["bones"], axis=-1) == pytest.approx(1, abs=1e-5)
    assert np.load(result)["embeddings"].std(axis=0).all()
