"""Run the notebooks through papermill, and publish their figures and tables. Used through `memgame figures`."""
