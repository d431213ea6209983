import pytest

from slopewise.document.model.column import Digits
from slopewise.presentation.wording.cell_text import cell_text
from support import change_column, configured, document, variable, with_column


def shown(doc, name):
    found = variable(doc, name)
    return [cell_text(found, row, doc.conventions) for row in range(len(found.numbers))]


def test_readings_stay_as_typed_but_not_a_programs_noise():
    doc = document("x,y\n1,0.50\n2,0.07000000000000023\n3,1.5e-1\n4,0.333333333333333\n")
    assert shown(doc, "y") == ["0.50", "0.07", "1.5e-1", "0.333333"]
    assert shown(document("t,y\n1700000000.1234,1\n1700000000.2345,2\n"), "t")[0][-5:] == ".1234"


@pytest.mark.parametrize(
    ("formula", "texts"),
    [
        ("x/3", ["0.333", "0.667", "3.333"]),
        ("2*x", ["2", "4", "20"]),
        ("x^4/3", ["0.3333", "5.333", "3333"]),
        ("x/3e7", ["0.333 × 10⁻⁷", "0.667 × 10⁻⁷", "3.333 × 10⁻⁷"]),
        ("1000 + x/300", ["1000.0033", "1000.0067", "1000.0333"]),
    ],
)
def test_a_calculated_column_is_consistent(formula, texts):
    assert shown(with_column(document("x,y\n1,2\n2,4\n10,7\n"), formula), "c") == texts


def test_uncertainties_share_their_last_place():
    doc = configured("x,y\n1,2\n2,4\n9,7\n", "--ux", "0.03", "--column", "c = x^2")
    assert shown(doc, "c") == ["1.00 ± 0.06", "4.00 ± 0.12", "81.00 ± 0.54"]


@pytest.mark.parametrize(
    ("digits", "texts"),
    [(Digits(2), ["1.50", "10.00", "0.01"]), (Digits(3, "figures"), ["1.50", "10.0", "0.0125"])],
)
def test_digits_change_what_is_shown_and_no_value(digits, texts):
    doc = change_column(document("x,y\n1,1.5\n2,9.996\n3,0.0125\n"), 1, digits=digits)
    assert shown(doc, "y") == texts
    assert variable(doc, "y").numbers.tolist() == [1.5, 9.996, 0.0125]
