"""Charts as inline SVG, for reports and the site alike: plain numbers in, markup out."""

from genekb.site.charts.canvas import Chart, Rule
from genekb.site.charts.curves import Series, Survival, kaplan_meier, lines, staircase
from genekb.site.charts.distribution import histogram
from genekb.site.charts.matrix import heatmap
from genekb.site.charts.points import scatter
from genekb.site.charts.rows import bars, ranges
from genekb.site.charts.scale import Axis

__all__ = [
    "Axis",
    "Chart",
    "Rule",
    "Series",
    "Survival",
    "bars",
    "heatmap",
    "histogram",
    "kaplan_meier",
    "lines",
    "ranges",
    "scatter",
    "staircase",
]
