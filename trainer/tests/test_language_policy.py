import json

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import (
    AutoModelForCausalLM,
    GenerationConfig,
    GPT2Config,
    Lfm2Config,
    LlamaConfig,
    PreTrainedTokenizerFast,
)

from stepwise_trainer import completions
from stepwise_trainer.completions import log_policy
from stepwise_trainer.language_policy import LanguagePolicy

WORDS = ["<s>", "</s>", "<user>", "<bot>", *"abcdefgh"]
SIZES = dict(
    vocab_size=len(WORDS),
    hidden_size=32,
    num_hidden_layers=2,
    num_attention_heads=2,
    initializer_range=0.2,
    bos_token_id=0,
    eos_token_id=1,
)
CONFIGS = {
    "llama": LlamaConfig(**SIZES, intermediate_size=48),
    # It has dropout, learned positions, and linear layers of a class of its own.
    "gpt2": GPT2Config(**SIZES),
    # Its convolution keeps a state, which completions cannot share.
    "lfm2": Lfm2Config(**SIZES, intermediate_size=48, num_key_value_heads=2, full_attn_idxs=[1]),
}
LEARNING = dict(learning_rate=0.003, optimism=1, kl_weight=0.01, entropy_weight=0.01, epochs=2)
STOP = [1]
PROMPT = [4, 5, 6]


