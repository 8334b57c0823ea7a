"""A model leaves its notebook, and errors stay short inside one."""

import csv
import json
import shutil

import numpy as np
import openpyxl
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import course_utils as cu
from course_utils import use
from maintenance.notebooks import execute

CELLS = [
    """
import course_utils as cu
device = cu.setup_torch()
import json, numpy as np, torch, torch.nn.functional as F
from torch import nn
run, WIDTH, START, x = cu.start_run("mine"), 8, torch.randn(4, 8), "not the model's x"
squash = lambda x: torch.tanh(x)

@torch.no_grad()
def is_real(ids):
    return ids != cu.PAD_ID
""",
    """
class Base(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(START.clone(), freeze=False)
        self.output = nn.Linear(WIDTH, classes)
""",
    """
class Tagger(Base):
    def forward(self, ids, lengths):
        return self.output(self.embedding(ids))

class Bag(Base):
    def forward(self, ids, lengths):
        x = squash(self.embedding(ids)) * is_real(ids)[..., None]
        return self.output(x.sum(dim=1))  # my own edit

models = {"bag": Bag(2), "tagger": Tagger(2)}
""",
    "class Bag(nn.Module):\n    def forward(self):\n        return 'edited since, never trained'",
    """
tokenizer, texts = cu.Tokenizer("words", keep_case=True), ["Paris paris", "paris", "Paris"]
vocabulary = cu.Vocabulary.from_tokens(tokenizer(texts))
ids = vocabulary.encode_all(tokenizer(texts))
for name, targets in {"bag": [1, 0, 1], "tagger": [[1, 0], [0], [1]]}.items():
    model = models[name]
    optimiser = torch.optim.Adam(model.parameters(), 0.1)

    def step(batch):
        logits = model(torch.as_tensor(batch.ids), None)
        loss = F.cross_entropy(logits.flatten(0, -2), torch.as_tensor(batch.targets).flatten())
        optimiser.zero_grad(); loss.backward(); optimiser.step()
        return loss

    cu.fit(
        model, step, lambda: cu.padded_batches(ids, targets, 3, np.random.default_rng(0)),
        lambda: cu.score_classifier(cu.classifier(model), ids, targets),
        steps=20, checks=1, keep="accuracy", name=name, curve=False,
        saver=run.saver(name, vocabulary=vocabulary, settings={"classes": 2},
                        labels=["word", "=name"], preprocessing=tokenizer.recipe(50)),
    )
""",
    """
letters = cu.Vocabulary.from_tokens([list("pP")])

def initials(texts):
    return [letters.encode([token[0] for token in text]) for text in texts]

def first_letter(texts):
    return [letters.encode(text[:1]) for text in texts]

for name, model, options in [
    ("by_initial", Tagger(2), {"encode": initials, "preprocessing": tokenizer.recipe()}),
    ("by_letter", type(models["bag"])(2), {"encode": first_letter}),
]:
    model.load_state_dict({
        "embedding.weight": torch.eye(4, 8),
        "output.weight": torch.eye(8)[[letters.ids["p"], letters.ids["P"]]],
        "output.bias": torch.tensor([0.1, 0]),
    })
    saver = run.saver(name, settings={"classes": 2}, labels=["small", "capital"], **options)
    cu.fit(model, lambda batch: 0, lambda: [0], None, steps=1, curve=False, saver=saver)
""",
    'print(json.dumps(cu.class_probabilities(cu.classifier(models["bag"]), ids).tolist()))',
    'cu.require_choice("CELL", "gru", ["lstm", "rnn"])',
    "raise KeyboardInterrupt",
]


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    runs = tmp_path_factory.mktemp("runs")
    cells = [new_code_cell(source) for source in CELLS]
    for cell in cells[-2:]:
        cell.metadata["tags"] = ["raises-exception"]
    notebook = execute(new_notebook(cells=cells), {"COURSE_RUNS_DIR": str(runs)})
    moved = {
        path.stem: shutil.move(path.parent, tmp_path_factory.mktemp("moved") / "a model")
        for path in list(runs.rglob("*.safetensors"))
    }
    return notebook.cells, moved


@pytest.fixture
def bag(ran):
    return ran[1]["bag"]


def test_the_folder_holds_the_model_as_it_was_trained(ran, bag):
    source = (bag / "model.py").read_text(encoding="utf-8")
    assert "# my own edit" in source and "edited since" not in source and "model's x" not in source
    probabilities = cu.SavedModel(bag).probabilities(["Paris paris", "paris", "Paris"])
    assert np.allclose(probabilities, json.loads(ran[0][-3].outputs[0].text), atol=1e-6)


def test_loading_a_checkpoint_runs_no_code(bag, tmp_path):
    folder = shutil.copytree(bag, tmp_path / "copy")
    (folder / "model.py").write_text("raise RuntimeError")
    assert cu.load_checkpoint(folder / "bag.safetensors").labels == ["word", "=name"]


def test_a_class_for_each_token_with_case_kept(ran):
    labelled = cu.SavedModel(ran[1]["tagger"]).label(["paris Paris paris", "Paris"])
    assert list(labelled["prediction"]) == ["word =name word", "=name"]


