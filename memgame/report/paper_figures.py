"""The paper's two kinds of data figure, and heat maps, with the exact answer drawn wherever a law gives one."""

from memgame.report.box_plots import plot_moves
from memgame.report.heat_maps import plot_heat_maps
from memgame.report.paper_tables import moves_table, sizes_table
from memgame.report.size_curves import plot_sizes

__all__ = ["moves_table", "plot_heat_maps", "plot_moves", "plot_sizes", "sizes_table"]
