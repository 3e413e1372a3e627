from dataclasses import replace

import pytest

from fuzzynose.cli.lamda_options import LamdaOptions
from fuzzynose.cli.lamda_parameters import lamda_parameters
from fuzzynose.data.dataset import Column
from fuzzynose.errors import InputError
from tests.support.smells import recordings

COLUMNS = (Column(name="mq3"), Column(name="size_lo"), Column(name="size_hi"))
MIXED = replace(recordings(), columns=(*COLUMNS, Column(name="colour", categories=("blue", "red"))))
BY_KIND = {"column_adequacy": {3: "qualitative"}, "pairs": [(1, 2)]}


def test_with_no_option_only_the_columns_decide():
    assert lamda_parameters(LamdaOptions(), recordings())[0] == {}
    assert lamda_parameters(LamdaOptions(), MIXED)[0] == BY_KIND
    assert not LamdaOptions(adequacy=[]).is_given
    assert LamdaOptions(exigency=0).is_given


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"exigency": 0, "keep_features": 2}, {"exigency": 0, "max_features": 2}),
        ({"adequacy": ["gaussian"]}, {"adequacy": "gaussian"}),
        ({"adequacy": ["crisp,MQ1=binomial"]}, {"adequacy": "crisp", "column_adequacy": {1: "binomial"}}),
        (
            {"adequacy": ["crisp,crisp,gaussian,crisp"]},
            {"column_adequacy": {0: "crisp", 1: "crisp", 2: "gaussian", 3: "crisp"}},
        ),
        ({"sigma": ["noise"]}, {"adequacy": "triangular", "sigma": dict.fromkeys(range(4), "steps")}),
        ({"confidence_interval": ["mq2=4"]}, {"adequacy": "crisp", "confidence_interval": {2: 4}}),
        (
            {"sigma": ["mq0=1"], "confidence_interval": ["8"]},
            {"adequacy": "triangular", "sigma": {0: 1}, "confidence_interval": {1: 8, 2: 8, 3: 8}},
        ),
    ],
)
def test_options_become_parameters(options, expected):
    assert lamda_parameters(LamdaOptions(**options), recordings())[0] == expected


def test_an_interval_is_named_by_its_stem():
    parameters, _ = lamda_parameters(LamdaOptions(adequacy=["size=crisp"]), MIXED)
    assert parameters["column_adequacy"] == {1: "crisp", 3: "qualitative"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"adequacy": ["cubic"]}, "Use binomial or gaussian"),
        ({"adequacy": ["colour=gaussian"]}, "Use qualitative"),
        ({"adequacy": ["size_hi=binomial"]}, "Use crisp or triangular"),
        ({"adequacy": ["mq9=crisp"]}, "no such column"),
        ({"adequacy": ["crisp", "binomial"]}, "contradicts"),
        ({"adequacy": ["crisp,binomial"]}, "2 values for the 4 columns"),
        ({"sigma": ["-1"]}, "is not a width"),
        ({"sigma": ["nan"]}, "is not a width"),
        ({"sigma": ["mq3=1"], "adequacy": ["gaussian"]}, "only intervals have a width"),
        ({"sigma": ["size=1"]}, "its own width"),
        ({"sigma": ["1"], "confidence_interval": ["2"]}, "both set the width"),
        ({"exigency": float("nan")}, "--exigency"),
        ({"keep_features": 0}, "--keep-features"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        lamda_parameters(LamdaOptions(**options), MIXED)


def test_a_column_of_measurements_cannot_be_qualitative():
    dataset = recordings(drift=0.5)
    dataset.values[:, 0] = range(len(dataset.values))
    with pytest.raises(InputError, match="mq0: has 1,200 different values"):
        lamda_parameters(LamdaOptions(adequacy=["qualitative"]), dataset)


def with_similarity(text, tmp_path):
    (tmp_path / "alike.csv").write_text(text)
    return lamda_parameters(LamdaOptions(similarity=[tmp_path / "alike.csv"]), MIXED)


def test_a_similarity_matrix_names_categories_in_any_letter_case(tmp_path):
    parameters, dataset = with_similarity("COLOUR,RED\nBlue,0.4\n", tmp_path)
    assert (parameters["similarity"], dataset.columns) == ({3: {(0, 1): 0.4}}, MIXED.columns)


def test_a_similarity_matrix_may_add_a_category(tmp_path):
    parameters, dataset = with_similarity("Colour;red;blue\n\norange;0,7;0,1\nred;1;\n", tmp_path)
    assert parameters["similarity"] == {3: {(1, 2): 0.7, (0, 2): 0.1, (1, 1): 1}}
    assert dataset.columns[3].categories == dataset.recipe.columns[3].categories == ("blue", "red", "orange")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is not a matrix"),
        ("shade,red\nred,1\n", "first cell"),
        ("colour,red\nblue,2\n", 'line 2: "2" is not a similarity'),
        ("colour,red\nblue,0.1,0.2\n", "more cells"),
        ("colour,red,blue\nred,1,0.2\nblue,0.3,1\n", "line 3: gives 0.3"),
        ("mq3,1\n2,0.5\n", "Add --qualitative mq3"),
    ],
)
def test_a_bad_similarity_matrix_is_refused(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        with_similarity(text, tmp_path)
