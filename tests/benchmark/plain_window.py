"""The yardstick: a table, a label and two plots of stock pyqtgraph items with 1 px pens."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QLabel, QMainWindow, QSplitter, QTableView


class Table(QAbstractTableModel):
    values = np.zeros((0, 2))

    def rowCount(self, parent=None):
        return len(self.values)

    def columnCount(self, parent=None):
        return 2

    def data(self, index, role):
        if role == Qt.ItemDataRole.DisplayRole:
            return str(self.values[index.row(), index.column()])
        return None

    def setData(self, index, text):
        self.values[index.row(), index.column()] = float(text)
        self.dataChanged.emit(index, index)


class PlainWindow(QMainWindow):
    def __init__(self):
        super().__init__()
        self.cells, self.label, self.plot = Table(), QLabel(), pg.GraphicsLayoutWidget()
        table = QTableView()
        table.setModel(self.cells)
        self.setCentralWidget(splitter := QSplitter())
        for widget in (table, self.plot, self.label):
            splitter.addWidget(widget)
        splitter.setSizes([350, 640, 370])
        top, bottom = self.plot.addPlot(0, 0), self.plot.addPlot(1, 0)
        bottom.setXLink(top)
        self.plot.ci.layout.setRowStretchFactor(0, 4)
        self.curves = [pg.PlotCurveItem(pen=pg.mkPen(width=1)) for _ in range(3)]
        self.markers = [pg.ScatterPlotItem(size=7) for _ in range(3)]
        for plot, curve, markers in zip((top, top, bottom), self.curves, self.markers, strict=True):
            plot.addItem(curve)
            plot.addItem(markers)
        top.setLabels(left="y")
        bottom.setLabels(left="residual", bottom="x")
        self.cells.dataChanged.connect(self.refit)

    def load(self, path):
        self.cells.beginResetModel()
        self.cells.values = np.loadtxt(path, delimiter=",", skiprows=1)
        self.cells.endResetModel()
        self.refit()

    def refit(self):
        x, y = self.cells.values.T
        (slope, intercept), covariance = np.polyfit(x, y, 1, cov=True)
        line = slope * x + intercept
        self.curves[0].setData(x[[0, -1]], line[[0, -1]])
        self.curves[1].setData(x.repeat(2), np.c_[y, line].ravel(), connect="pairs")
        self.curves[2].setData(x.repeat(2), np.c_[y - line, 0 * y].ravel(), connect="pairs")
        self.markers[0].setData(x, y)
        self.markers[1].setData([x.mean()], [y.mean()])
        self.markers[2].setData(x, y - line)
        self.label.setText(f"slope = {slope:.6f} ± {covariance[0, 0] ** 0.5:.6f}\n{intercept:.6f}")
