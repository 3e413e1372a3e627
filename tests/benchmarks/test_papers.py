import numpy as np
import pytest

from benchmarks.papers import fgdt, lamda
from benchmarks.papers.__main__ import main
from fuzzynose import LAMDAClassifier
from fuzzynose.data.dataset import Recipe
from fuzzynose.data.reading import read_dataset


def test_shuffled_rows_flatter_the_tree(data):
    dataset = read_dataset([data / "huerta" / "huerta_1min.csv"], Recipe(with_climate=True))
    assert fgdt.accuracies(dataset, "raw", fgdt.shuffled_rows(dataset))[0] >= 96
    assert 60 < fgdt.accuracies(dataset, "raw", fgdt.unseen_recordings(dataset))[0] < 75


def test_iris_sepals():
    assert lamda.iris_accuracy(LAMDAClassifier("binomial")) == pytest.approx(81, abs=0.5)
    assert lamda.iris_ceiling() == pytest.approx(92.7, abs=0.05)


def test_intervals_help_a_clean_model_on_noisy_readings():
    noise = lamda.Noise("Gaussian", 0.5)
    binomial, crisp, triangular = (lamda.noise_accuracy(noise, each, False, 100) for each in lamda.ADEQUACIES)
    assert min(crisp, triangular) > binomial + 3


def test_one_command_writes_the_page_from_the_original_files(tmp_path):
    rng, smells = np.random.default_rng(0), ["banana", "wine", "background"] * 2
    metadata = [f"{id}\t07-0{id + 1}-15\t{smell}\t13.5\t0.01" for id, smell in enumerate(smells)]
    (tmp_path / "HT_Sensor_metadata.dat").write_text("\n".join(["id\tdate\tclass\tt0\tdt", *metadata]) + "\n")
    lines = ["id time R1 R2 R3 R4 R5 R6 R7 R8 Temp. Humidity"]
    for id in range(len(smells)):
        for second in range(-5, 45):
            values = np.array([*[8 + id % 3] * 8, 26, 55]) + rng.normal(0, 0.05, 10)
            lines.append("  ".join([str(id), f"{second / 3600:.6f}", *(f"{value:.4f}" for value in values)]))
    (tmp_path / "HT_Sensor_dataset.dat").write_text("\n".join(lines) + "\n")
    main(huerta=tmp_path / "HT_Sensor_dataset.dat", runs=2, output=tmp_path / "papers.md")
    page = (tmp_path / "papers.md").read_text("utf-8")
    assert "`HT_Sensor_dataset.dat`: 222 rows in 6 recordings" in page
    assert "| RS | 97.0 | 100.0 | 100.0 | 100.0 | 100.0 | 76.5 |" in page
    assert (tmp_path / "images" / "noise.svg").stat().st_size > 1000
