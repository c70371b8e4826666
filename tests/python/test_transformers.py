"""The stages on `transformers`, with tiny networks that the tests make, and one real one."""

import csv
import json
import pickle
import random
import shutil
import subprocess
from pathlib import Path

import pytest

import tagline
from support import command, sentences, texts

np = pytest.importorskip("numpy")
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from tagline.transformers import _cache, _network, _pieces, _stages  # noqa: E402
from tagline.transformers._encoder import Encoder  # noqa: E402
from tagline.transformers._windows import windows  # noqa: E402

LETTERS = [chr(code) for code in range(33, 127)]
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", *LETTERS]
PIECES += ["##" + letter for letter in LETTERS]
TAGS = ["O", "B-PER", "I-PER", "B-MISC"]
SENTENCES = [[row[0] for row in rows] for rows in sentences("test")]


def make_network(folder, kind, seed=1):
    torch.manual_seed(seed)
    config = transformers.BertConfig(
        vocab_size=len(PIECES),
        hidden_size=16,
        num_hidden_layers=4,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=200,
        initializer_range=0.5,
        id2label=dict(enumerate(TAGS)),
    )
    kind(config).save_pretrained(folder)
    vocabulary = {piece: number for number, piece in enumerate(PIECES)}
    transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return make_network(tmp_path_factory.mktemp("tiny"), transformers.BertModel)


@pytest.fixture
def encoded(monkeypatch):
    """The windows that any network has encoded since the cache was emptied."""
    monkeypatch.setattr(_cache, "memory", _cache.MemoryCache())
    monkeypatch.delenv(_cache.FILE_VARIABLE, raising=False)
    seen, encode = [], _network.Network._encode

    def spy(network, batch):
        seen.extend(map(str, batch))
        return encode(network, batch)

    monkeypatch.setattr(_network.Network, "_encode", spy)
    return seen


def encode(network, documents, cache=0):
    words, ranges = [], []
    for document in documents:
        ranges.append([])
        for sentence in document:
            ranges[-1].append(range(len(words), len(words) + len(sentence)))
            words += sentence
    return network(words, ranges, 256, cache, lambda done, total: None).astype(float)


def test_windows_keep_each_word_once_and_fit_the_room():
    generator = random.Random(1)
    for _ in range(300):
        lengths = [generator.choice([0, 1, 5, 20, 90]) for _ in range(generator.randint(0, 8))]
        sizes = [generator.choice([1, 1, 2, 16]) for _ in range(sum(lengths))]
        own = [range(sum(lengths[:i]), sum(lengths[: i + 1])) for i in range(len(lengths))]
        found = list(windows(own, sizes, 64))
        assert [word for window in found for word in window.kept] == list(range(len(sizes)))
        for read, kept in found:
            assert set(kept) <= set(read)
            assert sum(sizes[word] for word in read) <= 64
        for sentence in own:
            if sentence and sum(sizes[word] for word in sentence) <= 64:
                assert any(set(sentence) <= set(window.kept) for window in found)


def test_a_vector_is_the_mean_of_its_pieces_in_the_librarys_own_states(tiny):
    document = [["Ann", "saw", "the", "U.S."], ["Go", "!"]]
    words = sum(document, [])
    given = transformers.AutoTokenizer.from_pretrained(tiny)(
        words, is_split_into_words=True, return_tensors="pt"
    )
    with torch.no_grad():
        network = transformers.AutoModel.from_pretrained(tiny)
        states = torch.stack(network(**given, output_hidden_states=True).hidden_states[1:4])
    owners = np.array(given.word_ids())
    wanted = [states.mean(0)[0].numpy()[owners == word].mean(0) for word in range(len(words))]
    assert encode(Encoder(tiny, None, None), [document]) == pytest.approx(
        np.array(wanted), abs=2e-3
    )


def test_a_document_is_encoded_alike_in_any_batch(tiny):
    network = Encoder(tiny, None, 2)
    documents = [SENTENCES[i : i + i % 5 + 1] for i in range(20)]
    alone = np.concatenate([encode(network, [document]) for document in documents])
    assert encode(network, documents) == pytest.approx(alone, abs=3e-3)


