"""Partial pooling. Read `one_parameter`, then `all_parameters`, and then its two kinds of likelihood."""
