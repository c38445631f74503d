"""A figure that can be read as it stands, and redrawn with sliders where there is a kernel."""

import inspect
import os
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display


def explore(draw: Callable[..., Any], **ranges: tuple[float, float, float] | list[Any]) -> None:
    """Show `draw()` with its defaults, then again under a slider for each named argument: (low, high, step) or a list.

    In a batch run only the still figure is shown.
    """
    draw()
    plt.show()
    if os.environ.get("MEMGAME_PROGRESS") == "0":
        return
    import ipywidgets

    def slider(name: str, values: Any) -> Any:
        shared = {
            "value": inspect.signature(draw).parameters[name].default,
            "description": name,
            "continuous_update": False,
        }
        if isinstance(values, list):
            return ipywidgets.SelectionSlider(options=values, **shared)
        kind = ipywidgets.IntSlider if all(isinstance(value, int) for value in values) else ipywidgets.FloatSlider
        return kind(min=values[0], max=values[1], step=values[2], **shared)

    def redraw(**values: Any) -> None:
        draw(**values)
        plt.show()

    sliders = {name: slider(name, values) for name, values in ranges.items()}
    display(ipywidgets.VBox([*sliders.values(), ipywidgets.interactive_output(redraw, sliders)]))
