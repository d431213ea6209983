from slopewise.analysis.analysis import analyse
from slopewise.document.model.document import Conventions
from slopewise.presentation.wording.column_preview import column_preview
from slopewise.structs import replace
from support import configured


def test_the_preview_rounds_as_the_course_does():
    doc = configured("x,y\n1,2.345\n2,4.567\n", "--uy", "0.26")
    assert column_preview(1, analyse(doc), doc) == "y = 2.35 ± 0.26;   4.57 ± 0.26"
    one = replace(doc, conventions=Conventions(rounding="one"))
    assert column_preview(1, analyse(doc), one) == "y = 2.3 ± 0.3;   4.6 ± 0.3"
