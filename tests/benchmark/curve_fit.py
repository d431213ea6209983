"""The yardstick for a curve: a script that is given a good start."""

import sys

import numpy as np
from scipy.optimize import curve_fit

x, y = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, unpack=True)
values, covariance = curve_fit(lambda x, a, k: a * np.exp(-k * x), x, y, p0=[90, 0.004])
print(values, np.sqrt(np.diag(covariance)))
