"""The page holds the right figures, and a browser shows them."""

import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from fuzzynose import FGDTClassifier, LAMDAClassifier
from fuzzynose.codegen.trees.rules import rules_of
from fuzzynose.data.dataset import Column, Recipe
from fuzzynose.model.file import Model
from fuzzynose.report.kinds import draw_profiles
from fuzzynose.report.page import render_report
from fuzzynose.report.timelines import WIDTH, draw_timelines
from fuzzynose.report.verdicts import run_model
from fuzzynose.report.worth import measure_worth
from fuzzynose.training.scoring import evaluate
from fuzzynose.training.settings import Settings
from fuzzynose.training.train import train
from tests.support.smells import recordings, write_csv

MARKUP = ("</title><script>document.title='run'</script>", '"><img src=x>', "café & <b>gin")
SECTIONS = ["confusion-held-out", "confusion-given", "map", "worth", "timelines", "profiles", "rules", "size"]
PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const area = (each) => each.getBoundingClientRect().width * each.getBoundingClientRect().height;
const opacities = () => [0, 1].map((n) => getComputedStyle(all(`#map circle.c${n}`)[0]).opacity);
const plain = opacities();
all(".legend label")[1].click();
document.documentElement.dataset.found = JSON.stringify({
  title: document.title,
  legend: all(".legend label").map((each) => each.textContent),
  sections: all("section").filter(area).map((each) => each.id),
  foreign: all("script, img, link, iframe, [src], [href]").length - 1,
  blank: all("svg").filter((each) => !area(each) || !each.getBBox().width).length,
  overflow: document.documentElement.scrollWidth - innerWidth,
  colours: [...new Set(all("#map circle").map((each) => getComputedStyle(each).fill))].length,
  opacities: [plain, opacities()],
});
</script>"""


def text_of(page, element_id):
    inside = re.search(rf'id="{element_id}".*?</(?:section|div)>', page, re.DOTALL)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", inside)).split())


def fitted(estimator, dataset):
    estimator.fit(dataset.values, np.array(dataset.classes)[dataset.labels])
    return Model.from_estimator(estimator, dataset.values, names=[column.name for column in dataset.columns])


@pytest.fixture(scope="module", params=["fgdt", "forest", "lamda"])
def trained(request):
    """A model, and other recordings than it saw, all with names that look like HTML."""
    columns = (Column(name=MARKUP[1], unit="<u>"), *recordings().columns[1:])
    names = {"classes": tuple(sorted(MARKUP)), "columns": columns, "recipe": Recipe(columns=columns)}
    seen, unseen = (replace(recordings(rows=40, drift=0.25, seed=seed), **names) for seed in (0, 1))
    return train(seen, Settings(model=request.param, features="raw")), unseen


def test_held_out_figures_are_kept_apart_from_those_on_the_data(trained):
    model, dataset = trained
    page = render_report(model, dataset, "nose", "kitchen")
    given = evaluate(model.program, dataset)
    assert given.accuracy != model.evaluation.accuracy
    for name, evaluation in (("held-out", model.evaluation), ("given", given)):
        assert f"{evaluation.accuracy:.1%}" in text_of(page, name)
        counts = re.findall(r'class="(?:hit|miss)[^>]*>(\d+)<', page.split(f'id="confusion-{name}"')[1])
        expected = [str(count) for row in evaluation.confusion for count in row if count]
        assert counts[: len(expected)] == expected
    assert all(each.description in text_of(page, "size") for each in model.evaluation.trade_offs)
    if not model.program.may_miss:
        widest = max(rules_of(model.program), key=lambda rule: rule.share)
        assert " and ".join(widest.conditions) in text_of(page, "rules")
    assert page == render_report(model, dataset, "nose", "kitchen")


def test_in_chromium(trained, tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not installed")
    page = render_report(*trained, MARKUP[0], MARKUP[1])
    # Without the page's own ban on scripts the probe can run, and so would any that a name let in.
    probed = re.sub(r'<meta http-equiv="Content-Security-Policy".*?>', "", page) + PROBE
    (tmp_path / "page.html").write_text(probed, encoding="utf-8")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking"]
    flags += ["disable-component-update", "disable-sync", f"user-data-dir={tmp_path / 'profile'}", "dump-dom"]
    flags += ["window-size=500,900" if trained[0].program.may_miss else "window-size=1200,900"]
    flags += ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [browser, *(f"--{flag}" for flag in flags), (tmp_path / "page.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=180, check=True).stdout
    found = json.loads(html.unescape(re.search(r'data-found="(.*?)"', shown)[1]))
    assert found.pop("overflow") <= 0
    assert found == {
        "title": f"{MARKUP[0]} · fuzzynose",
        "legend": sorted(MARKUP),
        "sections": [*SECTIONS, "notes"],
        "foreign": 0,
        "blank": 0,
        "colours": 3,
        "opacities": [["1", "1"], ["0.08", "1"]],
    }


def test_sensor_that_tells_nothing_is_worth_nothing():
    dataset = recordings(classes=2, patterns=np.array([[200, 300], [200, 600]]), drift=0)
    program = fitted(LAMDAClassifier("gaussian", "probabilistic"), dataset).program
    before = dataset.values.copy()
    useful, idle = measure_worth(program, dataset, dataset.classes)
    assert (useful.name, idle.name) == ("mq1", "mq0")
    assert useful.loss > 0.4
    assert abs(idle.loss) < 0.02
    assert (dataset.values == before).all()


@pytest.mark.parametrize("estimator", [LAMDAClassifier("gaussian"), FGDTClassifier()])
def test_classes_are_drawn_where_they_lie_in_the_users_units(estimator):
    dataset = recordings(drift=0)
    dataset = replace(dataset, values=dataset.values / 1000)
    program = fitted(estimator, dataset).program
    dataset = dataset.without({c.name for c in dataset.columns} - {c.name for c in program.inputs})
    profiles = draw_profiles(program, run_model(program, dataset))
    assert profiles
    for profile in profiles:
        column = dataset.values[:, [c.name for c in dataset.columns].index(profile.name)]
        means = [column[dataset.labels == index].mean() for index in range(3)]
        assert [bar.centre for bar in profile.bars] == pytest.approx(means, abs=0.001)


def test_timeline_shows_a_mistake_and_a_fault_where_they_happened():
    dataset = recordings(drift=0)
    program = fitted(FGDTClassifier(), dataset).program
    dataset.values[100:120] = dataset.values[-20:]
    dataset.values[140:160] = np.nan
    worst = draw_timelines(dataset, run_model(program, dataset))[0]
    assert (worst.name, worst.accuracy) == ("1", 40 / 60)
    spans = [(span.x / WIDTH, span.text) for span in worst.verdicts]
    assert spans == [(0, "air"), (0.25, "gin"), (0.5, "air"), (0.75, "fault")]


@pytest.mark.parametrize("rows", ["200,300,400,150\n400,310,200,160\n", "200,300,400,150\n", ",,,1\n,,,2\n"])
def test_command_on_data_without_labels(cli, tmp_path, rows):
    fitted(FGDTClassifier(), recordings()).save(tmp_path / "nose.json")
    (tmp_path / "new.csv").write_text("mq0,mq1,mq2,mq3\n" + rows)
    assert cli("report", tmp_path / "nose.json", tmp_path / "new.csv", "-o", tmp_path / "r.html").status == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "has no labelled rows" in text_of(page, "given")
    assert "The model file has none" in text_of(page, "held-out")


def test_command_replaces_only_its_own_page(cli, tmp_path):
    fitted(FGDTClassifier(), recordings()).save(tmp_path / "nose.json")
    command = "report", tmp_path / "nose.json", write_csv(recordings(), tmp_path / "d.csv"), "-o"
    assert cli(*command, tmp_path / "r.html").status == cli(*command, tmp_path / "r.html").status == 0
    (tmp_path / "mine.html").write_text("<p>mine")
    assert cli(*command, tmp_path / "mine.html").status == 2
    assert (tmp_path / "mine.html").read_text() == "<p>mine"