def test_any_word_and_any_length_get_vectors(tiny):
    network = Encoder(tiny, None, 1)
    odd = ["\u200b", "[SEP]", "x" * 100_000, "日本", " ", "a b"]
    assert PIECES.index("[SEP]") not in network.pieces_of(["[SEP]"])[0]
    found = encode(network, [[odd], [], [["word"] * 3000]])
    assert found.shape == (3006, 16)
    assert np.isfinite(found).all() and found.any(axis=1).all()


def test_the_memory_cache_is_bounded_and_a_file_outlives_it(tiny, encoded, tmp_path, monkeypatch):
    network, documents = Encoder(tiny, None, 1), [[sentence] for sentence in SENTENCES]
    wanted = encode(network, documents, cache=1000)
    assert 0 < _cache.memory._size <= 1000
    monkeypatch.setattr(_cache, "memory", _cache.MemoryCache())
    monkeypatch.setenv(_cache.FILE_VARIABLE, str(tmp_path / "cache"))
    encode(network, documents)
    encoded.clear()
    assert encode(network, documents) == pytest.approx(wanted, abs=3e-3)
    assert not encoded
    small = _cache.FileCache(str(tmp_path / "small"), max_bytes=100_000)
    small.put({bytes([number]): bytes(10_000) for number in range(50)})
    assert 0 < len(small.get([bytes([number]) for number in range(50)])) < 10


@pytest.mark.parametrize(("layer", "measure"), [("ner", "f1"), ("pos", "accuracy")])
def test_a_recipe_encodes_each_window_once_and_keeps_no_text(
    tiny, encoded, tmp_path, layer, measure
):
    path = tmp_path / "m.tagline"
    model = tagline.train(f"{layer}-transformer", path, {"stages.encoder.model": tiny})
    assert model.evaluate()[layer][measure] > 0.7
    tagline.train(f"{layer}-transformer", tmp_path / "2", {"stages.encoder.model": tiny, "seed": 2})
    assert len(encoded) == len(set(encoded)) > 0
    names = {word for rows in sentences("train") for word, _, _, tag in rows if tag == "B-PER"}
    assert not [name for name in names if len(name) > 5 and name.encode() in path.read_bytes()]
    scores = json.loads(command("eval", path, "--json"))
    assert scores[layer][measure] == pytest.approx(model.evaluate()[layer][measure])


def test_a_tagger_learns_from_the_encoder_alone(tiny, tmp_path):
    stages = {
        "encoder": {"use": "transformer", "model": tiny, "layer": 1},
        "pos": {"use": "crf", "learn": "main.pos", "features": ["encoder[0]"]},
    }
    pipeline = {"data": {"main": {"corpus": "starter"}}, "stages": stages}
    model = tagline.train(pipeline, tmp_path / "m.tagline")
    commonest = sum(row[1] == "NNP" for rows in sentences("test") for row in rows)
    assert model.evaluate()["pos"]["accuracy"] > 1.5 * commonest / sum(map(len, SENTENCES))


def test_a_model_takes_a_copy_of_its_encoder_and_refuses_another(tiny, tmp_path):
    path = tmp_path / "m.tagline"
    wanted = tagline.train("pos-transformer", path, {"stages.encoder.model": tiny})(SENTENCES)
    copy = str(shutil.copytree(tiny, tmp_path / "copy"))
    assert tagline.load(path, {"stages.encoder.model": copy})(SENTENCES).labels == wanted.labels
    make_network(copy, transformers.BertModel, seed=2)
    with pytest.raises(tagline.Error, match="not the network that this model was trained with"):
        tagline.load(path, {"stages.encoder.model": copy})(SENTENCES)


def test_a_model_finds_its_folder_and_does_not_name_it(tiny, tmp_path, monkeypatch):
    project = tmp_path / "secret-project"
    shutil.copytree(tiny, project / "secret-encoder")
    stages = (
        "{encoder: {model: secret-encoder}, vectors: {use: word-vectors, model: secret-encoder}}"
    )
    (project / "p.yaml").write_text(f"extends: pos-transformer\nstages: {stages}")
    (project / "f.yaml").write_text("stages: {pos: {source: m}}")
    features = {"stages.pos.features+": ["vectors[0]"]}
    wanted = tagline.train(project / "p.yaml", project / "m", features)(SENTENCES).labels["pos"]
    frozen = tagline.train(project / "f.yaml", project / "f")
    assert pickle.loads(pickle.dumps(frozen))(SENTENCES).labels["pos"] == wanted
    assert b"secret" not in (project / "m").read_bytes() + (project / "f").read_bytes()
    assert str(project / "secret-encoder") in command("inspect", project / "m", "--pipeline")

    moved = project.rename(tmp_path / "moved")
    with pytest.raises(tagline.Error, match="not where it was in training"):
        tagline.load(moved / "m")(SENTENCES)
    with pytest.raises(tagline.Error, match="there is no folder"):
        tagline.load(moved / "m", {"stages.encoder.model": "./misspelt"})
    monkeypatch.chdir(moved)
    assert tagline.load("m")(SENTENCES).labels["pos"] == wanted