def save(folder, config, chat_template=None):
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(config)
    model.generation_config = GenerationConfig(
        do_sample=True, top_k=1, repetition_penalty=5.0, eos_token_id=3
    )
    model.save_pretrained(folder)
    words = Tokenizer(models.WordLevel({word: index for index, word in enumerate(WORDS)}, "h"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    PreTrainedTokenizerFast(
        tokenizer_object=words, bos_token="<s>", eos_token="</s>", chat_template=chat_template
    ).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module", params=CONFIGS)
def folder(request, tmp_path_factory):
    return save(tmp_path_factory.mktemp(request.param), CONFIGS[request.param])


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    """For what no architecture could change."""
    return save(tmp_path_factory.mktemp("plain"), CONFIGS["llama"])


def load(folder, seed=0, **learning):
    return LanguagePolicy(str(folder), LEARNING | learning, "cpu", seed, threads=1)


def sample(policy, prompts=(PROMPT,), n=8, max_tokens=4, temperature=1):
    return policy.sample(list(prompts), n, max_tokens, temperature, STOP)["completions"]


def chances(policy, prompt=PROMPT, temperature=1):
    return log_policy(policy.model, prompt, [[0]], temperature)[0].exp().detach()


def test_updates_raise_the_chance_of_a_rewarded_token_and_move_only_the_adapter(folder):
    policy = load(folder)
    token = int(chances(policy).argsort()[-4])
    before = chances(policy)[token]
    weights = {name: weight.clone() for name, weight in policy.model.named_parameters()}
    for _ in range(12):
        [group] = sample(policy, n=32, max_tokens=2)
        diagnostics = policy.update([[1 if ids[0] == token else -1 for ids in group]])

    assert before < 0.2 < 0.6 < chances(policy)[token]
    assert diagnostics["kl"] > 0.1
    for name, weight in policy.model.named_parameters():
        assert torch.equal(weight, weights[name]) != ("lora_" in name), name


def test_the_policy_starts_at_its_reference(folder):
    policy = load(folder, epochs=1)
    sample(policy, n=3)
    diagnostics = policy.update([[1, None, 0]])
    assert diagnostics["kl"] == pytest.approx(0, abs=1e-6)
    assert diagnostics["clip_fraction"] == 0
    assert diagnostics["entropy"] > 0


def test_samples_follow_the_distribution_that_ppo_uses_whatever_the_repository_asks(llama):
    policy = load(llama)
    prompts = [PROMPT, [7, 8, 9, 10, 11, 4]]
    groups = sample(policy, prompts, n=2000, max_tokens=1, temperature=2)
    for prompt, group in zip(prompts, groups, strict=True):
        shares = torch.tensor(group)[:, 0].bincount(minlength=len(WORDS)) / 2000
        torch.testing.assert_close(shares, chances(policy, prompt, temperature=2), atol=0.035, rtol=0)


@pytest.mark.parametrize("short", [[4], PROMPT])
def test_a_padded_prompt_is_continued_as_it_would_be_alone(folder, short):
    policy = load(folder)
    [[ids], _] = policy.sample([short, [7, 8, 9, 10, 11, 4]], 1, 6, 0, [])["completions"]
    assert len(ids) == 6
    assert log_policy(policy.model, short, [ids]).argmax(dim=1).tolist() == ids


def test_a_shared_prompt_gives_the_values_and_gradients_of_separate_passes(folder):
    model = load(folder).model
    replies = [[7, 8, 9], [1], [10, 1]]
    shared = log_policy(model, PROMPT, replies)
    apart = torch.cat(
        [model(torch.tensor([PROMPT + ids])).logits[0, len(PROMPT) - 1 : -1] for ids in replies]
    ).log_softmax(dim=1)
    torch.testing.assert_close(shared, apart)
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    gradients = [torch.autograd.grad(values[:, 4].mean(), trained) for values in (shared, apart)]
    torch.testing.assert_close(*gradients)


def test_micro_batches_do_not_change_an_update(llama, monkeypatch):
    def updated():
        policy = load(llama)
        sample(policy, [PROMPT, [8, 9]], n=3)
        return policy.update([[1, 0, None], [-1, 0.5, 1]])

    whole = updated()
    monkeypatch.setattr(completions, "LOGITS_AT_ONCE", 1)
    assert updated() == pytest.approx(whole, rel=0.01)


def test_completions_end_at_a_stop_token_or_the_limit_and_a_seed_repeats_them(llama):
    [group] = sample(load(llama), n=64, temperature=3)
    assert all(1 not in ids[:-1] and (ids[-1] == 1 or len(ids) == 4) for ids in group)
    assert {len(ids) for ids in group} == {1, 2, 3, 4}

    again = load(llama)
    torch.rand(1)
    assert sample(again, n=64, temperature=3) == [group]
    assert sample(load(llama, seed=1), n=64, temperature=3) != [group]


def test_what_is_imitated_becomes_the_reference(llama):
    policy = load(llama, epochs=1)
    losses = policy.imitate([{"prompt": PROMPT, "completions": [[9, 7, 1]]}] * 30, 0.01, 600)["losses"]
    assert len(losses) == 30
    assert sample(policy, n=1, temperature=0) == [[[9, 7, 1]]]
    sample(policy, n=2)
    assert policy.update([[1, 0]])["kl"] == pytest.approx(0, abs=1e-6)
    assert policy.imitate([{"prompt": PROMPT, "completions": [[1]]}], 0.01, 0) == {"losses": []}


def test_rewards_must_match_the_last_sample_and_count_once(llama):
    policy = load(llama)
    sample(policy, n=2)
    with pytest.raises(ValueError, match="one reward"):
        policy.update([[1]])
    policy.update([[None, None]])
    with pytest.raises(ValueError, match="nothing to learn"):
        policy.update([[1, 0]])


@pytest.mark.parametrize(
    ("template", "frame"),
    [
        (None, {"before": [0], "after": []}),
        ("<user> {{ messages[0].content }} </s> <bot>", {"before": [2], "after": [1, 3]}),
    ],
)
def test_a_prompt_is_framed_with_or_without_a_chat_template(tmp_path, template, frame):
    description = load(save(tmp_path, CONFIGS["llama"], template)).describe()
    assert (description["frame"], description["stop"]) == (frame, [1, 3])


def test_a_model_that_needs_its_own_code_is_refused(tmp_path):
    save(tmp_path, CONFIGS["llama"])
    classes = {"AutoConfig": "custom.Config", "AutoModelForCausalLM": "custom.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "custom", "auto_map": classes}))
    (tmp_path / "custom.py").write_text("raise SystemExit('The code was run.')")
    with pytest.raises(ValueError, match="custom code"):
        load(tmp_path)


def test_a_light_policy_learns_in_its_top_layers_alone(folder):
    policy = LanguagePolicy(str(folder), LEARNING | {"kl_weight": 0}, "cpu", 0, threads=1, light=True)
    learning = [name for name, weight in policy.model.named_parameters() if weight.requires_grad]
    assert learning and all(".1." in name for name in learning)

    token = int(chances(policy).argsort()[-2])
    before = chances(policy)[token]
    for _ in range(5):
        [group] = sample(policy, n=16, max_tokens=1)
        policy.update([[float(ids[0] == token) for ids in group]])
    assert chances(policy)[token] > before