def test_a_model_brings_its_own_way_to_make_ids(ran):
    tagger, classifier = (cu.SavedModel(ran[1][name]) for name in ("by_initial", "by_letter"))
    assert tagger.tag(["Pay peas", " "]) == [[("Pay", "capital"), ("peas", "small")], []]
    assert list(classifier.label(["Pay peas", "pay Peas"])["prediction"]) == ["capital", "small"]
    with pytest.raises(cu.InputError, match="SavedModel.encode"):
        tagger.checkpoint.encode(["Pay"])
    with pytest.raises(cu.InputError, match="no class for each token"):
        classifier.tag(["Pay"])


def test_a_tagger_takes_a_sentence_or_a_file(ran, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(use, "ROWS_AT_ONCE", 2)
    folder, text = ran[1]["by_initial"], "Pay peas.\r\n\r\n\r\n\r\nPérou"
    expected = "Pay\tcapital\npeas\tsmall\n.\tsmall\n\nPérou\tcapital\n\n"
    (tmp_path / "in.txt").write_bytes(text.encode("utf-8-sig"))
    for given in (text, "in.txt"):
        assert use.main(folder, [given]) == 0 and capsys.readouterr().out == expected
    assert use.main(folder, ["in.txt", "--out", "tags.tsv"]) == 0
    assert (tmp_path / "tags.tsv").read_text(encoding="utf-8") == expected
    assert use.main(folder, ["peas " * 999]) == 0  # too long for the name of a file
    for arguments, cause in [
        ([], "nothing to tag"),
        (["absent.txt"], "no file"),
        (["in.txt", "--out", "in.txt"], "the text itself"),
        (["in.txt", "--out", "tags.xlsx"], "'.txt'"),
    ]:
        assert use.main(folder, arguments) == 1 and cause in capsys.readouterr().err
    assert (tmp_path / "in.txt").read_bytes() == text.encode("utf-8-sig")


def test_an_input_error_or_a_stop_is_one_sentence(ran):
    assert [cell.outputs[0].traceback for cell in ran[0][-2:]] == [
        ["CELL is 'gru'; it must be 'lstm' or 'rnn'."],
        ["Stopped. Run this cell again before you go on."],
    ]


def test_every_row_and_column_is_kept_in_order_across_chunks(bag, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(use, "ROWS_AT_ONCE", 3)
    monkeypatch.setattr(use, "CHARACTERS_AT_ONCE", 12)
    texts = ["Paris", "", "paris " * 9 + "paris", "paris", "NA", "Paris"] * 2
    rows = [f"{number:03}\t{text}\tmine" for number, text in enumerate(texts)]
    (tmp_path / "in.tsv").write_text("\n".join(["id\tBody\tprediction", *rows]))
    arguments = [str(tmp_path / "in.tsv"), "--text-column", "body", "--out", f"{tmp_path}/o.csv"]
    assert use.main(bag, arguments) == 0
    assert "12/12" in capsys.readouterr().err
    with (tmp_path / "o.csv").open(encoding="utf-8-sig") as file:
        header, *written = csv.reader(file)
    assert header == ["id", "Body", "prediction", "new_prediction", "new_probability"]
    assert ["\t".join(row[:3]) for row in written] == rows
    expected = cu.SavedModel(bag).label(texts)
    assert [float(row[4]) for row in written] == pytest.approx(expected["probability"], abs=1e-4)


def test_formulas_stay_text(bag, tmp_path):
    (tmp_path / "in.csv").write_text("text,note\nParis,=1+1\n")
    assert use.main(bag, [str(tmp_path / "in.csv"), "--out", str(tmp_path / "out.xlsx")]) == 0
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2][1:3]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("=name", "s")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["in.csv"], "--out"),
        (["in.csv", "--out", "in.csv"], "the table itself"),
        (["in.csv", "--out", "o.csv", "--text-column", "body"], "'body'"),
        (["absent.csv", "--out", "o.csv"], "no file"),
    ],
)
def test_a_bad_command_is_explained_and_loses_nothing(
    bag, tmp_path, monkeypatch, capsys, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("text\nParis\n")
    assert use.main(bag, arguments) == 1 and cause in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["text\nParis\n"]


def test_redirected_output_is_utf8_whatever_the_code_page(bag, tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("text\nParis 好\n", encoding="utf-8")
    with (tmp_path / "said.txt").open("w", encoding="cp1252") as stdout:
        monkeypatch.setattr("sys.stdout", stdout)
        assert use.main(bag, [str(tmp_path / "in.csv"), "--out", str(tmp_path / "o.csv")]) == 0
    assert "Paris 好" in (tmp_path / "said.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["bag", "tagger"])
def test_labelling_in_parts_equals_labelling_whole_and_reads_one_part_ahead(ran, name):
    saved, taken = cu.SavedModel(ran[1][name]), []
    parts = [["Paris", "paris Paris"], ["paris"], ["", "Paris Paris paris"]]
    answers = saved.label_in_parts(taken.append(part) or part for part in parts)
    first = next(answers)
    assert taken == parts[:2]
    answers, whole = [first, *answers], saved.label(sum(parts, []))
    assert [p for each in answers for p in each["prediction"]] == whole["prediction"].tolist()
    assert np.allclose(np.hstack([each["probability"] for each in answers]), whole["probability"])
    with pytest.raises(cu.InputError, match="not a string"):
        list(saved.label_in_parts([["Paris"], [None]]))
