"""The steps of `compare_conditions`, in reading order: `groups`, `refits`, `equality`, `changes` and `t_table`."""