def test_an_experiment_tells_encoders_apart_by_their_content(tiny, tmp_path):
    def scores():
        command("experiment", tmp_path / "e.yaml", "-o", tmp_path / "out")
        rows = list(csv.DictReader((tmp_path / "out/results.csv").read_text().splitlines()))
        return [[list(row.values())[1:] for row in rows if row["variant"] == v] for v in "ab"]

    other = make_network(tmp_path / "other", transformers.BertModel, seed=2)
    variants = {
        name: {"set": {"stages.encoder.model": folder, "stages.pos.features": ["encoder[0]"]}}
        for name, folder in (("a", tiny), ("b", other))
    }
    corpora = {"starter": {"data": {"corpus": "starter"}}}
    design = {"tagline": 1, "pipeline": "pos-transformer", "corpora": corpora, "variants": variants}
    (tmp_path / "e.yaml").write_text(json.dumps(design))
    first = scores()
    make_network(other, transformers.BertModel, seed=3)
    second = scores()
    assert first[0] == second[0]
    assert first[1] != second[1]


def test_a_classifier_whose_labels_have_been_renamed_is_refused(tmp_path):
    folder = make_network(tmp_path / "net", transformers.BertForTokenClassification)
    tagline.train({"stages": {"ner": {"use": "token-classifier", "model": folder}}}, tmp_path / "m")
    config = Path(folder, "config.json")
    config.write_text(config.read_text().replace("PER", "ORG"))
    with pytest.raises(tagline.Error, match="not the network"):
        tagline.load(tmp_path / "m")(SENTENCES)


def test_a_cache_file_of_another_kind_is_named(tmp_path, monkeypatch):
    (tmp_path / "notes").write_text("These are notes, and no database.")
    monkeypatch.setenv(_cache.FILE_VARIABLE, str(tmp_path / "notes"))
    with pytest.raises(tagline.Error, match="notes, which cannot be a cache"):
        _cache.file_cache()


