"""Small projects that between them use every feature, for tests that try edits on them."""

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.edits import deriving, rows
from slopewise.document.edits.merging import add_project
from slopewise.document.edits.runs import fit_runs
from slopewise.document.edits.starters import without_readings
from slopewise.document.edits.values import put_result
from slopewise.document.model.values import Result
from slopewise.document.suggest.runs import runs_in_tables
from support import configured, table

COOLING = """clock,T (K),f,lap
21:00,350,2 kHz,0:00
22:30,341.5,900 Hz,2:00
23:59,330,1.5 kHz,4:10
01:15,333,3 kHz,8:00
03:00,318,700 Hz,12:30
09:00,301,1.1 kHz,16:00
"""


SPRING = """m (g),L (cm),day
10,5.2,13/01/2024
20,7.9,01/02/2024
30,9.1,03/02/2024
40,13.3,02/03/2024
50,14.2,05/03/2024
"""


def cooling():
    options = "--constant=d=2±0.1", "--column=z=T*d", "--x=clock", "--y=z", "--y=f", "--at-x=23:00"
    return configured(COOLING, *options, "--result=q=slope_2*reading_1*d", "--uy=2%")


def spring():
    options = "--constant=d=7", "--column=w=L/d", "--x=m", "--y=w", "--x-range=15:", "--exclude=3"
    return configured(
        SPRING, *options, "--at-x=25", "--result=r=reading_1*d", "--result=p=r*slope_1"
    )


def rates():
    """Split into runs, with a table of their fits, a table of means, and a fit in a column."""
    random = np.random.default_rng(0)
    run, t = np.repeat([1, 2, 4], 6), np.tile([0, 0, 1, 1, 2, 2], 3)
    signal = random.normal(run * t, 0.1).round(2)
    options = "--column=net=A - mean(A where t = 0)", "--column=miss=net - y_at(t)"
    doc = configured(table(S=run, t=t, A=signal), *options, "--x=t", "--y=net", "--by=S")
    series_id = doc.series[0].id
    doc = put_result(doc, series_id, Result("v", "slope + sd(miss)"))
    return deriving.add_table_of_means(deriving.add_table_of_fits(doc, series_id), series_id)


def beside():
    doc = table(t=[0, 1, 2, 3], y1=[0, 1.1, 1.9, 3.2], y2=[0, 2.1, 4.2, 5.9], y3=[1, 4, 6.8, 10])
    doc = configured(doc, "--column=e=y1/max(y1)", "--y=e", "--runs")
    doc = deriving.add_table_of_fits(doc, doc.series[0].id)
    return rows.put_cells(doc, 0, {doc.series[1].x[0]: Cells.read(["1", "2", "5"])})


def in_tables():
    """Runs in two files, one of them in other units, with a range and a row left out."""
    first = configured("t (s),h (m)\n0,0.1\n10,1.1\n20,1.9\n30,3.2\n40,9\n", "--x-range=:30")
    second = configured("t (s),h (cm)\n0,5\n10,210\n20,777\n30,590\n40,820\n", "--exclude=3")
    doc = add_project(configured(first, "--result=v=slope", "--at-x=15"), second)
    return fit_runs(doc, doc.series[0].id, runs_in_tables(doc, doc.series[0]))


def calibration():
    content = "c (mM),A\n0,0.1\n1,0.2\n2,0.31\n3,0.39\n4,0.51\n,0.25\n"
    doc = configured(content, "--at-y=0.3", "--column=z=2[1]*c", "--x=c", "--y=A")
    return add_project(doc, configured("x,y\n0,5\n1,3.1\n2,1.9\n3,1.2\n", "--model=exponential"))


def starter():
    return without_readings(configured(SPRING, "--x=m", "--y=L", "--result=k=1/slope"))
