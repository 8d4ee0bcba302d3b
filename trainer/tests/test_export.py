import numpy as np
import onnxruntime
import pytest
import torch
from transformers import AutoModel, LlamaConfig, Qwen2Config

from stepwise_trainer import model, storage
from stepwise_trainer.export import export
from stepwise_trainer.tree import pack

CPU = torch.device("cpu")
SIZES = dict(
    vocab_size=50,
    hidden_size=64,
    intermediate_size=96,
    num_hidden_layers=3,
    num_attention_heads=4,
    num_key_value_heads=2,
    initializer_range=0.1,
)
TREE = [
    {"ids": [1, 2, 3, 4], "parent": -1, "label": None},
    {"ids": [5, 6], "parent": 0, "label": 1},
    {"ids": [7, 8, 9], "parent": 0, "label": 0},
    {"ids": [10, 11], "parent": 1, "label": 1},
]


@pytest.fixture(params=[LlamaConfig, Qwen2Config])
def prm(request):
    torch.manual_seed(0)
    prm = model.Prm(AutoModel.from_config(request.param(**SIZES))).eval().requires_grad_(False)
    for parameter in prm.parameters():
        parameter.add_(torch.randn_like(parameter) * 0.05)
    return prm


def run(folder, tree, start, end, past, read_at):
    feeds = {
        "input_ids": tree.ids_T[start:end].numpy(),
        "position_ids": tree.positions_T[start:end].numpy(),
        "attention_bias": tree.bias_T_T[start:end, :end].contiguous().numpy(),
        "past": past,
        "read_at": np.array(read_at) - start,
    }
    return onnxruntime.InferenceSession(folder / "model.onnx").run(["logits", "present"], feeds)


def test_a_branch_of_a_tree_scores_as_it_would_alone(prm):
    alone = prm.decoder(input_ids=torch.tensor([[1, 2, 3, 4, 5, 6, 10, 11]])).last_hidden_state[0, -1]
    torch.testing.assert_close(prm(pack(TREE, CPU))[3], prm.head(alone)[0])


@pytest.mark.parametrize(("dtype", "tolerance"), [("int8", 1e-4), ("float32", 1e-4), ("float16", 1e-2)])
def test_the_graph_and_pytorch_agree_on_the_stored_weights(prm, tmp_path, dtype, tolerance):
    prm.origin = {"dtype": dtype}
    export(prm, tmp_path)
    tree = pack(TREE, CPU)
    expected = model.from_folder(tmp_path)(tree).detach().numpy()
    no_past = np.zeros((3, 2, 2, 0, 16), np.float32)

    whole, _ = run(tmp_path, tree, 0, 11, no_past, [3, 5, 8, 10])
    _, present = run(tmp_path, tree, 0, 4, no_past, [3])
    cached, _ = run(tmp_path, tree, 4, 11, present, [5, 8, 10])
    np.testing.assert_allclose(whole, expected, atol=tolerance)
    np.testing.assert_allclose(cached, expected[1:], atol=tolerance)
    assert np.ptp(expected) > 0.1


def test_storing_moves_a_weight_by_one_code_at_most(prm, tmp_path):
    export(prm, tmp_path)
    stored = model.from_folder(tmp_path).state_dict()
    for name, weight in prm.state_dict().items():
        codes = 8 if "embed_tokens" in name else 127
        assert (stored[name] - weight).abs().max() <= 1.01 * weight.abs().max() / codes, name


def test_an_embedding_is_rounded_only_once():
    matrix = np.random.default_rng(0).normal(size=(20, 64)).astype(np.float32)
    matrix[0] = 0
    once = storage.from_nibbles(*storage.to_nibbles(matrix))
    np.testing.assert_array_equal(storage.from_nibbles(*storage.to_nibbles(once)), once)