def test_pickled_weights_and_remote_code_are_not_loaded(tiny, tmp_path):
    def train(folder):
        tagline.train("pos-transformer", tmp_path / "m", {"stages.encoder.model": str(folder)})

    pickled = shutil.copytree(tiny, tmp_path / "pickled")
    weights = transformers.AutoModel.from_pretrained(tiny).state_dict()
    torch.save(weights, pickled / "pytorch_model.bin")
    (pickled / "model.safetensors").unlink()
    with pytest.raises(tagline.Error, match="safetensors"):
        train(pickled)

    custom = shutil.copytree(tiny, tmp_path / "custom")
    config = json.loads((custom / "config.json").read_text())
    config.update(model_type="mine", auto_map={"AutoConfig": "mine.Config"})
    (custom / "config.json").write_text(json.dumps(config))
    (custom / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(tagline.Error, match="custom code"):
        train(custom)
    assert not (tmp_path / "ran").exists()


def test_a_classifier_gives_the_librarys_own_labels(tiny, tmp_path):
    folder = make_network(tmp_path, transformers.BertForTokenClassification)
    stages = {"ner": {"use": "token-classifier", "model": folder, "relabel": {"MISC": "O"}}}
    model = tagline.load({"stages": stages}, layers=["ner", "ner.tags"])
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForTokenClassification.from_pretrained(folder)
    for words, doc in zip(
        SENTENCES[:10], model.pipe([each] for each in SENTENCES[:10]), strict=True
    ):
        given = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        best = network(**given).logits[0].argmax(1)
        tags = [TAGS[best[given.word_ids().index(word)]] for word in range(len(words))]
        assert doc.labels["ner.tags"] == [tag.replace("B-MISC", "O") for tag in tags]
        covered = [
            at for span in doc.spans["ner"] for at in range(span.start_token, span.end_token)
        ]
        assert covered == [at for at, tag in enumerate(tags) if tag.endswith("PER")]
    with pytest.raises(tagline.Error, match="lacks weights"):
        tagline.load({"stages": {"ner": {"use": "token-classifier", "model": tiny}}})


def test_tags_of_any_scheme_become_spans():
    tags = ["I-A", "I-A", "B-A", "E-A", "I-A", "O", "S-B", "U-B", "C", "C", "L-C"]
    found = _stages._spans([(tag, 1 / (at + 1)) for at, tag in enumerate(tags)])
    assert [span[:3] for span in found] == [
        *[(0, 2, "A"), (2, 4, "A"), (4, 5, "A"), (6, 7, "B"), (7, 8, "B"), (8, 11, "C")]
    ]


def test_static_vectors_are_the_principal_components_of_the_table_of_pieces(tiny):
    stages = {"vectors": {"use": "word-vectors", "model": tiny, "max_dimensions": 16, "norm": 1}}
    words = ["the", "a", "B", "cat", "Ox!"]
    found = tagline.load({"stages": stages}, layers=["vectors"])([words]).vectors["vectors"]

    table = transformers.AutoModel.from_pretrained(tiny).get_input_embeddings().weight.detach()
    table = torch.nn.functional.normalize(table)
    table = torch.nn.functional.normalize(table - table[5:].mean(0)).numpy()
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny)
    rows = [tokenizer(word, add_special_tokens=False)["input_ids"] for word in words[:4]]
    rows.append([PIECES.index(piece) for piece in ("O", "##x", "##!")])
    wanted = np.array([table[own].mean(0) for own in rows])
    # With every component kept, they differ by a rotation.
    assert found @ found.T == pytest.approx(wanted @ wanted.T, abs=0.03)


@pytest.mark.parametrize("kind", ["ByteLevelBPETokenizer", "SentencePieceUnigramTokenizer"])
def test_pieces_are_spelt_alike_whatever_the_tokenizer(kind):
    trained = getattr(pytest.importorskip("tokenizers"), kind)()
    trained.train_from_iterator(["a café cafés naïve naïves"] * 50, show_progress=False)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=trained._tokenizer)
    pieces = dict(_pieces._pieces(tokenizer))
    rows = tokenizer(" cafés naïve", add_special_tokens=False)["input_ids"]
    assert "".join(pieces.get(row, "▁") for row in rows) == "▁cafés▁naïve"
    assert any(piece.startswith("▁caf") for piece in pieces.values())


def test_a_student_of_a_transformer_runs_in_the_plain_program(tiny, tmp_path):
    teacher, student = tmp_path / "teacher.tagline", tmp_path / "student.tagline"
    command("train", "ner-transformer", "-o", teacher, "--set", f"stages.encoder.model={tiny}")
    text = tmp_path / "text.txt"
    text.write_text("\n\n".join(texts(3000)).replace(" the ", " a "))
    flags = ["--text", text, "-o", student, "--set", f"stages.vectors.model={tiny}", "--json"]
    result = json.loads(command("distill", teacher, "ner-student", "--tokens", "500", *flags))
    assert 400 < result["tokens"] <= 500

    plain = Path(tagline.__file__).with_name("bin") / "tagline"
    scored = subprocess.run([plain, "eval", student, "--json"], capture_output=True, check=True)
    assert json.loads(scored.stdout)["ner"]["f1"] > 0.6


def test_a_real_encoder_is_pinned_to_its_revision(tmp_path):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        revision = transformers.AutoConfig.from_pretrained(name)._commit_hash
    except OSError as error:
        pytest.skip(f"the hub cannot be reached: {error}")
    stages = {
        "encoder": {"use": "transformer", "model": name},
        "pos": {"use": "crf", "learn": "main.pos", "features": ["encoder[0]"]},
    }
    path = Path(tmp_path, "m.tagline")
    model = tagline.train({"data": {"main": {"corpus": "starter"}}, "stages": stages}, path)
    assert model.evaluate()["pos"]["accuracy"] > 0.85
    assert revision.encode() in path.read_bytes()
