"""Which saved answers `soi compare` takes for which query."""

import pytest

from soi_verified import InputError
from soi_verified.cli.runs import compare
from soi_verified.files.tables import Reader


@pytest.fixture
def judge(tmp_path):
    def run(answers):
        texts = {"p": "x,label\n0,0\n10,1\n", "q": "id,x\n7,1\n8,9\n", "a": answers}
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        return compare.run(Reader(), [tmp_path / name for name in texts], None, returns="labels")

    return run


def test_answers_go_by_position(judge):
    assert judge("ID,label\n7,0\n8,1\n").passed and judge("id,label\n0,1\n1,1\n").wrong == 1


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("ID,label\n8,0\n7,1\n", "line 2: 'id' is '8', but the query's is '7'"),
        ("label,y_pred\n0,1\n1,0\n", "may be in 'label' or 'y_pred'"),
    ],
)
def test_answers_that_may_be_others_are_refused(judge, answers, message):
    with pytest.raises(InputError, match=message):
        judge(answers)
